"""Holds the parts of a table until its items are known: in memory, and past a budget on disk."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator
from typing import IO, NamedTuple

from sigmine.data.cells import Cells, Integers
from sigmine.data.names_file import Declaration
from sigmine.errors import ResourceError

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


class Column(NamedTuple):
    """Its cells are put together only when asked for, so that one column is in memory at a time."""

    name: str
    store: Store
    stored: list[Cells | int]
    declared: Declaration | None = None
    is_unnamed: bool = False
    rows: Integers | None = None  # the chosen ones, if not all

    def pieces(self) -> Iterator[Cells]:
        """All the rows that were read, part by part."""
        return map(self.store.get, self.stored)

    def cells(self) -> Cells:
        cells = Cells.join(list(self.pieces()))
        return cells if self.rows is None else cells.take(self.rows)
