"""Spells a few rows for people to read, on a terminal or in a notebook."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.output.columns import Columns, Lists, Names, OutputColumn, PValues, cells_of
from sigmine.output.escape import one_line
from sigmine.output.spelling import p_texts
from sigmine.wording import level_text, plural

DIGITS = 3
MAX_DECIMALS = 6
MAX_PIECES = 40  # thousands of rules can fire for one row


class Shown(NamedTuple):
    """A column whose cells are lists of pieces; a line may break between pieces."""

    heading: str
    is_text: bool
    cells: list[list[str]]


def show(columns: Columns) -> Iterator[Shown]:
    """Each column spelt out, with the two sides of a rule as one."""
    spelt = {name: spell(column) for name, column in columns.items()}
    if "antecedent" in spelt and "consequent" in spelt:
        sides = zip(spelt.pop("antecedent"), spelt.pop("consequent"), strict=True)
        yield Shown("rule", True, [[*left, f"-> {right}"] for left, (right,) in sides])
    level, ranges = intervals(columns)
    for name, cells in spelt.items():
        estimate, _, end = name.rpartition("_")
        if name in ranges:
            cells = [[*cell, text] for cell, text in zip(cells, ranges[name], strict=True)]
        elif (end in ("low", "high") and estimate in ranges) or name == "interval_level":
            continue
        title = f"{heading(name)} ({level})" if name in ranges else heading(name)
        yield Shown(title, isinstance(columns[name], Lists | Names), cells)


def intervals(columns: Columns) -> tuple[str, dict[str, list[str]]]:
    """Their level in words, and the texts of those that have an estimate, by its name."""
    ranges = {}
    for name in columns:
        if f"{name}_low" in columns and f"{name}_high" in columns:
            ends = [cells_of(columns[name + end]) for end in ("", "_low", "_high")]
            decimals = _decimals(np.array(ends[0]))
            ranges[name] = [
                "" if math.isnan(low) else f"({_fixed(low, decimals)} to {_fixed(high, decimals)})"
                for _, low, high in zip(*ends, strict=True)
            ]
    levels = cells_of(columns["interval_level"][:1]) if "interval_level" in columns else []
    return "".join(f"{level_text(x)} interval" for x in levels if not math.isnan(x)), ranges


def sentences(batches: Iterable[Columns]) -> Iterator[tuple[str, str]]:
    """Each finding's sentence, and a remark on the rules that it stands for."""
    for batch in batches:
        for text, more in zip(cells_of(batch["sentence"]), cells_of(batch["related"]), strict=True):
            yield one_line(text), f"Stands for {plural(more, 'more rule')}." if more else ""


def heading(name: str) -> str:
    if name == "p_value":
        return "p-value"
    return name.replace("_", " ") if name.isidentifier() else one_line(name)


def spell(column: OutputColumn) -> list[list[str]]:
    if isinstance(column, Lists):
        return [_pieces(row, column.separator.rstrip()) for row in column.tolist()]
    if isinstance(column, Names):
        return [[one_line(name)] for name in column.tolist()]
    if isinstance(column, PValues):
        return [[text] for text in p_texts(column.log10())]
    return [[text] for text in _numbers(column)]


def brief(name: object) -> str:
    """An entry of a list, which may be a number."""
    return f"{name:.{DIGITS}g}" if isinstance(name, float) else one_line(str(name))


def _pieces(row: tuple[Any, ...], mark: str) -> list[str]:
    texts = [brief(name) for name in row[:MAX_PIECES]]
    texts += [f"and {len(row) - MAX_PIECES:,} more"] * (len(row) > MAX_PIECES)
    return [text + mark for text in texts[:-1]] + texts[-1:]


def _numbers(values: NDArray[Any]) -> list[str]:
    if values.dtype == bool:
        return ["yes" if value else "no" for value in values.tolist()]
    if values.dtype.kind != "f":
        return [f"{value:,}" for value in values.tolist()]
    decimals = _decimals(values)
    return [_fixed(value, decimals) for value in values.tolist()]


def _decimals(values: NDArray[Any]) -> int:
    """One number for the column, so that the points line up."""
    sizes = np.sort(np.abs(values[np.isfinite(values) & (values != 0)]))
    typical = sizes[len(sizes) // 2] if len(sizes) else 1
    return min(max(DIGITS - math.ceil(math.log10(typical)), 0), MAX_DECIMALS)


def _fixed(value: float, decimals: int) -> str:
    if math.isnan(value):
        return "-"
    would_vanish = 0 < abs(value) < 10**-decimals
    return f"{value:.2g}" if would_vanish else f"{value:,.{decimals}f}"
