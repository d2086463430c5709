"""Columns as Arrow tables and Parquet files."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sigmine.output.columns import Columns, Lists, Names, OutputColumn, PValues
from sigmine.output.spelling import Speller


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


# These go by way of buffers, for `pa.array` would import pandas.
def number_array(numbers: NDArray[Any]) -> pa.Array:
    numbers = np.ascontiguousarray(numbers)
    data = np.packbits(numbers, bitorder="little") if numbers.dtype == bool else numbers
    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(data)])


def text_array(column: Lists | Names, speller: Speller) -> pa.Array:
    buffers = map(pa.py_buffer, speller(column))
    return pa.Array.from_buffers(pa.large_string(), len(column), [None, *buffers])


def _record_batch(columns: Columns) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(list(map(_array, columns.values())), names=list(columns))


def _array(column: OutputColumn) -> pa.Array:
    if isinstance(column, Lists):
        values = _array(column.ids if column.names is None else Names(column.ids, column.names))
        starts = pa.py_buffer(column.starts)
        kind = pa.large_list(values.type)
        return pa.Array.from_buffers(kind, len(column), [None, starts], children=[values])
    if isinstance(column, Names) and isinstance(column.names, np.ndarray):
        return number_array(column.names[column.ids])
    if isinstance(column, Names):
        return text_array(column, Speller(str))
    return number_array(column.values() if isinstance(column, PValues) else column)
