"""Rows that each hold any number of items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.rows import count_codes, first_rows, place_items, rename_items

Pairs = tuple[NDArray[np.uint32], NDArray[np.uint32]]  # rows, and an item for each


class Baskets(NamedTuple):
    """Row r holds `items[starts[r]:starts[r + 1]]`, each once, in any order."""

    starts: NDArray[np.int64]
    items: NDArray[np.int32]

    @staticmethod
    def join(parts: Sequence["Baskets"]) -> "Baskets":
        if len(parts) == 1:
            return parts[0]
        starts, row = np.zeros(sum(len(part.starts) - 1 for part in parts) + 1, np.int64), 0
        for part in parts:
            np.add(part.starts, starts[row], out=starts[row : row + len(part.starts)])
            row += len(part.starts) - 1
        return Baskets(starts, np.concatenate([part.items for part in parts]))

    def counts(self, items: int) -> NDArray[np.int64]:
        return count_codes(self.items.view(np.uint32), items)


def from_pairs(pairs: Sequence[Pairs], rows: int) -> Baskets:
    """Items may repeat within a row, until they are `renamed`. The pairs' arrays may be reused."""
    if len(pairs) == 1 and (pairs[0][0][1:] >= pairs[0][0][:-1]).all():  # the items are in place
        [(these, codes)] = pairs
        starts = first_rows(these, rows + 1)
        np.minimum.accumulate(starts[::-1], out=starts[::-1])  # an empty row starts with the next
        return Baskets(starts, codes.view(np.int32))
    starts = np.zeros(rows + 1, np.int64)
    for these, _ in pairs:
        starts[1:] += count_codes(these, rows)
    free, items = starts.cumsum(out=starts).copy(), np.empty(starts[-1], np.int32)
    for these, codes in pairs:
        place_items(free, these, codes, items)
    return Baskets(starts, items)


def renamed(starts: NDArray[np.int64], items: NDArray[np.int32], new: Sequence[int]) -> Baskets:
    """Baskets of `new[item]`, without -1 and repeats. It overwrites the arrays."""
    rename_items(starts, items, np.array(new, np.int32))
    return Baskets(starts, items[: starts[-1]])
