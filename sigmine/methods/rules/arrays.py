"""Rules as arrays of literals, so that millions of them cost no Python objects."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rule r is `antecedents[r] -> consequents[r]`."""

    antecedents: NDArray[np.int32]  # rules x longest antecedent
    consequents: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.consequents)

    def take(self, positions: NDArray[np.intp] | slice) -> Self:
        arrays = {name: values for name, values in vars(self).items() if values is not None}
        return replace(self, **{name: values[positions] for name, values in arrays.items()})


@dataclass(frozen=True, eq=False, repr=False)
class MeasuredRules(Rules):
    """Rules with their counts and natural-log p-values on one data set.

    The counts are among the rows where the consequent's column is known.
    """

    count: NDArray[np.int64]
    antecedent_count: NDArray[np.int64]
    consequent_count: NDArray[np.int64]
    log_p: NDArray[np.float64]
    # None where no cell is missing. A *complete* row has a value in every column of the rule.
    known_count: NDArray[np.int64] | None = None
    complete_count: NDArray[np.int64] | None = None
    complete_consequent_count: NDArray[np.int64] | None = None
    # None without strata.
    expected_count: NDArray[np.float64] | None = None
    adjusted_odds_ratio: NDArray[np.float64] | None = None
    group_count: NDArray[np.int64] | None = None  # None without groups
