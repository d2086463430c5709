"""What a reader yields: a stretch of rows small enough to hold, with codes of its own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import Cells, Integers, runs
from sigmine.columns.store import Declaration
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.options.choices import MAX_ROWS
from sigmine.options.reading import DecimalMark, Layout
from sigmine.parallel.memory import require_memory

NO_BLANKS: Integers = np.empty(0, np.int64)


class Origin(NamedTuple):
    """What a reader found out about its input."""

    description: str
    notes: tuple[str, ...] = ()
    decimal: DecimalMark | None = "."  # decides 1,234 where its column cannot
    layout: Layout | None = None  # if the format itself has one
    delimiter: str = ""  # of a text file

    def noting(self, *notes: str) -> "Origin":
        """With these notes too, but for blank ones and repeats."""
        return self._replace(notes=tuple(dict.fromkeys(filter(None, self.notes + notes))))

    def then(self, later: "Origin") -> "Origin":
        return later._replace(notes=self.notes).noting(*later.notes)


class Places:
    """Where rows came from, for messages. It stores only the jumps in their numbering."""

    def __init__(self, name: str, unit: str, numbers: Integers) -> None:
        self.name, self.unit, self.rows = name, unit, len(numbers)
        shifts = numbers - np.arange(len(numbers))
        self._jumps = runs(shifts)
        self._shifts = shifts[self._jumps]

    def with_blanks(self, before: Integers) -> "Places":
        """Each blank row takes the number before that of the next filled one."""
        lengths = np.diff(self._jumps, append=self.rows)
        numbers = np.arange(self.rows) + np.repeat(self._shifts, lengths)
        blanks = np.append(numbers, numbers.max(initial=0) + 2)[before] - 1
        return Places(self.name, self.unit, np.insert(numbers, before, blanks))

    def describe(self, row: int) -> str:
        shift = self._shifts[self._jumps.searchsorted(row, "right") - 1]
        return f"{self.name}, {self.unit} {row + shift}"


class TablePart(NamedTuple):
    origin: Origin
    header: Sequence[str]  # blank for an unnamed column
    columns: Sequence[Cells]
    places: Places
    declared: Mapping[str, Declaration] = {}
    row_labels: Cells | None = None  # a data frame's index
    blanks: Integers = NO_BLANKS  # for each row of blank cells, the number of rows before it

    @property
    def rows(self) -> int:
        return self.places.rows

    def with_blank_rows(self) -> "TablePart":
        return self._replace(
            columns=[cells.with_blanks(self.blanks) for cells in self.columns],
            places=self.places.with_blanks(self.blanks),
            row_labels=self.row_labels and self.row_labels.with_blanks(self.blanks),
            blanks=NO_BLANKS,
        )

    def names(self) -> list[str]:
        """An unnamed column goes by its number, and a repeated name is numbered."""
        names = [name or f"c{number}" for number, name in enumerate(self.header, 1)]
        taken, seen = set(names), Counter[str]()
        for place, name in enumerate(names) if len(taken) < len(names) else ():
            seen[name] += 1
            while seen[name] > 1 and (numbered := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            names[place] = numbered if seen[name] > 1 else name
        return names

    def pick(self, names: Sequence[str]) -> list[Cells]:
        by_name = dict(zip(self.names(), self.columns, strict=True))
        return [by_name[name] for name in names]

    def first_rows(self, count: int) -> "TablePart":
        rows = np.arange(count)
        return TablePart(
            self.origin,
            self.header,
            [cells.take(rows) for cells in self.columns],
            Places(self.places.name, "row", rows + 1),
        )


class BasketPart(NamedTuple):
    """Items index `values`, where they may be blank, and may repeat within a basket."""

    origin: Origin
    values: Texts
    starts: Integers
    items: NDArray[np.int32]
    blanks: Integers = NO_BLANKS
    row_labels: Cells | None = None

    @property
    def rows(self) -> int:
        return len(self.starts) - 1

    def with_blank_rows(self) -> "BasketPart":
        starts = np.insert(self.starts, self.blanks, self.starts[self.blanks])
        return self._replace(
            starts=starts,
            blanks=NO_BLANKS,
            row_labels=self.row_labels and self.row_labels.with_blanks(self.blanks),
        )

    @staticmethod
    def of_rows(origin: Origin, columns: Sequence[Cells]) -> "BasketPart":
        """Each row's cells as its items."""
        cells, width = Cells.join(columns), len(columns)
        items = cells.codes.reshape(width, -1).T.astype(np.int32, order="C").ravel()
        return BasketPart(origin, cells.texts(), np.arange(0, len(items) + 1, width), items)


Part = TablePart | BasketPart


def check_size(rows: int, encoded_bytes: int, name: str) -> None:
    """Stop reading once the rows so far are too many. A search needs as much again as they do."""
    if rows > MAX_ROWS:
        raise DataError(f"{name} has more than the limit of {MAX_ROWS:,} rows.")
    require_memory(
        2 * encoded_bytes,
        f"Mining just the first {rows:,} rows of {name}",
        lambda free: f"About {rows * free // (2 * encoded_bytes):,} such rows would fit.",
    )
