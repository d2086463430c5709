"""Reads data frames through Arrow, without importing the library that made them."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from sigmine.columns.cells import spell
from sigmine.columns.store import Declaration
from sigmine.errors import DataError
from sigmine.read.parts import Origin, Part
from sigmine.read.reading import Reading
from sigmine.read.stores.arrow import arrow_part, batch_rows


def frame_parts(frame: Any, reading: Reading) -> Iterator[Part]:
    origin, labels = Origin("data frame"), None
    try:
        if isinstance(frame, np.ndarray):
            frame = {name: frame[name] for name in frame.dtype.names or ()}
        if isinstance(frame, Mapping) or hasattr(frame, "iloc"):
            pairs = list(frame.items())
            table = pa.table(
                [_array(cells) for _, cells in pairs], [str(name) for name, _ in pairs]
            )
            labels = _index_labels(frame.index) if hasattr(frame, "iloc") else None
        else:
            table = pa.table(frame.collect() if hasattr(frame, "collect") else frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise DataError(f"Cannot read the data frame: {error}") from None
    categories = {
        field.name: Declaration("text")
        for field in table.schema
        if pa.types.is_dictionary(field.type)
    }
    step = batch_rows(table.num_columns, reading)
    for start in range(0, table.num_rows, step):
        arrays = [column.combine_chunks() for column in table.slice(start, step).columns]
        part_labels = None if labels is None else labels.slice(start, step)
        yield arrow_part(
            origin,
            reading.name,
            table.column_names,
            arrays,
            start,
            reading,
            categories,
            part_labels,
        )


def _array(cells: Any) -> Any:
    if hasattr(cells, "sparse"):
        cells = cells.sparse.to_dense()
    try:
        array = pa.array(cells, from_pandas=True)
        if not isinstance(array.type, pa.BaseExtensionType) and not _has_odd_categories(array):
            return array
    except (pa.ArrowException, OverflowError):
        pass
    # Mixed objects, periods and intervals.
    return pa.array([spell(cell) for cell in cells], pa.large_string())


def _has_odd_categories(array: Any) -> bool:
    kind = array.type
    return pa.types.is_dictionary(kind) and isinstance(kind.value_type, pa.BaseExtensionType)


def _index_labels(index: Any) -> Any:
    """A pandas index labels the rows, and is not mined."""
    return _array(list(map(str, index)) if index.nlevels > 1 else index)
