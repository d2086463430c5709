# cython: infer_types=True
"""The exact test within strata: the chance that independent hypergeometric counts add up to at
least those observed.

Let D be their sum less the observed one, and K its cumulant generating function. *Tilting* by t
multiplies each chance by exp(t D - K(t)). With the t that centres D just below 0, the chances that
matter are the large ones, so nothing underflows, and P(D = j) = exp(K(t) - t j) tilted(j).
"""

cimport cython
from libc.math cimport INFINITY, ceil, copysign, exp, fabs, log, log1p, sinh, sqrt
from libc.string cimport memcpy, memset

from sigmine.parallel.buffer cimport Buffer, reserve
from sigmine.stats.fisher cimport Margins, Table, log_fisher, log_point, table_at
from sigmine.stats.normal cimport log_normal_tail

cdef double NEGLIGIBLE = 1e-13
# D is a sum of independent coins, so no cumulant exceeds its variance V, and the saddlepoint
# formula is off in ln p by about 1 / 8V. It serves where that is under 1 / 4000 of ln p, or of 1.
cdef double SADDLEPOINT_FROM = 500, LEAST_VARIANCE = 20


@cython.final
cdef class StratifiedTest:
    """One thread's memory. Its owner sets `factorials`."""

    def __init__(self):
        self.table_memory, self.term_memory = Buffer(), Buffer()
        self.sum_memory, self.next_memory = Buffer(), Buffer()

    cdef double log_p(self, const Margins *strata, double limit) except? -1 nogil:
        """The log p-value if it is at most `limit`, and otherwise something above `limit`."""
        cdef double count = 0, agreeing = 0.25, opposing = 0.25, rows
        cdef bint can_fall = False
        cdef Table t
        self.tables = <Table *>reserve(self.table_memory, strata.size * sizeof(Table))
        self.size = 0
        for at in range(strata.size):
            t, rows = table_at(strata, at), strata.rows[at]
            count += t.a
            if min(t.a, t.d) + min(t.b, t.c):  # else the margins fix the count
                self.tables[self.size] = t
                self.size += 1
                agreeing, opposing = agreeing + t.a * t.d / rows, opposing + t.b * t.c / rows
                can_fall |= t.a * t.d > 0
        if not can_fall:
            return 0
        if self.size == 1:
            return log_fisher(&self.factorials, self.tables[0])
        if least_log_p(strata, count) > limit:
            return INFINITY

        cdef Moments moments
        cdef double tilt = self.solve(log(agreeing / opposing), &moments)
        cdef double generating = self.log_generating(tilt), rate = -generating - tilt / 2
        if (moments.variance > LEAST_VARIANCE
                and moments.variance * max(1.0, rate) > SADDLEPOINT_FROM):
            return saddlepoint(tilt, rate, moments)
        cdef double log_tail = generating + log(self.tilted_tail(tilt))
        return min(log_tail, 0.0) if tilt >= 0 else log1p(-exp(log_tail))

    cdef double solve(self, double tilt, Moments *moments) except? -1 nogil:
        """The tilt at which the mean of D is -1/2, by Newton's method from a guess."""
        cdef Terms terms
        cdef double mean, square, cube, step, offset, term
        for _ in range(500):
            moments[0] = Moments(0, 0, 0)
            for at in range(self.size):
                self.tilted(self.tables[at], exp(tilt), &terms)
                mean = square = cube = 0
                for j in range(terms.size):
                    offset = terms.first + j - terms.mode
                    term = terms.values[j] * offset
                    mean, square = mean + term, square + term * offset
                    cube += term * offset * offset
                mean, square, cube = mean / terms.total, square / terms.total, cube / terms.total
                moments.mean += terms.mode + mean
                moments.variance += square - mean * mean
                moments.skew += cube - 3 * mean * square + 2 * mean * mean * mean
            step = -(moments.mean + 0.5) / moments.variance
            if step * step * moments.variance < 1e-12:
                break
            tilt += max(-1.0, min(step, 1.0))  # the variance changes by at most a factor of e
        return tilt

    cdef int tilted(self, Table t, double odds, Terms *terms) except -1 nogil:
        """One stratum's chances, as far as they matter, with 1 for the likeliest."""
        cdef Py_ssize_t lowest = -min(t.a, t.d), highest = min(t.b, t.c), j
        # The mode is where the ratio of neighbouring terms falls to 1: a quadratic's root.
        cdef double linear = odds * (t.b + t.c) + (t.a + t.d + 2)
        cdef double constant = odds * (t.b * t.c) - (t.a + 1) * (t.d + 1)
        cdef double root = sqrt(max(0.0, linear * linear - 4 * (odds - 1) * constant))
        terms.mode = max(lowest, min(<Py_ssize_t>ceil(2 * constant / (linear + root)), highest))
        cdef Py_ssize_t reach = <Py_ssize_t>(5 * sqrt(highest - lowest)) + 20  # by Hoeffding
        cdef double *at_mode = <double *>reserve(self.term_memory, 8 * (2 * reach + 1)) + reach
        cdef double term = 1, total = 1
        at_mode[0], j = 1, terms.mode
        while j > max(lowest, terms.mode - reach) and term > NEGLIGIBLE:
            term *= (t.a + j) * (t.d + j) / (odds * ((t.b - j + 1) * (t.c - j + 1)))
            j -= 1
            at_mode[j - terms.mode], total = term, total + term
        terms.first, j, term = j, terms.mode, 1
        while j < min(highest, terms.mode + reach) and term > NEGLIGIBLE:
            term *= odds * ((t.b - j) * (t.c - j)) / ((t.a + j + 1) * (t.d + j + 1))
            j += 1
            at_mode[j - terms.mode], total = term, total + term
        terms.values, terms.size = at_mode + (terms.first - terms.mode), j + 1 - terms.first
        terms.total = total
        return 0

    cdef double log_generating(self, double tilt) except? -1 nogil:
        cdef double total = 0
        cdef Terms terms
        for t in self.tables[:self.size]:
            self.tilted(t, exp(tilt), &terms)
            j = terms.mode
            total += log_point(&self.factorials, Table(t.a + j, t.b - j, t.c - j, t.d + j))
            total += tilt * j + log(terms.total)
        return total

    cdef double tilted_tail(self, double tilt) except? -1 nogil:
        """By convolution, the sum of exp(-tilt j) tilted(j) over the side where those terms fall:
        j >= 0, or for a negative tilt, j < 0."""
        cdef double *chances = <double *>reserve(self.sum_memory, 8)
        cdef double *wider
        cdef Py_ssize_t first = 0, size = 1, start
        cdef double share, tail = 0
        cdef Terms terms
        chances[0] = 1
        for at in range(self.size):
            self.tilted(self.tables[at], exp(tilt), &terms)
            wider = <double *>reserve(self.next_memory, 8 * (size + terms.size))
            memset(wider, 0, 8 * (size + terms.size))
            for j in range(terms.size):
                share = terms.values[j] / terms.total
                for k in range(size):
                    wider[j + k] += share * chances[k]
            start, size = 0, size + terms.size - 1
            while wider[size - 1] < NEGLIGIBLE:
                size -= 1
            while wider[start] < NEGLIGIBLE:
                start += 1
            first, size = first + terms.first + start, size - start
            chances = <double *>reserve(self.sum_memory, 8 * size)
            memcpy(chances, wider + start, 8 * size)
        for k in range(size):
            if (first + k >= 0) == (tilt >= 0):
                tail += exp(-tilt * (first + k)) * chances[k]
        return tail


cdef double least_log_p(const Margins *strata, double count) noexcept nogil:
    """A bound below ln p that needs only the margins and the total count, whose variance is V.

    A sum of coins reaches the whole part of its mean with a chance of at least 1/2. Above it, tilt
    until the mean is the count. A tilt t changes the variance by at most a factor exp(t), so with
    s = excess / V < 1, t <= -ln(1 - s), and -K(t) is at most the integral of that. The count is
    then the mode, whose chance is at least 1 / sqrt(1 + 12 variance).
    """
    cdef double excess = count, variance = 1e-9, rows, expected
    for at in range(strata.size):
        if strata.cover[at] and strata.rows[at] > 1:
            rows = strata.rows[at]
            expected = <double>strata.cover[at] * strata.total[at] / rows
            excess -= expected
            variance += (expected * (rows - strata.cover[at]) * (rows - strata.total[at])
                         / (rows * (rows - 1)))
        else:
            excess -= strata.cover[at] * strata.total[at]
    cdef double s = excess / variance
    if s >= 0.999:
        return -INFINITY
    if s < 0:
        s = 0
    return -variance * ((1 - s) * log1p(-s) + s) - log1p(12 * variance / (1 - s)) / 2 - 1e-3


cdef inline double saddlepoint(double tilt, double rate, Moments moments) noexcept nogil:
    """Barndorff-Nielsen's form of the Lugannani-Rice formula, for a sum of whole numbers."""
    cdef double deviation = sqrt(moments.variance), u = 2 * sinh(tilt / 2) * deviation
    if fabs(u) < 0.3:  # its series, for near the mean it divides rounding errors by each other
        return log_normal_tail(u + (1 - u * u) * moments.skew / (6 * deviation**3))
    cdef double w = copysign(sqrt(2 * rate), tilt)
    return log_normal_tail(w + log(u / w) / w)


cdef double pooled_odds_ratio(const Margins *strata) noexcept nogil:
    """Mantel and Haenszel's."""
    cdef double agreeing = 0, opposing = 0
    for at in range(strata.size):
        t, rows = table_at(strata, at), <double>max(strata.rows[at], 1)
        agreeing, opposing = agreeing + t.a * t.d / rows, opposing + t.b * t.c / rows
    return agreeing / opposing
