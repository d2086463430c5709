"""Where Tarone's family ends. Supports are in falling order throughout."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.measuring import log_psi, log_tail

TIE = 1e-12  # supports this close, relatively, are in or out together
HALVINGS = 50


class Testability(NamedTuple):
    rare: int  # the rows of the rarer class
    rows: int
    alpha: float

    def log_level(self, sets: float) -> float:
        """The log of the critical value in a family of this many sets."""
        return math.log(self.alpha) - math.log(max(sets, 1))

    def critical_statistic(self, sets: float) -> float:
        level = self.log_level(sets)
        return _least(lambda g: log_tail(g) <= level, -2 * level)  # the tail is below e^(-g/2)

    def allows(self, support: float, sets: float) -> bool:
        """Whether a set of this support could be significant in a family of this many."""
        return sets == 0 or log_psi(support, self.rare, self.rows) <= self.log_level(sets)

    def least_support(self, sets: float) -> float:
        """The lowest support that `allows` this many sets, or 1 if none does."""
        level, rare, rows = self.log_level(sets), self.rare, self.rows
        return _least(lambda support: log_psi(support, rare, rows) <= level, 1.0) if sets else 0.0

    def passing(self, supports: NDArray[np.float64], counts: NDArray[np.float64]) -> int:
        """How many leading supports allow their counts: those of the sets at or above them."""

        def fails(at: int) -> bool:
            return not self.allows(supports[at], counts[at])

        return bisect_left(range(len(supports)), True, key=fails)

    def cut(self, supports: NDArray[np.float64], counts: NDArray[np.float64]) -> float:
        """The support above which sets are testable, and below which they are not.

        If every support moves by at most some share, so does the cut.
        """
        passing = self.passing(supports, counts)
        first_out = supports[passing] if passing < len(supports) else 0.0
        return max(float(first_out), self.least_support(counts[passing - 1] if passing else 0))

    def members(self, supports: NDArray[np.float64], above: int) -> int:
        """How many of these exact supports are in the family, after `above` higher ones."""
        passing = self.passing(supports, above + np.arange(1.0, len(supports) + 1))
        if passing == len(supports):
            return passing
        (gaps,) = (supports[1 : passing + 1] < supports[:passing] * (1 - TIE)).nonzero()
        return int(gaps[-1]) + 1 if len(gaps) else 0


def _least(holds: Callable[[float], bool], high: float) -> float:
    """The point from 0 to `high` at which `holds` turns true."""
    low = 0.0
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
