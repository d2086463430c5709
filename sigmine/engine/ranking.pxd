cimport cython
from libc.math cimport fabs, frexp, ldexp, rint
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.shapes cimport Shapes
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
    int32_t count, cover, total, known, size  # `known` is the rows that the others are among
    # `size` literals follow: in name order, except that a rule's consequent is last.


@cython.final
cdef class Ranking:
    cdef Measure by
    cdef bint is_adjusted
    cdef int64_t m_numerator, m_denominator
    cdef double m
    cdef const int32_t[::1] name_rank
    cdef size_t top, size, until_trim, entry_size
    cdef readonly object dtype
    cdef Buffer entry_memory, spare_memory
    cdef char *entries
    cdef Entry *candidate
    cdef Entry *floor_copy
    cdef const Entry *floor
    cdef uint64_t version
    cdef Shapes shapes  # None if each rule is a shape of its own

    cdef int compare_scores(self, const Entry *one, const Entry *other) noexcept nogil
    cdef bint precedes(self, const Entry *one, const Entry *other) noexcept nogil
    cdef bint beats_shape(self, const Entry *counts, const int32_t *literals) noexcept nogil
    cdef int offer(self, const Entry *counts, const int32_t *literals,
                   int unordered) except -1 nogil
    cdef int add(self, const Entry *entry) except -1 nogil
    cdef int append(self, const Entry *entry) except -1 nogil
    cdef int check_room(self) except -1 with gil
    cdef int trim(self) except -1 nogil
    cdef int note_shapes(self) except -1 nogil
    cdef void sort(self, int64_t *order, size_t size, int64_t *scratch) noexcept nogil


cdef inline int32_t *literals_of(const Entry *entry) noexcept nogil:
    return <int32_t *>(entry + 1)


cdef inline double score_of(Ranking ranking, const Entry *rule) noexcept nogil:
    """The score by any measure but p, up to a constant factor and to rounding."""
    cdef double score, rate
    if ranking.by == SUPPORT:
        return rule.count
    if ranking.by == COVERAGE:
        return rule.cover
    if ranking.by == LEVERAGE:
        score = <int64_t>rule.count * rule.known - <int64_t>rule.cover * rule.total
        score /= rule.known
    else:
        rate = <double>rule.total / rule.known
        score = (rule.count + ranking.m * rate) / (rule.cover + ranking.m)
        score = score if ranking.by == CONFIDENCE else score / rate
    return on_grid(ranking, score) if ranking.is_adjusted else score


cdef inline double adjusted_score(Ranking ranking, const Entry *rule,
                                  double expected) noexcept nogil:
    """Leverage or lift against the count that is expected within strata."""
    if ranking.by == LEVERAGE:
        return on_grid(ranking, rule.count - expected)
    cdef double prior = ranking.m * rule.total / rule.known
    return on_grid(ranking, (rule.count + prior) / (expected + prior))


cdef inline double on_grid(Ranking ranking, double score) noexcept nogil:
    """Rounded, so that equal scores tie although different sums or tables gave them."""
    cdef int exponent = 14
    if ranking.by != LEVERAGE:  # which is a difference, and so has an absolute error
        frexp(score, &exponent)
    return ldexp(rint(ldexp(score, 36 - exponent)), exponent - 36)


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
