"""Tables: the evidence for columns in text, and the parts put together without what is no data."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from sigmine.columns.cells import Cells
from sigmine.columns.markers import MARKERS
from sigmine.columns.names import names_code, names_identifier, names_order_lines, numbered_series
from sigmine.columns.store import Declaration, Store, StoredColumn
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.read.layouts import blank_rows
from sigmine.read.layouts.head import NUMBER, Head, commonest
from sigmine.read.layouts.header import count_titles, find_stacked_header
from sigmine.read.layouts.totals import without_totals
from sigmine.read.parts import Origin, Places, TablePart, check_size
from sigmine.read.reading import Reading
from sigmine.read.source import Source
from sigmine.wording import listing, option, quote


def lines_are_columns(head: Head, delimiter: str, has_header: bool) -> bool:
    """Whether the lines are a table, sound or broken."""
    if delimiter == " ":
        return _spaced_lines_are_columns(head, has_header)
    if has_header and find_stacked_header(head)[1] > 1:
        return True
    head = head[has_header and count_titles(head) :]
    first, body = head.rows[0], head[1:]
    if not body.rows or (has_header and names_order_lines(first)):
        return True
    starts_with_data = not has_header or head.data_share > 0
    is_numbered = not starts_with_data and numbered_series(first) and len(first) >= body.width
    if is_numbered or head.separators:
        return True
    width, regularity = commonest(head.sizes if starts_with_data else body.sizes)
    if regularity >= 0.9:
        return not _is_padding(head, starts_with_data, width > 1 and regularity == 1)
    has_columns = body.values_stay_put or body.has_gaps or body.is_numeric
    fits_header = regularity >= 0.5 and width == head.sizes[0]
    return not starts_with_data and (fits_header or (len(first) >= body.width and has_columns))


def _is_padding(head: Head, starts_with_data: bool, is_exact: bool) -> bool:
    """Whether lines have one length only since a spreadsheet has padded some baskets."""
    body, lengths = head[1:], list(map(len, head.rows))
    if head.has_gaps:
        return False
    if starts_with_data and not is_exact:
        return commonest(head.sizes)[0] == 1 or head.values_wander
    is_ragged = commonest(lengths[1:])[1] < 0.7
    has_columns = body.repeat_share >= 0.3 or head.values_stay_put
    if lengths[0] < min(head.width, head.sizes[0]):  # or the last columns have no names
        return starts_with_data or (is_ragged and not has_columns)
    if has_columns or len(set(lengths)) == 1:
        return False
    if starts_with_data:
        return is_ragged or (head.values_wander and not body.is_numeric)
    if is_ragged and len(set(lengths)) > 2 and body.values_wander and not body.is_numeric:
        raise head.doubt(
            "this may be a table's header, or the longest of some padded baskets. "
            f"Pass {option('layout', 'table')} or {option('layout', 'baskets')}."
        )
    return False


def _spaced_lines_are_columns(head: Head, has_header: bool) -> bool:
    """Words between spaces are baskets, unless they are plainly columns."""
    first, body = head.rows[0], head[1:]
    if not body.rows or len(first) == 1 or commonest(head.sizes)[1] < 1:
        return False
    names_numbers = body.is_numeric and not any(map(NUMBER.fullmatch, first))
    if not has_header or names_order_lines(first) or names_numbers:
        return True
    orders = [order for order, _ in groupby(row[0] for row in head.rows)]
    if len(first) == 2 and 5 < len(set(orders)) == len(orders) < len(body.rows):
        raise head.doubt(
            "these may be order lines, or baskets of two items. "
            f"Pass {option('layout', 'long')} or {option('layout', 'baskets')}."
        )
    return False


def join(parts: Iterable[TablePart], reading: Reading) -> Source:
    store, rows, origin = Store(), 0, Origin("")
    places: list[Places] = []
    columns: dict[str, StoredColumn] = {}
    labels, blanks, file_ends = StoredColumn("index", store), [], {}
    for part in parts:
        if not isinstance(part, TablePart):
            raise DataError(f"{reading.name}: tables and baskets cannot be read together.")
        names = part.names()
        columns = columns or {
            name: StoredColumn(name, store, part.declared.get(name), is_unnamed=not written)
            for name, written in zip(names, part.header, strict=True)
        }
        if differing := sorted(columns.keys() ^ set(names)):
            raise DataError(
                f"{part.places.name} does not have the same columns as {places[0].name}: "
                f"they differ in {listing(differing)}."
            )
        part = without_totals(part, reading.like)
        _check_cells(part, reading.options.missing)
        for name, cells in zip(names, part.columns, strict=True):
            columns[name].append(cells)
        if part.row_labels:
            labels.append(part.row_labels)
        places.append(part.places)
        blanks.append(part.blanks + rows)
        file_ends[part.places.name] = rows + part.rows
        rows, origin = rows + part.rows, origin.then(part.origin)
        check_size(rows, rows * (8 if reading.layout == "long" else len(columns)), reading.name)
    table = Source(reading, origin, rows, list(columns.values()), places)
    given = [] if reading.roles.items else reading.options.id_columns
    _declare(table, [table.column(name).name for name in given])
    labelled = labels if part.row_labels else _identifier(table)
    table = replace(table, id_column=table.column(given[0]) if given else labelled)
    return blank_rows.settle(table, np.concatenate(blanks), list(file_ends.values()))


def _declare(table: Source, identifiers: Sequence[str]) -> None:
    """What the roles say of the columns."""
    roles = table.reading.roles
    for column in table.columns:
        if column.name in roles.lists:
            column.declared = Declaration("list", separator=roles.lists[column.name])
        elif column.name in (*identifiers, roles.count):
            column.declared = Declaration("ignored")
        elif column.name in roles.beside and names_code(column.name):
            column.declared = Declaration("text")


def _identifier(table: Source) -> StoredColumn | None:
    """The column that labels the rows: one that did so when learning, or a first one so named."""
    kinds = table.reading.like.kinds if table.reading.like else {}
    first = table.columns[0]
    found = next(
        (column for column in table.columns if kinds.get(column.name) == "identifier"), None
    )
    return found or (first if first.is_unnamed or names_identifier(first.name) else None)


def _check_cells(part: TablePart, missing: Sequence[str]) -> None:
    """Refuse a header among the rows, and a value that a names file does not allow."""
    named = [(name, cells) for name, cells in zip(part.header, part.columns, strict=True) if name]
    if len(named) > 1 and not part.declared and (row := _repeated_header(named)) is not None:
        raise DataError(f"{part.places.describe(row)}: the header is repeated here. Remove it.")
    for name, cells in named if part.declared else ():
        if (declared := part.declared.get(name)) and declared.values:
            wrong = ~cells.texts().among(["", *MARKERS, *missing, *declared.values])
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
