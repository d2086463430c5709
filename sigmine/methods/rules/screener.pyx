# cython: infer_types=True
"""Screens pairs of an extension and a consequent by the vector, and refers the rest to a judge."""

cimport cython
from libc.stdint cimport SIZE_MAX, int32_t, uint64_t
from libc.string cimport memset

from sigmine.engine.branch cimport Branch, batch_size
from sigmine.engine.cover cimport Cover
from sigmine.engine.gaps cimport Gaps
from sigmine.engine.kernels cimport (
    BLOCK, COUNT, EXTENDS, GAPS, LITERAL, NEED, SLOT, TERMS, TILE, Hit, Hurdle, Lanes, Pairs, Row,
    field, same_column
)
from sigmine.engine.walker cimport Walker
from sigmine.methods.rules.judge cimport Judge
from sigmine.parallel.buffer cimport Buffer, reserve
from sigmine.parallel.stop cimport is_set
from sigmine.stats.fisher cimport table_of


@cython.final
cdef class Screener:
    """Works for one walker. `work` adds up roughly the cycles that it has spent."""

    def __init__(self, Walker walker):
        self.bounds, self.judge, self.gaps = walker.bounds, Judge(walker), Gaps(walker.index)
        self.kernels = walker.index.kernels
        self.term_memory, self.hit_memory = Buffer(), Buffer()
        self.count_memory, self.side_memory = Buffer(), Buffer()

    cdef int screen_branch(self, Branch branch, int32_t rows, int length,
                           const int32_t *gaps) except -1 nogil:
        """One extension, of a cover with so many rows, with every consequent."""
        cdef const Lanes *lanes = branch.lanes
        self.level = Level(lanes, rows, length, 0, SIZE_MAX)
        self.set_hurdle()
        self.screen(Pairs(branch.counts, &branch.lane, 1, 0, lanes.size, False, 0))
        for lane in range(lanes.size if gaps != NULL else 0):
            if field(lanes, GAPS)[lane] and 0 < field(lanes, NEED)[lane] <= branch.counts[lane]:
                self.refer(branch.lane, lane, branch.counts[lane], branch.rows - gaps[lane])
        return 0

    cdef int scan(self, Cover cover, int length, size_t lowest, size_t highest) except -1 nogil:
        """The last level of a dense cover, as a matrix: its extensions at the positions from
        `lowest` to `highest`, with every consequent."""
        cdef const Lanes *lanes = &cover.lanes
        cdef size_t half = lanes.half, consequent_count = 0, extension_count = 0
        self.level = level_of(cover, length, lowest, highest)
        cdef size_t first = self.level.first_turn // 2, end = self.level.last_turn // 2 + 1
        cdef int32_t *extensions = <int32_t *>reserve(self.side_memory, 8 * lanes.size + 8)
        cdef int32_t *consequents = extensions + lanes.size + 1
        cdef const int32_t *extends = field(lanes, EXTENDS)
        cdef const int32_t *needs = field(lanes, NEED)
        for lane in range(first, end):  # the first of two twins stands for both
            extensions[extension_count] = lane
            extension_count += extends[lane] | extends[half + lane]
        for lane in range(lanes.size - half):
            consequents[consequent_count] = lane
            consequent_count += (needs[lane] | needs[half + lane] != 0) & (
                field(lanes, GAPS)[lane] == 0
            )
        cdef Pairs pairs, transposed
        if consequent_count:
            pairs = Pairs(NULL, extensions, extension_count, consequents[0],
                          consequents[consequent_count - 1] + 1, False, half)
            transposed = Pairs(NULL, consequents, consequent_count, first, end, True, half)
            self.scan_pairs(cover, transposed if vectors(transposed) < vectors(pairs) else pairs)
        if cover.index.has_missing:
            self.scan_gapped(cover, consequents, self.gaps.group(lanes, consequents), first, end)
        return 0

    cdef int scan_pairs(self, Cover cover, Pairs pairs) except -1 nogil:
        cdef size_t batch = batch_size(cover), left = pairs.size
        cdef int32_t *counts = <int32_t *>reserve(self.count_memory, 4 * batch * cover.lanes.stride)
        cdef uint64_t version = self.bounds.ranking.version - 1
        self.work += vectors(pairs) * (cover.matrix.words + 3)
        pairs.counts = counts
        while left and not is_set(self.stop):
            if version != self.bounds.ranking.version:
                version = self.bounds.ranking.version
                self.set_hurdle()
            pairs.size = min(batch, left)
            self.kernels.count_pairs(
                &cover.matrix, pairs.chosen, pairs.size, pairs.first, pairs.end, counts
            )
            self.screen(pairs)
            pairs.chosen += pairs.size
            left -= pairs.size
        return 0

    cdef int scan_gapped(self, Cover cover, const int32_t *grouped, size_t size, size_t first,
                         size_t end) except -1 nogil:
        """The consequents with gaps, as `Gaps.group` lists them, a few columns at a time."""
        cdef const Lanes *lanes = &cover.lanes
        cdef size_t stride = lanes.stride, known_lanes = self.gaps.first_known_lane(lanes)
        cdef size_t start = 0, stop, members, used
        cdef int32_t *chosen = <int32_t *>self.side_memory.data
        cdef int32_t *counts
        cdef int32_t *covers
        while start < size and not is_set(self.stop):
            stop, used = start, 0
            while stop < size and (used < batch_size(cover) or used % TILE and used < 16 * TILE):
                members = column_size(grouped + stop, known_lanes)
                for at in range(members + (not fills_column(self, grouped + stop, members))):
                    chosen[used] = grouped[stop + at]
                    used += 1
                stop += members + 1
            covers = <int32_t *>reserve(self.count_memory, 4 * (used + TILE + 1) * stride)
            counts = covers + stride
            self.kernels.count_pairs(&cover.matrix, chosen, used, first, end, counts)
            self.work += used * (end - first + BLOCK) // BLOCK * (cover.matrix.words + 3)
            for at in range(used if lanes.half else 0):
                for lane in range(first, end):
                    counts[at * stride + lanes.half + lane] = (
                        field(lanes, COUNT)[chosen[at]] - counts[at * stride + lane]
                    )
            while start < stop:
                members = column_size(grouped + start, known_lanes)
                if fills_column(self, grouped + start, members):
                    add_rows(counts, members, stride, covers)
                    self.screen_column(grouped + start, members, counts, covers, first, end)
                else:
                    self.screen_column(
                        grouped + start, members, counts, counts + members * stride, first, end
                    )
                    counts += stride
                counts, start = counts + members * stride, start + members + 1
        return 0

    cdef int screen_column(self, const int32_t *chosen, size_t size, const int32_t *counts,
                           const int32_t *covers, size_t first, size_t end) except -1 nogil:
        cdef const Lanes *lanes = self.level.lanes
        cdef Hurdle hurdle = self.bounds.hurdle(self.level.length, self.level.rows)
        cdef int32_t *hits = <int32_t *>reserve(self.hit_memory, 4 * lanes.stride + 4)
        cdef Row row
        for at in range(size):
            for twins in range(2 if lanes.half else 1):
                row = row_of(lanes, self.level.rows, chosen[at], counts + at * lanes.stride, covers)
                row.first, row.end = first + twins * lanes.half, end + twins * lanes.half
                for lane in hits[:self.kernels.screen_row(&row, &hurdle, hits)]:
                    if field(lanes, EXTENDS)[lane]:
                        self.refer(lane, chosen[at], row.counts[lane], covers[lane])
        return 0

    cdef int set_hurdle(self) except -1 nogil:
        cdef const Lanes *lanes = self.level.lanes
        cdef Hurdle hurdle = self.bounds.hurdle(self.level.length, self.level.rows)
        self.as_antecedent = <float *>reserve(self.term_memory, 8 * (TERMS + 1) * lanes.stride)
        self.as_consequent = self.as_antecedent + TERMS * lanes.stride
        self.kernels.factor_hurdle(
            lanes, self.level.rows, &hurdle, self.as_antecedent, self.as_consequent
        )
        return 0

    cdef int screen(self, Pairs pairs) except -1 nogil:
        cdef const Lanes *lanes = self.level.lanes
        cdef bint transposed = pairs.chosen_are_consequents
        cdef Hit *hits = <Hit *>reserve(
            self.hit_memory, 2 * sizeof(Hit) * pairs.size * lanes.stride
        )
        cdef size_t found = self.kernels.screen(
            lanes, &pairs, self.as_consequent if transposed else self.as_antecedent,
            self.as_antecedent if transposed else self.as_consequent, hits
        )
        for hit in hits[:found]:
            extension = hit.other if transposed else hit.chosen
            self.refer(extension, hit.chosen if transposed else hit.other, hit.count,
                       field(lanes, COUNT)[extension])
        return 0

    cdef int refer(self, size_t extension, size_t consequent, int32_t count,
                   int32_t cover) except -1 nogil:
        cdef const Lanes *lanes = self.level.lanes
        cdef int length = self.level.length
        if (not self.level.first_turn <= turn_of(lanes, extension) <= self.level.last_turn
                or same_column(field(lanes, SLOT)[extension], field(lanes, SLOT)[consequent])):
            return 0
        self.work += 100
        self.judge.path[length - 1] = field(lanes, LITERAL)[extension]
        self.judge.path[length] = field(lanes, LITERAL)[consequent]
        cdef int32_t known = self.level.rows - field(lanes, GAPS)[consequent]
        return self.judge.consider(
            length, table_of(known, cover, field(lanes, COUNT)[consequent], count)
        )


cdef inline size_t vectors(Pairs pairs) noexcept nogil:
    """How many vectors each word of the cover costs."""
    return ((pairs.size + TILE - 1) // TILE * TILE
            * ((pairs.end + BLOCK - 1) // BLOCK - pairs.first // BLOCK))


cdef inline size_t column_size(const int32_t *grouped, size_t known_lanes) noexcept nogil:
    cdef size_t size = 0
    while <size_t>grouped[size] < known_lanes:
        size += 1
    return size


cdef inline bint fills_column(Screener screener, const int32_t *members,
                              size_t size) noexcept nogil:
    """Whether these consequents are plain values that add up to their column's known rows."""
    cdef const Lanes *lanes = screener.level.lanes
    cdef Py_ssize_t rest = field(lanes, COUNT)[members[size]]
    for lane in members[:size]:
        if (field(lanes, LITERAL)[lane] >= screener.bounds.index.items
                or field(lanes, SLOT)[lane] != field(lanes, SLOT)[members[0]]):
            return False
        rest -= field(lanes, COUNT)[lane]
    return rest == 0 and not screener.bounds.index.has_cuts


cdef inline void add_rows(const int32_t *rows, size_t size, size_t stride,
                          int32_t *out) noexcept nogil:
    memset(out, 0, 4 * stride)
    for at in range(size):
        for lane in range(stride):
            out[lane] += rows[at * stride + lane]
