"""Turns an Arrow array into cells. Numbers and times stay numbers, and the rest become text."""

from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sigmine.columns.cells import LAST_SECOND, LEAST_CODE, Cells, Floats, Integers, code_type, tidy
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.texts import Texts
from sigmine.read.stores.integers import code_integers

_FIRST_SECOND = -62135596800.0  # of the year 1
_MOST_SPAN_A_ROW = 8
_ITEM_END = "\x01"
_LISTS = (
    pa.ListType,
    pa.LargeListType,
    pa.FixedSizeListType,
    pa.ListViewType,
    pa.LargeListViewType,
)
_SPELLED_EXTENSIONS = ("arrow.uuid", "arrow.json", "arrow.bool8")


def is_list(kind: Any) -> bool:
    return isinstance(kind, _LISTS)


def is_plain(kind: Any) -> bool:
    """Whether a value of this type can be an item."""
    if isinstance(kind, pa.BaseExtensionType):
        return kind.extension_name in _SPELLED_EXTENSIONS
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
        return is_plain(kind.value_type)
    return not (pa.types.is_nested(kind) or pa.types.is_interval(kind))


def to_cells(array: Any) -> Cells:
    """The cells of an array whose type is plain."""
    kind = array.type
    if pa.types.is_timestamp(kind) or pa.types.is_duration(kind):  # in seconds and in days
        is_time, ticks = pa.types.is_timestamp(kind), _buffer(array, np.int64)
        numbers = ticks.view(f"m8[{kind.unit}]") / np.timedelta64(1, "s" if is_time else "D")
        return _typed(array, numbers.clip(_FIRST_SECOND, LAST_SECOND))._replace(are_dates=is_time)
    if pa.types.is_float64(kind):
        return _typed(array, _buffer(array, np.float64))
    if found := short_integers(array):
        whole, least, most = found
        if most - least < _MOST_SPAN_A_ROW * len(whole):
            values, codes = code_integers(whole, least, most - least + 1)
            return Cells(values, codes.astype(code_type(len(values)), copy=False))
    coded = pc.dictionary_encode(_flat(array), null_encoding="encode")
    codes = _buffer(coded.indices, np.int32).astype(code_type(len(coded.dictionary)))
    if pa.types.is_integer(kind):
        numbers = _buffer(coded.dictionary.cast(pa.float64(), safe=False), np.float64)
        numbers = np.where(_nulls(coded.dictionary), np.nan, numbers)
        if not (np.abs(numbers) >= LEAST_CODE).any():
            return Cells(numbers, codes)
    return Cells(_texts(coded.dictionary), codes)


def short_integers(array: Any) -> tuple[Integers, int, int] | None:
    """The values, the least and the greatest, if all are whole numbers that count as numbers."""
    if not pa.types.is_signed_integer(array.type) or array.null_count or not len(array):
        return None
    numbers = _buffer(array.cast(pa.int64()), np.int64)
    least, most = int(numbers.min()), int(numbers.max())
    return (numbers, least, most) if max(-least, most) < LEAST_CODE else None


def list_items(lists: Any) -> tuple[Cells, Integers]:
    """The items of all lists in one run, and where each list starts. A null list has none."""
    sizes = _buffer(pc.list_value_length(lists).cast(pa.int64()), np.int64) * ~_nulls(lists)
    return to_cells(lists.flatten()), np.append(0, sizes.cumsum())


def lists_as_cells(lists: Any) -> Cells:
    """Each list as one text, in which a mark ends each item. An empty one is the mark alone."""
    items, starts = list_items(lists)
    ended = Texts.of([*(item + _ITEM_END for item in items.texts().tolist()), _ITEM_END])
    is_empty = (starts[1:] == starts[:-1]) & ~_nulls(lists)
    run = ended.take(np.insert(items.codes.astype(np.int64), starts[:-1][is_empty], len(ended) - 1))
    starts[1:] += is_empty.cumsum()
    joined = Texts(run.data, np.frombuffer(run.offsets, np.int64)[starts].tobytes())
    codes = (distinct := Dictionary()).add_texts(joined)
    return Cells(distinct.values(), codes.astype(code_type(len(distinct))))


def _flat(array: Any) -> Any:
    """The same values in a type that Arrow can hash."""
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name == "arrow.uuid":
            spelled = [value and str(UUID(bytes=value)) for value in array.storage.to_pylist()]
            return pa.array(spelled, pa.large_string())
        return array.storage.cast(pa.bool_() if "bool" in kind.extension_name else pa.string())
    if pa.types.is_dictionary(kind):
        return _flat(array.dictionary).take(array.indices)
    if pa.types.is_run_end_encoded(kind):
        return _flat(pc.run_end_decode(array))
    if pa.types.is_string_view(kind) or pa.types.is_null(kind):
        return array.cast(pa.large_string())
    if pa.types.is_binary_view(kind):
        return array.cast(pa.large_binary())
    return array.cast(pa.float32()) if pa.types.is_float16(kind) else array


def _typed(array: Any, numbers: Floats) -> Cells:
    return Cells.of_floats(
        np.where(_nulls(array), np.nan, numbers) if array.null_count else numbers
    )


def _texts(array: Any) -> Texts:
    try:
        strings = array.cast(pa.large_string())
    except pa.ArrowInvalid:  # bytes that are not all text, such as keys
        return tidy(Texts.of(map(_text_or_hex, array.to_pylist())).trimmed())
    if strings.null_count:
        strings = strings.take(pc.indices_nonzero(strings.is_valid()))
    offsets = _buffer(strings, np.int64, extra=1)
    data = bytes(memoryview(strings.buffers()[2] or b"")[offsets[0] : offsets[-1]])
    offsets = offsets - offsets[0]
    if array.null_count:  # a dictionary has one null at most
        null = int(_nulls(array).argmax())
        offsets = np.insert(offsets, null, offsets[null])
    return tidy(Texts(data, offsets.tobytes()).trimmed())


def _text_or_hex(value: bytes | None) -> str:
    try:
        return (value or b"").decode()
    except UnicodeError:
        return (value or b"").hex()


def _nulls(array: Any) -> NDArray[np.bool_]:
    return _buffer(array.is_null().cast(pa.uint8()), np.bool_)


def _buffer(array: Any, dtype: type, extra: int = 0) -> NDArray[Any]:
    """The array's values or offsets. Arrow's own `to_numpy` would import pandas."""
    if not len(array):
        return np.zeros(extra, dtype)
    whole: NDArray[Any] = np.frombuffer(
        array.buffers()[1], dtype, array.offset + len(array) + extra
    )
    return whole[array.offset :]
