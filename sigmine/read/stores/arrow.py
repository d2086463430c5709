"""Turns Arrow's batches into parts, in the same way for a data frame and for its Parquet file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from sigmine.columns.cells import Cells, Flags, tidy_text
from sigmine.columns.store import Declaration
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.read.parts import BasketPart, Origin, Part, Places, TablePart
from sigmine.read.reading import Reading
from sigmine.read.stores.arrays import is_list, is_plain, list_items, lists_as_cells, to_cells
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
        fields, arrays, levels = [], [], []
        for field, array in zip(batch.schema, batch.columns, strict=True):
            if field.name in index and not is_named(field.name, reading):
                levels.append(array)
            else:
                fields.append(field)
                arrays.append(array)
        if not arrays:
            raise DataError(f"{name} has no columns.")
        lists = [
            array for array in arrays if is_list(array.type) and is_plain(array.type.value_type)
        ]
        if len(lists) == 1 and (len(arrays) == 1 or reading.layout == "baskets"):
            yield _list_baskets(origin, lists[0], name, reading)
        else:
            places = name, np.arange(first_row, first_row + batch.num_rows)
            yield _table(origin, fields, arrays, _labels(levels), places, categorical, reading)
        first_row += batch.num_rows


def _table(
    origin: Origin,
    fields: Sequence[Any],
    arrays: Sequence[Any],
    labels: Cells | None,
    places: tuple[str, Any],
    categorical: Sequence[str],
    reading: Reading,
) -> Part:
    (name, numbers), header, columns, declared = places, [], [], {}
    for field, array in zip(fields, arrays, strict=True):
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
    if not any(map(_can_be_items, fields)):
        raise DataError(" ".join([f"{name} has no column that can be mined.", *origin.notes]))
    if reading.layout == "baskets":
        return BasketPart.of_rows(origin, columns)
    dropped = np.flatnonzero(_blank_rows(columns) & (not reading.keep_blank_rows))
    if len(dropped):
        rows = np.delete(np.arange(len(numbers)), dropped)
        columns, labels = [cells.take(rows) for cells in columns], labels and labels.take(rows)
        numbers = numbers[rows]
    blanks = dropped - np.arange(len(dropped))
    return TablePart(
        origin, header, columns, Places(name, "row", numbers), declared, labels, blanks=blanks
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
        return to_cells(levels[0])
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


def _blank_rows(columns: Sequence[Cells]) -> Flags:
    is_blank = np.ones(len(columns[0].codes), np.bool_)
    for cells in columns:
        if not (blanks := cells.blanks()).any():
            return np.zeros_like(is_blank)
        is_blank &= blanks[cells.codes]
    return is_blank
