"""Holds the parts of a table until its items are known: in memory, and past a budget on disk."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator
from copy import copy
from typing import IO

from sigmine.columns.cells import Cells, Integers
from sigmine.errors import ResourceError
from sigmine.read.text.names_file import Declaration

MEMORY_BUDGET = 2**27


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


class Column:
    """Its cells are put together only when asked for, so that one column is in memory at a time."""

    def __init__(
        self, name: str, store: Store, declared: Declaration | None = None, is_unnamed: bool = False
    ) -> None:
        self.name, self.declared, self.is_unnamed = name, declared, is_unnamed
        self.parsed: dict[
            tuple[str, ...], Column
        ] = {}  # as numbers, for each list of missing tokens
        self._store = store
        self._pieces: list[Cells | int] = []
        self._rows: Integers | None = None

    def append(self, cells: Cells) -> None:
        self._pieces.append(self._store.put(cells))

    def pieces(self) -> Iterator[Cells]:
        """All the rows that were read, part by part."""
        return map(self._store.get, self._pieces)

    def cells(self) -> Cells:
        cells = Cells.join(list(self.pieces()))
        return cells if self._rows is None else cells.take(self._rows)

    def at(self, rows: Integers) -> "Column":
        """Only these of the rows that were read."""
        narrowed = copy(self)
        narrowed._rows, narrowed.parsed = rows, {}
        return narrowed

    def keep_parsed(self, missing: tuple[str, ...], cells: Cells) -> None:
        self.parsed[missing] = Column(self.name, self._store)
        self.parsed[missing].append(cells)
