"""Lays rules and encoded rows out for the compiled matcher."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sigmine.items.dataset import FIRST_VALUE, MISSING, Baskets, CodedColumn, Dataset
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import Rules
from sigmine.methods.rules.matcher import Matcher

Lists = tuple[NDArray[np.int64], NDArray[np.int32]]
"""Row r has `rules[starts[r]:starts[r + 1]]`."""

_PAIRS_PER_CHUNK = 1 << 24  # of a row and a rule; bounds memory even if every rule fires
_FEWEST_CHUNK_ROWS = 16


def match_rules(
    rules: Rules, dataset: Dataset, top: int | None
) -> Iterator[tuple[slice, Lists, Lists]]:
    """For successive chunks of rows: the rules whose antecedents hold, and the first rule of each
    of the first `top` consequents that the row does not hold.
    """
    items = len(dataset.item_names)
    literals, antecedents, consequents = _renumber(rules, 2 * items)
    if dataset.baskets:
        # A token is an item. Nothing is missing, so the item alone blocks its negation.
        rows, token_count = dataset.baskets, items
        tokens = blockers = literals % max(items, 1)
    else:
        rows, token_count, tokens, blockers = _tokenise(dataset, dataset.columns, literals)
    blockers = np.where(literals >= items, blockers, -1)
    matcher = Matcher(token_count, tokens, blockers, antecedents, consequents, top or len(rules))
    step = max(_PAIRS_PER_CHUNK // max(len(rules), 1), _FEWEST_CHUNK_ROWS)
    for first in range(0, dataset.rows, step):
        fired, best = matcher.match(rows.starts[first : first + step + 1], rows.items)
        yield slice(first, first + step), fired, best


def _renumber(
    rules: Rules, literal_count: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    """The literals in use, and the rules in terms of their places among those."""
    used = np.zeros(literal_count + 1, np.bool_)  # the last place takes the padding
    used[rules.antecedents] = used[rules.consequents] = True
    literals = np.flatnonzero(used[:-1]).astype(np.int32)
    places = np.full(literal_count + 1, NO_LITERAL, np.int32)
    places[literals] = np.arange(len(literals))
    return literals, np.ascontiguousarray(places[rules.antecedents]), places[rules.consequents]


def _tokenise(
    dataset: Dataset, columns: tuple[CodedColumn, ...], literals: NDArray[np.int32]
) -> tuple[Baskets, int, NDArray[np.int32], NDArray[np.int32]]:
    """A table as rows of tokens, one for each code of a column, with the number of tokens, each
    literal's token and that of a missing cell in its column.
    """
    items = literals % max(len(dataset.item_names), 1)
    owners = dataset.item_columns[items]
    used = np.flatnonzero(np.bincount(owners)).tolist()
    cells = np.empty((dataset.rows, len(used)), np.int32)
    for place, number in enumerate(used):
        cells[:, place] = columns[number].codes
        cells[:, place] += columns[number].items.start + FIRST_VALUE * number
    firsts = np.array([column.items.start for column in columns], np.int32)
    rows = Baskets(np.arange(dataset.rows + 1) * len(used), cells.ravel())
    token_count = len(dataset.item_names) + FIRST_VALUE * len(columns)
    tokens = items + FIRST_VALUE * (owners + 1)
    return rows, token_count, tokens, firsts[owners] + FIRST_VALUE * owners + MISSING
