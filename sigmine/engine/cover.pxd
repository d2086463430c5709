cimport cython
from libc.stdint cimport int32_t, uint64_t

from sigmine.engine.index cimport Index
from sigmine.engine.kernels cimport Lanes, Matrix
from sigmine.parallel.buffer cimport Buffer


@cython.final
cdef class Cover:
    cdef Index index
    cdef int32_t rows, least_count
    cdef Lanes lanes
    cdef int32_t *extensions
    cdef size_t extension_count

    cdef bint is_dense
    cdef Matrix matrix

    cdef int32_t *row_numbers  # NULL for all rows
    cdef uint64_t *row_bits  # the same rows, or NULL until a child needs them
    cdef int32_t *lane_after  # one more than each item's lane; 0 for none
    cdef int32_t *negations
    cdef size_t negation_count, mapped

    cdef Buffer lane_memory, extension_memory, bit_memory, row_memory, map_memory
    cdef Buffer negation_memory, scratch

    cdef int resize(self, size_t size, size_t stride, bint has_twins) except -1 nogil
    cdef int list_extensions(self) except -1 nogil
    cdef size_t list_rows(self, Cover parent, int32_t literal) except? 0 nogil
    cdef int map_items(self) except -1 nogil
    cdef int reserve_bits(self, size_t words) except -1 nogil
    cdef int fill_from_rows(self) except -1 nogil
    cdef int fill_from_index(self) except -1 nogil


cdef size_t stride_for(size_t lanes) noexcept nogil
