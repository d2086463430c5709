"""Corrections for multiple tests. Every p-value here is a natural logarithm.

Within a search, a correction is a *penalty* for each size of rule or itemset: the logarithm of
the factor that divides alpha to give the critical value, and multiplies p to adjust it.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from sigmine.options.settings import HoldoutCorrection, SearchCorrection

# A p-value that equals its critical value, such as 1/20, passes however its logarithm rounds.
_ROUNDING = 1e-9


def log_level(alpha: float) -> float:
    """The largest ln p that counts as at most alpha."""
    return math.log(alpha) + _ROUNDING


def rule_penalties(space: Sequence[int], correction: SearchCorrection) -> list[float]:
    """The penalty for 1, 2, ... antecedent items, given the number of rules of each size."""
    if correction == "none":
        return [0.0] * len(space)
    if correction == "bonferroni":
        return [math.log(sum(space) or 1)] * len(space)
    layers = sum(rules > 0 for rules in space)
    return [math.log(layers * rules or 1) for rules in space]


def itemset_penalties(space: Sequence[int]) -> list[float]:
    """The penalty for 2, 3, ... items, given the number of itemsets of each size.

    Pairs get half of alpha, triples a quarter, and so on; no size is tested more leniently than
    the one below it.
    """
    factors = (max(sets, 1) << size - 1 for size, sets in enumerate(space, start=2))
    return [math.log(factor) for factor in accumulate(factors, max)]


def critical_values(alpha: float, penalties: Sequence[float]) -> tuple[float, ...]:
    return tuple(log_level(alpha) - penalty for penalty in penalties)


def penalise(
    log_p: NDArray[np.float64], layers: NDArray[np.intp], penalties: Sequence[float]
) -> NDArray[np.float64]:
    """Adjusted p-values, where `layers` gives each one's place in `penalties`."""
    return np.minimum(log_p + np.asarray(penalties, dtype=np.float64)[layers], 0.0)


def adjust(log_p: NDArray[np.float64], correction: HoldoutCorrection) -> NDArray[np.float64]:
    """Adjusted p-values for a family in which every member was tested."""
    tests = len(log_p)
    if correction == "bonferroni" or tests == 0:
        return np.minimum(log_p + math.log(tests or 1), 0.0)
    order = np.argsort(log_p)
    ranks = np.arange(1, tests + 1)
    adjusted = np.empty(tests)
    if correction == "holm":
        adjusted[order] = np.maximum.accumulate(log_p[order] + np.log(ranks[::-1]))
    else:
        stepped = log_p[order] + np.log(tests * np.sum(1 / ranks) / ranks)
        adjusted[order] = np.minimum.accumulate(stepped[::-1])[::-1]
    return np.minimum(adjusted, 0.0)


def interval_level(alpha: float, accepted: int, candidates: int) -> float:
    """The confidence level that allows for selection (Benjamini and Yekutieli 2005).

    With nothing accepted, it is the level that a single accepted rule would have had.
    """
    return 1 - alpha * max(accepted, 1) / max(candidates, 1)
