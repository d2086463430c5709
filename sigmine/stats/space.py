"""How many rules or itemsets a search could have found, as exact integers.

A set takes at most one literal from each column, so the sets of each size are counted by the
coefficients of the product of (1 + k x) over the columns, k being a column's literals. Columns
with the same k are handled together, which makes the cost independent of their number.
"""

from itertools import product
from math import comb

import numpy as np
from numpy.typing import NDArray


def count_sets(literals_per_column: NDArray[np.int64], max_size: int) -> list[int]:
    """The number of sets of 0, 1, ... max_size literals."""
    columns_with = np.bincount(literals_per_column)
    sets = [1] + [0] * max_size
    for k in np.flatnonzero(columns_with).tolist():
        ways = [comb(int(columns_with[k]), size) * k**size for size in range(max_size + 1)]
        sets = [sum(sets[i] * ways[size - i] for i in range(size + 1)) for size in range(len(sets))]
    return sets


def count_rules(
    antecedents_per_side: NDArray[np.int64], consequents_per_column: NDArray[np.int64], maxx: int
) -> list[int]:
    """The number of rules with 1, 2, ... maxx antecedent literals.

    `antecedents_per_side` has a row for each column: its upper bounds or values, and its lower
    bounds. An antecedent may hold one of each.
    """
    sides = antecedents_per_side.reshape(len(consequents_per_column), -1)
    sets, rules = count_sets(sides.ravel(), maxx), [0] * maxx
    base = int(sides.max(initial=0)) + 1
    kinds, kind_of = np.unique(sides @ base ** np.arange(sides.shape[1]), return_inverse=True)
    consequents_with = np.bincount(kind_of, weights=consequents_per_column)
    for kind, consequents in zip(kinds.tolist(), consequents_with.tolist(), strict=True):
        # Dividing by each side's (1 + k x) leaves the antecedents that avoid the column.
        antecedents = sets.copy()
        for k, size in product(divmod(kind, base), range(1, maxx + 1)):
            antecedents[size] -= k * antecedents[size - 1]
        rules = [
            sum_ + int(consequents) * n for sum_, n in zip(rules, antecedents[1:], strict=True)
        ]
    return rules
