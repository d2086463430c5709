"""The formats that give each result a line: CSV, TSV, JSON, JSONL and plain text."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from json.encoder import encode_basestring_ascii
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from sigmine.output import _cells
from sigmine.output.columns import Column, Columns, Lists, Names, PValues, row_count, take_rows
from sigmine.output.escape import inert, one_line
from sigmine.output.spelling import Cells, NameSpeller, spell_numbers

BLOCK_ROWS = 4096  # a block's lines stay in the cache while its columns are copied in
CSV_P_DIGITS = 10
PLAIN_P_DIGITS = 2
PLAIN_DIGITS = 4

_Speller = Callable[[Column, NameSpeller], Cells]


def write_delimited(batches: Iterable[Columns], stream: IO[bytes], delimiter: str) -> None:
    """CSV or TSV. A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    # Semicolons and tabs too: spreadsheets split on them by locale, which would free a formula.
    quoted = re.compile(f'[{delimiter};\t"\r\n]')

    def hazards(name: str) -> int:
        found = _cells.Hazard.QUOTE if quoted.search(name) else 0
        if name.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n")):
            is_number = re.fullmatch(r"[-+][0-9]+\.?[0-9]*", name)
            found |= _cells.Hazard.FORMULA | (_cells.Hazard.NUMBER if is_number else 0)
        return found

    def spell(column: Column, names: NameSpeller) -> Cells:
        if isinstance(column, PValues):
            return _cells.spell_p(column.log10(), CSV_P_DIGITS)
        if isinstance(column, np.ndarray):
            return spell_numbers(column, b"inf", b"")
        return names(column, column.separator if isinstance(column, Lists) else "")

    spellers = _spellers(lambda name: inert(name).replace('"', '""'), hazards)
    for number, columns in enumerate(batches):
        if number == 0:
            stream.write(f"{delimiter.join(columns)}\n".encode())
        glue = ["", *[delimiter] * (len(columns) - 1), "\n"]
        stream.writelines(_lines(columns, glue, spell, spellers))


def write_jsonl(batches: Iterable[Columns], stream: IO[bytes]) -> None:
    stream.writelines(_objects(batches, before="", after="\n"))


def write_json(
    header: Mapping[str, Any], key: str, batches: Iterable[Columns], stream: IO[bytes]
) -> None:
    """One object: the header's members, then the results under `key`, one a line."""
    members = (
        f"{json.dumps(name)}: {json.dumps(value, allow_nan=False)},\n "
        for name, value in header.items()
    )
    stream.write(f'{{{"".join(members)}"{key}": ['.encode())
    for number, lines in enumerate(_objects(batches, before=",\n  ", after="")):
        stream.write(lines if number else lines[1:])
    stream.write(b"\n ]}\n")


def write_plain(batches: Iterable[Columns], stream: IO[bytes]) -> None:
    """For pipes: `a & b -> c`, then a tab before each `name value`. No header, nothing cut."""

    def spell(column: Column, names: NameSpeller) -> Cells:
        if isinstance(column, PValues):
            return _cells.spell_p(column.log10(), PLAIN_P_DIGITS)
        if isinstance(column, np.ndarray):
            return spell_numbers(_rounded(column), b"inf", b"-")
        return names(column, column.separator if isinstance(column, Lists) else "")

    spellers = _spellers(one_line)
    for columns in batches:
        first, *others = columns
        glue = [f"\t{name} " for name in others]
        if (first, *others[:1]) == ("antecedent", "consequent"):
            glue[0] = " -> "
        stream.writelines(_lines(columns, ["", *glue, "\n"], spell, spellers))


def _objects(batches: Iterable[Columns], before: str, after: str) -> Iterator[memoryview]:
    def spell(column: Column, names: NameSpeller) -> Cells:
        if isinstance(column, Lists) and column.names is None:
            return numbers(column, ", ")
        if isinstance(column, Lists | Names):
            return names(column, ", ")
        values = column.values() if isinstance(column, PValues) else column
        return spell_numbers(values, b"null", b"null")

    spellers, numbers = _spellers(encode_basestring_ascii), NameSpeller(str)
    for columns in batches:
        glue: list[str] = []
        closing = ""
        for name, column in columns.items():
            lead = f"{closing}, " if glue else before + "{"
            opening, closing = "[]" if isinstance(column, Lists) else ("", "")
            glue.append(f'{lead}"{name}": {opening}')
        yield from _lines(columns, [*glue, closing + "}" + after], spell, spellers)


def _spellers(*ways: Callable[[str], Any]) -> Mapping[str, NameSpeller]:
    """A speller for each column, made on first use."""
    return defaultdict(lambda: NameSpeller(*ways))


def _lines(
    columns: Columns, glue: list[str], spell: _Speller, spellers: Mapping[str, NameSpeller]
) -> Iterator[memoryview]:
    glue_bytes = [text.encode() for text in glue]
    for start in range(0, row_count(columns), BLOCK_ROWS):
        block = take_rows(columns, start, start + BLOCK_ROWS)
        cells = [spell(column, spellers[name]) for name, column in block.items()]
        yield _cells.join_lines(cells, glue_bytes).data


def _rounded(values: NDArray[Any]) -> NDArray[Any]:
    """Fractions to a few significant digits; whole numbers keep all of theirs."""
    if values.dtype.kind != "f":
        return values
    size = np.abs(values, out=np.ones(len(values)), where=np.isfinite(values) & (values != 0))
    # Powers of ten are exact up to 1e22, so the quotient is the double nearest a short decimal.
    scale = 10.0 ** np.clip(PLAIN_DIGITS - 1 - np.floor(np.log10(size)), 0, 22)
    return np.rint(values * scale) / scale  # type: ignore[no-any-return]
