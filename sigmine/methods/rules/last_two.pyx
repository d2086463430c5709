# cython: infer_types=True
"""The last two levels below a dense cover, one consequent at a time.

The cover's rows are split into the consequent's *hits* and *misses*, and each pair of extensions
is counted once in both. That builds no cover for the level between, so it wins where the
consequents are few, or where few extensions can serve each one.
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memset

from sigmine.engine.bounds cimport NONE
from sigmine.engine.cover cimport Cover, stride_for
from sigmine.engine.kernels cimport (
    BLOCK, COUNT, GAPS, LITERAL, NEED, SHADE, SLACK, SLOT, TILE, Hurdle, Lanes, Line, Matrix, Row,
    blocks, count_bits, field, lowest_bit, same_column, set_bit, slack_class, words_for
)
from sigmine.methods.rules.screener cimport Screener, level_of, row_of, turn_of
from sigmine.parallel.buffer cimport Buffer, reserve
from sigmine.parallel.stop cimport is_set
from sigmine.stats.fisher cimport table_of

ADVANTAGE = 1.0  # how many times cheaper it must promise to be than a step for each extension

cdef enum:
    MOST_COUNTS = 1 << 22
    LONGEST_REST = 64


@cython.final
cdef class LastTwo:
    """Works with one screener. When it does not pay, it sits out ever more covers."""

    def __init__(self, Screener screener):
        self.advantage = ADVANTAGE
        self.screener, self.bounds, self.kernels = screener, screener.bounds, screener.kernels
        self.target_memory, self.count_memory, self.keep_memory = Buffer(), Buffer(), Buffer()
        self.lane_memory, self.bit_memory, self.pair_memory = Buffer(), Buffer(), Buffer()
        self.mask_memory = Buffer()

    cdef bint search(self, Cover cover, int length, size_t lowest, size_t highest,
                     bint reports) except -1 nogil:
        """The rules that go on with an extension from position `lowest` to `highest`, which is
        their item number `length`, and one more; if it `reports`, also those that end there.

        Returns False, having found nothing, if it would not pay.
        """
        self.rest -= self.rest > 0
        if self.rest or not self.count(cover, lowest):
            return False
        self.level, self.has_pairs = level_of(cover, length, lowest, highest), False
        for at in range(self.size):
            self.narrow(cover, self.targets + at, lowest)
        if not self.pays(cover):
            self.rest = self.next_rest = min(2 * self.next_rest + 1, LONGEST_REST)
            return False
        self.next_rest, self.screener.level = 0, self.level
        for target in self.targets[:self.size]:
            if reports:
                self.screener.screen_column(
                    &target.lane, 1, target.row.counts, target.row.covers,
                    self.level.first_turn // 2, self.level.last_turn // 2 + 1
                )
            if target.kept > 1:
                self.has_pairs = True
                self.split(cover, &target)
                self.scan(&target)
        return True

    cdef int count(self, Cover cover, size_t lowest) except -1 nogil:
        """Count the consequents with the extensions, unless there are too many."""
        cdef const Lanes *lanes = &cover.lanes
        cdef size_t stride = lanes.stride, words = words_for(lanes.size), size = 0
        cdef int32_t *chosen = <int32_t *>reserve(self.lane_memory, 4 * lanes.size)
        for lane in range(lanes.size):
            chosen[size] = lane
            need = self.bounds.need_by_literal[field(lanes, LITERAL)[lane]]
            size += field(lanes, NEED)[lane] != 0 and need <= field(lanes, COUNT)[lane]
        self.size = size
        for lane in range(self.screener.gaps.first_known_lane(lanes), lanes.size - lanes.half):
            chosen[size], self.screener.gaps.of_set(lanes, lane)[0] = lane, size
            size += 1
        if size * stride > MOST_COUNTS:
            return False
        cdef size_t first = turn_of(lanes, cover.extensions[lowest]) // 2
        cdef int32_t *counts = <int32_t *>reserve(self.count_memory, 4 * (size + TILE) * stride)
        self.kernels.count_pairs(&cover.matrix, chosen, size, first, lanes.size, counts)
        self.screener.work += size * blocks(lanes.size - first) * (cover.matrix.words + 8)

        self.targets = <Target *>reserve(self.target_memory, self.size * sizeof(Target))
        cdef uint64_t *keep = <uint64_t *>reserve(self.keep_memory, 8 * words * (self.size + 1))
        memset(keep, 0, 8 * words * (self.size + 1))
        cdef const int32_t *covers
        for at in range(self.size):
            covers = field(lanes, COUNT)
            if field(lanes, GAPS)[chosen[at]]:
                covers = counts + self.screener.gaps.of_set(lanes, chosen[at])[0] * stride
            self.targets[at] = Target(
                chosen[at], row_of(lanes, cover.rows, chosen[at], counts + at * stride, covers),
                keep + (at + 1) * words, 0
            )
        return True

    cdef void narrow(self, Cover cover, Target *target, size_t lowest) noexcept nogil:
        """Keep the extensions that could be in a listed rule with this consequent.

        These are the bounds of the `narrow` kernel, which goes along the consequents instead.
        """
        cdef const Lanes *lanes = &cover.lanes
        cdef const int32_t *counts = target.row.counts
        cdef const int32_t *covers = target.row.covers
        cdef int32_t misses = target.row.rows - target.row.total, most = 0, failing, slack, lane
        cdef int32_t need = max(
            target.row.need, self.bounds.need_by_literal[field(lanes, LITERAL)[target.lane]]
        )
        cdef int32_t *hopeful = <int32_t *>self.lane_memory.data
        cdef int32_t most_cover = target.row.rows - (self.bounds.filter != NONE)
        cdef size_t listed = 0, size = 0
        target.row.need = need
        for lane in cover.extensions[lowest:cover.extension_count]:
            hopeful[listed] = lane
            listed += counts[lane] >= need
        for lane in hopeful[:listed if listed > 1 else 0]:
            failing = covers[lane] - counts[lane]
            slack = min(field(lanes, SLACK)[target.lane], failing, misses - failing)
            if (counts[lane] >= self.bounds.need_by_slack[slack_class(slack)]
                    and self.bounds.least_cover <= covers[lane] <= most_cover
                    and not same_column(field(lanes, SLOT)[lane], field(lanes, SLOT)[target.lane])):
                hopeful[size], most = lane, max(most, misses - failing)
                size += 1
        cdef Line line = self.bounds.line()
        cdef double base = line.base + line.base_per_rate * target.row.rate
        cdef double slope = line.slope + line.slope_per_rate * target.row.rate
        cdef double surprise = (1 - SHADE) * self.bounds.surprise(), count, left
        cdef double removable = most
        removable *= self.bounds.log_critical.shape[0] - self.level.length
        for lane in hopeful[:size]:
            count, failing = counts[lane], covers[lane] - counts[lane]
            left = failing - removable
            if (count >= base + slope * (count + left)
                    and count * (misses - failing) >= surprise * left):
                set_bit(target.keep, lane)
                target.kept += 1

    cdef bint pays(self, Cover cover) noexcept nogil:
        """Compares rough costs, in vectors."""
        cdef const Lanes *lanes = &cover.lanes
        cdef uint64_t *any_keep = <uint64_t *>self.keep_memory.data
        cdef double words = cover.matrix.words, here = 0, consequents = 0
        for target in self.targets[:self.size]:
            if target.kept > 1:
                here += (words + 4) * blocks(target.kept) * (target.kept / 2.0 + 16) + 100
                consequents += 1
                for word in range(words_for(lanes.size)):
                    any_keep[word] |= target.keep[word]
        cdef double used = count_bits(any_keep, lanes.size), twins = 2 if lanes.half else 1
        cdef double steps = cover.extension_count * ((words / twins + 12) * blocks(lanes.size) + 30)
        steps += used * words * 6 * blocks(<size_t>(used / 2 + consequents)) / twins
        cdef double pairs = blocks(<size_t>used // 2) * (consequents + TILE) / (twins * twins)
        steps += used * (words / 2 + 3) * pairs
        if self.advantage * here > steps:
            return False
        self.screener.work += <size_t>here
        return True

    cdef int split(self, Cover cover, const Target *target) except -1 nogil:
        """Gather the kept lanes' bits, in the consequent's hits and in its misses."""
        cdef const Lanes *lanes = &cover.lanes
        cdef size_t words = cover.matrix.words, stride = stride_for(target.kept)
        cdef size_t room = (words + 2) * stride, known = target.lane
        cdef uint32_t *bits = <uint32_t *>reserve(self.bit_memory, 8 * room)
        cdef uint32_t *mask = <uint32_t *>reserve(self.mask_memory, 4 * (words + BLOCK + stride))
        cdef const uint32_t *source = cover.matrix.bits
        self.hits, self.misses = Matrix(bits, words, stride), Matrix(bits + room, words, stride)
        self.kernels.pack_lanes(&cover.matrix, target.keep, lanes.size, &self.misses)
        cdef bint squeeze = target.kept > 24
        for word in range(words):
            mask[word] = source[word * lanes.stride + target.lane]
        self.hits.words = self.kernels.pack_rows(
            &self.misses, mask, squeeze, target.kept, self.hits.bits, mask + words + BLOCK
        )
        if field(lanes, GAPS)[target.lane]:
            known = self.screener.gaps.first_known_lane(lanes) - self.size
            known += self.screener.gaps.of_set(lanes, target.lane)[0]
        for word in range(words):
            mask[word] = ~mask[word]
            if field(lanes, GAPS)[target.lane]:
                mask[word] &= source[word * lanes.stride + known]
        self.misses.words = self.kernels.pack_rows(
            &self.misses, mask, squeeze, target.kept, self.misses.bits, mask + words + BLOCK
        )
        return 0

    cdef int scan(self, const Target *target) except -1 nogil:
        """Count and screen each pair of the kept extensions."""
        cdef const Lanes *lanes = self.level.lanes
        cdef size_t size = target.kept, stride = self.hits.stride, at = 0, batch, firsts = 0
        cdef size_t most = 8 * TILE if self.hits.words * stride > 1 << 16 else TILE
        cdef int32_t *kept = <int32_t *>reserve(self.pair_memory, 4 * (2 * most + 4) * stride)
        cdef int32_t *chosen = kept + stride
        cdef int32_t *passing = chosen + stride
        cdef int32_t *counts = passing + 2 * stride
        cdef int32_t *covers = counts + most * stride
        cdef uint64_t rest
        for word in range(words_for(lanes.size)):
            rest = target.keep[word]
            while rest:
                kept[at], rest = 64 * word + lowest_bit(rest), rest & (rest - 1)
                chosen[firsts] = at
                firsts += lanes.half != 0 or turn_of(lanes, kept[at]) <= self.level.last_turn
                at += 1
        cdef Hurdle hurdle = self.bounds.hurdle(self.level.length + 1, self.level.rows)
        cdef Row row = target.row
        firsts, at, row.end = min(firsts, size - 1), 0, size
        while at < firsts and not is_set(self.screener.stop):
            batch = min(most, firsts - at)
            self.kernels.count_pairs(&self.hits, chosen + at, batch, at + 1, size, counts)
            if self.misses.words:
                self.kernels.count_pairs(&self.misses, chosen + at, batch, at + 1, size, covers)
            else:
                memset(covers, 0, 4 * batch * stride)
            for first in range(at, at + batch):
                row.counts = counts + (first - at) * stride
                row.covers = covers + (first - at) * stride
                add(row.counts, <int32_t *>row.covers, first + 1, size)
                row.first, row.rows = first + 1, target.row.covers[kept[first]]
                row.total = target.row.counts[kept[first]]
                for last in passing[:self.kernels.screen_row(&row, &hurdle, passing)]:
                    self.refer(target, kept[first], kept[last], row.counts[last], row.covers[last])
            at += batch
        return 0

    cdef int refer(self, const Target *target, int32_t one, int32_t other, int32_t count,
                   int32_t cover) except -1 nogil:
        """The judge takes the table for the item that passed no screen: it fails more often."""
        cdef const Lanes *lanes = self.level.lanes
        cdef int32_t first = one if turn_of(lanes, one) < turn_of(lanes, other) else other
        cdef int length = self.level.length
        if (field(lanes, SLOT)[one] == field(lanes, SLOT)[other]
                or turn_of(lanes, first) > self.level.last_turn
                or field(lanes, LITERAL)[first] % self.shares != self.share):
            return 0
        cdef int32_t *path = self.screener.judge.path + length - 1
        path[0], path[1] = field(lanes, LITERAL)[other], field(lanes, LITERAL)[one]
        path[2] = field(lanes, LITERAL)[target.lane]
        self.screener.work += 100
        return self.screener.judge.consider(
            length + 1, table_of(target.row.covers[other], cover, target.row.counts[other], count)
        )


cdef inline void add(const int32_t *more, int32_t *sums, size_t first, size_t end) noexcept nogil:
    for lane in range(first // BLOCK * BLOCK, blocks(end) * BLOCK):
        sums[lane] += more[lane]
