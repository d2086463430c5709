"""The statistics of a test's rounds, from a set's sums."""

from libc.math cimport fabs, log, sqrt

from sigmine.methods.ctarone.kernels cimport Classes, Round, all_rows, known_rows


cdef struct Bounded:
    double value
    double slack


cdef inline Bounded g_statistic(Round seen, double error) noexcept nogil:
    """G of the table of product against class, and how far a relative error in sums can move it.

    G is convex in the sums. It leaves its tangent by twice the divergence of the true table from
    this one, which is at most twice their chi-square.
    """
    cdef Bounded g = Bounded(0, 0)
    cdef double rows = seen.rows[0] + seen.rows[1]
    cdef double share = (seen.sums[0] + seen.sums[1]) / rows
    cdef double inside, outside, log_inside, log_outside
    cdef int c
    if seen.rows[0] == 0 or seen.rows[1] == 0 or share == 0:
        return g
    for c in range(2):
        # An empty cell counts for nothing, as does a tiny one, whose logarithm exists.
        inside = max(seen.sums[c], 1e-200)
        outside = max(seen.rows[c] - seen.sums[c], 1e-200)
        log_inside = log(inside / (seen.rows[c] * share))
        log_outside = log(outside / (seen.rows[c] * max(1 - share, 1e-200)))
        g.value += 2 * (inside * log_inside + outside * log_outside)
        g.slack += 2 * error * inside * (
            fabs(log_inside - log_outside) + error * seen.rows[c] / outside
        )
    g.value = max(g.value, 0.0)
    return g


cdef inline bint g_is_below(Round seen, double error, double bar) noexcept nogil:
    """A quick proof, when there is one: G is at most twice Pearson's chi-square."""
    cdef double rows = seen.rows[0] + seen.rows[1], total = seen.sums[0] + seen.sums[1]
    cdef double first = seen.sums[0] * seen.rows[1], second = seen.sums[1] * seen.rows[0]
    cdef double gap = fabs(first - second) + error * (first + second)
    cdef double spread = total * (1 - error) * (rows - total * (1 + error))
    return 2 * rows * gap * gap < bar * seen.rows[0] * seen.rows[1] * spread


cdef inline double correlation_scale(
    double total, double squares, double rare, double rows
) noexcept nogil:
    """What turns a class's sum, less its expectation, into a correlation with the class."""
    cdef double spread = squares - total * total / rows
    if rare == 0 or rare == rows or spread <= 1e-12 * squares:  # constant, but for rounding
        return 0
    return 1 / sqrt(spread * rare * (rows - rare) / rows)


cdef inline double correlation(Round seen, Round squared) noexcept nogil:
    """The absolute correlation of the product with the class."""
    cdef double rows = seen.rows[0] + seen.rows[1], total = seen.sums[0] + seen.sums[1]
    if rows == 0:
        return 0
    return fabs(seen.sums[0] - total * seen.rows[0] / rows) * correlation_scale(
        total, squared.sums[0] + squared.sums[1], seen.rows[0], rows
    )


cdef inline double weaker_statistic(
    const Classes *classes, const double *sums, const double *squares
) noexcept nogil:
    """The lesser of a set's two rounds: G, or the correlation if `squares` are given."""
    cdef Round everything = all_rows(classes, sums), known = known_rows(classes, sums)
    cdef double rows = everything.rows[0] + everything.rows[1]
    cdef double known_count = known.rows[0] + known.rows[1]
    if squares == NULL:
        if known_count == rows:
            return g_statistic(everything, 0).value
        return min(g_statistic(everything, 0).value, g_statistic(known, 0).value)
    # On fewer rows, a correlation counts as the one that has the same p-value on all of them.
    return min(
        correlation(everything, all_rows(classes, squares)),
        correlation(known, known_rows(classes, squares))
        * sqrt(max(known_count - 1, 0.0) / (rows - 1)),
    )
