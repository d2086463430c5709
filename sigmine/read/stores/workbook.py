"""Reads a sheet of a workbook as the CSV file that it would be saved as."""

import csv
import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from xml.etree import ElementTree

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from sigmine.columns.cells import spell
from sigmine.errors import DataError, OptionError, SigmineError
from sigmine.options.reading import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from sigmine.parallel.memory import require_memory
from sigmine.read.parts import Origin, Part
from sigmine.read.reading import Reading
from sigmine.read.text.delimited import text_parts
from sigmine.wording import listing, option, plural, quote

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^>]{0,200}(?<!/)>')
_CELL_BYTES = 32  # in Calamine, which also lists the filled cells before it places them
_SMALL_SHEET_CELLS, _MOST_CELLS_TO_A_FILLED_ONE = 2_000_000, 1000


def workbook_parts(name: str, blocks: Iterable[bytes], reading: Reading) -> Iterator[Part]:
    content = io.BytesIO()
    for block in blocks:
        content.write(block)
        _check_size(content.tell(), name)
    try:
        archive = zipfile.ZipFile(content) if zipfile.is_zipfile(content) else None
        if archive:
            _check_size(sum(member.file_size for member in archive.infolist()), name)
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        chosen, others = _choose(workbook.sheets_metadata, name, reading)
        if archive and "xl/workbook.xml" in archive.namelist():
            _check_extent(archive, chosen, name)
        sheet = workbook.get_sheet_by_name(chosen, load_merged_cells=False)
    except (SigmineError, MemoryError):
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise DataError(
            f"Cannot read {name} as a workbook ({error}). If it is a zip archive, unpack it first."
        ) from None
    origin = Origin(f"sheet {quote(sheet.name)}")
    if others:
        origin = origin.noting(
            f"Read the sheet {quote(chosen)} of {name}. "
            f"{option('sheet')} chooses another: {listing(others)}."
        )
    return text_parts(name, _csv_blocks(sheet), reading, origin)


def _check_size(size: int, name: str) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise DataError(
            f"{name} unpacks to more than the limit of {MAX_WORKBOOK_BYTES:,} bytes for a "
            "workbook. Save the sheet as CSV."
        )


def _check_extent(archive: zipfile.ZipFile, sheet: str, name: str) -> None:
    """A sheet is loaded as one rectangle, and the process aborts if that does not fit."""
    rows = columns = filled = 0
    with archive.open(_member(archive, sheet)) as cells:
        while block := cells.read(2**24) + cells.readline(2**12):
            if found := _FILLED_CELL.findall(block):
                letters, numbers = zip(*found, strict=True)
                rows = max(rows, *map(int, set(numbers)))
                columns = max(columns, *map(_column_number, set(letters)))
                filled += len(found)
    spans = f"Sheet {quote(sheet)} of {name} spans {rows:,} rows and {columns:,} columns"
    advice = "Clear any stray far cell, or save the sheet as CSV."
    if rows * columns > MAX_SHEET_CELLS:
        raise DataError(f"{spans}, more than the limit of {MAX_SHEET_CELLS:,} cells. {advice}")
    if rows * columns > max(_SMALL_SHEET_CELLS, _MOST_CELLS_TO_A_FILLED_ONE * filled):
        raise DataError(f"{spans}, but has only {plural(filled, 'filled cell')}. {advice}")
    require_memory(_CELL_BYTES * (rows * columns + 2 * filled), f"{spans}, so it", lambda _: advice)


def _member(archive: zipfile.ZipFile, sheet: str) -> str:
    """The file within an xlsx archive that holds a sheet."""
    listed = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = next(entry for entry in listed if entry.get("name") == sheet)
    key = next(value for attribute, value in entry.items() if attribute.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return posixpath.normpath(posixpath.join("/xl", target))[1:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose(listed: Sequence[SheetMetadata], name: str, reading: Reading) -> tuple[str, list[str]]:
    """The sheet to read, and if none was named, the other ones that its owner sees."""
    wanted, sheets = reading.options.sheet, [sheet.name for sheet in listed]
    if wanted is None:
        usual = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        if shown := [sheet.name for sheet in listed if (sheet.typ, sheet.visible) == usual]:
            return shown[0], shown[1:]
        raise DataError(
            f"{name} has no visible worksheet. {option('sheet')} names another: {listing(sheets)}."
        )
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    if found := wanted if wanted in sheets else by_number.get(str(wanted)):
        return str(found), []
    raise OptionError(f"{name} has no sheet {quote(str(wanted))}. It has {listing(sheets, 10)}.")


def _csv_blocks(sheet: CalamineSheet) -> Iterator[bytes]:
    if sheet.start is None:
        return
    rows: Iterator[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
    while batch := list(islice(rows, 4096)):
        text = io.StringIO()
        csv.writer(text).writerows(map(_spell, row) for row in batch)
        yield text.getvalue().encode()


def _spell(cell: object) -> str:
    """An error of any kind is a missing cell. A blank one could mean "no"."""
    return "#N/A" if type(cell) is CellError else spell(cell)
