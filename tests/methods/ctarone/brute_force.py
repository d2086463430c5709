"""C-Tarone straight from its definitions, over every set. It shares no code with sigmine."""

import itertools
import math
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, xlogy
from scipy.stats import rankdata


class Found(NamedTuple):
    support: float
    statistic: float
    best_subset_statistic: float
    higher_in_true: bool
    log_p: float


def log_tail(chi_square):
    return math.log(2) + log_ndtr(-math.sqrt(chi_square))


def g_of(table):
    table = np.maximum(table, 0)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return max(2 * (xlogy(table, table) - xlogy(table, expected)).sum(), 0)


def g_test(product, labels):
    if labels.all() or not labels.any():
        return 0
    sides = product[labels], product[~labels]
    return g_of(np.array([[side.sum(), len(side) - side.sum()] for side in sides]))


def z_test(product, labels):
    if labels.all() or not labels.any() or np.ptp(product) < 1e-12:
        return 0
    return abs(np.corrcoef(product, labels)[0, 1]) * math.sqrt(len(labels) - 1)


class Table:
    def __init__(self, columns, labels):
        """`columns` maps names to values with NaN for missing."""
        self.labels, self.ranks = labels, {}
        for name, values in sorted(columns.items()):
            known = ~np.isnan(values)
            if len(set(values[known])) > 1:
                self.ranks[name] = np.full(len(values), np.nan)
                self.ranks[name][known] = (rankdata(values[known]) - 1) / (known.sum() - 1)

    def sets(self, max_size):
        sizes = range(1, (max_size or len(self.ranks)) + 1)
        return [s for size in sizes for s in itertools.combinations(self.ranks, size)]

    def product(self, names):
        """The product with 0.5 for missing, and the rows that miss nothing."""
        ranks = np.array([self.ranks[name] for name in names])
        return np.where(np.isnan(ranks), 0.5, ranks).prod(axis=0), ~np.isnan(ranks).any(axis=0)

    def weaker(self, names, test):
        if not names:
            return 0
        product, known = self.product(names)
        return min(test(product, self.labels), test(product[known], self.labels[known]))

    def describe(self, names, test):
        product, known = self.product(names)
        statistic = self.weaker(names, test)
        subsets = itertools.combinations(names, len(names) - 1)
        best = max(self.weaker(subset, test) for subset in subsets)
        higher = product[known & self.labels].mean() > product[known & ~self.labels].mean()
        log_p = log_tail(statistic if test is g_test else statistic**2)
        return Found(product.mean(), statistic, best, higher, log_p)

    def log_psi(self, support):
        rows = len(self.labels)
        rare = min(self.labels.sum(), rows - self.labels.sum())
        inside = min(support * rows, rare)
        return log_tail(g_of(np.array([[inside, rare - inside], [0, rows - rare]])))

    def testable(self, alpha, max_size):
        by_support = sorted((self.product(s)[0].mean(), s) for s in self.sets(max_size))[::-1]
        for count in range(len(by_support), 0, -1):
            last = by_support[count - 1][0]
            splits = count < len(by_support) and by_support[count][0] >= last * (1 - 1e-12)
            if not splits and math.log(count) + self.log_psi(last) <= math.log(alpha):
                return [names for _, names in by_support[:count]]
        return []

    def significant(self, alpha=0.05, max_size=None, correction="tarone"):
        """The size of the family, and its significant sets."""
        family = self.testable(alpha, max_size) if correction == "tarone" else self.sets(max_size)
        level = math.log(alpha / max(len(family), 1))
        passing = [s for s in family if log_tail(self.weaker(s, g_test)) <= level]
        return len(family), {names: self.describe(names, g_test) for names in passing}
