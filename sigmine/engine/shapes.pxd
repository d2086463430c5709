cimport cython
from libc.stdint cimport int32_t, uint64_t

from sigmine.parallel.buffer cimport Buffer

cdef struct Place:
    uint64_t key
    int32_t size, entry  # the entry's number from 1, or 0 for a free place


@cython.final
cdef class Shapes:
    cdef const int32_t[::1] kinds
    cdef Place *places
    cdef size_t room, mask, stride
    cdef const char *literals
    cdef Buffer memory

    cdef int clear(self, size_t entries, const char *literals, size_t stride) except -1 nogil
    cdef int32_t *find(self, const int32_t *literals, int size) noexcept nogil
