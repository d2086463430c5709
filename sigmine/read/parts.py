"""What a reader yields: a stretch of rows small enough to hold, with codes of its own."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import Cells, Integers, runs
from sigmine.columns.texts import Texts
from sigmine.items.encoding import Encoding
from sigmine.options.reading import DecimalMark, ReadOptions
from sigmine.read.text.names_file import Declaration


class Places:
    """Where rows came from, for messages. It stores only the jumps in their numbering."""

    def __init__(self, name: str, unit: str, numbers: Integers) -> None:
        self.name, self.unit, self.rows = name, unit, len(numbers)
        shifts = numbers - np.arange(len(numbers))
        self._jumps = runs(shifts)
        self._shifts = shifts[self._jumps]

    def numbers(self, rows: Integers) -> Integers:
        return rows + self._shifts[self._jumps.searchsorted(rows, "right") - 1]

    def describe(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.numbers(np.array([row]))[0]}"


class TablePart(NamedTuple):
    names: Sequence[str]  # blank for an unnamed column
    columns: Sequence[Cells]
    places: Places
    declared: Mapping[str, Declaration] = {}
    row_labels: Cells | None = None  # a data frame's index


class BasketPart(NamedTuple):
    """Items index `values`, where they may be blank, and may repeat within a basket."""

    values: Texts
    starts: Integers
    items: NDArray[np.int32]

    @staticmethod
    def of_rows(columns: Sequence[Cells]) -> "BasketPart":
        """Each row's cells as its items."""
        cells, width = Cells.join(columns), len(columns)
        items = cells.codes.reshape(width, -1).T.astype(np.int32, order="C").ravel()
        return BasketPart(cells.texts(), np.arange(0, len(items) + 1, width), items)


Part = TablePart | BasketPart


class Intake:
    """One read of one input: what it is told, and what it finds out along the way."""

    def __init__(self, options: ReadOptions, like: Encoding | None, part_bytes: int) -> None:
        self.options, self.like, self.part_bytes = options, like, part_bytes
        self.layout = options.layout  # settled by the first rows
        self.keep_blank_rows = False
        self.name = "the data"
        self.description = ""
        self.notes: list[str] = []
        self.usual_decimal: DecimalMark | None = "."  # decides 1,234 where its column cannot
        self.order_columns: tuple[str, str] | None = None
        self.missing = tuple(dict.fromkeys([*options.missing, *(like.missing if like else ())]))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
