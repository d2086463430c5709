"""Reads the records of a saved result back into arrays, checking their types."""

from collections.abc import Callable, Mapping
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from sigmine.output.columns import LN10, Lists, Names

Find = Callable[[str], int | None]


class Fields:
    """The records of a JSON array, a field at a time. Damage raises ValueError."""

    def __init__(
        self, records: msgspec.Raw, types: Mapping[str, Any], implied: Mapping[str, Any]
    ) -> None:
        # Infinities are saved as null, and a field that only some commands give may be absent.
        fields = [(name, kind | None, implied.get(name)) for name, kind in types.items()]
        struct = msgspec.defstruct("Record", fields, gc=False)
        self._records = msgspec.json.decode(records, type=list[struct])  # type: ignore[valid-type]
        self._types = types

    def numbers(self, name: str) -> NDArray[Any]:
        """A field of whole numbers, of truth values, or of floats with NaN for null."""
        kind = self._types[name]
        if kind in (float, float | None):
            return np.array(list(map(attrgetter(name), self._records)), np.float64)
        return np.array(self._values(name), np.int64 if kind in (int, int | None) else np.bool_)

    def has(self, name: str) -> bool:
        return any(getattr(record, name) is not None for record in self._records[:1])

    def log_p(self, name: str = "log10_p") -> NDArray[np.float64]:
        log10 = np.array(self._values(name), np.float64)
        if (log10 > 0).any() or (log10 < -1e15).any():
            raise ValueError(f"a {name} is not that of a probability")
        return log10 * LN10

    def log_p_adjusted(self) -> NDArray[np.float64]:
        return self.log_p("log10_p_adjusted")

    def names(self, name: str, find: Find | None = None) -> Names:
        """A field of names, numbered by `find` or else in order of appearance."""
        return _numbered(self._values(name), find)

    def lists(
        self, name: str, find: Find | None = None, longest: int = 1000, allow_empty: bool = False
    ) -> Lists:
        values = self._values(name)
        starts = np.cumsum([0, *map(len, values)])
        sizes = np.diff(starts)
        if not (allow_empty or sizes.all()) or sizes.max(initial=0) > longest:
            raise ValueError(f"an entry's {name} is empty, or too long")
        flat = _numbered(list(chain.from_iterable(values)), find)
        return Lists(starts, flat.ids, flat.names)

    def _values(self, name: str) -> list[Any]:
        values = list(map(attrgetter(name), self._records))
        if None in values:
            raise ValueError(f"entry {values.index(None) + 1} has no {name}")
        return values


def _numbered(texts: list[str], find: Find | None) -> Names:
    numbers = {text: find(text) if find else k for k, text in enumerate(dict.fromkeys(texts))}
    for text, number in numbers.items():
        if number is None:
            raise ValueError(f"the item '{text}' is not in its encoding")
    return Names(np.fromiter(map(numbers.__getitem__, texts), np.int32, len(texts)), list(numbers))
