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


@dataclass(frozen=True, eq=False, repr=False)
class CodedColumn:
    """One column of a table. Its items are numbered consecutively.

    A *cut* column has N cut points, and so N + 1 codes for values. Its items overlap: the upper
    bounds `c<=t` for rising t, and then the lower bounds `c>t`.
    """

    name: str
    items: range
    codes: NDArray[np.uint8] | NDArray[np.uint16] | NDArray[np.uint32]
    is_cut: bool = False
    question: str = ""  # the list column that this is one option of

    @property
    def code_count(self) -> int:
        return FIRST_VALUE + (len(self.items) // 2 + 1 if self.is_cut else len(self.items))

    def code_spans(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each item, its first code and the one after its last."""
        codes = np.arange(FIRST_VALUE, self.code_count)
        if not self.is_cut:
            return codes, codes + 1
        first, end = np.full((2, len(codes) - 1), [[FIRST_VALUE], [self.code_count]])
        return np.append(first, codes[1:]), np.append(codes[1:], end)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of items: first those of the baskets, if any, and then those of each column.

    An item may occur in no row when the encoding was learnt elsewhere.
    """

    rows: int
    item_names: Sequence[str]
    baskets: Baskets | None = None
    columns: tuple[CodedColumn, ...] = ()
    # Labels from 0, one for each row, numbered whatever the rows' order. They add tests to a rule.
    strata: NDArray[np.int32] | None = None
    groups: NDArray[np.int32] | None = None

    @property
    def basket_items(self) -> int:
        return self.columns[0].items.start if self.columns else len(self.item_names)

    @cached_property
    def item_columns(self) -> NDArray[np.int32]:
        """The column of each item. In baskets every item is a column of its own."""
        sizes = np.ones(self.basket_items + len(self.columns), np.intp)
        sizes[self.basket_items :] = [len(column.items) for column in self.columns]
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    @cached_property
    def item_sides(self) -> NDArray[np.int32]:
        """1 for a lower bound, and 0 for any other item. An antecedent holds at most one item of
        each side of a column."""
        sides = np.zeros(len(self.item_names), np.int32)
        for items in (column.items for column in self.columns if column.is_cut):
            sides[items[len(items) // 2] : items.stop] = 1
        return sides
