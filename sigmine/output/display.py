"""Spells a few rows for people to read, on a terminal or in a notebook."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.output.columns import Columns, Lists, Names, OutputColumn, PValues
from sigmine.output.escape import one_line
from sigmine.output.spelling import p_text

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
    for name, cells in spelt.items():
        yield Shown(heading(name), isinstance(columns[name], Lists | Names), cells)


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
        return [[p_text(log10)] for log10 in column.log10().tolist()]
    return [[text] for text in _numbers(column)]


def _pieces(row: tuple[Any, ...], mark: str) -> list[str]:
    texts = [one_line(str(name)) for name in row[:MAX_PIECES]]
    texts += [f"and {len(row) - MAX_PIECES:,} more"] * (len(row) > MAX_PIECES)
    return [text + mark for text in texts[:-1]] + texts[-1:]


def _numbers(values: NDArray[Any]) -> list[str]:
    if values.dtype == bool:
        return ["yes" if value else "no" for value in values.tolist()]
    if values.dtype.kind != "f":
        return [f"{value:,}" for value in values.tolist()]
    # One number of decimals for the column, so that the points line up.
    sizes = np.sort(np.abs(values[np.isfinite(values) & (values != 0)]))
    typical = sizes[len(sizes) // 2] if len(sizes) else 1
    decimals = min(max(DIGITS - math.ceil(math.log10(typical)), 0), MAX_DECIMALS)
    return [_fixed(value, decimals) for value in values.tolist()]


def _fixed(value: float, decimals: int) -> str:
    if math.isnan(value):
        return "-"
    would_vanish = 0 < abs(value) < 10**-decimals
    return f"{value:.2g}" if would_vanish else f"{value:,.{decimals}f}"
