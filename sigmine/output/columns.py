"""The kinds of column that the writers take. All are arrays: no Python object per row."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

LN10 = math.log(10)


class NameTable(Protocol):
    """Gives each id's name, which it need not spell until asked. An array gives a number."""

    def __getitem__(self, at: int, /) -> Any: ...


class Lists:
    """Row r holds `names[i]` for each i of `ids[starts[r]:starts[r + 1]]`.

    Without names, the ids themselves are the values. The separator joins them in flat formats.
    """

    def __init__(
        self,
        starts: NDArray[np.int64],
        ids: NDArray[np.int32],
        names: NameTable | None,
        separator: str = " & ",
    ) -> None:
        self.starts = np.ascontiguousarray(starts, np.int64)
        self.ids = np.ascontiguousarray(ids, np.int32)
        self.names = names
        self.separator = separator

    @classmethod
    def from_padded(cls, matrix: NDArray[np.int32], names: NameTable) -> Self:
        """One list for each row of a matrix whose shorter rows are padded with negatives."""
        filled = matrix >= 0
        starts = np.zeros(len(matrix) + 1, np.int64)
        for position in filled.T:  # several times quicker than a sum along short rows
            starts[1:] += position
        return cls(np.cumsum(starts), matrix[filled], names)

    def padded(self) -> NDArray[np.int32]:
        """The inverse of `from_padded`, with -1 as the padding."""
        sizes = np.diff(self.starts)
        filled = np.arange(sizes.max(initial=1)) < sizes[:, None]
        matrix = np.full(filled.shape, -1, np.int32)
        matrix[filled] = self.ids
        return matrix

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, rows: slice) -> "Lists":
        start, stop, _ = rows.indices(len(self))
        starts = self.starts[start : stop + 1]
        ids = self.ids[starts[0] : starts[-1]]
        return Lists(starts - starts[0], ids, self.names, self.separator)

    def tolist(self) -> list[tuple[Any, ...]]:
        values, starts = self.ids.tolist(), self.starts.tolist()
        if isinstance(self.names, np.ndarray):
            values = self.names[self.ids].tolist()
        elif self.names is not None:
            values = [self.names[i] for i in values]
        return [tuple(values[starts[r] : starts[r + 1]]) for r in range(len(self))]


class Names:
    """Row r holds `names[ids[r]]`."""

    def __init__(self, ids: NDArray[np.integer[Any]], names: NameTable) -> None:
        self.ids = np.ascontiguousarray(ids, np.int32)
        self.names = names

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls(np.arange(len(texts)), texts)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice) -> "Names":
        return Names(self.ids[rows], self.names)

    def tolist(self) -> list[str]:
        return [self.names[i] for i in self.ids.tolist()]


class PValues:
    """P-values held as natural logarithms, so that text formats can spell 3.1e-1204."""

    def __init__(self, log: NDArray[np.float64]) -> None:
        self.log = log

    def log10(self) -> NDArray[np.float64]:
        return self.log / LN10 + 0.0  # the sum turns -0 into 0

    def values(self) -> NDArray[np.float64]:
        # By way of log10, which is what a file holds, so that a loaded result is equal.
        return np.exp(self.log10() * LN10)

    def __len__(self) -> int:
        return len(self.log)

    def __getitem__(self, rows: slice) -> "PValues":
        return PValues(self.log[rows])

    def tolist(self) -> list[float]:
        return self.values().tolist()  # type: ignore[no-any-return]


OutputColumn: TypeAlias = Lists | Names | PValues | NDArray[Any]
Column: TypeAlias = OutputColumn
Columns: TypeAlias = Mapping[str, OutputColumn]


def cells_of(column: OutputColumn) -> list[Any]:
    return column.tolist()


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def take_rows(columns: Columns, start: int, stop: int) -> Columns:
    return {name: column[start:stop] for name, column in columns.items()}


def blocks(batches: Iterable[Columns], rows: int) -> Iterator[Columns]:
    """The batches in pieces of at most so many rows, and none empty."""
    for batch in batches:
        for start in range(0, row_count(batch), rows):
            yield take_rows(batch, start, start + rows)
