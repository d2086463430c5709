"""The G-test of every testable set, under Tarone's or Bonferroni's correction.

The family's size decides both which sets are in it and which of those are significant, and is
known only at the end. So one walk works from a bracket around the answer: it settles each set that
the bracket decides, and leaves the few others open, to be measured in float64. The plan's guess is
the first bracket. If that proves wrong, or would leave too many sets open, a census finds another.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.feature_sets import (
    NOTHING,
    ROUNDING,
    MeasuredSets,
    Outcome,
    ScreenedSets,
    Shortlist,
    join,
    measure,
    take,
)
from sigmine.methods.ctarone.measuring import log_tails
from sigmine.methods.ctarone.planning import Plan, all_sets, operations
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.methods.ctarone.screening import SCREEN_ERROR, Census, Screen
from sigmine.methods.ctarone.tasks import Crew, Subtree, split_tree
from sigmine.methods.ctarone.testability import Testability
from sigmine.parallel.runner import Runner

CUT_MARGIN = 0.02  # how far off the plan's cut may be, as a share
COUNT_MARGIN = 1.5  # and its count, as a factor
MOST_SETS_TO_GUESS = 2e6
CENSUS_BINS = 512
CENSUS_SLIDE = 1.1
DOUBT = 2 * SCREEN_ERROR  # a set's rough support and the rough cut may each be off
MEASURE_BATCH = 128


class Bracket(NamedTuple):
    """The cut should be from `low` to `high`, and the family hold `fewest` to `most` sets."""

    low: float
    high: float
    fewest: float
    most: float


class Screened(NamedTuple):
    testable: int  # the sets above the bracket
    significant: int  # those of them that are settled
    open: ScreenedSets


class GTestSearch:
    def __init__(
        self, table: RankTable, rule: Testability, plan: Plan, wanted: Shortlist, runner: Runner
    ) -> None:
        self._table, self._rule, self._plan, self._wanted = table, rule, plan, wanted
        self._crew = Crew(runner, table)
        sets = sum(plan.tried)
        pieces = self._crew.task_count(sets, operations(table, sets))
        self._subtrees = split_tree(table.features, plan.tried, pieces)

    def tarone(self) -> Outcome:
        cut, count = self._plan.cut, self._plan.testable
        bracket = Bracket(
            cut * (1 - CUT_MARGIN),
            cut * (1 + CUT_MARGIN),
            count / COUNT_MARGIN,
            count * COUNT_MARGIN,
        )
        outcome = self._test(bracket) if count <= MOST_SETS_TO_GUESS else None
        if outcome is None:
            outcome = self._test(self._census(bracket.low, bracket.high))
            assert outcome is not None, "a census brackets the family"
        return outcome

    def bonferroni(self) -> Outcome:
        family = all_sets(self._table.features, self._plan.max_size)
        # Every set is in the family, but one with less support than this cannot be significant.
        low = self._rule.least_support(family) * (1 - DOUBT)
        screened, best = self._screen(Bracket(low, low, family, family))
        measured = self._measure(screened.open.features)
        return self._conclude(family, screened, best, measured)

    def _test(self, bracket: Bracket) -> Outcome | None:
        """The outcome, or None if the bracket is wrong."""
        screened, best = self._screen(bracket)
        rough = screened.open.support
        border = np.append(np.sort(rough[rough <= bracket.high]), bracket.high)[::-1]
        cut = self._rule.cut(border, screened.testable + np.arange(float(len(border))))
        low, high = cut * (1 - DOUBT), cut * (1 + DOUBT)
        if low < bracket.low or high > bracket.high:
            return None

        above = screened.testable + int(np.count_nonzero(border[1:] > high))
        doubtful = self._measure(screened.open.features[(rough >= low) & (rough <= high)])
        order = (-doubtful.support).argsort()
        members = order[: self._rule.members(doubtful.support[order], above)]
        family = above + len(members)
        if not bracket.fewest <= family <= bracket.most:
            return None

        bar = self._rule.critical_statistic(family) * (1 - ROUNDING)
        hopeful = screened.open.features[(rough > high) & (screened.open.ceiling >= bar)]
        measured = join([take(doubtful, members), self._measure(hopeful)])
        return self._conclude(family, screened, best, measured)

    def _conclude(
        self, family: int, screened: Screened, best: Shortlist, measured: MeasuredSets
    ) -> Outcome:
        passes = log_tails(measured.statistic) <= self._rule.log_level(family)
        best.add(measured, passes)
        sets = best.ranked()
        log_p = log_tails(sets.statistic)
        return Outcome(
            sets,
            log_p,
            log_p + math.log(max(family, 1)),
            testable=family,
            significant=screened.significant + int(passes.sum()),
            critical_statistic=self._rule.critical_statistic(family),
            max_size=self._plan.max_size,
        )

    def _screen(self, bracket: Bracket) -> tuple[Screened, Shortlist]:
        possible = self._rule.critical_statistic(bracket.fewest) * (1 - ROUNDING)
        sure = self._rule.critical_statistic(bracket.most) * (1 + ROUNDING)
        step = partial(_screen, (self._plan.max_size, bracket.low, bracket.high, possible, sure))
        parts, best = [], self._wanted.fresh()

        def collect(part: tuple[Screened, Shortlist]) -> None:
            parts.append(part[0])
            best.merge(part[1])

        self._crew.run("Testing", step, self._subtrees, collect, best.fresh)
        testable, significant, open_sets = zip(*parts, strict=True)
        return Screened(sum(testable), sum(significant), join(open_sets)), best

    def _measure(self, features: NDArray[np.int32]) -> MeasuredSets:
        if not len(features):
            return NOTHING
        work = operations(self._table, features.size) * 4  # each subset too, and in float64
        batches = np.array_split(features, self._crew.task_count(len(features), work))
        parts: list[MeasuredSets] = []
        self._crew.run("Measuring", _measure, batches, parts.append)
        return join(parts)

    def _census(self, low: float, high: float) -> Bracket:
        """Count the sets by support from `low` to `high`, sliding until the cut is in there."""
        while True:
            edges = np.linspace(high, low, CENSUS_BINS + 1)
            counts = self._count(low, high)[::-1].cumsum(dtype=np.float64)
            first_out = self._rule.passing(edges, counts)
            # The next walk's rough cut may be a DOUBT from this one's, and needs a DOUBT of room.
            # One more covers the sets that a walk misses just above its floor.
            room = math.ceil(3 * DOUBT * high / (edges[0] - edges[1]))
            top, bottom = first_out - 1 - room, first_out + room
            if top < 0:
                low, high = high * (1 - CUT_MARGIN), high * CENSUS_SLIDE
            elif bottom > CENSUS_BINS:
                low, high = low / CENSUS_SLIDE, low * (1 + CUT_MARGIN)
            else:
                return Bracket(edges[bottom], edges[top], counts[top], counts[bottom])

    def _count(self, low: float, high: float) -> NDArray[np.int64]:
        counts = np.zeros(CENSUS_BINS + 1, np.int64)

        def collect(part: NDArray[np.int64]) -> None:
            counts[:] += part

        step = partial(_count, (self._plan.max_size, low, high, CENSUS_BINS))
        self._crew.run("Counting", step, self._subtrees, collect)
        return counts


def _count(
    limits: tuple[int, float, float, int],
    table: RankTable,
    subtree: Subtree,
    _: None,
    stop: bytearray,
) -> NDArray[np.int64]:
    census = Census(table, *limits)
    census.run(subtree, stop)
    return census.counts()


def _screen(
    limits: tuple[int, float, float, float, float],
    table: RankTable,
    subtree: Subtree,
    best: Shortlist,
    stop: bytearray,
) -> tuple[Screened, Shortlist]:
    screen = Screen(table, *limits, best.floor)
    screen.run(subtree, stop)
    if screen.significant:
        _list_best(table, ScreenedSets(*screen.recorded(settled=True)), best, stop)
    open_sets = ScreenedSets(*screen.recorded(settled=False))
    return Screened(screen.testable, screen.significant, open_sets), best


def _list_best(table: RankTable, sets: ScreenedSets, best: Shortlist, stop: bytearray) -> None:
    """Measure the most promising sets first, until the others cannot enter the list."""
    if best.top is None:
        return best.add(measure(table, sets.features, stop))
    order = (-sets.ceiling).argsort()
    start, end = 0, best.top + MEASURE_BATCH
    while len(batch := order[start:end]) and sets.ceiling[batch[0]] >= best.floor:
        best.add(measure(table, sets.features[batch], stop))
        start, end = end, 2 * end
    return None


def _measure(
    table: RankTable, features: NDArray[np.int32], _: None, stop: bytearray
) -> MeasuredSets:
    return measure(table, features, stop)
