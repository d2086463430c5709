"""Rows that each hold any number of items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.rows import count_codes, rename_items


@dataclass(frozen=True, eq=False)
class Baskets:
    """Row r holds `items[starts[r]:starts[r + 1]]`, each once, in any order."""

    starts: NDArray[np.int64]
    items: NDArray[np.int32]

    def counts(self, items: int) -> NDArray[np.int64]:
        return count_codes(self.items.view(np.uint32), items)


def renamed(starts: NDArray[np.int64], items: NDArray[np.int32], new: Sequence[int]) -> Baskets:
    """Baskets of `new[item]`, without -1 and repeats. It overwrites the arrays."""
    rename_items(starts, items, np.array(new, np.int32))
    return Baskets(starts, items[: starts[-1]])
