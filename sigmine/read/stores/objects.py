"""Reads Python objects: lists of baskets, NumPy arrays, sparse matrices and data frames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from sigmine.columns.cells import Cells, spell, tidy
from sigmine.columns.texts import Texts
from sigmine.errors import DataError, OptionError
from sigmine.read.parts import BasketPart, Origin, Part, Places, TablePart
from sigmine.read.reading import Reading


def object_parts(data: Any, reading: Reading) -> Iterator[Part]:
    if hasattr(data, "tocsr"):
        yield _sparse_part(data, reading)
    elif isinstance(data, np.ndarray) and data.ndim == 2:
        yield _array_part(Origin("array"), data, reading)
    elif _holds_columns(data):
        from sigmine.read.stores.frames import frame_parts

        yield from frame_parts(data, reading)
    elif isinstance(data, Iterable) and not isinstance(data, bytes) and not hasattr(data, "read"):
        yield _list_part(data.to_pylist() if hasattr(data, "to_pylist") else data, reading)
    else:
        raise DataError(
            f"Cannot read a {type(data).__name__}. Pass a path, a data frame, a two-dimensional "
            "array, a sparse matrix or a list of baskets."
        )


def _holds_columns(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    is_series = hasattr(data, "dtype") or hasattr(data, "type")
    if isinstance(data, Mapping) or hasattr(data, "collect") or hasattr(data, "columns"):
        return True
    return hasattr(data, "__arrow_c_stream__") and not is_series


def _list_part(data: Iterable[Any], reading: Reading) -> Part:
    origin, rows = Origin("Python lists"), list(data)
    if {*map(type, rows)} - {list, tuple, set, frozenset}:
        rows = [_basket(row, number) for number, row in enumerate(rows, 1)]
    if reading.layout not in (None, "baskets") or reading.options.item_column is not None:
        if len(set(map(len, rows))) != 1:
            raise DataError("The rows of a table must all have the same length.")
        return _array_part(origin, np.array(list(map(list, rows)), object), reading)
    cells = object_cells(list(chain.from_iterable(rows)))
    starts = np.append(0, np.fromiter(map(len, rows), np.int64, len(rows)).cumsum())
    return BasketPart(origin, cells.texts(), starts, cells.codes.view(np.int32))


def _basket(row: Any, number: int) -> Any:
    if hasattr(row, "__len__") and not isinstance(row, str | bytes | Mapping):
        return row
    if not spell(row):  # None, NaN and their like
        return ()
    raise DataError(f"Basket {number} is a {type(row).__name__}, not a list of items.")


def object_cells(values: Sequence[Any]) -> Cells:
    try:
        distinct = dict.fromkeys(values)
    except TypeError as error:
        raise DataError(f"An item must be a string or a number ({error}).") from None
    code = {value: code for code, value in enumerate(distinct)}
    codes = np.fromiter(map(code.__getitem__, values), np.uint32, len(values))
    return Cells(tidy(Texts.of(map(spell, distinct)).trimmed()), codes)


def _array_part(origin: Origin, array: Any, reading: Reading) -> Part:
    """Every row is kept, blank or not, so that the rows stay in step with other arrays."""
    rows, width = array.shape
    if not width:
        raise DataError("The array has no columns.")
    columns = [_array_cells(column) for column in array.T]
    if reading.layout == "baskets":
        return BasketPart.of_rows(origin, columns)
    names = [f"c{number}" for number in range(1, width + 1)]
    return TablePart(origin, names, columns, Places(reading.name, "row", np.arange(1, rows + 1)))


def _array_cells(column: Any) -> Cells:
    if hasattr(column, "mask"):
        return object_cells(column.ravel().tolist())
    column = np.asarray(column).ravel()
    if column.dtype.kind == "m":
        column = column / np.timedelta64(1, "D")
    if column.dtype == np.float64:
        return Cells.of_floats(column)
    if column.dtype.kind in "OUST":
        return object_cells(column.tolist())
    values, codes = np.unique(column, return_inverse=True)
    return Cells(Texts.of(values.astype(str).tolist()), codes.astype(np.uint32))


def _sparse_part(matrix: Any, reading: Reading) -> BasketPart:
    if reading.layout not in (None, "onehot") or matrix.ndim != 2:
        raise OptionError("A sparse matrix must have two dimensions, and its layout is onehot.")
    if (matrix := matrix.tocsr()).data.min(initial=0) < 0:
        raise DataError("The sparse matrix has a negative entry, which is neither true nor false.")
    ticks = matrix > 0
    names = Texts.of(f"c{number}" for number in range(1, matrix.shape[1] + 1))
    origin = Origin("sparse matrix", layout="onehot")
    return BasketPart(origin, names, ticks.indptr.astype(np.int64), ticks.indices.astype(np.int32))
