cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.parallel.buffer cimport Buffer

cdef enum Measure:
    LEVERAGE
    LIFT
    CONFIDENCE
    SUPPORT
    COVERAGE
    P_VALUE

cdef struct Entry:
    # A rule; or an itemset, whose cover and total are the counts of its weakest split.
    double score, log_p
    int32_t count, cover, total, size
    # `size` literals follow: in name order, except that a rule's consequent is last.


@cython.final
cdef class Ranking:
    cdef Measure by
    cdef int64_t rows, m_numerator, m_denominator
    cdef double m
    cdef const int32_t[::1] name_rank
    cdef size_t top, size, trim_at, entry_size
    cdef readonly object dtype
    cdef Buffer entry_memory, spare_memory
    cdef char *entries
    cdef Entry *candidate
    cdef Entry *floor_copy
    cdef const Entry *floor
    cdef uint64_t version

    cdef int compare_scores(self, const Entry *one, const Entry *other) noexcept nogil
    cdef bint precedes(self, const Entry *one, const Entry *other) noexcept nogil
    cdef int offer(self, const Entry *counts, const int32_t *literals,
                   int unordered) except -1 nogil
    cdef int add(self, const Entry *entry) except -1 nogil
    cdef int check_room(self) except -1 with gil
    cdef void trim(self) noexcept nogil
    cdef void sort(self, int64_t *order, size_t size, int64_t *scratch) noexcept nogil


cdef inline int32_t *literals_of(const Entry *entry) noexcept nogil:
    return <int32_t *>(entry + 1)


cdef inline double score_of(Ranking ranking, int64_t count, int64_t cover,
                            int64_t total) noexcept nogil:
    """The score by any measure but p, up to a constant factor and to rounding."""
    if ranking.by == LEVERAGE:
        return count * ranking.rows - cover * total
    if ranking.by == SUPPORT:
        return count
    if ranking.by == COVERAGE:
        return cover
    cdef double confidence = (count + ranking.m * total / ranking.rows) / (cover + ranking.m)
    return confidence if ranking.by == CONFIDENCE else confidence / total


cdef inline bint are_close(double one, double other) noexcept nogil:
    """Whether rounding may have decided the order of two scores."""
    return fabs(one - other) <= 1e-13 * fabs(one)


cdef inline int compare_counts(Ranking ranking, const Entry *one,
                               const Entry *other) noexcept nogil:
    """Above 0 if `one` ranks first, below 0 if `other` does, and 0 if names decide."""
    if not are_close(one.score, other.score):
        return 1 if one.score > other.score else -1
    return (ranking.compare_scores(one, other) or one.count - other.count
            or other.size - one.size)


cdef inline bint may_enter(Ranking ranking, const Entry *entry) noexcept nogil:
    return ranking.floor == NULL or compare_counts(ranking, entry, ranking.floor) >= 0
