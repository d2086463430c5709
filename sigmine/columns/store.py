"""Holds the parts of a table until its items are known: in memory, and past a budget on disk."""

import os
import pickle
import weakref
from collections.abc import Iterator
from copy import copy
from typing import IO, Literal, NamedTuple

import numpy as np

from sigmine.columns.cells import Cells, Integers
from sigmine.errors import ResourceError

MEMORY_BUDGET = 2**27


class CutPoint(NamedTuple):
    at: float
    closes_lower: bool = True  # whether the value itself falls in the lower range


class Declaration(NamedTuple):
    """What a names file or a typed source says of a column."""

    kind: Literal["text", "number", "tick box", "list", "ignored"]
    values: frozenset[str] = frozenset()  # the only ones allowed, if any are listed
    bins: int | None = None
    cuts: tuple[CutPoint, ...] = ()
    order: tuple[str, ...] = ()  # the levels of a scale, from the lowest
    separator: str = ""  # of a list


class Store:
    def __init__(self) -> None:
        self._held = 0
        self._file: IO[bytes] | None = None

    def put(self, cells: Cells) -> Cells | int:
        """The cells themselves while the budget lasts, else their place in a temporary file."""
        self._held += cells.nbytes
        if self._held <= MEMORY_BUDGET:
            return cells
        try:
            if self._file is None:
                import tempfile

                self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the store)
                weakref.finalize(self, self._file.close)
            place = self._file.seek(0, os.SEEK_END)
            pickle.dump(cells, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError as error:
            raise ResourceError(
                f"Cannot keep the rows in a temporary file: {error.strerror}. "
                "Set TMPDIR to a folder with more room."
            ) from None
        return place

    def get(self, piece: Cells | int) -> Cells:
        if isinstance(piece, Cells):
            return piece
        assert self._file
        self._file.seek(piece)
        cells: Cells = pickle.load(self._file)
        return cells


class StoredColumn:
    """Its cells are put together only when asked for, so that one column is in memory at a time."""

    def __init__(
        self, name: str, store: Store, declared: Declaration | None = None, is_unnamed: bool = False
    ) -> None:
        self.name, self.declared, self.is_unnamed = name, declared, is_unnamed
        self.parsed: StoredColumn | None = None  # as numbers, once it has been read so
        self.is_typed = True  # no piece is text
        self._store = store
        self._pieces: list[Cells | int] = []
        self._rows: Integers | None = None

    def append(self, cells: Cells) -> None:
        self.is_typed &= isinstance(cells.values, np.ndarray)
        self._pieces.append(self._store.put(cells))

    def append_blanks(self, count: int) -> None:
        empty = next(self.pieces()).take(np.empty(0, np.int64))
        self.append(empty.with_blanks(np.zeros(count, np.int64)))

    def pieces(self) -> Iterator[Cells]:
        """All the rows that were read, part by part."""
        return map(self._store.get, self._pieces)

    def cells(self) -> Cells:
        cells = Cells.join(list(self.pieces()))
        return cells if self._rows is None else cells.take(self._rows)

    def at(self, rows: Integers) -> "StoredColumn":
        """Only these of the rows that were read."""
        narrowed = copy(self)
        narrowed._rows, narrowed.parsed = rows, None
        return narrowed

    def keep_parsed(self, cells: Cells) -> None:
        self.parsed = StoredColumn(self.name, self._store)
        self.parsed.append(cells)
