"""Ranges of a numeric column, and their names."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sigmine.columns.cells import Cells, Floats, Integers, runs
from sigmine.columns.store import CutPoint
from sigmine.items.binning import best_cuts


class Range(NamedTuple):
    """`low` and `high` are the least and greatest float in it. The label follows a column name."""

    label: str
    low: float
    high: float


def tally(numbers: Floats, cells: Cells) -> tuple[Floats, Integers]:
    """The distinct numbers of the cells' values, and the rows below each and below the end."""
    if 4 * len(numbers) > len(cells.codes):  # sorting rows is several times faster than argsort
        ordered = numbers.take(cells.codes)
        ordered.sort()
        rows_before = None
    else:
        order = numbers.argsort()
        ordered, rows_before = numbers[order], np.append(0, cells.counts()[order].cumsum())
    known = ordered.searchsorted(np.nan)
    starts = runs(ordered[:known])
    edges = np.append(starts, known)
    return ordered[starts], edges if rows_before is None else rows_before[edges]


def even_ranges(
    values: Floats, below: Integers, bins: int, spell: Callable[[float], str]
) -> list[Range]:
    """Ranges of about equal size. One that holds a single value is only that value."""
    edges = [0, *best_cuts(below, bins), len(values)]
    ranges = cut_ranges([CutPoint(float(values[edge - 1])) for edge in edges[1:-1]], spell)
    for place, (start, stop) in enumerate(pairwise(edges)):
        if stop - start == 1:
            value = float(values[start])
            ranges[place] = Range(f"={spell(value)}", value, value)
    return ranges


def cut_ranges(cuts: Sequence[CutPoint], spell: Callable[[float], str]) -> list[Range]:
    ranges = []
    for lower, upper in pairwise([None, *cuts, None]):
        low, high, label = -math.inf, math.inf, ""
        if lower:
            low = math.nextafter(lower.at, math.inf) if lower.closes_lower else lower.at
            label = f">{'' if lower.closes_lower else '='}{spell(lower.at)}"
        if upper:
            high = upper.at if upper.closes_lower else math.nextafter(upper.at, -math.inf)
            label = f"<{'=' if upper.closes_lower else ''}{spell(upper.at)}"
        if lower and upper:
            opening, closing = "[("[lower.closes_lower], ")]"[upper.closes_lower]
            label = f"={opening}{spell(lower.at)},{spell(upper.at)}{closing}"
        ranges.append(Range(f"={spell(low)}" if low == high else label, low, high))
    return ranges
