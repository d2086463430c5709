"""Turns Arrow arrays into cells. Floats and times stay numbers, and the rest become text."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sigmine.columns.cells import LAST_SECOND, Cells, Floats, code_type, tidy, tidy_text
from sigmine.columns.store import Declaration
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.read.parts import BasketPart, Origin, Part, Places, TablePart
from sigmine.read.reading import Reading
from sigmine.wording import option, quote

_PANDAS_INDEX = "__index_level_0__"
_FIRST_SECOND = -62135596800.0  # of the year 1


def batch_rows(columns: int, reading: Reading) -> int:
    return max(reading.part_bytes // (16 * max(columns, 3)), 1024)


def arrow_part(
    origin: Origin,
    name: str,
    names: Sequence[str],
    arrays: Sequence[Any],
    rows_before: int,
    reading: Reading,
    declared: Mapping[str, Declaration] | None = None,
    row_labels: Any = None,
) -> Part:
    """A table without its blank rows, or baskets if there is one column of lists."""
    lists = [array for array in arrays if _is_list(array.type)]
    if len(lists) == 1 and (len(arrays) == 1 or reading.layout == "baskets"):
        return _list_baskets(origin, lists[0], name, reading)
    if not arrays:
        raise DataError(f"{name} has no columns.")
    columns = [
        to_cells(array, f"{name}, column {quote(column)}")
        for column, array in zip(names, arrays, strict=True)
    ]
    labels = None if row_labels is None else to_cells(row_labels, f"{name}, index")
    rows = np.arange(len(arrays[0])) if reading.keep_blank_rows else _filled_rows(columns)
    if len(rows) < len(arrays[0]):
        columns, labels = [cells.take(rows) for cells in columns], labels and labels.take(rows)
    if reading.layout == "baskets":
        return BasketPart.of_rows(origin, columns)
    names = ["" if column == _PANDAS_INDEX else tidy_text(column) for column in names]
    return TablePart(
        origin, names, columns, Places(name, "row", rows + rows_before + 1), declared or {}, labels
    )


def to_cells(array: Any, place: str) -> Cells:
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    try:
        is_time = pa.types.is_timestamp(array.type)
        if is_time or pa.types.is_duration(array.type):  # in seconds and in days
            ticks = _buffer(array, np.int64).view(f"m8[{array.type.unit}]")
            numbers = ticks / np.timedelta64(1, "s" if is_time else "D")
            return _typed(array, numbers.clip(_FIRST_SECOND, LAST_SECOND), is_time)
        if pa.types.is_float64(array.type):
            return _typed(array, _buffer(array, np.float64))
        if pa.types.is_dictionary(array.type):
            array = array.dictionary.cast(pa.large_string()).take(array.indices)
        if pa.types.is_string_view(array.type) or pa.types.is_null(array.type):
            array = array.cast(pa.large_string())
        coded = pc.dictionary_encode(array, null_encoding="encode")
        values = _texts(coded.dictionary)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowTypeError):
        advice = f" {option('layout', 'baskets')} reads them as baskets." * _is_list(array.type)
        raise DataError(f"{place}: values of type {array.type} cannot be items.{advice}") from None
    return Cells(values, _buffer(coded.indices, np.int32).astype(code_type(len(values))))


def _typed(array: Any, numbers: Floats, are_dates: bool = False) -> Cells:
    if array.null_count:
        numbers = np.where(_buffer(array.is_null().cast(pa.uint8()), np.uint8), np.nan, numbers)
    return Cells.of_floats(numbers)._replace(are_dates=are_dates)


def _texts(array: Any) -> Texts:
    strings = array.cast(pa.large_string())
    if strings.null_count:
        strings = strings.take(pc.indices_nonzero(strings.is_valid()))
    offsets = _buffer(strings, np.int64, extra=1)
    data = bytes(memoryview(strings.buffers()[2] or b"")[offsets[0] : offsets[-1]])
    offsets = offsets - offsets[0]
    if array.null_count:  # a dictionary has one null at most
        null = int(_buffer(array.is_null().cast(pa.uint8()), np.uint8).argmax())
        offsets = np.insert(offsets, null, offsets[null])
    return tidy(Texts(data, offsets.tobytes()).trimmed())


def _buffer(array: Any, dtype: type, extra: int = 0) -> NDArray[Any]:
    """The array's values or offsets. Arrow's own `to_numpy` would import pandas."""
    if not len(array):
        return np.zeros(extra, dtype)
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array) + extra)[
        array.offset :
    ]


def _is_list(kind: Any) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind))


def _list_baskets(origin: Origin, lists: Any, name: str, reading: Reading) -> BasketPart:
    if reading.layout not in (None, "baskets"):
        raise DataError(
            f"{name} holds lists, which are baskets and not {option('layout', reading.layout)}."
        )
    cells = to_cells(pc.list_flatten(lists), name)
    sizes = pc.list_value_length(lists).cast(pa.int64())
    known = _buffer(sizes.is_valid().cast(pa.uint8()), np.uint8)
    starts = np.append(0, (_buffer(sizes, np.int64) * known).cumsum())
    return BasketPart(origin, cells.texts(), starts, cells.codes.astype(np.int32))


def _filled_rows(columns: Sequence[Cells]) -> NDArray[np.int64]:
    is_blank = np.ones(len(columns[0].codes), np.bool_)
    for cells in columns:
        if not is_blank.any():
            break
        is_blank &= cells.blanks()[cells.codes]
    return np.flatnonzero(~is_blank)
