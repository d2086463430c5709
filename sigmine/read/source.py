"""Rows as they were written. Nothing has been learnt from them yet."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sigmine.columns.cells import Floats, Integers
from sigmine.columns.kinds import ColumnReader
from sigmine.columns.rows import count_codes, rename_items, take_baskets
from sigmine.columns.store import Column
from sigmine.items.dataset import Baskets
from sigmine.options.reading import Layout
from sigmine.read.parts import Intake, Places
from sigmine.wording import find_column


class Source(ABC):
    """Order lines have columns too: each order has the cells of its first line."""

    def __init__(
        self, intake: Intake, rows: int, columns: Sequence[Column], places: Sequence[Places]
    ) -> None:
        assert intake.layout
        self.intake, self.rows, self.columns = intake, rows, columns
        self.layout: Layout = intake.layout
        self.name, self.description, self.notes = intake.name, intake.description, intake.notes[:]
        self.id_column: Column | None = None
        self.rows_before = 0  # in earlier batches
        self.places = places
        self._positions: Integers | None = None  # among the rows read, if not all were kept

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, wanted: str | int) -> Column:
        """The column with this name, or this number from 1."""
        if isinstance(wanted, int) and 1 <= wanted <= len(self.columns):
            return self.columns[wanted - 1]
        return self.columns[find_column(wanted, self.column_names, self.name)]

    def positions(self) -> Integers:
        return np.arange(self.rows) if self._positions is None else self._positions

    def take(self, row_numbers: ArrayLike) -> Self:
        """The rows at these positions, from 0."""
        rows = np.ascontiguousarray(row_numbers, np.int64)
        taken = copy(self)
        taken.choose(self.positions()[rows])
        taken._take_items(rows)
        return taken

    def choose(self, positions: Integers) -> None:
        """Narrow the columns to these of the rows read."""
        self.rows, self._positions = len(positions), positions
        self.columns = [column.at(positions) for column in self.columns]
        if self.id_column:
            self.id_column = self.id_column.at(positions)

    @abstractmethod
    def _take_items(self, rows: Integers) -> None: ...

    def without(self, column: str | int) -> Self:
        name, rest = self.column(column).name, copy(self)
        rest.columns = [other for other in self.columns if other.name != name]
        return rest

    def place(self, row: int) -> str:
        """The file and line of a row."""
        row = int(self.positions()[row])
        for places in self.places:
            if row < places.rows:
                return places.describe(row)
            row -= places.rows
        return self.name

    def reader(self, column: Column) -> ColumnReader:
        return ColumnReader(column, self.intake, self)

    def numbers(self, column: str | int) -> Floats | None:
        """The cells as numbers with NaN for missing, or None if they are not measurements."""
        reader = self.reader(self.column(column))
        return reader.numbers[reader.cells.codes] if reader.find_kind() == "number" else None

    def labels(self, column: str | int) -> tuple[NDArray[np.int32], list[str]]:
        """Each row's position among the column's distinct values, or -1, and those values."""
        return self.reader(self.column(column)).labels()

    def groups(self, column: str | int) -> NDArray[np.int32]:
        """A number for each row's group. A row with a missing cell is a group of its own."""
        groups, names = self.labels(column)
        alone = np.flatnonzero(groups < 0)
        groups[alone] = len(names) + np.arange(len(alone))
        return groups

    def row_ids(self) -> list[str] | Integers:
        """The identifier of each row if the input has them, else its number from 1."""
        if self.id_column is None:
            return self.positions() + (self.rows_before + 1)
        cells = self.id_column.cells()
        return cells.texts().take(cells.codes.astype(np.int64)).tolist()


class TableSource(Source):
    def _take_items(self, rows: Integers) -> None:
        """A table has only its columns."""


class BasketSource(Source):
    """Baskets, order lines and one-hot tables."""

    item_names: list[str]  # in order
    baskets: Baskets

    def item_counts(self) -> Integers:
        return count_codes(self.baskets.items.view(np.uint32), len(self.item_names))

    def _take_items(self, rows: Integers) -> None:
        self.baskets = Baskets(*take_baskets(self.baskets.starts, self.baskets.items, rows))


def renamed(starts: Integers, items: NDArray[np.int32], new_items: Sequence[int]) -> Baskets:
    """Baskets of `new_items[item]`, without -1 and repeats. It overwrites the arrays."""
    rename_items(starts, items, np.array(new_items, np.int32))
    return Baskets(starts, items[: starts[-1]])
