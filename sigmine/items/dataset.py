"""Rows encoded as item numbers: what the readers produce and the searches consume."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.baskets import Baskets as Baskets

# The code of a table cell. Code FIRST_VALUE + k stands for the column's k-th item.
MISSING = 0
NO_ITEM = 1  # known, but no item: a value that was not seen in learning, or a blank tick box
FIRST_VALUE = 2


@dataclass(frozen=True, eq=False)
class CodedColumn:
    """One column of a table. Its items are numbered consecutively."""

    name: str
    items: range
    codes: NDArray[np.uint8] | NDArray[np.uint16] | NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of items: first those of the baskets, if any, and then those of each column.

    An item may occur in no row when the encoding was learnt elsewhere.
    """

    rows: int
    item_names: Sequence[str]
    baskets: Baskets | None = None
    columns: tuple[CodedColumn, ...] = ()

    @property
    def basket_items(self) -> int:
        return self.columns[0].items.start if self.columns else len(self.item_names)

    @cached_property
    def item_columns(self) -> NDArray[np.int32]:
        """The column of each item. In baskets every item is a column of its own."""
        sizes = np.ones(self.basket_items + len(self.columns), np.intp)
        sizes[self.basket_items :] = [len(column.items) for column in self.columns]
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
