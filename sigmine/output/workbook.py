"""Columns as an Excel workbook. Every name is a text cell, so none needs a guard."""

import io
import math
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from tempfile import TemporaryDirectory
from typing import IO, Any

import xlsxwriter

from sigmine.errors import DataError
from sigmine.output.columns import (
    Columns,
    Lists,
    Names,
    OutputColumn,
    PValues,
    blocks,
    cells_of,
    row_count,
)
from sigmine.output.escape import inert
from sigmine.output.spelling import p_text

MAX_ROWS = 1_048_575  # below the headings
MAX_CHARACTERS = 32_767
BLOCK_ROWS = 4096


def write_workbook(
    name: str, batches: Iterable[Columns], summary: Callable[[], Sequence[str]], stream: IO[bytes]
) -> None:
    """A sheet of the rows, and one of the summary, which `apply` knows only after them."""
    kept, rows = [], 0
    for batch in batches:  # to refuse too many now, and not after minutes of writing
        kept.append(batch)
        if (rows := rows + row_count(batch)) > MAX_ROWS:
            raise DataError(f"A worksheet holds only {MAX_ROWS:,} rows. Write CSV or Parquet.")
    whole = io.BytesIO()  # the library would turn a closed pipe or a full disk into its own error
    with (
        TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(whole, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        sheet, headings = book.add_worksheet(name), kept[0]
        for at, (heading, column) in enumerate(headings.items()):
            sheet.set_column(at, at, 40 if isinstance(column, Lists | Names) else len(heading) + 6)
        sheet.write_row(0, 0, list(headings), book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows, len(headings) - 1)
        lines = (zip(*map(_cells, b.values()), strict=True) for b in blocks(kept, BLOCK_ROWS))
        _fill(sheet, chain.from_iterable(lines), 1)
        _fill(book.add_worksheet("summary"), ([line] for line in summary()), 0)
    stream.write(whole.getbuffer())


def _cells(column: OutputColumn) -> list[Any]:
    values = cells_of(column)
    if isinstance(column, Lists):
        return [column.separator.join(map(str, row)) for row in values]
    if isinstance(column, PValues):
        pairs = zip(values, column.log10().tolist(), strict=True)
        return [p_text(log10, 10) if p < sys.float_info.min else p for p, log10 in pairs]
    return values if isinstance(column, Names) else ["inf" if v == math.inf else v for v in values]


def _fill(sheet: Any, lines: Iterable[Sequence[Any]], first: int) -> None:
    for row, line in enumerate(lines, first):
        for at, cell in enumerate(line):
            if not isinstance(cell, str):
                sheet.write(row, at, None if math.isnan(cell) else cell)
            elif len(text := inert(cell)) > MAX_CHARACTERS:
                raise DataError(
                    f"A worksheet's cell holds only {MAX_CHARACTERS:,} characters, and row "
                    f"{row + 1:,} needs more. Write CSV or Parquet, or fewer columns."
                )
            elif text.startswith("<r>"):  # `write_string` would pass it on as markup
                sheet.write_rich_string(row, at, "<", "r", text[2:])
            elif text:
                sheet.write_string(row, at, text)
