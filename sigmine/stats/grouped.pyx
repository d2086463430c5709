# cython: infer_types=True
"""The score test that takes groups of rows, such as customers, as the independent units.

Each row has the product of x and y, both less their means in its stratum, and U is a group's sum
of those. The statistic is sum(U) / sqrt(sum(U^2)), with three guards. See docs/adjusting.md.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.string cimport memset

from sigmine.parallel.buffer cimport Buffer, reserve
from sigmine.stats.fisher cimport Margins
from sigmine.stats.normal cimport log_normal_tail

cdef double LARGE_SHARE = 0.1  # of a stratum's rows

cdef struct Stratum:
    int32_t rows, cover, total, groups
    double x, y, weight  # the means, and the weight of its products in the variance

cdef struct Sums:
    double rows, x, y, products


@cython.final
cdef class GroupedTest:
    """One thread's memory."""

    def __init__(self, cells):
        self.strata, self.groups, self.memory = cells.strata, cells.groups, Buffer()
        self.stratum_count = np.max(cells.strata, initial=0) + 1
        reserve(self.memory, self.stratum_count * sizeof(Stratum))
        rows = np.bincount(cells.of_row)
        whole = np.bincount(cells.strata, rows)[cells.strata]
        self.heaviest = (whole / np.maximum(whole - rows, 1))[rows < whole].max(initial=sqrt(2))

    cdef double log_p(self, const Margins *cells) noexcept nogil:
        """From a table for each cell: the rows of one group in one stratum."""
        cdef Stratum *strata = <Stratum *>self.memory.data
        cdef Stratum *s
        cdef double excess = 0, rows = 0, x_spread = 0, y_spread = 0, weights = 0
        memset(strata, 0, self.stratum_count * sizeof(Stratum))
        for at in range(cells.size):
            s = strata + self.strata[at]
            s.rows, s.groups = s.rows + cells.rows[at], s.groups + (cells.rows[at] > 0)
            s.cover, s.total = s.cover + cells.cover[at], s.total + cells.total[at]
            excess += cells.count[at]
        for at in range(self.stratum_count):
            s = strata + at
            if s.rows:
                s.x, s.y = <double>s.cover / s.rows, <double>s.total / s.rows
                # The means lean towards each of a few groups, which hides some of their variance.
                s.weight = sqrt(s.groups / max(s.groups - 1.0, 1.0))
                excess, rows = excess - s.x * s.total, rows + s.rows
                x_spread, y_spread = x_spread + s.cover * (1 - s.x), y_spread + s.total * (1 - s.y)
                weights += s.rows * s.weight * s.weight
        if not x_spread * y_spread:
            return 0

        cdef Sums group = Sums(0, 0, 0, 0), squares = Sums(0, 0, 0, 0)
        cdef double x, y, extra
        for at in range(cells.size):
            s = strata + self.strata[at]
            x = cells.cover[at] - cells.rows[at] * s.x
            y = cells.total[at] - cells.rows[at] * s.y
            group.rows, group.x, group.y = group.rows + cells.rows[at], group.x + x, group.y + y
            group.products += s.weight * (cells.count[at] - cells.total[at] * s.x - x * s.y)
            if LARGE_SHARE * s.rows < cells.rows[at] < s.rows:
                # The means follow a large group, such as "guest", and so all the others seem to
                # agree. So the part of its sum that comes from its own means gets the jackknife's
                # weight, which is the same for even groups. The rest does not depend on the means.
                extra = s.rows / (s.weight * (s.rows - cells.rows[at])) - s.weight
                group.products += max(extra, 0.0) * x * y / cells.rows[at]
            if at + 1 == cells.size or self.groups[at + 1] != self.groups[at]:
                squares.rows += group.rows * (group.rows - 1)
                squares.x += group.x * group.x
                squares.y += group.y * group.y
                squares.products += group.products * group.products
                group = Sums(0, 0, 0, 0)
        # The variance if x and y were independent, each as alike within groups as it is here.
        # Without this floor, a rare item passes with one that is nearly everywhere.
        cdef double floor = x_spread * y_spread / rows
        if squares.rows:
            floor += max(0.0, squares.x - x_spread) * max(0.0, squares.y - y_spread) / squares.rows
        return log_normal_tail(excess / sqrt(max(squares.products, floor * weights / rows)))

    cdef double least_log_p(self, double count, double expected, double squares) noexcept nogil:
        """A bound below ln p on all rows, given the sum of the groups' squared counts.

        Only the terms -x mean(y) and -y mean(x) take a group's U below its count, and over all
        groups each adds up to the expected count, times at most the heaviest weight.
        """
        cdef double least_root = sqrt(squares) - 2.001 * self.heaviest * expected
        if count <= expected:
            return -1
        return log_normal_tail((count - expected) / least_root) if least_root > 0 else -INFINITY
