"""Lays rules and encoded rows out for the compiled matcher."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.row_lists import row_lists
from sigmine.items.dataset import Dataset
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import Rules
from sigmine.methods.rules.matcher import Matcher

RowRules = tuple[NDArray[np.int64], NDArray[np.int32]]
"""Row r has `rules[starts[r]:starts[r + 1]]`."""

_PAIRS_PER_CHUNK = 1 << 24  # of a row and a rule; bounds memory even if every rule fires
_FEWEST_CHUNK_ROWS = 16


def match_rules(
    rules: Rules, dataset: Dataset, top: int | None
) -> Iterator[tuple[slice, RowRules, RowRules]]:
    """For successive chunks of rows: the rules whose antecedents hold, and the first rule of each
    of the first `top` consequents that the row does not hold.
    """
    items = len(dataset.item_names)
    literals, antecedents, consequents = _renumber(rules, 2 * items)
    # A token is an item, or marks a missing cell. In baskets the item alone blocks its negation.
    tokens = literals % max(items, 1)
    columns = dataset.item_columns[tokens] - dataset.basket_items
    blockers = np.where(literals < items, -1, np.where(columns < 0, tokens, items + columns))
    rows = row_lists(dataset, {at: items + at for at in set(columns.tolist()) if at >= 0})
    token_count = items + len(dataset.columns)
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
