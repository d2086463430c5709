# cython: infer_types=True
"""One step down a search: count a cover's lanes with one extension, then build the child cover."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from sigmine.engine.cover cimport Cover, stride_for
from sigmine.engine.index cimport NO_LITERAL, Index, is_negation, item_of, known_set, total_of
from sigmine.engine.kernels cimport (
    BLOCK, COUNT, EXTENDS, FIELDS, LITERAL, NEED, SLOT, TILE, Lanes, Matrix, blocks,
    count_bits, field, has_bit, lowest_bit, set_bit, words_for
)
from sigmine.engine.tally cimport Tally, rows_holding
from sigmine.parallel.buffer cimport Buffer, reserve

# A child is dense if that takes at most twice the memory of its rows' items, or very little.
DENSE_LANES_PER_ITEM = 64
SMALL_MATRIX_WORDS = 1 << 14

cdef enum:
    CACHED_WORDS = 1 << 17


@cython.final
cdef class Branch:
    """One thread's memory for one depth. `work` adds up roughly the cycles that it has spent."""

    def __init__(self, Index index, int depths):
        self.index, self.cover, self.tally = index, Cover(index), Tally(index)
        self.most_dense_lanes = int(DENSE_LANES_PER_ITEM * index.row_size)
        self.small_matrix_words = SMALL_MATRIX_WORDS
        self.deeper = Branch(index, depths - 1) if depths > 1 else None
        self.batch_memory, self.keep_memory, self.changed_memory = Buffer(), Buffer(), Buffer()
        self.met_memory, self.later_memory, self.scratch = Buffer(), Buffer(), Buffer()
        self.met_lane_memory, self.met_word_memory = Buffer(), Buffer()
        self.hope_memory, self.excluded_memory = Buffer(), Buffer()

    cdef void start(self) noexcept nogil:
        """Turn to a new parent."""
        self.batch_first = self.batch_end = 0
        self.most_loss, self.least_loss, self.unseen_loss = 0, -1, 0

    cdef int open(self, Cover parent, size_t position, size_t lowest,
                  int32_t least) except -1 nogil:
        """Count with the extension at `position`; those down to `lowest` are to follow.

        Lanes with a count below `least` may be left out.
        """
        self.lane = parent.extensions[position]
        self.literal = field(&parent.lanes, LITERAL)[self.lane]
        self.slot = field(&parent.lanes, SLOT)[self.lane]
        self.rows = field(&parent.lanes, COUNT)[self.lane]
        self.keep = <uint64_t *>reserve(self.keep_memory, 8 * words_for(parent.lanes.size))
        self.lanes, self.later = &parent.lanes, parent.extensions + position + 1
        self.later_count = parent.extension_count - position - 1
        if parent.is_dense:
            if not self.batch_first <= position < self.batch_end:
                self.count_batch(parent, position, lowest)
            self.counts = self.batch + (position - self.batch_first) * parent.lanes.stride
        elif subtracts(self, parent):
            self.count_other_rows(parent)
        else:
            self.count_rows(parent, least)
        self.changed = <int32_t *>reserve(
            self.changed_memory, 4 * (FIELDS - COUNT) * self.lanes.stride
        )
        self.work += 100 + 4 * self.lanes.size
        return 0

    cdef int count_batch(self, Cover parent, size_t position, size_t lowest) except -1 nogil:
        cdef size_t size = min(batch_size(parent), position + 1 - lowest)
        self.batch = <int32_t *>reserve(self.batch_memory, 4 * (size + TILE) * parent.lanes.stride)
        self.batch_first, self.batch_end = position + 1 - size, position + 1
        cdef const int32_t *chosen = parent.extensions + self.batch_first
        cdef size_t half = parent.lanes.half
        self.index.kernels.count_pairs(
            &parent.matrix, chosen, size, 0, parent.lanes.size - half, self.batch
        )
        for at in range(size):
            counts = self.batch + at * parent.lanes.stride
            rows = field(&parent.lanes, COUNT)[chosen[at]]
            for lane in range(half):
                counts[half + lane] = rows - counts[lane]
        self.work += size * parent.matrix.words * parent.lanes.stride // BLOCK
        return 0

    cdef int count_rows(self, Cover parent, int32_t least) except -1 nogil:
        """Count by reading the rows, at a cost that does not depend on the number of lanes."""
        cdef size_t lanes = parent.lanes.size
        cdef const int32_t *literals = field(&parent.lanes, LITERAL)
        cdef int32_t item, lane
        self.tally_rows(parent, self.literal)
        cdef int32_t *tally = self.tally.counts
        cdef int32_t *counts = <int32_t *>reserve(self.batch_memory, 4 * lanes)
        self.met_lanes = <uint64_t *>reserve(self.met_lane_memory, 8 * words_for(lanes))
        self.met_words = <uint64_t *>reserve(self.met_word_memory, 8 * words_for(words_for(lanes)))
        self.met.size = 0
        for lane in parent.negations[:parent.negation_count]:
            if literals[lane] > self.index.everything:  # a known set, which consequents may need
                meet(self, lane, rows_holding(self.tally, literals[lane]), counts)
            else:
                note(self, parent, lane, rows_holding(self.tally, literals[lane]), counts)
        if self.tally.items == NULL:
            for lane in range(<int32_t>lanes):
                if literals[lane] < self.index.items and tally[literals[lane]] >= least:
                    note(self, parent, lane, tally[literals[lane]], counts)
            self.tally.clear()
        else:
            for item in self.tally.items[:self.tally.read]:
                if tally[item] >= least and parent.lane_after[item]:
                    note(self, parent, parent.lane_after[item] - 1, tally[item], counts)
                tally[item] = 0
        if not has_bit(self.met_lanes, self.lane):
            meet(self, self.lane, self.rows, counts)
        return self.list_met(parent, counts)

    cdef int count_other_rows(self, Cover parent) except -1 nogil:
        """Count with a negation by reading just the rows that it excludes."""
        cdef int32_t *counts = <int32_t *>reserve(self.batch_memory, 4 * parent.lanes.stride)
        cdef const int32_t *literals = field(&parent.lanes, LITERAL)
        cdef const int32_t *before = field(&parent.lanes, COUNT)
        self.tally_rows(parent, item_of(self.index, self.literal))
        cdef const int32_t *tally = self.tally.counts
        cdef int32_t items = self.index.items, rows = self.tally.rows, literal
        for lane in range(parent.lanes.size):  # `rows_holding`, as if no cell were missing
            literal = literals[lane]
            counts[lane] = before[lane] - (
                tally[literal] if literal < items else rows - tally[literal - items]
            )
        for lane in parent.negations[:parent.negation_count * self.index.has_missing]:
            counts[lane] = before[lane] - rows_holding(self.tally, literals[lane])
        self.tally.clear()
        self.counts = counts
        return 0

    cdef int tally_rows(self, Cover parent, int32_t literal) except -1 nogil:
        cdef size_t size = self.cover.list_rows(parent, literal)
        self.tally.count(self.cover.row_numbers, size)
        self.work += 30 * size + 2 * self.tally.read
        if parent.row_numbers != NULL:
            self.work += 2 * min(<int64_t>parent.rows, total_of(self.index, literal))
        return 0

    cdef int list_met(self, Cover parent, const int32_t *counts) except -1 nogil:
        """Gather the lanes that were met, and their counts, side by side, and clear their marks."""
        cdef size_t size = self.met.size, stride = stride_for(size), word, lane, at = 0
        cdef int32_t own = self.lane
        cdef int32_t *table = <int32_t *>reserve(self.met_memory, 4 * (FIELDS + 1) * stride)
        cdef int32_t *later = <int32_t *>reserve(self.later_memory, 4 * size)
        memset(table, 0, 4 * (FIELDS + 1) * stride)
        self.met, self.later_count = Lanes(table, size, stride, 0), 0
        for group in range(words_for(words_for(parent.lanes.size))):
            while self.met_words[group]:
                word = 64 * group + lowest_bit(self.met_words[group])
                lane = 64 * word + lowest_bit(self.met_lanes[word])
                self.met_lanes[word] &= self.met_lanes[word] - 1
                self.met_words[group] &= self.met_words[group] - (self.met_lanes[word] == 0)
                for which in range(FIELDS):
                    table[which * stride + at] = field(&parent.lanes, which)[lane]
                table[FIELDS * stride + at] = counts[lane]
                if <int32_t>lane == own:
                    self.lane = at
                elif <int32_t>lane > own and table[EXTENDS * stride + at]:
                    later[self.later_count] = at
                    self.later_count += 1
                at += 1
        self.lanes, self.counts, self.later = &self.met, table + FIELDS * stride, later
        return 0

    cdef int descend(self, Cover parent, size_t passes, bint is_last) except -1 nogil:
        """Build `cover` from the lanes that `keep` marks, to be read about `passes` times.

        The last cover of a path has no child to take rows from its twins, so they get no bits.
        """
        cdef size_t size = self.lanes.size, stride = self.lanes.stride, half = self.lanes.half
        cdef size_t kept = count_bits(self.keep, size)
        if half and not nearly_all(kept, size):
            for lane in range(half):
                if has_bit(self.keep, lane) or has_bit(self.keep, half + lane):
                    set_bit(self.keep, lane)
                    set_bit(self.keep, half + lane)
            kept = count_bits(self.keep, size)
        cdef bint all_lanes = parent.is_dense and nearly_all(kept, size)
        cdef const Lanes *child = &self.cover.lanes
        cdef Matrix source, out
        self.cover.rows = self.rows
        if all_lanes:
            self.cover.resize(size, stride, half != 0)
            memcpy(child.table, self.lanes.table, 4 * COUNT * stride)
            memcpy(field(child, COUNT), self.changed, 4 * (FIELDS - COUNT) * stride)
        else:
            self.cover.resize(kept, stride_for(kept), half != 0)
            pack_fields(self, self.lanes.table, COUNT, child.table)
            pack_fields(self, self.changed, FIELDS - COUNT, field(child, COUNT))
        self.cover.list_extensions()

        if not parent.is_dense:
            return self.descend_by_rows(parent, is_last)

        cdef size_t words = parent.matrix.words
        cdef uint32_t *rows = <uint32_t *>reserve(self.scratch, 4 * (words + BLOCK + child.stride))
        for word in range(words):
            rows[word] = parent.matrix.bits[word * stride + self.lane]
        self.cover.reserve_bits(words)
        source, out = parent.matrix, self.cover.matrix
        if not all_lanes:
            self.index.kernels.pack_lanes(&source, self.keep, size - half * is_last, &out)
            source = out
        # Closing the gaps between rows costs about five passes, and twins share one.
        cdef bint squeeze = passes * (words - <size_t>self.rows // 32) > (10 if half else 5) * words
        cdef size_t with_bits = child.size - child.half * is_last
        self.cover.matrix.words = self.index.kernels.pack_rows(
            &source, rows, squeeze, with_bits, out.bits, rows + words + BLOCK
        )
        self.work += 200 + 6 * words * blocks(with_bits)
        return 0

    cdef int descend_by_rows(self, Cover parent, bint is_last) except -1 nogil:
        """Give the child of a sparse parent its rows: as a list, or as bits where that pays."""
        cdef const Lanes *child = &self.cover.lanes
        cdef size_t words = self.rows // 32 + 1
        cdef double row_cost = self.index.row_cost, by_lists = 0
        self.cover.is_dense = False
        self.cover.map_items()
        if subtracts(self, parent):
            self.cover.list_rows(parent, self.literal)
            self.work += 2 * parent.rows
            # The extensions are commoner still, so they too will read just a few rows each.
            for lane in self.cover.extensions[:self.cover.extension_count]:
                by_lists += row_cost * (self.rows - field(child, COUNT)[lane]) + 10 * child.size
            by_bits = row_cost * self.rows + self.cover.extension_count * blocks(child.size) * words
            if by_lists * (1 if is_last else LEVEL_GROWTH) < by_bits:
                return 0
        if child.size <= self.most_dense_lanes or child.stride * words <= self.small_matrix_words:
            self.cover.fill_from_rows()
            self.work += <int64_t>(self.rows * row_cost)
        return 0


cdef size_t batch_size(Cover cover) noexcept nogil:
    """How many lanes to count with at once: enough to share a trip through a matrix that is too
    large for the cache, and otherwise few enough that their counts stay in it."""
    if cover.matrix.words * cover.matrix.stride > CACHED_WORDS:
        return 8 * TILE
    return TILE * max(<size_t>1, 512 // cover.matrix.stride)


cdef inline bint subtracts(Branch branch, Cover parent) noexcept nogil:
    """Whether the extension is a negation that excludes just its item's rows, and few of them."""
    return (is_negation(branch.index, branch.literal) and branch.rows > parent.rows // 2
            and known_set(branch.index, branch.literal) == NO_LITERAL)


cdef inline bint nearly_all(size_t kept, size_t lanes) noexcept nogil:
    """Idle lanes do no harm, so they stay unless dropping them saves a fair share of blocks."""
    return 5 * blocks(kept) > 4 * blocks(lanes)


cdef inline void note(Branch branch, Cover parent, int32_t lane, int32_t count,
                      int32_t *counts) noexcept nogil:
    """Mark a lane that may serve as a consequent or as a later extension."""
    if (0 < field(&parent.lanes, NEED)[lane] <= count
            or lane > branch.lane and field(&parent.lanes, EXTENDS)[lane]):
        meet(branch, lane, count, counts)


cdef inline void meet(Branch branch, int32_t lane, int32_t count, int32_t *counts) noexcept nogil:
    counts[lane] = count
    set_bit(branch.met_lanes, lane)
    set_bit(branch.met_words, lane >> 6)
    branch.met.size += 1


cdef inline void pack_fields(Branch branch, const int32_t *fields, size_t count,
                             int32_t *out) noexcept nogil:
    cdef Matrix source = Matrix(<uint32_t *>fields, count, branch.lanes.stride)
    cdef Matrix packed = Matrix(<uint32_t *>out, count, branch.cover.lanes.stride)
    branch.index.kernels.pack_lanes(&source, branch.keep, branch.lanes.size, &packed)
