"""Westfall and Young's max-T test of every set up to a size."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.errors import OptionError
from sigmine.methods.ctarone.feature_sets import ROUNDING, Outcome, Shortlist, measure
from sigmine.methods.ctarone.measuring import log_tails
from sigmine.methods.ctarone.planning import WORK_BUDGET, all_sets, operations
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.methods.ctarone.shuffling import SET_BLOCK, largest_correlations
from sigmine.methods.ctarone.tasks import MOST_SETS, MOST_TASKS, Crew
from sigmine.parallel.memory import require_memory
from sigmine.parallel.runner import Runner
from sigmine.wording import option, option_name

ROWS_PER_ADDITION = 4  # see shuffled_peaks in csrc/copula_exact.h
SHUFFLED_CELLS = 2**17  # in one batch of shuffles; a seed's results depend on this


class Span(NamedTuple):
    """The sets of one size that are numbered from `start` to before `end`."""

    size: int
    start: int
    end: int

    def sets(self, features: int) -> NDArray[np.int32]:
        """By the combinatorial number system: {a < b < c} is C(a, 1) + C(b, 2) + C(c, 3)."""
        binomials = [np.arange(features)]
        for _ in range(1, self.size):
            binomials.append(binomials[-1].cumsum() - binomials[-1])
        numbers = np.arange(self.start, self.end)
        sets = np.empty((len(numbers), self.size), np.int32)
        for place in reversed(range(self.size)):
            sets[:, place] = members = binomials[place].searchsorted(numbers, "right") - 1
            numbers -= binomials[place][members]
        return sets


def affordable_size(table: RankTable, max_size: int, shuffles: int) -> int:
    """The largest size up to `max_size` that fits the work budget, and at least 1."""
    while max_size > 1 and _work(table, all_sets(table.features, max_size), shuffles) > WORK_BUDGET:
        max_size -= 1
    return max_size


def max_t(
    table: RankTable,
    max_size: int,
    alpha: float,
    shuffles: int,
    seed: int,
    best: Shortlist,
    runner: Runner,
) -> Outcome:
    family = all_sets(table.features, max_size)
    if family > MOST_TASKS * MOST_SETS:
        raise OptionError(
            f"The permutation test can test at most {MOST_TASKS * MOST_SETS:,} sets, and "
            f"{table.features:,} features give more. Choose a smaller {option_name('max_size')}."
        )
    crew = Crew(runner, (table, _draw_shuffles(table, shuffles, seed, runner)))
    peaks = np.zeros(shuffles)

    def raise_peaks(part: NDArray[np.float64]) -> None:
        np.maximum(peaks, part, out=peaks)

    pieces = crew.task_count(family, _work(table, family, shuffles))
    crew.run("Shuffling", _peaks, _spans(table.features, max_size, pieces), raise_peaks)

    # A shuffle that ties with a set, as discrete features allow, counts against it.
    peaks = np.sort(peaks) + ROUNDING
    p_values = np.arange(shuffles + 1, 0, -1) / (shuffles + 1)  # by the number of peaks beaten
    critical = float(peaks[np.count_nonzero(p_values > alpha) - 1])
    significant = []

    def collect(part: tuple[int, Shortlist]) -> None:
        significant.append(part[0])
        best.merge(part[1])

    pieces = crew.task_count(family, operations(table, family * max_size) * 4)
    spans = _spans(table.features, max_size, pieces)
    crew.run("Testing", partial(_test, critical), spans, collect, best.fresh)
    sets = best.ranked()
    return Outcome(
        sets,
        log_tails(sets.statistic**2 * (table.rows - 1)),
        np.log(p_values[peaks.searchsorted(sets.statistic)]),
        testable=family,
        significant=sum(significant),
        critical_statistic=critical,
        max_size=max_size,
    )


def _work(table: RankTable, sets: int, shuffles: int) -> int:
    return sets * table.padded_rows * shuffles // ROWS_PER_ADDITION


def _spans(features: int, max_size: int, pieces: int) -> list[Span]:
    length = math.ceil(all_sets(features, max_size) / pieces / SET_BLOCK) * SET_BLOCK
    return [
        Span(size, start, min(start + length, math.comb(features, size)))
        for size in range(max_size, 0, -1)
        for start in range(0, math.comb(features, size), length)
    ]


def _draw_shuffles(
    table: RankTable, shuffles: int, seed: int, runner: Runner
) -> NDArray[np.uint32]:
    """A bit for each row, set where a shuffle puts the rare class: row blocks x shuffles."""
    each = table.padded_rows // 8
    require_memory(
        each * shuffles,
        "Shuffling",
        lambda free: f"{option('permutations', free // each // 2)} would fit.",
    )
    marks = np.empty((each // 4, shuffles), np.uint32)
    batch = max(SHUFFLED_CELLS // table.rows, 1)

    def collect(part: tuple[int, NDArray[np.uint32]]) -> None:
        start, drawn = part
        marks[:, start : start + batch] = drawn[: shuffles - start].T

    crew = Crew(runner, (table.row_places(), table.class_rows[0], batch, seed))
    crew.run("Drawing", _draw, range(0, shuffles, batch), collect)
    return marks


def _draw(
    shared: tuple[NDArray[np.bool_], int, int, int], start: int, _: None, stop: bytearray
) -> tuple[int, NDArray[np.uint32]]:
    places, rare, batch, seed = shared
    labels = np.tile(np.arange(np.count_nonzero(places)) < rare, (batch, 1))
    marks = np.zeros((batch, len(places)), np.bool_)
    marks[:, places] = np.random.default_rng([start, seed]).permuted(labels, axis=1)
    return start, np.packbits(marks, axis=1, bitorder="little").view("<u4")


def _peaks(
    shared: tuple[RankTable, NDArray[np.uint32]], span: Span, _: None, stop: bytearray
) -> NDArray[np.float64]:
    table, marks = shared
    return largest_correlations(table, span.sets(table.features), marks, stop)


def _test(
    critical: float,
    shared: tuple[RankTable, NDArray[np.uint32]],
    span: Span,
    best: Shortlist,
    stop: bytearray,
) -> tuple[int, Shortlist]:
    table = shared[0]
    sets = measure(table, span.sets(table.features), stop, correlate=True)
    passes = sets.statistic > critical
    best.add(sets, passes)
    return int(passes.sum()), best
