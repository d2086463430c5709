"""The one-sided Fisher exact test, in natural logarithms."""

from libc.math cimport exp, log, log1p
from libc.stdint cimport int32_t, int64_t


cdef struct Table:
    # Rows with the antecedent (a, b) and without (c, d); a and c hold the consequent.
    int64_t a, b, c, d

cdef struct Margins:
    # A table for each of `size` parts of the rows, as in `table_of`.
    const int32_t *rows
    const int32_t *cover
    const int32_t *total
    const int32_t *count
    size_t size

cdef struct Factorials:
    const double *logs
    int64_t size


cdef inline double stirling(double n) noexcept nogil:
    """ln n!, to double precision for n of 256 or more."""
    return (n + 0.5) * log(n) - n + 0.9189385332046727 + (1.0 / 12 - 1 / (360 * n * n)) / n


cdef inline double log_factorial(const Factorials *table, int64_t n) noexcept nogil:
    return table.logs[n] if n < table.size else stirling(n)


cdef inline double log_choose(const Factorials *table, int64_t n, int64_t k) noexcept nogil:
    return log_factorial(table, n) - (log_factorial(table, k) + log_factorial(table, n - k))


cdef inline Table table_of(int64_t rows, int64_t cover, int64_t total,
                           int64_t count) noexcept nogil:
    """The table in which `cover` of the rows hold one side, `total` the other and `count` both."""
    return Table(count, cover - count, total - count, rows - cover - total + count)


cdef inline Table table_at(const Margins *parts, size_t at) noexcept nogil:
    return table_of(parts.rows[at], parts.cover[at], parts.total[at], parts.count[at])


cdef inline double log_point(const Factorials *table, Table t) noexcept nogil:
    """The chance of exactly this table: the tail's first term, and so a bound below p."""
    # Mirror images have the same chance. Summing them alike keeps their ties exact.
    cdef int64_t a = min(t.a, t.d), b = min(t.b, t.c), c = max(t.b, t.c), d = max(t.a, t.d)
    return (log_choose(table, a + b, a) + log_choose(table, c + d, c)
            - log_choose(table, a + b + c + d, a + c))


cdef inline double log_tail(Table t, double point) noexcept nogil:
    """The chance of this table or a more extreme one, for a table above its expectation."""
    cdef double a = t.a, b = t.b, c = t.c, d = t.d, term = 1, total = 1
    while term > 1e-14 * total:
        a += 1
        d += 1
        term *= (b * c) / (a * d)
        total += term
        b -= 1
        c -= 1
    return min(0.0, point + log(total))


cdef inline double log_fisher(const Factorials *table, Table t) noexcept nogil:
    if t.a * t.d > t.b * t.c:
        return log_tail(t, log_point(table, t))
    if t.a == 0 or t.d == 0:
        return 0
    cdef Table opposite = Table(t.b + 1, t.a - 1, t.d - 1, t.c + 1)  # its tail is the short one
    return log1p(-exp(log_tail(opposite, log_point(table, opposite))))


cdef inline double worse_log_p(const Factorials *table, Table t, double point,
                               double log_p) noexcept nogil:
    """The larger of `log_p` and that of a table whose log_point is `point`."""
    if t.a * t.d <= t.b * t.c:
        return max(log_p, log_fisher(table, t))
    # Terms fall at least by the first one's ratio r, so the tail is at most its first term over
    # 1 - r. That is under the other p-value if 1 / (1 - r) < 1 + gap, as 1 + gap <= exp(gap).
    cdef double ratio = (<double>t.b * t.c) / (<double>(t.a + 1) * (t.d + 1))
    if (1 - ratio) * (1 + log_p - point) > 1.001:
        return log_p
    return max(log_p, log_tail(t, point))


cdef inline double with_margin(double log_limit) noexcept nogil:
    """A limit so loose that rounding cannot carry a bound on a passing p-value over it."""
    return log_limit * (1 - 1e-8) + 1e-4
