"""How much of the link between two variables is left, once others are held fixed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.variables import Variables, refined

FEWEST_DEVIATIONS = 3
LEAST_SHARE = 0.04  # ranges of a numeric variable leave about this much of its effect
MOST_HELD_FIXED = 4
# Several variables can fix a third between them, and then hide any link of it, true or not.
LEAST_SPREAD = 0.02
ROWS_PER_STRATUM = 10  # with fewer, on average, a link would vanish for want of rows


class Remainder(NamedTuple):
    deviations: float
    share: float = 1.0  # of the deviations with nothing held fixed
    fixed: tuple[int, ...] = ()

    @property
    def is_left(self) -> bool:
        return self.share >= LEAST_SHARE and self.deviations >= FEWEST_DEVIATIONS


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
        strata = variables.index.dataset.strata
        self._strata = np.zeros(len(self._cells), np.intp) if strata is None else strata[self._rows]
        deviations, self._spread, _ = self._deviations(self._strata)
        self._signs = np.sign(deviations)  # a link that turns round no longer bears the rule out
        self.whole = Remainder(self._largest(deviations))
        self.is_positive = bool(deviations[-1, -1] > 0)

    def weakest(self, separators: Sequence[int]) -> Remainder:
        """Hold fixed, one more at a time, the variables that leave the least."""
        least, strata, rest = self.whole, self._strata, list(separators)
        while rest and least.is_left and len(least.fixed) < MOST_HELD_FIXED:
            trials = [
                (self._left(strata, each, bool(least.fixed)), place)
                for place, each in enumerate(rest)
            ]
            deviations, place = min(trials)
            if deviations >= least.deviations:
                break
            fixed = (*least.fixed, rest.pop(place))
            least = Remainder(deviations, deviations / self.whole.deviations, fixed)
            strata = refined(strata, self._variables.codes(fixed[-1])[self._rows], dense=True)
        return least

    def _left(self, strata: NDArray[np.integer], variable: int, with_others: bool) -> float:
        finer = refined(strata, self._variables.codes(variable)[self._rows])
        if finer.max(initial=0) * math.prod(self._shape) > 16 * len(finer) + 1000:
            return math.inf
        deviations, spread, count = self._deviations(finer)
        if with_others and spread < LEAST_SPREAD * self._spread:
            return math.inf
        return self._largest(deviations) if count <= len(finer) / ROWS_PER_STRATUM else math.inf

    def _deviations(self, strata: NDArray[np.integer]) -> tuple[NDArray[np.float64], float, int]:
        """For each pair of values; and their total variance, and the number of strata."""
        size = np.intp(math.prod(self._shape))
        cells = size * (strata.max(initial=0) + 1)
        tables = np.bincount(strata * size + self._cells, minlength=cells).reshape(-1, *self._shape)
        tables = tables[tables.any(axis=(1, 2))].astype(np.float64)
        x, y = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
        rows = x.sum(axis=1, keepdims=True)
        expected = x * y / rows
        excess = (tables - expected).sum(axis=0)
        variance = (expected * (rows - x) * (rows - y) / np.maximum(rows * (rows - 1), 1)).sum(0)
        # Bernstein's term: a few rows of two rare values are not many deviations.
        return excess / np.sqrt(variance + np.abs(excess) / 3 + 1e-9), variance.sum(), len(rows)

    def _largest(self, deviations: NDArray[np.float64]) -> float:
        """Less what the best of so many pairs would reach by chance. Rounded, so that it ties."""
        largest, freedom = (
            max((deviations * self._signs).max(), 0),
            math.prod(np.subtract(self._shape, 1)),
        )
        return round(math.sqrt(max(largest**2 - 2 * math.log(max(freedom, 1)), 0)), 6)
