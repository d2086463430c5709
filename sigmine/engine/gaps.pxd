cimport cython
from libc.stdint cimport int32_t

from sigmine.engine.branch cimport Branch
from sigmine.engine.index cimport Index
from sigmine.engine.kernels cimport Lanes
from sigmine.parallel.buffer cimport Buffer


@cython.final
cdef class Gaps:
    cdef Index index
    cdef int32_t *by_set
    cdef int32_t *by_lane
    cdef Buffer set_memory, lane_memory

    cdef size_t first_known_lane(self, const Lanes *lanes) noexcept nogil
    cdef int32_t *of_set(self, const Lanes *lanes, size_t lane) noexcept nogil
    cdef bint count(self, Branch branch) except -1 nogil
    cdef void keep_known_lanes(self, Branch branch) noexcept nogil
    cdef size_t group(self, const Lanes *lanes, int32_t *out) except? 0 nogil
