"""Which literals the options `lhs`, `rhs`, `exclude` and `negate` admit."""

import fnmatch
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.errors import OptionError
from sigmine.items.codebook import Codebook
from sigmine.items.dataset import Dataset
from sigmine.items.literals import LiteralNames
from sigmine.wording import did_you_mean, option

Mask = NDArray[np.bool_]


def negation_options(side: str) -> str:
    return f"{option('negate', side)} or {option('negate', 'both')}"


class Literals:
    """The items of a data set and their negations. Masks have the items, then the negations."""

    def __init__(
        self, dataset: Dataset, item_counts: NDArray[np.int64], codebook: Codebook
    ) -> None:
        self.names = LiteralNames(dataset.item_names)
        self.columns = np.tile(dataset.item_columns, 2)
        self._items = len(dataset.item_names)
        # A column that was left out has no items, but naming it or its values is no mistake.
        self._column_items = {column.name: range(0) for column in codebook.columns}
        self._unread = tuple(column + sign for column in codebook.excluded for sign in "=<>")
        self._column_items |= {column.name: column.items for column in dataset.columns}
        occurs = item_counts > 0
        values = np.bincount(dataset.item_columns, weights=occurs)[dataset.item_columns]
        self._pairs = np.flatnonzero(occurs & (values == 2)).reshape(-1, 2)
        has_negation = occurs & (item_counts < dataset.rows) & (values != 2)
        self._exists = np.concatenate([occurs, has_negation])

    def remaining(self, exclude: Sequence[str]) -> Mask:
        """The literals that occur and are not excluded. An item takes its negation with it."""
        remaining = self._exists.copy()
        for pattern in exclude:
            remaining &= ~self._matching("exclude", pattern)
        return remaining

    def side(self, side: str, patterns: Sequence[str], negate: bool) -> Mask:
        """The literals that patterns choose for one side of a rule; all, if there are none."""
        chosen = np.full(2 * self._items, not patterns)
        for pattern in patterns:
            matching = self._matching(side, pattern)
            if not negate and matching.any() and not matching[: self._items].any():
                raise OptionError(f"{option(side, pattern)} needs {negation_options(side)}.")
            chosen |= matching
        chosen[self._items :] &= negate
        chosen[self._pairs] |= chosen[self._items + self._pairs[:, ::-1]]
        return chosen

    def plain(self, literal: int) -> int:
        """The literal itself, but in a two-valued column a negation is the other value."""
        other = self._pairs[:, ::-1][self._pairs == literal - self._items]
        return int(other[0]) if len(other) else literal

    def per_column(self, mask: Mask) -> NDArray[np.int64]:
        """How many of the mask's literals, or items, each column has."""
        columns = self.columns[: len(mask)][mask]
        return np.bincount(columns, minlength=self.columns.max(initial=0) + 1)

    def matches(self, pattern: str) -> bool:
        return self._literals_of(pattern) is not None

    def allow(self, patterns: Iterable[str]) -> None:
        """Let these patterns match nothing."""
        self._column_items |= dict.fromkeys(patterns, range(0))

    def _matching(self, keyword: str, pattern: str) -> Mask:
        literals = self._literals_of(pattern)
        if literals is None:
            hint = did_you_mean(pattern, [*self._column_items, *self.names.items])
            raise OptionError(f"{option(keyword, pattern)} matches no column or item.{hint}")
        return literals

    def _literals_of(self, pattern: str) -> Mask | None:
        if (items := self._items_of(pattern)) is not None:
            return np.tile(items, 2)
        if (items := self._items_of(pattern.removeprefix(self.names.prefix))) is not None:
            return np.concatenate([np.zeros_like(items), items])
        return None

    def _items_of(self, pattern: str) -> Mask | None:
        """A name as it stands wins over a glob: `age=(31,44]` and `size=*` can both be items."""
        names = self.names.items
        items = np.zeros(self._items, np.bool_)
        columns = [pattern] if pattern in self._column_items else []
        if pattern in names:
            items[names.index(pattern)] = True
        elif not columns:
            glob = re.compile(fnmatch.translate(pattern)).match
            items = np.fromiter(map(bool, map(glob, names)), np.bool_, self._items)
            columns = list(filter(glob, self._column_items))
        for column in columns:
            span = self._column_items[column]
            items[span.start : span.stop] = True
        return items if columns or items.any() or pattern.startswith(self._unread) else None
