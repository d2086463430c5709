cimport cython
from libc.stdint cimport int32_t

from sigmine.parallel.buffer cimport Buffer
from sigmine.stats.fisher cimport Margins


@cython.final
cdef class GroupedTest:
    cdef const int32_t[::1] strata, groups  # of each cell
    cdef size_t stratum_count
    cdef double heaviest  # the largest weight, among all rows
    cdef Buffer memory

    cdef double log_p(self, const Margins *cells) noexcept nogil
    cdef double least_log_p(self, double count, double expected, double squares) noexcept nogil
