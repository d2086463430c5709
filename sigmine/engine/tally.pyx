# cython: infer_types=True
"""Counts the items in a list of rows, at a cost that does not grow with the kinds of item."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from sigmine.engine.index cimport Index
from sigmine.engine.row_reader cimport read_rows, room_for
from sigmine.parallel.buffer cimport Buffer, reserve

cdef enum:
    ROWS_AT_ONCE = 128


@cython.final
cdef class Tally:
    """For one thread. Its counts must be back at 0 before the next `count`."""

    def __init__(self, Index index):
        self.index, self.count_memory, self.item_memory = index, Buffer(), Buffer()

    cdef int count(self, const int32_t *rows, size_t size) except -1 nogil:
        cdef size_t kinds = self.index.row_item_kinds, read = 0, first = 0, chunk
        cdef int32_t *counts = <int32_t *>reserve(self.count_memory, 4 * kinds)
        cdef int32_t *items
        while first < size:
            chunk = min(size - first, <size_t>ROWS_AT_ONCE)
            items = <int32_t *>reserve(
                self.item_memory, 4 * min(read, kinds) + room_for(self.index, chunk)
            ) + min(read, kinds)
            chunk = read_rows(self.index, rows + first, chunk, items, NULL)
            for item in items[:chunk]:
                counts[item] += 1
            read, first = read + chunk, first + ROWS_AT_ONCE
        self.counts, self.rows, self.read = counts, size, read
        self.items = <int32_t *>self.item_memory.data if read < kinds else NULL
        return 0

    cdef void clear(self) noexcept nogil:
        if self.items == NULL:
            memset(self.counts, 0, 4 * self.index.row_item_kinds)
        else:
            for item in self.items[:self.read]:
                self.counts[item] = 0
