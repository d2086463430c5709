"""The ranks of the features, laid out for the kernels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.measuring import CHUNK_ROWS, PART_NUMBERS, ROW_BLOCK, rank_feature
from sigmine.parallel.memory import require_memory

MISSING_RANK = 0.5
COMPLETE, FILLED, ZEROED, KNOWN, PARTS = PART_NUMBERS
CACHE_LINE = 64
BYTES_PER_CELL = 20  # the ranks, and the table in both precisions


def aligned_zeros(rows: int, columns: int, dtype: type[np.floating[Any]]) -> NDArray[Any]:
    """A matrix that starts on a cache line, so that no vector load spans two."""
    size = rows * columns * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.__array_interface__["data"][0] % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(rows, columns)


class RankTable:
    """A line of ranks for each feature, and a last line of ones, in float64 and in float32.

    The rows are grouped into parts, each padded with zeros to whole blocks, so that one pass over
    a product gives every sum that its tests need. Parts come in pairs, the rarer class first:

    - complete: the rows with no missing value, and then, if there are any others:
    - filled: the other rows, with 0.5 for a missing rank;
    - zeroed: those again with 0, which drops a row from the sets that it lacks a feature of;
    - known: those again with 1 for known and 0 for missing, which counts the rows that stay.

    Within a part, rows are in the order of a hash of their ranks. Rounding and shuffles thus do
    not depend on the order of the input.
    """

    def __init__(self, columns: Sequence[NDArray[np.float64]], labels: NDArray[np.bool_]) -> None:
        """Each column has two distinct values or more, and NaN for missing. Both labels occur."""
        self.features, self.rows = len(columns), len(labels)
        require_memory(
            self.features * self.rows * BYTES_PER_CELL,
            "Ranking the features",
            lambda free: f"About {free // (self.rows * BYTES_PER_CELL):,} features would fit.",
        )
        ranks = np.empty((self.features, self.rows))
        keys = np.zeros(self.rows, np.uint64)
        for column, line in zip(columns, ranks, strict=True):
            rank_feature(column, column.argsort(), line, keys)

        sides = [(len(side), side.sum()) for side in (keys[~labels], keys[labels])]
        self.rare_label = bool(sides[1] < sides[0])
        order = keys.argsort()
        parts = ((labels != self.rare_label) + FILLED * np.isnan(ranks).any(axis=0))[order]
        groups = [order[parts == part] for part in range(ZEROED)]
        sizes = [len(rows) for rows in groups]
        self.complete_rows = sizes[0], sizes[1]
        self.class_rows = sizes[0] + sizes[2], sizes[1] + sizes[3]
        self.has_missing = self.complete_rows != self.class_rows

        self._part_rows = sizes + sizes[FILLED:] * 2
        self._starts = [0]
        for size in self._part_rows:
            self._starts.append(self._starts[-1] + -(-size // ROW_BLOCK) * ROW_BLOCK)
        self.padded_rows = self._starts[ZEROED]  # the width that holds each row once
        self.chunks = np.array(
            [
                (start, min(start + CHUNK_ROWS, self._starts[part + 1]), part)
                for part in range(PARTS)
                for start in range(self._starts[part], self._starts[part + 1], CHUNK_ROWS)
            ],
            np.int64,
        )
        self.exact: NDArray[np.float64] = self._lay_out(ranks, groups)
        self.rough = _aligned_copy(self.exact, np.float32)
        self.memories: dict[int, object] = {}  # what `measure` has learnt in this process, by size

    def row_places(self) -> NDArray[np.bool_]:
        """Which of the first `padded_rows` places hold a row."""
        return self.exact[-1, : self.padded_rows] > 0

    def known_products(self, features: Sequence[int]) -> list[NDArray[np.float64]]:
        """For each class, the set's product on the rows where all its features are known."""
        product = self.exact[list(features)].prod(axis=0)
        parts = [product[self._part(number)] for number in range(PARTS)]
        return [
            np.append(parts[COMPLETE + c], parts[ZEROED + c][parts[KNOWN + c] > 0])
            for c in range(2)
        ]

    def _part(self, number: int) -> slice:
        return slice(self._starts[number], self._starts[number] + self._part_rows[number])

    def _lay_out(
        self, ranks: NDArray[np.float64], groups: list[NDArray[np.intp]]
    ) -> NDArray[np.float64]:
        table = aligned_zeros(self.features + 1, self._starts[-1], np.float64)
        for number, rows in enumerate(groups):
            for line, target in zip(ranks, table[:-1, self._part(number)], strict=True):
                line.take(rows, out=target, mode="clip")  # "raise" would go through a buffer
        for c in range(2 * self.has_missing):
            filled, zeroed, known = (
                table[:-1, self._part(part + c)] for part in (FILLED, ZEROED, KNOWN)
            )
            known[:] = ~np.isnan(filled)
            zeroed[:] = np.nan_to_num(filled)
            np.nan_to_num(filled, copy=False, nan=MISSING_RANK)
        for number in range(PARTS):
            table[-1, self._part(number)] = 1
        return table

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"rough": None, "memories": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.exact = _aligned_copy(self.exact, np.float64)
        self.rough = _aligned_copy(self.exact, np.float32)


def _aligned_copy(matrix: NDArray[np.float64], dtype: type[np.floating[Any]]) -> NDArray[Any]:
    copy = aligned_zeros(len(matrix), matrix.shape[1], dtype)
    copy[:] = matrix
    return copy
