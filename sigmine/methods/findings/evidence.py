"""How much of the link between two variables is left, once others are held fixed."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.tables import pool
from sigmine.methods.findings.variables import Codes, Variables, refined

FEWEST_DEVIATIONS = 3
LEAST_SHARE = 0.04  # ranges of a numeric variable leave about this much of its effect
MOST_HELD_FIXED = 4
# Several variables can fix a third between them, and then hide any link of it, true or not.
LEAST_SPREAD = 0.02
LEAST_KNOWN = 0.4  # of the rows, that must have a value for what is held fixed
ROWS_PER_STRATUM = 10  # with fewer, on average, a link would vanish for want of rows


class Remainder(NamedTuple):
    deviations: float
    share: float = 1.0  # of the deviations with nothing held fixed
    fixed: tuple[int, ...] = ()

    @property
    def is_left(self) -> bool:
        return self.share >= LEAST_SHARE and self.deviations >= FEWEST_DEVIATIONS


class _Strata(NamedTuple):
    labels: NDArray[np.intp]
    size: int


class Evidence:
    """One item's variable against the consequent's, among the rows with the rule's other items.

    Its measure is Mantel and Haenszel's statistic, for the pair of values where that is largest.
    """

    def __init__(
        self, variables: Variables, item: int, others: Sequence[int], consequent: int
    ) -> None:
        self._variables = variables
        own = variables.of_literal[[item, consequent]].tolist()
        is_counted = variables.known(own) & variables.cover(others)
        self._rows = slice(None) if is_counted.all() else np.flatnonzero(is_counted)
        (x, x_levels), (y, y_levels) = map(variables.levels, (item, consequent))
        self._shape, self._cells = (x_levels, y_levels), (x * y_levels + y)[self._rows]
        strata = variables.strata[self._rows]
        self._strata = _Strata(strata, int(strata.max(initial=0)) + 1)
        deviations, self._spread, _ = self._deviations(self._strata, np.ones_like(self._cells), 2)
        self._signs = np.sign(deviations)  # a link that turns round no longer bears the rule out
        self.whole = Remainder(self._largest(deviations))
        self.is_positive = bool(deviations[-1, -1] > 0)
        self._tried: dict[tuple[int, ...], dict[int, float]] = {}  # by what was fixed before

    def weakest(self, separators: Sequence[int]) -> Remainder:
        """Hold fixed, one more at a time, the variables that leave the least."""
        least, rest = self.whole, list(separators)
        while rest and least.is_left and len(least.fixed) < MOST_HELD_FIXED:
            left = self._tried.setdefault(least.fixed, {})
            if untried := [each for each in rest if each not in left]:
                labels = reduce(refined, map(self._codes, least.fixed), self._strata.labels)
                strata = _Strata(labels, int(labels.max()) + 1) if least.fixed else self._strata
                known = self._variables.known(least.fixed)[self._rows]
                left |= {each: self._left(strata, self._codes(each) * known) for each in untried}
            best = min(rest, key=left.__getitem__)
            if left[best] >= least.deviations:
                break
            least = Remainder(left[best], left[best] / self.whole.deviations, (*least.fixed, best))
            rest.remove(best)
        return least

    def is_reversed_by(self, codes: Codes) -> bool:
        return self._left(self._strata, codes[self._rows] + 1) == 0

    def _codes(self, variable: int) -> Codes:
        return self._variables.codes(variable)[self._rows]

    def _left(self, strata: _Strata, codes: Codes) -> float:
        """Among the rows that have a code, scaled to all. Infinite where they cannot tell."""
        known = np.count_nonzero(codes) / max(len(codes), 1)
        if known < LEAST_KNOWN:
            return math.inf
        code_count = int(codes.max(initial=0)) + 1
        if strata.size * code_count * math.prod(self._shape) > 16 * len(codes) + 1000:
            return math.inf
        deviations, spread, tables = self._deviations(strata, codes, code_count)
        if strata is not self._strata and spread < LEAST_SPREAD * self._spread:
            return math.inf
        is_thin = tables > len(codes) / ROWS_PER_STRATUM
        return math.inf if is_thin else self._largest(deviations / math.sqrt(known))

    def _deviations(
        self, strata: _Strata, codes: Codes, code_count: int
    ) -> tuple[NDArray[np.float64], float, int]:
        """For each pair of values; and their total variance, and the number of tables."""
        excess, variance, tables = pool(
            self._cells, *self._shape, strata.labels, codes, strata.size, code_count
        )
        # Bernstein's term: a few rows of two rare values are not many deviations.
        return excess / np.sqrt(variance + np.abs(excess) / 3 + 1e-9), variance.sum(), tables

    def _largest(self, deviations: NDArray[np.float64]) -> float:
        """Less what the best of so many pairs would reach by chance. Rounded, so that it ties."""
        largest = max((deviations * self._signs).max(), 0)
        freedom = (self._shape[0] - 1) * (self._shape[1] - 1)
        return round(math.sqrt(max(largest**2 - 2 * math.log(freedom), 0)), 6)
