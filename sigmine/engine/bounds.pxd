cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.index cimport Index
from sigmine.engine.kernels cimport SLACK_CLASSES, Hurdle, Lanes, Line
from sigmine.engine.ranking cimport Entry, Ranking

cdef enum Filter:
    NONE
    NONREDUNDANT
    PRODUCTIVE
    SIGNIFICANT

cdef enum:
    NEVER = 2147483647  # a need that no count meets

cdef struct Ratio:
    int64_t numerator, denominator


@cython.final
cdef class Bounds:
    cdef Index index
    cdef Ranking ranking
    cdef Filter filter
    cdef bint needs_p, has_limits
    cdef const double[::1] log_critical
    cdef int64_t min_count, min_cover
    cdef Ratio min_confidence, min_lift, min_leverage
    cdef const int32_t[::1] consequents, known_rows

    cdef int shortest
    cdef double loosest, slack_limit
    cdef uint64_t version
    cdef int64_t refresh_cost
    cdef int32_t least_count, least_cover, last_name
    cdef int32_t[::1] need_by_literal
    cdef int32_t need_by_slack[SLACK_CLASSES]

    cdef void start(self, int shortest) noexcept
    cdef void refresh(self) noexcept nogil
    cdef bint could_beat_floor(self, int32_t literal) noexcept nogil
    cdef void refresh_slacks(self, double limit) noexcept nogil
    cdef bint could_pass(self, int32_t count, int32_t literal, double limit) noexcept nogil
    cdef bint meets_limits(self, const Entry *rule) noexcept nogil
    cdef bint meets_adjusted_limits(self, int32_t count, double expected) noexcept nogil
    cdef double log_limit(self, double critical) noexcept nogil
    cdef double surprise(self) noexcept nogil
    cdef Line line(self) noexcept nogil
    cdef Hurdle hurdle(self, int length, int32_t rows) noexcept nogil
    cdef int32_t least_loss(self, const Lanes *lanes, const int32_t *changing, int32_t rows,
                            double by_others) noexcept nogil
