"""How many rules or itemsets a search could have found, as exact integers.

A set takes at most one literal from each column, so the sets of each size are counted by the
coefficients of the product of (1 + k x) over the columns, k being a column's literals. Columns
with the same k are handled together, which makes the cost independent of their number.
"""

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
    antecedents_per_column: NDArray[np.int64], consequents_per_column: NDArray[np.int64], maxx: int
) -> list[int]:
    """The number of rules with 1, 2, ... maxx antecedent literals."""
    sets = count_sets(antecedents_per_column, maxx)
    consequents_with = np.bincount(antecedents_per_column, weights=consequents_per_column)
    rules = [0] * maxx
    for k in np.flatnonzero(consequents_with).tolist():
        # Dividing by (1 + k x) leaves the antecedents that avoid the consequent's column.
        antecedents = 1
        for size in range(1, maxx + 1):
            antecedents = sets[size] - k * antecedents
            rules[size - 1] += int(consequents_with[k]) * antecedents
    return rules
