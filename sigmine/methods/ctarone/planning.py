"""Estimates a search before it runs, from the features and the size of each class alone.

A weighted sample of the sets of one size, each extended by every feature, is a sample of the next
size. It uses no random numbers and no sum that depends on the processor, so plans repeat.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.measuring import MAX_SET_SIZE, extension_supports
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.methods.ctarone.testability import Testability

WORK_BUDGET = 10**12  # operations, each one row of one set
SET_OVERHEAD = 200  # what a set costs beside its rows, in operations
SAMPLE_SETS = 40
TAIL_SHARE = 0.3

Floats = NDArray[np.float64]
CutFinder = Callable[[int, Floats, Floats], float]
"""The lowest support that matters, given a size limit and weighted supports up to it."""


class Plan(NamedTuple):
    max_size: int
    cut: float  # about the lowest support that matters
    testable: float  # about how many sets reach it
    tried: list[float]  # about how many sets of each size, from 1, the walk will try


def all_sets(features: int, max_size: int) -> int:
    if max_size >= features:
        return (1 << features) - 1
    return sum(math.comb(features, size) for size in range(1, max_size + 1))


def operations(table: RankTable, sets: float) -> float:
    return sets * (len(table.exact[0]) + SET_OVERHEAD)


def make_plan(
    table: RankTable, rule: Testability, max_size: int, *, budgeted: bool, bonferroni: bool
) -> Plan:
    """The plan for `max_size`, or if `budgeted` for the largest size up to it that fits."""

    def plan_with(cut: CutFinder) -> Plan:
        plans = _plans(table, min(max_size, MAX_SET_SIZE), cut)
        plan = next(plans)
        for larger in plans:
            if budgeted and operations(table, sum(larger.tried)) > WORK_BUDGET:
                return plan
            plan = larger
        return plan._replace(max_size=max_size)

    def tarone_cut(_: int, supports: Floats, weights: Floats) -> float:
        order = (-supports).argsort()
        return rule.cut(supports[order], weights[order].cumsum())

    if not bonferroni:
        return plan_with(tarone_cut)
    # A larger family has a higher cut, so the whole may fit where a part of it does not.
    highest = rule.least_support(all_sets(table.features, max_size))
    if (whole := plan_with(lambda *_: highest)).max_size == max_size:
        return whole
    return plan_with(lambda size, *_: rule.least_support(all_sets(table.features, size)))


def _plans(table: RankTable, max_size: int, find_cut: CutFinder) -> Iterator[Plan]:
    """A plan for each size limit from 1, until larger sets make no difference."""
    sample, sample_weights = np.empty((1, 0), np.int32), np.ones(1)
    supports, weights, sizes = np.empty(0), np.empty(0), np.empty(0, np.intp)
    for size in range(1, max_size + 1):
        extended = extension_supports(table, sample)
        extended[np.arange(len(sample))[:, None], sample] = 0  # no feature is in a set twice
        new_supports = extended.ravel()
        new_weights = (sample_weights / size).repeat(table.features)  # a set has `size` parents
        supports, weights = np.append(supports, new_supports), np.append(weights, new_weights)
        sizes = np.append(sizes, np.full(len(new_supports), size))

        cut = find_cut(size, supports, weights)
        kept = supports >= cut  # the cut only rises
        supports, weights, sizes = supports[kept], weights[kept], sizes[kept]
        counts = [1.0, *np.bincount(sizes, weights, size + 1)[1:].tolist()]
        tried = [counts[k] * (table.features - k) / (k + 1) for k in range(size)]
        yield Plan(size, cut, sum(counts[1:]), tried)

        (drawn,) = (new_supports >= cut).nonzero()
        if not len(drawn):
            return
        sample_weights = new_weights[drawn]
        if len(drawn) > SAMPLE_SETS:
            promise = _mean_pair_supports(table) if size == 1 else new_supports
            chosen, sample_weights = _resample(promise[drawn], sample_weights)
            drawn = drawn[chosen]
        parents, added = np.divmod(drawn, table.features)
        sample = np.column_stack([sample[parents], added.astype(np.int32)])


def _mean_pair_supports(table: RankTable) -> Floats:
    """Tells promising features from the others, as their own supports, all a half, cannot."""
    ranks = table.exact[:-1, : table.padded_rows]
    sums: Floats = np.einsum("fr,r->f", ranks, ranks.mean(axis=0))
    return sums / table.rows


def _resample(promise: Floats, weights: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Draw at even steps from the most promising sets to the least, and give the new weights.

    Some draws go equally to the best 10, the best 100 and so on: a small group of features that
    nearly repeat each other can have more large sets than all the rest.
    """
    promise = promise.astype(np.float32).astype(np.float64)  # drops what row order can change
    order = (-promise).argsort(kind="stable")
    weights = weights[order]
    bulk, tail = weights * promise[order], weights / weights.cumsum()
    shares = bulk * ((1 - TAIL_SHARE) / bulk.sum()) + tail * (TAIL_SHARE / tail.sum())
    drawn = shares.cumsum().searchsorted((np.arange(SAMPLE_SETS) + 0.5) / SAMPLE_SETS)
    return order[drawn], weights[drawn] / (shares[drawn] * SAMPLE_SETS)
