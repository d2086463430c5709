"""Rows as they were written. Nothing has been learnt from them yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sigmine.columns.baskets import Baskets
from sigmine.columns.cells import Cells, Integers
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.kinds import ColumnReader
from sigmine.columns.rows import recode, take_baskets
from sigmine.columns.store import StoredColumn
from sigmine.columns.texts import Texts
from sigmine.errors import OptionError
from sigmine.options.reading import Layout, ReadOptions
from sigmine.read.parts import Origin, Places
from sigmine.read.reading import Reading
from sigmine.wording import find_column, quote


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """A table, or baskets. Orders have columns too: the cells of their first lines."""

    reading: Reading
    origin: Origin
    rows: int
    columns: Sequence[StoredColumn] = ()
    places: Sequence[Places] = ()
    id_column: StoredColumn | None = None
    baskets: Baskets | None = None
    item_names: Sequence[str] = ()  # of the baskets, in order
    labels_of_ids: Mapping[str, Sequence[str]] = field(default_factory=dict)  # ids by name
    kept: Integers | None = None  # the positions among the rows read, if not all of them
    line_orders: NDArray[np.uint32] | None = None  # of order lines: a number for the order of each
    rows_before: int = 0  # in earlier batches

    @property
    def name(self) -> str:
        return self.reading.name

    @property
    def layout(self) -> Layout:
        return self.reading.layout or "table"

    @property
    def description(self) -> str:
        return self.origin.description

    @property
    def notes(self) -> Sequence[str]:
        return self.origin.notes

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def noting(self, *notes: str) -> Self:
        return replace(self, origin=self.origin.noting(*notes))

    def column(self, wanted: str | int) -> StoredColumn:
        """The column with this name, or this number from 1."""
        return self.columns[find_column(wanted, self.column_names, self.name)]

    def check_constant(self, column: str | int) -> None:
        """Refuse a column that varies within an order. Later lines may leave it blank."""
        if self.line_orders is None:
            return
        lines = Cells.join(list(self.column(column).pieces()))
        (names := Dictionary()).add_texts(Texts.of([""]))
        codes = recode(lines.codes, names.add_texts(lines.texts()))
        of_order = np.zeros(int(self.line_orders.max()) + 1, codes.dtype)
        of_order[self.line_orders[self.positions()]] = codes[self.positions()]
        is_kept = np.zeros(len(of_order), np.bool_)
        is_kept[self.line_orders[self.positions()]] = True
        varies = (codes != of_order[self.line_orders]) & (codes != 0) & is_kept[self.line_orders]
        if varies.any():
            line = int(varies.argmax())
            first = names.values()[int(of_order[self.line_orders[line]])]
            raise OptionError(
                f"{replace(self, kept=None, rows=len(codes)).place(line)}: column "
                f"{quote(self.column(column).name)} varies within an order, whose first line has "
                f"{quote(first)} and this one {quote(lines.text_at(line))}."
            )

    def positions(self) -> Integers:
        return np.arange(self.rows) if self.kept is None else self.kept

    def take(self, row_numbers: ArrayLike) -> Self:
        """The rows at these positions, from 0."""
        rows = np.ascontiguousarray(row_numbers, np.int64)
        kept, baskets = rows if self.kept is None else self.kept[rows], self.baskets
        return replace(
            self,
            rows=len(rows),
            kept=kept,
            columns=[column.at(kept) for column in self.columns],
            id_column=self.id_column and self.id_column.at(kept),
            baskets=baskets and Baskets(*take_baskets(baskets.starts, baskets.items, rows)),
        )

    def without(self, column: str | int) -> Self:
        gone = self.column(column)
        return replace(self, columns=[other for other in self.columns if other is not gone])

    def place(self, row: int) -> str:
        """The file and line of a row."""
        row = int(self.positions()[row])
        for places in self.places:
            if row < places.rows:
                return places.describe(row)
            row -= places.rows
        return self.name

    def reader(self, column: StoredColumn, options: ReadOptions | None = None) -> ColumnReader:
        return ColumnReader(column, options or self.reading.options, self.origin.decimal, self)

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
        order = self.reading.roles.order
        if len(order) < 2:
            return self.id_column.cells().row_texts()
        keys = [self.column(name).cells().row_texts() for name in order]
        return [" ".join(key) for key in zip(*keys, strict=True)]
