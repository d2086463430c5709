"""What a column's values are: text, true and false, numbers, dates or identifiers."""

import re
from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import (
    Flags,
    Floats,
    Integers,
    distinct,
    fold,
    format_date,
    format_number,
    tidy_text,
)
from sigmine.columns.dates import looks_like_date, read_dates
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.markers import MARKERS, markers_in_text
from sigmine.columns.names import matches, names_identifier
from sigmine.columns.numerals import read_numbers
from sigmine.columns.store import StoredColumn
from sigmine.columns.texts import Texts
from sigmine.errors import DataError, OptionError
from sigmine.options.reading import DateOrder, DecimalMark, ReadOptions, split_assignment
from sigmine.wording import listing, option, quote

Kind = Literal[
    "text", "boolean", "number", "date", "scale", "tick box", "list",
    "identifier", "empty", "ignored",
]  # fmt: skip

FEW_VALUES = 10  # a numeric column with no more than this is not cut into ranges

_DIGIT = re.compile(rb"[0-9]|\xef\xbc")  # or a full-width one
_STRAY_SHARE = 0.1


class Rows(Protocol):
    def place(self, row: int) -> str: ...
    def positions(self) -> Integers: ...


class ColumnReader:
    """Interprets the values of one column. All its arrays have an entry a value, not a row."""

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

    def find_kind(self, strict: bool = True) -> Kind:
        """If not strict, every column has values: none is an identifier or is refused."""
        declared = self.column.declared
        if matches(self.name, self.options.categorical):
            if matches(self.name, self.options.numeric):
                raise OptionError(f"Column {quote(self.name)} cannot be numeric and categorical.")
            return "text"
        if self.given("order"):
            return "text"
        if self.is_declared_numeric():
            self.refuse(self.read_numbers(allow_codes=True), "a number")
            return "number"
        if declared:
            return declared.kind
        kind = self._kind_of_values(strict)
        if strict and self._identifies(kind):
            self.notes.clear()
            return "identifier"
        return kind

    def given(self, name: Literal["cut", "order"]) -> list[str]:
        """The values that this option lists for the column."""
        pairs = map(split_assignment, getattr(self.options, name))
        lists = [values for pattern, values in pairs if matches(self.name, [pattern])]
        if name == "order" and lists[1:]:
            raise OptionError(f"Column {quote(self.name)} is given more than one order.")
        return [tidy_text(value) for values in lists for value in values]

    def levels(self) -> Sequence[str]:
        """The values from the lowest, if the column is a scale."""
        declared = not matches(self.name, self.options.categorical) and self.column.declared
        return self.given("order") or (declared.order if declared else ())

    def is_declared_numeric(self) -> bool:
        declared = self.column.declared
        return matches(self.name, self.options.numeric) or bool(
            declared and declared.kind == "number"
        )

    def _kind_of_values(self, strict: bool) -> Kind:
        values = self.cells.values
        if self.cells.are_dates:
            self.read_dates()
            return "date"
        if isinstance(values, Texts) and not _DIGIT.search(values.data):
            is_short = len(values) < 1000
            words = {word.lower() for word in self.words("boolean") if word} if is_short else None
            return "boolean" if words and words <= {"true", "false"} else "text"
        strays = self.read_numbers(allow_codes=False)
        if strays is None:
            return "number"
        assert isinstance(values, Texts)
        if self._holds_codes(values, strays):
            return "text"
        if self._report_strays(strays, "a number", strict):
            return "text"
        return "date" if self._holds_dates(values, strict) else "text"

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

    def labels(self) -> tuple[NDArray[np.int32], list[str]]:
        kind = self.find_kind(strict=False)
        if kind in ("number", "date"):
            values = distinct(self.numbers)
            names = list(map(format_date if kind == "date" else format_number, values.tolist()))
            codes = np.where(np.isnan(self.numbers), -1, values.searchsorted(self.numbers))
        else:
            words = self.words("boolean" if kind == "boolean" else "text")
            if kind == "boolean" or self.options.ignore_case:
                words = list(map(fold, words))
            names = sorted(set(words) - {""})
            position = {name: code for code, name in enumerate(["", *names], -1)}
            codes = np.array([position[word] for word in words])
        return codes.astype(np.int32)[self.cells.codes], names

    def _among_missing(self, numbers: Floats) -> Flags:
        """`--missing -999` also covers -999.0."""
        tokens = parse_numbers(Texts.of(self.missing), ".", True)[0]
        found: Flags = (numbers[:, None] == tokens).any(axis=1)
        return found

    def _strays(self, numbers: Floats, absent: Flags) -> Flags | None:
        strays = np.isnan(numbers) & ~absent
        return strays if strays.any() else None

    def _holds_codes(self, values: Texts, strays: Flags) -> bool:
        """Digits such as 007 are names, and so are the other cells of their column."""
        numbers, failed = parse_numbers(values, ".", True)
        if failed == len(values) or not (codes := strays & ~np.isnan(numbers)).any():
            return False
        if len(values) > FEW_VALUES:
            example = quote(values[int(codes.argmax())])
            self.notes.append(
                f"Column {quote(self.name)} is read as text, since {example} "
                f"looks like a code. {option('numeric', self.name)} reads it as numbers."
            )
        return True

    def _report_strays(self, strays: Flags, expected: str, strict: bool) -> bool:
        """Speak up if most of the column did parse, and say whether it did.

        A few values can be read as text at no loss, as in 1, 2, 3+. Ranges cannot.
        """
        if not (parsed := ~np.isnan(self.numbers)).any():
            return False
        counts = self.cells.counts()
        wrong, right = counts[strays].sum(), counts[parsed].sum()
        is_rare = wrong <= _STRAY_SHARE * (wrong + right) or wrong == 1 < right
        has_many = np.count_nonzero(parsed) > FEW_VALUES < len(distinct(self.numbers))
        if not (is_rare or has_many):
            return False
        examples = set(self.cells.texts().take(np.flatnonzero(strays)).tolist())
        row = self.cells.first_row(strays)
        needs_ranges = has_many and self._cuts_up() and (is_rare or len(examples) <= 3)
        may_be_units = wrong == 1 and right >= FEW_VALUES and self._rows.positions()[row] == 0
        if strict and (needs_ranges or may_be_units):
            self.refuse(strays, expected)
        self.notes.append(
            f"Column {quote(self.name)} is read as text, since {quote(self.cells.text_at(row))} "
            f"({self._rows.place(row)}) is not {expected}."
        )
        return True

    def _cuts_up(self) -> bool:
        return bool(self.options.bins or self.options.cuts)

    def _holds_dates(self, values: Texts, strict: bool) -> bool:
        probes = range(0, len(values), len(values) // 4 + 1)
        if not any(looks_like_date(values[probe]) for probe in probes):
            return False
        try:
            strays = self.read_dates()
        except DataError as doubt:
            if self.date_order or (strict and self._cuts_up() and len(values) > FEW_VALUES):
                raise
            self.notes.append(f"{doubt} Without it the column is read as text.")
            return False
        if strays is not None:
            self._report_strays(strays, "a date", strict)
        return strays is None

    def _identifies(self, kind: Kind) -> bool:
        rows = len(self.cells.codes)
        is_index = self.column.is_unnamed
        if kind == "number":
            return len(self.numbers) == rows > FEW_VALUES * (not is_index) and self._numbers_rows()
        if kind != "text" or len(self.cells.values) <= FEW_VALUES * (not is_index):
            return False
        known = ~self.absent("text")
        return int(known.sum()) > FEW_VALUES * (not is_index) and not self.cells.repeats(known)

    def _numbers_rows(self) -> bool:
        """Whole numbers that never repeat, and count the rows or are named as identifiers."""
        if not (self.numbers == np.floor(self.numbers)).all():
            return False
        values = distinct(self.numbers)
        if len(values) < len(self.numbers):
            return False
        if self.column.is_unnamed or names_identifier(self.name):
            return True
        if values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1:
            return True
        offsets = self.numbers[self.cells.codes] - self._rows.positions()
        return bool(offsets[0] in (0, 1) and (offsets == offsets[0]).all())

    def error(self, values: Flags, message: str) -> DataError:
        """About the first cell that holds one of the flagged values."""
        row = self.cells.first_row(values)
        cell = quote(self.cells.text_at(row))
        return DataError(f"{self._rows.place(row)}, column {quote(self.name)}: {cell} {message}")
