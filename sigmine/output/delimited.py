"""CSV and TSV, spelt and joined by Arrow.

Its `write_csv` would quote every text, and so every p-value, for a double cannot hold 3.1e-1204.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sigmine.output.arrow import number_array, text_array
from sigmine.output.columns import Columns, Lists, Names, OutputColumn, PValues, blocks
from sigmine.output.escape import inert
from sigmine.output.spelling import Speller, p_parts

BLOCK_ROWS = 8192
P_DIGITS = 10
_FORMULA = r"^ *[-=+@\t\r\n]"
_NUMBER = r"^[-+][0-9]+\.?[0-9]*$"


def write_delimited(batches: Iterable[Columns], stream: IO[bytes], delimiter: str) -> None:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe."""
    batches = iter(batches)
    first = next(batches)
    stream.write(f"{delimiter.join(first)}\n".encode())
    spellers = defaultdict[str, _CellSpeller](lambda: _CellSpeller(delimiter))
    for block in blocks(chain([first], batches), BLOCK_ROWS):
        *cells, last = (spellers[name](column) for name, column in block.items())
        lines = _join(*cells, _join(last, _text("\n")), by=delimiter)
        _, starts, text = lines.buffers()
        stream.write(text[: np.frombuffer(starts, np.int64, len(lines) + 1)[-1]])


class _CellSpeller:
    def __init__(self, delimiter: str) -> None:
        # Semicolons and tabs too: spreadsheets split on them by locale, which would free a formula.
        self._quoted = f'[{delimiter};\t"\r\n]'
        self._hazard, self._seen_hazard = re.compile(f"{self._quoted}|{_FORMULA}"), False
        self._names = Speller(self._escape)

    def __call__(self, column: OutputColumn) -> pa.Array:
        if isinstance(column, PValues):
            values, powers = p_parts(column.log10(), P_DIGITS)
            plain = self(values)
            return pc.if_else(number_array(powers < 0), _join(plain, self(powers), by="e"), plain)
        if not isinstance(column, Lists | Names):
            # Measures are ratios of counts, so they repeat, and spelling a fraction is slow.
            numbers = number_array(column).dictionary_encode()
            texts = numbers.dictionary.cast(pa.large_string())
            return pc.replace_substring(texts, "nan", "").take(numbers.indices)
        cells = text_array(column, self._names)
        return self._guarded(cells) if self._seen_hazard else cells

    def _escape(self, name: object) -> str:
        self._seen_hazard |= bool(self._hazard.search(str(name)))
        return inert(str(name)).replace('"', '""')

    def _guarded(self, cells: pa.Array) -> pa.Array:
        formula = pc.and_not(*(pc.match_substring_regex(cells, p) for p in (_FORMULA, _NUMBER)))
        guard = pc.if_else(formula, _text("'"), _text(""))
        quote = pc.if_else(pc.match_substring_regex(cells, self._quoted), _text('"'), _text(""))
        return _join(quote, guard, cells, quote)


def _join(*pieces: pa.Array, by: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*pieces, _text(by))


@cache
def _text(text: str) -> pa.Scalar:
    return text_array(Names.of([text]), Speller(str))[0]
