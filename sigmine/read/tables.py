"""Puts the parts of a table together, and sets aside what is not data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from sigmine.columns.cells import Cells
from sigmine.columns.kinds import BLANK
from sigmine.columns.store import Column, Store
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.options.choices import MAX_ROWS
from sigmine.parallel.memory import require_memory
from sigmine.read.layouts.column_roles import names_identifier
from sigmine.read.parts import Intake, Places, TablePart
from sigmine.read.source import TableSource
from sigmine.read.text.names_file import Declaration
from sigmine.wording import listing, quote

_TOTAL = re.compile(r"(?i)((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt) ?:?")
_NOT_A_WORD = re.compile(r"[\W\d]*([eE][-+]?\d+)?")


def join_table(parts: Iterable[TablePart], intake: Intake) -> TableSource:
    store, rows = Store(), 0
    places: list[Places] = []
    columns: dict[str, Column] = {}
    labels = Column("index", store)
    for part in parts:
        names = column_names(part)
        if not columns:
            columns = _empty_columns(part, names, store)
        elif differing := sorted(columns.keys() ^ set(names)):
            raise DataError(
                f"{part.places.name} does not have the same columns as {places[0].name}: "
                f"they differ in {listing(differing)}."
            )
        part = _without_totals(part, intake)
        _check_cells(part, intake.missing)
        for name, cells in zip(names, part.columns, strict=True):
            columns[name].append(cells)
        if part.row_labels:
            labels.append(part.row_labels)
        places.append(part.places)
        rows += part.places.rows
        check_size(rows, rows * (8 if intake.layout == "long" else len(columns)), intake.name)
    table = TableSource(intake, rows, list(columns.values()), places)
    table.id_column = labels if part.row_labels else _identifier(table)
    if intake.options.id_column is not None:
        table.id_column = table.column(intake.options.id_column)
        table.id_column.declared = Declaration("ignored")
    return table


def check_size(rows: int, encoded_bytes: int, name: str) -> None:
    """Stop reading once the rows so far are too many. A search needs as much again as they do."""
    if rows > MAX_ROWS:
        raise DataError(f"{name} has more than the limit of {MAX_ROWS:,} rows.")
    require_memory(
        2 * encoded_bytes,
        f"Mining just the first {rows:,} rows of {name}",
        lambda free: f"About {rows * free // (2 * encoded_bytes):,} such rows would fit.",
    )


def column_names(part: TablePart) -> list[str]:
    names = [name or f"c{number}" for number, name in enumerate(part.names, 1)]
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        first, second, *_ = (number for number, other in enumerate(names, 1) if other == name)
        raise DataError(
            f"{part.places.name}: columns {first} and {second} are both named {quote(name)}. "
            "Rename one of them."
        )
    return names


def _empty_columns(part: TablePart, names: Sequence[str], store: Store) -> dict[str, Column]:
    return {
        name: Column(name, store, part.declared.get(name), is_unnamed=not written)
        for name, written in zip(names, part.names, strict=True)
    }


def _identifier(table: TableSource) -> Column | None:
    """The column that labels the rows: one that did so when learning, or a first one so named."""
    like = table.intake.like
    known = {learnt.name for learnt in like.columns if learnt.kind == "identifier"} if like else ()
    first = table.columns[0]
    found = next((column for column in table.columns if column.name in known), None)
    return found or (first if first.is_unnamed or names_identifier(first.name) else None)


def _without_totals(part: TablePart, intake: Intake) -> TablePart:
    """Drop a last row that holds a word such as Total, which no other row does, and numbers."""
    last = part.places.rows - 1
    if last < 2:
        return part
    cells = next((cells for cells in part.columns if cells.text_at(last)), part.columns[0])
    word = cells.text_at(last)
    if not _TOTAL.fullmatch(word) or cells.counts()[cells.texts().among([word])].sum() > 1:
        return part
    others = (other.text_at(last) for other in part.columns if other is not cells)
    if not all(map(_NOT_A_WORD.fullmatch, others)):
        return part
    intake.note(f"Left out the totals row at {part.places.describe(last)} ({quote(word)}).")
    kept, part.places.rows = np.arange(last), last
    return part._replace(
        columns=[cells.take(kept) for cells in part.columns],
        row_labels=part.row_labels.take(kept) if part.row_labels else None,
    )


def _check_cells(part: TablePart, missing: Sequence[str]) -> None:
    """Refuse a header among the rows, and a value that a names file does not allow."""
    named = [(name, cells) for name, cells in zip(part.names, part.columns, strict=True) if name]
    if len(named) > 1 and not part.declared and (row := _repeated_header(named)) is not None:
        raise DataError(f"{part.places.describe(row)}: the header is repeated here. Remove it.")
    for name, cells in named if part.declared else ():
        if (declared := part.declared.get(name)) and declared.values:
            wrong = ~cells.texts().among([*BLANK, *missing, *declared.values])
            if wrong.any():
                row = cells.first_row(wrong)
                raise DataError(
                    f"{part.places.describe(row)}, column {quote(name)}: "
                    f"{quote(cells.text_at(row))} is not one of {listing(sorted(declared.values))}."
                )


def _repeated_header(named: Sequence[tuple[str, Cells]]) -> int | None:
    """Ticked boxes may hold their column's name, so some column must have other values too."""
    rows, has_others = None, False
    for name, cells in named:
        if not isinstance(cells.values, Texts) or not (is_name := cells.values.among([name])).any():
            return None
        here = is_name[cells.codes]
        rows = here if rows is None else rows & here
        has_others |= not cells.values.among([name, ""]).all()
    return int(rows.argmax()) if has_others and rows is not None and rows.any() else None
