"""Turns columns into cells of text, in the way that one file format spells them."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from sigmine.output import _cells
from sigmine.output.columns import Lists, Names, NameTable

Cells: TypeAlias = tuple[NDArray[np.int64], NDArray[np.uint8]]
"""Where each cell starts, and the UTF-8 text of them all."""


def spell_numbers(values: NDArray[Any], infinity: bytes, undefined: bytes) -> Cells:
    """The shortest spelling of each number that reads back exactly."""
    reals = np.ascontiguousarray(values, np.float64) if values.dtype.kind == "f" else None
    values = np.ascontiguousarray(values) if reals is None else reals
    array = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)
    return _cells.split_numbers(array, len(values), reals, infinity, undefined)


def p_text(log10: float, digits: int = 2) -> str:
    """One p-value, however small: `0.031`, `3.1e-1204`."""
    return _cells.spell_p(np.array([log10], np.float64), digits)[1].tobytes().decode()


class NameSpeller:
    """Spells one column's names, each once however many rows and batches it occurs in."""

    def __init__(
        self, escape: Callable[[str], str], hazards: Callable[[str], int] = lambda _: 0
    ) -> None:
        self._escape, self._hazards = escape, hazards
        self._reset(None)

    def __call__(self, column: Lists | Names, separator: str = "") -> Cells:
        """One cell a row, with a list's names joined by the separator."""
        if column.names is not self._names:
            self._reset(column.names)
        rows = column.starts if isinstance(column, Lists) else np.arange(len(column) + 1)
        slots = self._slots_of(column.ids)
        return _cells.join_names(
            rows, slots, self._starts, self._text, self._flags, separator.encode()
        )

    def _reset(self, names: NameTable | None) -> None:
        self._names = names
        self._slots = np.zeros(0, np.int32)  # by id: its place among the names spelt, or -1
        self._starts = np.zeros(1, np.int64)
        self._text = self._flags = b""

    def _slots_of(self, ids: NDArray[np.int32]) -> NDArray[np.int32]:
        if (more := int(ids.max(initial=-1)) + 1 - len(self._slots)) > 0:
            self._slots = np.concatenate([self._slots, np.full(more, -1, np.int32)])
        slots = self._slots.take(ids)
        if slots.min(initial=0) < 0:
            self._learn(np.flatnonzero(np.bincount(ids[slots < 0])))
            slots = self._slots.take(ids)
        return slots

    def _learn(self, ids: NDArray[np.intp]) -> None:
        spell = str if self._names is None else self._names.__getitem__
        names = [spell(i) for i in ids.tolist()]
        texts = [self._escape(name).encode(errors="backslashreplace") for name in names]
        self._slots[ids] = np.arange(len(ids)) + len(self._flags)
        starts = np.fromiter(accumulate(map(len, texts), initial=len(self._text)), np.int64)
        self._starts = np.concatenate([self._starts[:-1], starts])
        self._text += b"".join(texts)
        self._flags += bytes(map(self._hazards, names))
