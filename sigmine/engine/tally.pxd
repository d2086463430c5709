cimport cython
from libc.stdint cimport int32_t

from sigmine.engine.index cimport Index, item_of, missing_item
from sigmine.parallel.buffer cimport Buffer


@cython.final
cdef class Tally:
    cdef Index index
    cdef int32_t *counts  # by item
    cdef int32_t *items  # those read, with repeats; NULL if they outnumber the kinds of item
    cdef size_t rows, read
    cdef Buffer count_memory, item_memory

    cdef int count(self, const int32_t *rows, size_t size) except -1 nogil
    cdef void clear(self) noexcept nogil


cdef inline int32_t rows_holding(Tally tally, int32_t literal) noexcept nogil:
    if literal < tally.index.items:
        return tally.counts[literal]
    return (tally.rows - tally.counts[item_of(tally.index, literal)]
            - tally.counts[missing_item(tally.index, literal)])
