# cython: infer_types=True
"""Counts the subsets of a counter's rule in each stratum, or in each cell of the groups."""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from sigmine.engine.counter cimport Counter, is_aside, make_key, only, uint128_t
from sigmine.engine.index cimport MOST_LITERALS
from sigmine.parallel.buffer cimport Buffer, reserve

cdef enum:
    USES = 4  # the counts that make a two-by-two table
    MOST_SLOTS = 2048
    BYTES_PER_USE = 1 << 21


@cython.final
cdef class LabelCounter:
    """For one thread. Each *use* remembers its own recent counts, so that none evicts another's."""

    def __init__(self, Counter counter, partition):
        self.counter, self.labels, self.size = counter, partition.of_row, partition.size
        self.slots = min(BYTES_PER_USE // (4 * partition.size + 4) + 1, MOST_SLOTS)
        self.key_memory, self.count_memory, self.row_memory = Buffer(), Buffer(), Buffer()
        self.keys = <uint128_t *>reserve(self.key_memory, USES * self.slots * sizeof(uint128_t))
        reserve(self.count_memory, USES * self.slots * 4 * self.size)
        reserve(self.row_memory, 4 * <size_t>counter.index.rows + 4)

    cdef const int32_t *count(self, uint64_t subset, int use) except NULL nogil:
        """As `Counter.count`, for each label. It lasts until the next count for this use."""
        cdef int32_t chosen[MOST_LITERALS]
        cdef int size = self.counter.choose(subset, chosen)
        cdef uint128_t key
        if not size:
            chosen[0], size = self.counter.index.everything, 1
        cdef uint64_t mixed = make_key(self.counter, chosen, only(size) - 1, &key)
        cdef size_t slot = use * self.slots + ((mixed >> 32) * self.slots >> 32)
        cdef int32_t *counts = <int32_t *>self.count_memory.data + slot * self.size
        if self.counter.aside_size:
            key = 0
        if key and self.keys[slot] == key:
            return counts
        self.keys[slot] = key
        memset(counts, 0, 4 * self.size)
        self.add(chosen, size, 1, counts)
        for at in range(self.counter.aside_size):
            if is_aside(self.counter, at, subset):
                size = self.counter.choose_aside(self.counter.aside[at].held, subset, chosen)
                self.add(chosen, size, -1, counts)
        return counts

    cdef size_t list_rows(self, const int32_t *literals, int size) except? 0 nogil:
        """Put the rows that hold the literals in `row_memory`; returns their number."""
        return self.counter.index.fill_rows(
            literals, size, <int32_t *>self.row_memory.data, self.counter.scratch
        )

    cdef int add(self, const int32_t *literals, int size, int32_t step,
                 int32_t *counts) except -1 nogil:
        cdef size_t rows = self.list_rows(literals, size)
        cdef const int32_t *labels = &self.labels[0]
        cdef int32_t row
        for row in (<int32_t *>self.row_memory.data)[:rows]:
            counts[labels[row]] += step
        return 0
