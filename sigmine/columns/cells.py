"""A column's cells as a list of values and one small code a row."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.baskets import Baskets
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.rows import count_codes, first_rows, recode
from sigmine.columns.texts import Texts

Codes = NDArray[np.unsignedinteger[Any]]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

EPOCH = datetime(1970, 1, 1)
LAST_SECOND = 253402300799.0  # a float cannot hold the last microseconds of the year 9999
LEAST_CODE = 10**15  # a longer whole number is a name

_INVISIBLE = "\u200b\u2060\ufeff"
_ODD = rf"[{_INVISIBLE}\x85\xa0\u1680\u2000-\u200a\u2028-\u202f\u205f\u3000\ufffd]"


class Cells(NamedTuple):
    """Row r holds `values[codes[r]]`. Every value is in some row, and values may repeat.

    Floats and dates that were never text stay floats, with NaN for a blank.
    """

    values: Texts | Floats
    codes: Codes
    are_dates: bool = False  # in seconds since 1970
    split: tuple[Texts, Baskets] | None = None  # the items of lists that were never held as text

    @staticmethod
    def of_floats(numbers: Floats) -> "Cells":
        """Coded if a sample shows that they repeat a lot."""
        numbers = numbers + 0.0  # no negative zero
        sample = numbers[:: len(numbers) // 1024 + 1]
        cells = Cells(numbers, np.arange(len(numbers), dtype=np.uint32))
        if 4 * len(distinct(sample)) > len(sample):
            return cells
        hashed = (known := Dictionary()).add_texts(cells.keys())
        values = distinct(seen := numbers[first_rows(hashed, len(known))])
        codes = recode(hashed, values.searchsorted(seen).astype(code_type(len(values) + 1)))
        return Cells(np.append(values, np.nan), codes).without_unused()

    @staticmethod
    def join(pieces: Sequence["Cells"]) -> "Cells":
        if len(pieces) == 1:
            return pieces[0]
        floats = [piece.values for piece in pieces if not isinstance(piece.values, Texts)]
        is_typed = len(floats) == len(pieces) and len({p.are_dates for p in pieces}) == 1
        values = np.concatenate(floats) if is_typed else Texts.join([p.texts() for p in pieces])
        codes = np.concatenate([piece.codes for piece in pieces], dtype=code_type(len(values)))
        row = first_code = 0
        for piece in pieces:
            codes[row : row + len(piece.codes)] += first_code
            row, first_code = row + len(piece.codes), first_code + len(piece.values)
        return Cells(values, codes, is_typed and pieces[0].are_dates)

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + self.codes.nbytes

    def texts(self) -> Texts:
        if isinstance(self.values, Texts):
            return self.values
        if not self.are_dates and (whole := Texts.of_whole(self.values, LEAST_CODE)) is not None:
            return whole
        return Texts.of(map(format_date if self.are_dates else format_number, self.values.tolist()))

    def keys(self) -> Texts:
        """Equal for equal values. Those of floats are their bytes, which are quicker than text."""
        if isinstance(self.values, Texts):
            return self.values
        return Texts(self.values.tobytes(), np.arange(0, 8 * len(self.values) + 1, 8).tobytes())

    def numbered(self) -> NDArray[np.uint32]:
        """A code for each row, from 0, that is the same only for the same value."""
        return recode(self.codes, Dictionary().add_texts(self.keys()))

    def row_texts(self) -> list[str]:
        return self.texts().take(self.codes.astype(np.int64)).tolist()

    def text_at(self, row: int) -> str:
        return self._replace(values=self.values.take(self.codes[[row]].astype(np.int64))).texts()[0]

    def blanks(self) -> Flags:
        """Whether each value is blank."""
        return self.values.among([""]) if isinstance(self.values, Texts) else np.isnan(self.values)

    def counts(self) -> Integers:
        """The rows that hold each value."""
        return count_codes(self.codes, len(self.values))

    def repeats(self, known: Flags) -> bool:
        """Whether two rows hold the same one of the known values."""
        if self.counts()[known].max(initial=0) > 1:
            return True
        (seen := Dictionary()).add_texts(self.keys().take(np.flatnonzero(known)))
        return bool(len(seen) < np.count_nonzero(known))

    def first_row(self, flags: Flags) -> int:
        """The first row whose value is flagged."""
        return int(flags[self.codes].argmax())

    def take(self, rows: Integers) -> "Cells":
        return self._replace(codes=self.codes[rows]).without_unused()

    def with_blanks(self, before: Integers) -> "Cells":
        """With a blank cell before each of these rows."""
        values, blank = self.values, len(self.values)
        if not len(before):
            return self
        return self._replace(
            values=Texts.join([values, Texts.of([""])])
            if isinstance(values, Texts)
            else np.append(values, np.nan),
            codes=np.insert(self.codes.astype(code_type(blank + 1)), before, blank),
        )

    def without_unused(self) -> "Cells":
        used = np.flatnonzero(self.counts())
        if len(used) == len(self.values):
            return self
        new_codes = np.zeros(len(self.values), code_type(len(used)))
        new_codes[used] = np.arange(len(used))
        return self._replace(values=self.values.take(used), codes=recode(self.codes, new_codes))


def code_type(values: int) -> type[np.unsignedinteger[Any]]:
    return np.uint8 if values <= 2**8 else np.uint16 if values <= 2**16 else np.uint32


def tidy(texts: Texts) -> Texts:
    """Trimmed strings with composed accents, plain spaces and nothing invisible around them."""
    if texts.data.isascii():
        return texts
    whole = texts.data.decode(errors="replace")
    is_tidy = not re.search(_ODD, whole) and unicodedata.is_normalized("NFC", whole)
    return texts if is_tidy else Texts.of(map(tidy_text, texts.tolist()))


def tidy_text(text: str) -> str:
    plain = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")
    return plain.strip().strip(_INVISIBLE).strip()


def fold(text: str) -> str:
    """The same for spellings that differ in letter case or width."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def without_zero_decimals(keys: Texts) -> Texts:
    """12 for 12.0 among whole numbers, as a data frame with blanks writes them."""
    if b".0" not in keys.data or keys.data.translate(None, b"0123456789."):
        return keys
    found = [re.fullmatch(r"(\d*)(?:\.0+)?", key) for key in keys.tolist()]
    return Texts.of(key[1] for key in found if key) if all(found) else keys


def format_number(number: float) -> str:
    """The shortest spelling that reads back as the same float; blank for NaN."""
    return "" if number != number else repr(number).removesuffix(".0")


def format_date(seconds: float) -> str:
    moment = "" if seconds != seconds else (EPOCH + timedelta(seconds=seconds)).isoformat()
    return moment.removesuffix("T00:00:00")


def spell(value: object) -> str:
    """The text that a CSV file would hold for a value."""
    if isinstance(value, float):
        return format_number(float(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def distinct(numbers: Floats) -> Floats:
    """The distinct numbers in order, without NaN."""
    ordered = np.sort(numbers)
    ordered = ordered[: ordered.searchsorted(np.nan)]
    return ordered[runs(ordered)]


def runs(ordered: NDArray[Any]) -> Integers:
    """Where each run of equal entries starts."""
    is_start = np.empty(len(ordered), np.bool_)
    is_start[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_start[1:])
    return is_start.nonzero()[0]
