"""Reads a column's values as words, numbers, dates or levels, and names those that do not fit."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np

from sigmine.columns.cells import (
    Flags,
    Floats,
    Integers,
    fold,
)
from sigmine.columns.dates import read_dates
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.markers import MARKERS, markers_in_text
from sigmine.columns.numerals import read_numbers
from sigmine.columns.store import StoredColumn
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.options.reading import DateOrder, DecimalMark, ReadOptions
from sigmine.wording import listing, option, quote

Kind = Literal[
    "text", "boolean", "number", "date", "scale", "tick box", "list",
    "identifier", "empty", "ignored",
]  # fmt: skip


class Rows(Protocol):
    def place(self, row: int) -> str: ...
    def positions(self) -> Integers: ...


class ValueReader:
    """All its arrays have an entry a value, not a row."""

    numbers: Floats  # once the values have been read as numbers or dates; NaN for the others

    def __init__(
        self, column: StoredColumn, options: ReadOptions, decimal: DecimalMark | None, rows: Rows
    ) -> None:
        self.column, self.name, self.cells = column, column.name, column.cells()
        self.options, self.missing = options, options.missing
        # As settled by an option or by saved rules; once the values are read, as they showed.
        self.date_order, self.decimal = options.date_order, options.decimal
        self.notes: list[str] = []
        self._usual_decimal, self._rows = decimal, rows

    def absent(self, kind: Kind) -> Flags:
        """Which values stand for a missing cell."""
        if not isinstance(self.cells.values, Texts):
            return np.isnan(self.cells.values) | self._among_missing(self.cells.values)
        markers = markers_in_text(self.options) if kind == "text" else MARKERS
        return self.cells.values.among(("", *self.missing, *markers))

    def words(self, kind: Kind) -> list[str]:
        """The values as text, with a blank for a missing one."""
        pairs = zip(self.cells.texts().tolist(), self.absent(kind).tolist(), strict=True)
        return ["" if is_absent else word for word, is_absent in pairs]

    def read_numbers(self, allow_codes: bool) -> Flags | None:
        """Set `numbers`, and flag the values that are neither numbers nor missing, if any."""
        values, strays = self.cells.texts() if self.cells.are_dates else self.cells.values, None
        if isinstance(values, Texts):
            texts = values
            absent, mark = self.absent("number"), self.decimal
            blanks, usual = int(np.count_nonzero(absent)), mark or self._usual_decimal
            values, failed, used = read_numbers(
                texts, blanks, mark or ".,", usual, allow_codes, self.error
            )
            strays = self._strays(values, absent) if failed else None
            if mark and strays is not None:
                other: DecimalMark = "," if mark == "." else "."
                others = read_numbers(texts, blanks, other, other, allow_codes, self.error)[0]
                self._refuse_rival(strays, others, "decimal", other, is_known=allow_codes)
            if strays is None and (b"." in texts.data or b"," in texts.data):
                self.decimal = "," if used == "," else "."
        self.numbers = (
            np.where(self._among_missing(values), np.nan, values) if self.missing else values
        )
        return strays

    def read_dates(self) -> Flags | None:
        """As `read_numbers`."""
        if self.cells.are_dates:
            self.numbers = np.asarray(self.cells.values)
            return None
        words, order = self.words("date"), self.date_order
        self.numbers, self.date_order = read_dates(words, order, self.error)
        strays = self._strays(self.numbers, self.absent("date"))
        if order and strays is not None:
            other: DateOrder = "mdy" if order == "dmy" else "dmy"
            others = read_dates(words, other, self.error)[0]
            self._refuse_rival(strays, others, "date_order", other, is_known=True)
        return strays

    def read_levels(self, levels: Sequence[str], ignore_case: bool) -> None:
        """Set `numbers` to each value's position among the levels."""
        key = fold if ignore_case else str
        ranks = {key(level): rank for rank, level in enumerate(levels)}
        self.numbers = np.array(
            [ranks.get(key(word), np.nan) for word in self.words("text")], float
        )
        if (strays := self._strays(self.numbers, self.absent("text"))) is not None:
            missing = option("missing", self.cells.text_at(self.cells.first_row(strays)))
            raise self.error(
                strays,
                f"is not in the column's order, {listing(levels, 12)}. Give it a place with "
                f"{option('order')}, or pass {missing} if it has none.",
            )

    def _refuse_rival(
        self, strays: Flags, others: Floats, name: str, rival: str, is_known: bool
    ) -> None:
        """Cells that only the rival of a settled spelling reads do not make the column text."""
        misfits = strays & ~np.isnan(others)
        if misfits.any() and (is_known or (misfits == strays).all()):
            settled = option(name, getattr(self, name))
            raise self.error(
                misfits,
                f"does not fit {settled}, which is settled for this column. Correct it, or pass "
                f"{option(name, rival)} if the whole file is written so.",
            )

    def refuse(self, strays: Flags | None, expected: str) -> None:
        if strays is None:
            return
        row = self.cells.first_row(strays)
        advice = (
            f"Correct it, pass {option('missing', self.cells.text_at(row))} if it means no value, "
            f"or pass {option('categorical', self.name)}."
        )
        if self._rows.positions()[row] == 0:
            advice = f"Remove the row if it holds units. Otherwise: {advice}"
        raise self.error(strays, f"is not {expected}. {advice}")

    def _among_missing(self, numbers: Floats) -> Flags:
        """`--missing -999` also covers -999.0."""
        tokens = parse_numbers(Texts.of(self.missing), ".", True)[0]
        found: Flags = (numbers[:, None] == tokens).any(axis=1)
        return found

    def _strays(self, numbers: Floats, absent: Flags) -> Flags | None:
        strays = np.isnan(numbers) & ~absent
        return strays if strays.any() else None

    def error(self, values: Flags, message: str) -> DataError:
        """About the first cell that holds one of the flagged values."""
        row = self.cells.first_row(values)
        cell = quote(self.cells.text_at(row))
        return DataError(f"{self._rows.place(row)}, column {quote(self.name)}: {cell} {message}")
