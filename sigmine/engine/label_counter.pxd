cimport cython
from libc.stdint cimport int32_t, uint64_t

from sigmine.engine.counter cimport Counter, uint128_t
from sigmine.parallel.buffer cimport Buffer


@cython.final
cdef class LabelCounter:
    cdef Counter counter
    cdef const int32_t[::1] labels
    cdef size_t size, slots
    cdef uint128_t *keys
    cdef Buffer key_memory, count_memory, row_memory

    cdef const int32_t *count(self, uint64_t subset, int use) except NULL nogil
    cdef size_t list_rows(self, const int32_t *literals, int size) except? 0 nogil
    cdef int add(self, const int32_t *literals, int size, int32_t step,
                 int32_t *counts) except -1 nogil
