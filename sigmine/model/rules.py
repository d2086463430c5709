"""Rules and itemsets as arrays, so that millions of them cost no Python objects.

A *literal* is an item or its negation. With m items, literal i < m is item i and literal m + i
is "not item i".
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

NO_LITERAL = -1  # pads the shorter rows of a literal matrix


@dataclass(frozen=True, eq=False)
class Rules:
    """Rule r is `antecedents[r] -> consequents[r]`."""

    antecedents: NDArray[np.int32]  # rules x longest antecedent
    consequents: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.consequents)


@dataclass(frozen=True, eq=False)
class MeasuredRules(Rules):
    """Rules with their counts and natural-log p-values on one data set."""

    count: NDArray[np.int64]
    antecedent_count: NDArray[np.int64]
    consequent_count: NDArray[np.int64]
    log_p: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Itemsets, each with its worst leverage, lift and p-value over all splits in two."""

    items: NDArray[np.int32]  # itemsets x largest size
    count: NDArray[np.int64]
    leverage: NDArray[np.float64]
    lift: NDArray[np.float64]
    log_p: NDArray[np.float64]
    self_sufficient: NDArray[np.bool_]
