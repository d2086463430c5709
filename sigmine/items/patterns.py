"""Which literals the options `lhs`, `rhs`, `exclude` and `negate` admit."""

import fnmatch
import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import fold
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
        self, dataset: Dataset, literal_counts: NDArray[np.int32], codebook: Codebook
    ) -> None:
        self.names = LiteralNames(dataset.item_names)
        self.columns = np.tile(dataset.item_columns, 2)
        self.sides = np.tile(dataset.item_sides, 2)
        self._items = len(dataset.item_names)
        self._ignore_case, self._aliases = codebook.ignore_case, codebook.aliases
        # A column that was left out has no items, but naming it or its values is no mistake.
        self._column_items = {column.name: range(0) for column in codebook.columns}
        self._unread = tuple(column + sign for column in codebook.excluded for sign in "=<>")
        for column in dataset.columns:  # the options of a list follow each other
            earlier = self._column_items.get(name := column.question or column.name)
            self._column_items[name] = range((earlier or column.items).start, column.items.stop)

        # Each item of a pair is the other's negation: the two values of a column, or of a cut.
        occurs, is_ever_absent = (literal_counts > 0).reshape(2, -1)
        is_bound = np.zeros(self._items, np.bool_)
        cuts = [np.reshape(column.items, (2, -1)).T for column in dataset.columns if column.is_cut]
        for pairs in cuts:
            is_bound[pairs] = True
        values = np.bincount(dataset.item_columns, weights=occurs)[dataset.item_columns]
        two_valued = np.flatnonzero(occurs & (values == 2) & ~is_bound).reshape(-1, 2)
        self._pairs = np.concatenate([two_valued, *cuts])
        has_negation = occurs & is_ever_absent & (values != 2) & ~is_bound
        self._exists = np.concatenate([occurs, has_negation])
        # Literals that differ only in their cut point share a shape.
        by_side = 2 * (self._items + dataset.item_columns) + dataset.item_sides
        self.shapes = np.where(
            np.tile(is_bound, 2), np.tile(by_side, 2), np.arange(2 * self._items)
        )

    def find(self, name: str) -> int | None:
        """The literal that a user means by this name. A negation in a pair is the other item."""
        literal = self.names.find(name)
        if literal is None:
            item = name.removeprefix(self.names.prefix)
            if not (alike := self._spelt_like(item)):
                return None
            literal = alike[0] + self._items * (item != name)
        other = self._pairs[:, ::-1][self._pairs == literal - self._items]
        return int(other[0]) if len(other) else literal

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

    def per_column(self, mask: Mask) -> NDArray[np.int64]:
        """How many of the mask's literals, or items, each column has."""
        columns = self.columns[: len(mask)][mask]
        return np.bincount(columns, minlength=self.columns.max(initial=0) + 1)

    def per_side(self, mask: Mask) -> NDArray[np.int64]:
        """The same, with a column's lower bounds apart from its other literals."""
        return np.column_stack([self.per_column(mask & (self.sides == side)) for side in (0, 1)])

    def matches(self, pattern: str) -> bool:
        return self._literals_of(pattern) is not None

    def hint(self, name: str) -> str:
        """A sentence to append to the complaint that nothing has this name."""
        return did_you_mean(name, [*self._column_items, *self.names.items])

    def allow(self, patterns: Iterable[str]) -> None:
        """Let these patterns match nothing."""
        self._column_items |= dict.fromkeys(patterns, range(0))

    def _matching(self, keyword: str, pattern: str) -> Mask:
        literals = self._literals_of(pattern)
        if literals is None:
            hint = self.hint(pattern)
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
        elif not columns and (alike := self._spelt_like(pattern)):
            items[alike] = True
        elif not columns:
            glob = re.compile(fnmatch.translate(pattern), re.IGNORECASE * self._ignore_case).match
            items = np.fromiter(map(bool, map(glob, names)), np.bool_, self._items)
            columns = list(filter(glob, self._column_items))
        for column in columns:
            span = self._column_items[column]
            items[span.start : span.stop] = True
        return items if columns or items.any() or pattern.startswith(self._unread) else None

    def _spelt_like(self, name: str) -> list[int]:
        """The items that `age > 30.0` or `ill=True` stands for, or any name if case is ignored."""
        name = self._aliases.get(name, name)
        if self._ignore_case:
            return [at for at, item in enumerate(self.names.items) if fold(item) == fold(name)]
        spelling = re.sub("(?i)=(true|false)$", lambda value: value[0].lower(), name)
        item = self.names.find(spelling)
        return [] if item is None or item >= self._items else [item]
