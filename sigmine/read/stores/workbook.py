"""Reads a sheet of a workbook as the CSV file that it would be saved as."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook

from sigmine.columns.cells import spell
from sigmine.errors import DataError, OptionError
from sigmine.options.reading import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from sigmine.read.parts import Origin, Part
from sigmine.read.reading import Reading
from sigmine.read.text.delimited import text_parts
from sigmine.wording import listing, option, quote

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^>]{0,200}(?<!/)>')


def workbook_parts(name: str, blocks: Iterable[bytes], reading: Reading) -> Iterator[Part]:
    content = io.BytesIO()
    for block in blocks:
        content.write(block)
        _check_size(content.tell(), name)
    try:
        if zipfile.is_zipfile(content):
            with zipfile.ZipFile(content) as archive:
                _check_size(sum(member.file_size for member in archive.infolist()), name)
                for member in archive.namelist():
                    if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
                        _check_extent(archive, member, name)
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        chosen = _choose(workbook.sheet_names, name, reading)
        sheet = workbook.get_sheet_by_name(chosen, load_merged_cells=False)
    except (DataError, OptionError, MemoryError):
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise DataError(
            f"Cannot read {name} as a workbook ({error}). If it is a zip archive, unpack it first."
        ) from None
    origin = Origin(f"sheet {quote(sheet.name)}")
    if reading.options.sheet is None and (others := workbook.sheet_names[1:]):
        origin = origin.noting(
            f"Read the first sheet of {name}. {option('sheet')} chooses another: {listing(others)}."
        )
    return text_parts(name, _csv_blocks(sheet), reading, origin)


def _check_size(size: int, name: str) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise DataError(
            f"{name} unpacks to more than the limit of {MAX_WORKBOOK_BYTES:,} bytes for a "
            "workbook. Save the sheet as CSV."
        )


def _check_extent(archive: zipfile.ZipFile, member: str, name: str) -> None:
    """A sheet is loaded as one rectangle, which a single far cell can make enormous."""
    rows = columns = 0
    with archive.open(member) as sheet:
        while block := sheet.read(2**24) + sheet.readline(2**12):
            if found := _FILLED_CELL.findall(block):
                letters, numbers = zip(*found, strict=True)
                rows = max(rows, *map(int, set(numbers)))
                columns = max(columns, *map(_column_number, set(letters)))
    if rows * columns > MAX_SHEET_CELLS:
        raise DataError(
            f"A sheet of {name} spans {rows:,} rows and {columns:,} columns, more than the limit "
            f"of {MAX_SHEET_CELLS:,} cells. Clear any stray far cell, or save the sheet as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose(sheets: Sequence[str], name: str, reading: Reading) -> str:
    wanted = reading.options.sheet
    if not sheets:
        raise DataError(f"{name} has no sheets.")
    if wanted is None:
        return sheets[0]
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    if found := wanted if wanted in sheets else by_number.get(str(wanted)):
        return str(found)
    raise OptionError(f"{name} has no sheet {quote(str(wanted))}. It has {listing(sheets, 10)}.")


def _csv_blocks(sheet: CalamineSheet) -> Iterator[bytes]:
    if sheet.start is None:
        return
    rows = sheet.iter_rows()
    while batch := list(islice(rows, 4096)):
        text = io.StringIO()
        csv.writer(text).writerows(map(spell, row) for row in batch)
        yield text.getvalue().encode()
