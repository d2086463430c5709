"""What the text formats share: p-values of any size, and names that are each spelt once."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigmine.output._names import join_names
from sigmine.output.columns import Lists, Names, NameTable

SMALLEST_PLAIN_EXPONENT = -4


def p_parts(log10: NDArray[np.float64], digits: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Each p-value as a rounded number and a power of ten, which is 0 unless the value is tiny."""
    exponent = np.floor(np.where(np.isfinite(log10), log10, 0))
    whole = np.rint(10 ** (log10 - exponent + digits - 1))
    carried = whole == 10**digits
    whole, exponent = np.where(carried, whole / 10, whole), exponent + carried
    power = np.where(exponent < SMALLEST_PLAIN_EXPONENT, exponent, 0)
    return whole / 10 ** (digits - 1 - exponent + power), power.astype(np.int64)


def p_text(log10: float, digits: int = 2) -> str:
    """One p-value, however small: `0.031`, `3.1e-1204`."""
    return p_texts(np.array([log10], np.float64), digits)[0]


def p_texts(log10: NDArray[np.float64], digits: int = 2) -> list[str]:
    numbers, powers = (part.tolist() for part in p_parts(log10, digits))
    spelt = {n: "" if math.isnan(n) else f"{n:.15g}" for n in set(numbers)}
    return [f"{spelt[n]}e{k}" if k else spelt[n] for n, k in zip(numbers, powers, strict=True)]


class Speller:
    """Spells one column's names, each once however many rows and batches it occurs in."""

    def __init__(self, escape: Callable[[Any], str], separator: str | None = None) -> None:
        self._escape, self._separator = escape, separator
        self._reset(None)

    def _reset(self, names: NameTable | None) -> None:
        self._names, self._starts, self._text = names, np.zeros(1, np.int64), b""
        self._places = np.zeros(0, np.int32)  # by id: its place among the names spelt, or -1

    def __call__(self, column: Lists | Names) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        """Where each row's text starts, and the UTF-8 of them all. A list's names are joined."""
        separator = (self._separator or column.separator) if isinstance(column, Lists) else ""
        if column.names is not self._names:
            self._reset(column.names)
        if (more := int(column.ids.max(initial=0)) + 1 - len(self._places)) > 0:
            self._places = np.append(self._places, np.full(more, -1, np.int32))
        places = self._places.take(column.ids)
        if places.min(initial=0) < 0:
            self._learn(np.flatnonzero(np.bincount(column.ids[places < 0])).tolist(), separator)
            places = self._places.take(column.ids)
        rows = column.starts if isinstance(column, Lists) else np.arange(len(column) + 1)
        return join_names(rows, places, self._starts, self._text, len(separator))

    def _learn(self, ids: list[int], separator: str) -> None:
        names = ids if self._names is None else map(self._names.__getitem__, ids)
        texts = [(self._escape(n) + separator).encode(errors="backslashreplace") for n in names]
        self._places[ids] = np.arange(len(ids)) + len(self._starts) - 1
        self._starts = np.append(self._starts, len(self._text) + np.cumsum([*map(len, texts)]))
        self._text += b"".join(texts)
