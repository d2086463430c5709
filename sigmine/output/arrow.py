"""Columns as Arrow tables and Parquet files."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import IO, Any

import numpy as np
import pyarrow as pa

from sigmine.output.columns import Column, Columns, Lists, Names, PValues
from sigmine.output.spelling import NameSpeller


def to_table(batches: Iterable[Columns]) -> pa.Table:
    return pa.Table.from_batches(map(_record_batch, batches))


def write_parquet(header: Mapping[str, Any], batches: Iterable[Columns], stream: IO[bytes]) -> None:
    """The header goes in the file's metadata, as JSON under the key `sigmine`."""
    import pyarrow.parquet

    records = map(_record_batch, batches)
    first = next(records)
    schema = first.schema.with_metadata({"sigmine": json.dumps(header)})
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for batch in chain([first], records):
            writer.write_batch(batch)


def _record_batch(columns: Columns) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(list(map(_array, columns.values())), names=list(columns))


def _array(column: Column) -> pa.Array:
    if isinstance(column, Lists):
        values = _array(column.ids if column.names is None else Names(column.ids, column.names))
        starts = pa.py_buffer(column.starts)
        kind = pa.large_list(values.type)
        return pa.Array.from_buffers(kind, len(column), [None, starts], children=[values])
    if isinstance(column, Names):
        buffers = map(pa.py_buffer, NameSpeller(str)(column))
        return pa.Array.from_buffers(pa.large_string(), len(column), [None, *buffers])
    # By way of buffers, for `pa.array` would import pandas.
    numbers = np.ascontiguousarray(column.values() if isinstance(column, PValues) else column)
    data = (
        np.packbits(numbers.view(np.uint8), bitorder="little") if numbers.dtype == bool else numbers
    )
    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(data)])
