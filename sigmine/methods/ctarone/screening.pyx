"""Walks the sets whose copula support reaches a floor, in float32, and tallies them.

No rank is above 1, so a set's support is at most that of each subset. A set is therefore tried
only when the two subsets that lack one of its last two features have reached the floor.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uintptr_t
from libc.stdlib cimport free, malloc, realloc

from sigmine.methods.ctarone.kernels cimport (
    SM_MAX_SET_SIZE, SM_SCREEN_ERROR, SM_STRIP, Classes, Round, all_rows, classes_of, has_missing,
    known_rows, sm_choose_pair_sums, sm_pair_sums,
)
from sigmine.methods.ctarone.statistics cimport Bounded, g_is_below, g_statistic
from sigmine.parallel.stop cimport is_set

SCREEN_ERROR = SM_SCREEN_ERROR


cdef struct Level:
    # The working memory of the node at one depth, in one allocation.
    void *memory
    float *product
    double *sums
    const float **items  # the ranks of `members`
    int32_t *members  # the features that the node's set can take and stay above the floor


cdef class Walk:
    """One walk over one subtree. Subclasses say what to do with each set that reaches `low`."""

    cdef object table
    cdef Classes classes
    cdef const float[:, ::1] ranks
    cdef const uint8_t[::1] stop
    cdef sm_pair_sums pair_sums
    cdef Py_ssize_t features, max_size
    cdef double rows, low, high
    cdef Level levels[SM_MAX_SET_SIZE + 1]
    cdef int32_t path[SM_MAX_SET_SIZE]

    def __init__(self, table, Py_ssize_t max_size, double low, double high):
        self.table, self.classes, self.ranks = table, classes_of(table), table.rough
        self.features, self.rows = table.features, table.rows
        self.max_size, self.low, self.high = min(max_size, <Py_ssize_t> SM_MAX_SET_SIZE), low, high
        self.pair_sums = sm_choose_pair_sums()

    def __dealloc__(self):
        for depth in range(SM_MAX_SET_SIZE + 1):
            free(self.levels[depth].memory)

    def run(self, subtree, const uint8_t[::1] stop):
        cdef Py_ssize_t depth = len(subtree.prefix), first = subtree.first, end = subtree.end
        for at in range(depth):
            self.path[at] = subtree.prefix[at]
        self.stop = stop
        with nogil:
            self.enter(depth, first, end)

    cdef int tally(self, Py_ssize_t size, double support, const double *parts) except -1 nogil:
        """The set is the first `size` features of `path`."""
        return 0

    @cython.final
    cdef inline double support(self, const double *parts) noexcept nogil:
        cdef Round seen = all_rows(&self.classes, parts)
        return (seen.sums[0] + seen.sums[1]) / self.rows

    @cython.final
    cdef Level *level(self, Py_ssize_t depth) except NULL nogil:
        cdef Level *level = &self.levels[depth]
        cdef size_t items = self.features + 2
        cdef size_t sums = items * SM_STRIP * self.classes.layout.parts
        if level.memory == NULL:
            level.memory = malloc(64 + 4 * self.ranks.shape[1] + 8 * sums + 12 * items)
            if level.memory == NULL:
                with gil:
                    raise MemoryError
            level.product = <float *> ((<uintptr_t> level.memory | 63) + 1)
            level.sums = <double *> (level.product + self.ranks.shape[1])
            level.items = <const float **> (level.sums + sums)
            level.members = <int32_t *> (level.items + items)
        return level

    @cython.final
    cdef int enter(self, Py_ssize_t depth, Py_ssize_t first, Py_ssize_t end) except -1 nogil:
        """Find the members of the subtree's own node, which no parent has handed down."""
        cdef Level *spare = self.level(SM_MAX_SET_SIZE)
        cdef Level *node = self.level(depth)
        cdef const float *ones = &self.ranks[self.features, 0]
        cdef Py_ssize_t step = SM_STRIP * self.classes.layout.parts, count = 0, own = 0, at, row
        cdef const double *parts
        for row in range(self.ranks.shape[1]):
            spare.product[row] = ones[row]
        for at in range(depth):
            for row in range(self.ranks.shape[1]):
                spare.product[row] *= self.ranks[self.path[at], row]

        # Pair the prefix with ones, which gives its own sums, and with each later feature.
        spare.items[0], spare.items[1] = spare.product, ones
        for at in range(first, self.features):
            spare.items[2 + at - first] = &self.ranks[at, 0]
        self.pair_sums(
            &self.classes.layout, ones, ones, node.product, spare.items,
            2 + self.features - first, spare.sums,
        )
        parts = spare.sums + step
        if depth and end == self.features and self.support(parts) >= self.low:
            self.tally(depth, self.support(parts), parts)
        for at in range(first, self.features):
            parts += step
            if self.support(parts) >= self.low:
                node.members[count], node.items[count] = at, &self.ranks[at, 0]
                count += 1
                if at < end:
                    own += 1
                    self.path[depth] = at
                    self.tally(depth + 1, self.support(parts), parts)
        if depth + 2 <= self.max_size:
            self.expand(depth, spare.product, ones, count, min(own, count - 1))
        return 0

    @cython.final
    cdef int expand(
        self, Py_ssize_t depth, const float *parent, const float *last, Py_ssize_t count,
        Py_ssize_t leads,
    ) except -1 nogil:
        """Add two members to the set whose product is parent * last; the first is of `leads`."""
        cdef Level *node = &self.levels[depth]
        cdef Level *child = self.level(depth + 1)
        cdef Py_ssize_t width = self.classes.layout.parts, lead, other, row, kept
        cdef const double *parts
        cdef double support
        for lead in range(leads):
            row = lead % SM_STRIP
            if row == 0:
                if is_set(&self.stop[0]):
                    break
                self.pair_sums(
                    &self.classes.layout, parent, last, node.product, node.items + lead,
                    count - lead, node.sums,
                )
            self.path[depth] = node.members[lead]
            kept = 0
            for other in range(lead + 1, count):
                parts = node.sums + ((other - lead + row) * SM_STRIP + row) * width
                support = self.support(parts)
                if support >= self.low:
                    self.path[depth + 1] = child.members[kept] = node.members[other]
                    child.items[kept] = node.items[other]
                    kept += 1
                    self.tally(depth + 2, support, parts)
            if kept > 1 and depth + 3 <= self.max_size:
                self.expand(depth + 1, node.product, node.items[lead], kept, kept - 1)
        return 0


@cython.final
cdef class Census(Walk):
    """Counts the sets in equal bins of support from `low` to `high`, and in a last one above."""

    cdef int64_t[::1] bins

    def __init__(self, table, Py_ssize_t max_size, double low, double high, Py_ssize_t bins):
        super().__init__(table, max_size, low, high)
        self.bins = np.zeros(bins + 1, np.int64)

    cdef int tally(self, Py_ssize_t size, double support, const double *parts) except -1 nogil:
        cdef double top = self.bins.shape[0] - 1
        self.bins[<Py_ssize_t> min(top * (support - self.low) / (self.high - self.low), top)] += 1
        return 0

    def counts(self):
        return np.asarray(self.bins)


cdef struct Record:
    double support
    double ceiling  # the set's statistic is no higher
    int32_t size
    bint is_settled
    # `size` features follow, and padding to a multiple of 8 bytes


cdef inline int32_t *features_of(Record *record) noexcept nogil:
    return <int32_t *> (record + 1)


cdef inline size_t record_bytes(Py_ssize_t size) noexcept nogil:
    return sizeof(Record) + 8 * ((size + 1) // 2)


@cython.final
cdef class Screen(Walk):
    """Tests the sets as far as float32 and rough limits allow.

    A set above `high` is counted as testable. If its G is surely at least `sure`, it is settled:
    counted as significant, and recorded only if G may reach `listed`. If G is surely below
    `possible`, it is forgotten. Every other set is recorded as open.
    """

    cdef double possible, sure, listed
    cdef readonly int64_t testable, significant
    cdef char *records
    cdef size_t used, room
    cdef Py_ssize_t counts[2]  # of open and of settled records
    cdef Py_ssize_t longest

    def __init__(
        self, table, Py_ssize_t max_size, double low, double high, double possible, double sure,
        double listed,
    ):
        super().__init__(table, max_size, low, high)
        self.possible, self.sure, self.listed = possible, sure, listed

    def __dealloc__(self):
        free(self.records)

    cdef int tally(self, Py_ssize_t size, double support, const double *parts) except -1 nogil:
        cdef Round seen = all_rows(&self.classes, parts)
        cdef double floor = 0, ceiling = 0
        cdef Bounded g
        if not g_is_below(seen, SM_SCREEN_ERROR, self.possible):
            g = g_statistic(seen, SM_SCREEN_ERROR)
            floor, ceiling = g.value - g.slack, g.value + g.slack
            if has_missing(&self.classes) and ceiling >= self.possible:
                g = g_statistic(known_rows(&self.classes, parts), SM_SCREEN_ERROR)
                floor, ceiling = min(floor, g.value - g.slack), min(ceiling, g.value + g.slack)
        if support <= self.high:
            return self.record(size, support, ceiling, False)
        self.testable += 1
        if floor >= self.sure:
            self.significant += 1
            if ceiling >= self.listed:
                self.record(size, support, ceiling, True)
        elif ceiling >= self.possible:
            self.record(size, support, ceiling, False)
        return 0

    cdef int record(
        self, Py_ssize_t size, double support, double ceiling, bint is_settled
    ) except -1 nogil:
        cdef char *grown
        cdef Py_ssize_t at
        if self.used + record_bytes(size) > self.room:
            grown = <char *> realloc(self.records, 2 * self.room + 32768)
            if grown == NULL:
                with gil:
                    raise MemoryError
            self.records, self.room = grown, 2 * self.room + 32768
        cdef Record *record = <Record *> (self.records + self.used)
        record[0] = Record(support, ceiling, size, is_settled)
        for at in range(size):
            features_of(record)[at] = self.path[at]
        self.used += record_bytes(size)
        self.counts[is_settled] += 1
        self.longest = max(self.longest, size)
        return 0

    def recorded(self, bint settled):
        """The fields of `ScreenedSets` for the settled records, or for the open ones."""
        cdef Py_ssize_t count = self.counts[settled], row = 0, at
        fields = np.empty((count, max(self.longest, 1)), np.int32), np.empty(count), np.empty(count)
        cdef int32_t[:, ::1] features = fields[0]
        cdef double[::1] support = fields[1], ceiling = fields[2]
        cdef Record *record = <Record *> self.records
        with nogil:
            while row < count:
                if record.is_settled == settled:
                    support[row], ceiling[row] = record.support, record.ceiling
                    for at in range(features.shape[1]):
                        features[row, at] = features_of(record)[at] if at < record.size else -1
                    row += 1
                record = <Record *> (<char *> record + record_bytes(record.size))
        return fields
