"""The data as *variables*: the columns of a table, and each item of baskets."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index
from sigmine.items.dataset import FIRST_VALUE, MISSING, NO_ITEM, CodedColumn
from sigmine.methods.findings.covers import rows_with

Codes = NDArray[np.unsignedinteger]
Mask = NDArray[np.bool_]
Kept = TypeVar("Kept")

CACHED_BYTES = 2**27
MOST_LEVELS = 15
MOST_MISMATCHED = 0.02  # of the rows that the commonest value would not predict


class Variables:
    def __init__(self, index: Index) -> None:
        self.index, self._dataset = index, index.dataset
        self.of_literal: NDArray[np.int32] = np.tile(index.dataset.item_columns, 2)
        strata = index.dataset.strata
        self.strata = np.zeros(index.rows, np.intp) if strata is None else strata.astype(np.intp)
        self.holds, self.codes = self.cached(self._holds), self.cached(self._codes)

    def cached(self, function: Callable[..., Kept], bytes_per_row: int = 1) -> Callable[..., Kept]:
        """The function, keeping as many of its results as a fixed amount of memory holds."""
        return lru_cache(CACHED_BYTES // (bytes_per_row * self.index.rows + 1) + 8)(function)

    def is_basket_item(self, variable: int) -> bool:
        return variable < self._dataset.basket_items

    def name(self, variable: int) -> str:
        if self.is_basket_item(variable):
            return self._dataset.item_names[variable]
        return self.column(variable).name

    def column(self, variable: int) -> CodedColumn:
        return self._dataset.columns[variable - self._dataset.basket_items]

    def cover(self, literals: Sequence[int]) -> Mask:
        """The rows that hold all the literals."""
        cover = np.ones(self.index.rows, np.bool_)
        for literal in literals:
            cover &= self.holds(literal)
        return cover

    def known(self, variables: Sequence[int]) -> Mask:
        """The rows that have a value for all the variables."""
        known = np.ones(self.index.rows, np.bool_)
        for variable in variables if self.index.has_missing else ():
            known &= self.codes(variable) != MISSING
        return known

    def levels(self, literal: int) -> tuple[NDArray[np.uint8], int]:
        """The rows' values from 0, and their number: those of the literal's column if it has a few
        plain ones, and otherwise whether the literal holds."""
        variable = int(self.of_literal[literal])
        if not self.is_basket_item(variable):
            column = self.column(variable)
            if not column.is_cut and 2 < len(column.items) <= MOST_LEVELS:
                return (column.codes - FIRST_VALUE).astype(np.uint8), len(column.items)
        return self.holds(literal).view(np.uint8), 2

    def are_copies(self, one: int, other: int) -> bool:
        """Whether each variable all but determines the other, where both are known."""
        known = self.known([one, other])
        first, second = (self.codes(each)[known].astype(np.int64) for each in (one, other))
        width = int(second.max(initial=0)) + 1
        pairs, counts = np.unique(first * width + second, return_counts=True)
        for given, guessed in (np.divmod(pairs, width), np.divmod(pairs, width)[::-1]):
            hits = np.zeros(given.max(initial=0) + 1, np.int64)
            np.maximum.at(hits, given, counts)
            blind_misses = len(first) - np.bincount(guessed, counts).max(initial=0)
            if len(first) - hits.sum() >= MOST_MISMATCHED * blind_misses:
                return False
        return True

    def _holds(self, literal: int) -> Mask:
        holds = np.zeros(self.index.rows, np.bool_)
        holds[rows_with(self.index, [literal])] = True
        return holds

    def _codes(self, variable: int) -> Codes:
        if self.is_basket_item(variable):
            return np.where(self.holds(variable), np.uint8(FIRST_VALUE), np.uint8(NO_ITEM))
        return self.column(variable).codes


def refined(labels: NDArray[np.intp], codes: Codes | Mask) -> NDArray[np.intp]:
    """A label for each combination of the two, with no number skipped."""
    keys = labels * (int(codes.max(initial=0)) + 1)
    keys += codes
    if keys.max(initial=0) > 4 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    return np.asarray((np.bincount(keys) > 0).cumsum() - 1)[keys]
