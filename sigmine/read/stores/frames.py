"""Reads data frames through Arrow, without importing the library that made them."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa

from sigmine.columns.cells import spell
from sigmine.errors import DataError
from sigmine.read.parts import Origin, Part
from sigmine.read.reading import Reading
from sigmine.read.stores.arrow import arrow_parts, batch_rows

_BASKETS = (list, tuple, set, frozenset, np.ndarray)


def frame_parts(frame: Any, reading: Reading) -> Iterator[Part]:
    try:
        table, index = _to_table(frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise DataError(f"Cannot read the data frame: {error}") from None
    step = batch_rows(table.num_columns, reading)
    pieces = (table.slice(start, step) for start in range(0, table.num_rows, step))
    batches = (
        pa.record_batch(list(map(_in_one_piece, piece.columns)), table.column_names)
        for piece in pieces
    )
    return arrow_parts(Origin("data frame"), reading.name, batches, reading, index)


def _in_one_piece(column: Any) -> Any:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()  # which copies


def _to_table(frame: Any) -> tuple[Any, list[str]]:
    """The columns, then the levels of a pandas index, and the names of those."""
    if isinstance(frame, np.ndarray):
        frame = {name: frame[name] for name in frame.dtype.names or ()}
    if not isinstance(frame, Mapping) and not hasattr(frame, "iloc"):
        table = pa.table(frame.collect() if hasattr(frame, "collect") else frame)
        stored = (table.schema.pandas_metadata or {}).get("index_columns", ())
        return table, [level for level in stored if isinstance(level, str)]
    columns, index = [(str(name), cells) for name, cells in frame.items()], []
    taken = {name for name, _ in columns}
    for level, name in enumerate(frame.index.names if hasattr(frame, "iloc") else ()):
        index.append(
            f"__index_level_{level}__" if name is None or str(name) in taken else str(name)
        )
        columns.append((index[-1], frame.index.get_level_values(level)))
    return pa.table([_array(cells) for _, cells in columns], [name for name, _ in columns]), index


def _array(cells: Any) -> Any:
    if hasattr(cells, "sparse"):
        cells = cells.sparse.to_dense()
    try:
        if _is_faithful(array := pa.array(cells, from_pandas=True), cells):
            return array
    except (pa.ArrowException, OverflowError):
        pass
    # Mixed objects, frozen sets, periods and intervals.
    if any(isinstance(cell, _BASKETS) for cell in cells):
        return pa.array(map(_basket, cells), pa.large_list(pa.large_string()))
    return pa.array([spell(cell) for cell in cells], pa.large_string())


def _is_faithful(array: Any, cells: Any) -> bool:
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    if pa.types.is_date(kind):  # after a first date, Arrow drops the time of day from the rest
        return not any(isinstance(cell, datetime) and cell == cell for cell in cells)
    return not isinstance(kind, pa.ExtensionType)


def _basket(cell: object) -> list[str] | None:
    if isinstance(cell, _BASKETS):
        return list(map(spell, cell))
    return [item] if (item := spell(cell)) else None
