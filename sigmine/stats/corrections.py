"""Corrections for multiple tests. Every p-value here is a natural logarithm."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from sigmine.options.choices import HoldoutCorrection, SearchCorrection
from sigmine.wording import percent

LogP = NDArray[np.float64]

# A p-value that equals its critical value, such as 1/20, passes however its logarithm rounds.
_ROUNDING = 1e-9

ANY_FALSE = (
    "If {given}, the risk that even one of these {noun} is due to {cause} is at most {alpha}."
)
_FALSE_SHARE = (
    "If {given}, the expected share of these {noun} that are due to {cause} is at most {alpha}."
)
_NO_BOUND = (
    "Nothing is guaranteed: with no correction for the number of {noun} tested, false {noun} are "
    "to be expected."
)


def log_level(alpha: float) -> float:
    """The largest ln p that counts as at most alpha."""
    return math.log(alpha) + _ROUNDING


class Correction:
    """A way to allow for many tests, which can say what it promises."""

    def __init__(self, title: str, promise: str = ANY_FALSE) -> None:
        self.title, self._promise = title, promise

    def guarantee(
        self,
        noun: str,
        alpha: float,
        given: str = "the rows are independent",
        cause: str = "chance",
    ) -> str:
        return self._promise.format(given=given, noun=noun, cause=cause, alpha=percent(alpha))


class WithinSearch(Correction):
    """Divides alpha by a factor for each size, given how many could be found of each size."""

    def __init__(
        self, title: str, factors: Callable[[Sequence[int]], list[int]], promise: str = ANY_FALSE
    ) -> None:
        super().__init__(title, promise)
        self._factors = factors

    def penalties(self, space: Sequence[int]) -> list[float]:
        return [math.log(factor or 1) for factor in self._factors(space)]

    def log_critical(self, alpha: float, space: Sequence[int]) -> tuple[float, ...]:
        return tuple(log_level(alpha) - penalty for penalty in self.penalties(space))

    def log10_critical(self, alpha: float, space: Sequence[int]) -> list[float | None]:
        """To be shown: None for a size with no members."""
        levels = [(math.log(alpha) - penalty) / math.log(10) for penalty in self.penalties(space)]
        return [level if members else None for level, members in zip(levels, space, strict=True)]

    def adjust(self, log_p: LogP, layers: NDArray[np.intp], space: Sequence[int]) -> LogP:
        """Adjusted p-values, where `layers` gives each one's place in `space`."""
        penalties: LogP = np.array(self.penalties(space))
        return np.minimum(log_p + penalties[layers], 0.0)


class AfterSearch(Correction):
    """Adjusts a family in which every member was tested. `steps` takes its rising p-values."""

    def __init__(self, title: str, steps: Callable[[LogP], LogP], promise: str = ANY_FALSE) -> None:
        super().__init__(title, promise)
        self._steps = steps

    def adjust(self, log_p: LogP) -> LogP:
        order, adjusted = np.argsort(log_p), np.empty(len(log_p))
        adjusted[order] = self._steps(log_p[order])
        return np.minimum(adjusted, 0.0)


def _layers(space: Sequence[int]) -> list[int]:
    return [sum(map(bool, space)) * rules for rules in space]


def _halvings(space: Sequence[int]) -> list[int]:
    """Pairs get half of alpha, triples a quarter, ..., and no size more than the one below it."""
    return list(accumulate((max(sets, 1) << k for k, sets in enumerate(space, start=1)), max))


def _holm(rising: LogP) -> LogP:
    return np.maximum.accumulate(rising + np.log(np.arange(len(rising), 0, -1)))


def _benjamini_yekutieli(rising: LogP) -> LogP:
    ranks = np.arange(1, len(rising) + 1)
    stepped = rising + np.log(len(rising) * np.sum(1 / ranks) / ranks)
    return np.minimum.accumulate(stepped[::-1])[::-1]


WITHIN_SEARCH: dict[SearchCorrection, WithinSearch] = {
    "bonferroni": WithinSearch("Bonferroni correction", lambda space: [sum(space)] * len(space)),
    "layered": WithinSearch("layered correction", _layers),
    "none": WithinSearch("no correction", lambda space: [1] * len(space), _NO_BOUND),
}
AFTER_SEARCH: dict[HoldoutCorrection, AfterSearch] = {
    "holm": AfterSearch("Holm correction", _holm),
    "by": AfterSearch("Benjamini-Yekutieli correction", _benjamini_yekutieli, _FALSE_SHARE),
    "bonferroni": AfterSearch("Bonferroni correction", lambda p: p + math.log(len(p) or 1)),
}
FOR_ITEMSETS = WithinSearch("layered correction", _halvings)


def interval_level(alpha: float, accepted: int, candidates: int) -> float:
    """The confidence level that allows for selection (Benjamini and Yekutieli 2005).

    With nothing accepted, it is the level that a single accepted rule would have had.
    """
    return 1 - alpha * max(accepted, 1) / max(candidates, 1)
