"""Turns Arrow's batches into parts, in the same way for a data frame and for its Parquet file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from sigmine.columns.cells import Cells, tidy_text
from sigmine.columns.store import Declaration
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.read.parts import BasketPart, Origin, Part, Places, TablePart
from sigmine.read.reading import Reading
from sigmine.read.stores.arrays import (
    is_list,
    is_plain,
    list_items,
    lists_as_cells,
    short_integers,
    to_cells,
)
from sigmine.wording import option, quote


def batch_rows(columns: int, reading: Reading) -> int:
    return max(reading.part_bytes // (16 * max(columns, 3)), 1024)


def is_named(column: str, reading: Reading) -> bool:
    """Whether an option or a saved rule set asks for this level of an index, as a column."""
    given = [*vars(reading.options).values(), reading.like and reading.like.roles.order]
    lists = (value if isinstance(value, list | tuple) else [value] for value in given)
    return any(isinstance(word, str) and word == column for word in chain.from_iterable(lists))


def arrow_parts(
    origin: Origin,
    name: str,
    batches: Iterable[Any],
    reading: Reading,
    index: Sequence[str] = (),
    categorical: Sequence[str] = (),
) -> Iterator[Part]:
    """The `index` columns label the rows and are not mined. One column of lists is baskets."""
    first_row = 1
    for batch in batches:
        names = batch.schema.names
        levels = [at for at, n in enumerate(names) if n in index and not is_named(n, reading)]
        mined = batch.select([at for at in range(len(names)) if at not in levels])
        lists = [a for a in mined.columns if is_list(a.type) and is_plain(a.type.value_type)]
        if len(lists) == 1 and (mined.num_columns == 1 or reading.layout == "baskets"):
            yield _list_baskets(origin, lists[0], name, reading)
            continue
        places = Places(name, "row", np.array([first_row]))
        places.rows, first_row = batch.num_rows, first_row + batch.num_rows  # with no jump
        part = _table(origin, mined, places, categorical)
        if reading.layout == "baskets":
            yield BasketPart.of_rows(part.origin, part.columns)
        else:
            if not (reading.options.id_columns and reading.options.item_columns):  # order lines
                part = part._replace(row_labels=_labels(batch.select(levels).columns))
            yield part if reading.keep_blank_rows else _without_blanks(part, first_row - part.rows)


def _table(origin: Origin, batch: Any, places: Places, categorical: Sequence[str]) -> TablePart:
    header, columns, declared = [], [], {}
    for field, array in zip(batch.schema, batch.columns, strict=True):
        header.append(column := tidy_text(field.name))
        if not _can_be_items(field):
            declared[column] = Declaration("ignored")
            origin = origin.noting(
                f"Left out the column {quote(column)}: "
                f"values of type {quote(str(field.type))} cannot be items."
            )
            array = pa.nulls(len(array))
        elif pa.types.is_dictionary(field.type) and field.type.ordered:
            order = to_cells(array.dictionary).texts().tolist()
            declared[column] = Declaration("text", order=tuple(order))
        elif pa.types.is_dictionary(field.type) or field.name in categorical:
            declared[column] = Declaration("text")
        columns.append(lists_as_cells(array) if is_list(array.type) else to_cells(array))
    if not any(map(_can_be_items, batch.schema)):
        raise DataError(" ".join([f"{places.name} has no columns to mine.", *origin.notes]))
    return TablePart(origin, header, columns, places, declared)


def _without_blanks(part: TablePart, first_row: int) -> TablePart:
    is_blank = np.ones(part.rows, np.bool_)
    for cells in part.columns:
        if not (blanks := cells.blanks()).any():
            return part
        is_blank &= blanks[cells.codes]
    if not len(dropped := np.flatnonzero(is_blank)):
        return part
    rows = np.flatnonzero(~is_blank)
    return part._replace(
        columns=[cells.take(rows) for cells in part.columns],
        places=Places(part.places.name, "row", first_row + rows),
        row_labels=part.row_labels and part.row_labels.take(rows),
        blanks=dropped - np.arange(len(dropped)),
    )


def _can_be_items(field: Any) -> bool:
    """Not records, vectors of measurements, or pandas' periods and intervals in Parquet."""
    if is_list(kind := field.type):
        return is_plain(kind.value_type) and not pa.types.is_floating(kind.value_type)
    return is_plain(kind) and not (field.metadata or {}).get(
        b"ARROW:extension:name", b""
    ).startswith(b"pandas")


def _labels(levels: Sequence[Any]) -> Cells | None:
    if not levels or not all(is_plain(level.type) for level in levels):
        return None
    if len(levels) == 1:
        if not (found := short_integers(levels[0])):
            return to_cells(levels[0])
        numbers = found[0]
        return Cells(numbers.astype(float), np.arange(len(numbers), dtype=np.uint32))  # few repeat
    texts = (cells.texts().take(cells.codes.astype(np.int64)) for cells in map(to_cells, levels))
    joined = Texts.of(map(", ".join, zip(*map(Texts.tolist, texts), strict=True)))
    return Cells(joined, np.arange(len(joined), dtype=np.uint32))


def _list_baskets(origin: Origin, lists: Any, name: str, reading: Reading) -> BasketPart:
    if reading.layout not in (None, "baskets"):
        raise DataError(
            f"{name} holds lists, which are baskets and not {option('layout', reading.layout)}."
        )
    cells, starts = list_items(lists)
    return BasketPart(origin, cells.texts(), starts, cells.codes.astype(np.int32))
