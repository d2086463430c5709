"""What a column's values are: text, true and false, numbers, dates or identifiers."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import (
    Flags,
    distinct,
    fold,
    format_date,
    format_number,
    tidy_text,
)
from sigmine.columns.dates import looks_like_date
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.names import matches, names_identifier
from sigmine.columns.texts import Texts
from sigmine.columns.values import Kind as Kind
from sigmine.columns.values import ValueReader
from sigmine.errors import DataError, OptionError
from sigmine.options.reading import split_assignment
from sigmine.wording import option, quote

FEW_VALUES = 10  # a numeric column with no more than this is not cut into ranges

_DIGIT = re.compile(rb"[0-9]|\xef\xbc")  # or a full-width one
_STRAY_SHARE = 0.1


class ColumnReader(ValueReader):
    """Finds which kind the options declare, or else which the values fit."""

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
