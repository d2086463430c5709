cimport cython

from sigmine.parallel.buffer cimport Buffer
from sigmine.stats.fisher cimport Factorials, Margins, Table

cdef struct Moments:
    double mean, variance, skew  # the first three cumulants

cdef struct Terms:
    # The chances of a stratum's count, less the one observed, from `first` on; not normalised.
    double *values
    Py_ssize_t first, size, mode
    double total


@cython.final
cdef class StratifiedTest:
    cdef Factorials factorials
    cdef Table *tables
    cdef size_t size
    cdef Buffer table_memory, term_memory, sum_memory, next_memory

    cdef double log_p(self, const Margins *strata, double limit) except? -1 nogil
    cdef double solve(self, double tilt, Moments *moments) except? -1 nogil
    cdef int tilted(self, Table t, double odds, Terms *terms) except -1 nogil
    cdef double log_generating(self, double tilt) except? -1 nogil
    cdef double tilted_tail(self, double tilt) except? -1 nogil


cdef inline double expected_count(const Margins *strata) noexcept nogil:
    cdef double expected = 0
    cdef size_t at
    for at in range(strata.size):
        if strata.cover[at]:
            expected += <double>strata.cover[at] * strata.total[at] / strata.rows[at]
    return expected


cdef double least_log_p(const Margins *strata, double count) noexcept nogil
cdef double pooled_odds_ratio(const Margins *strata) noexcept nogil
