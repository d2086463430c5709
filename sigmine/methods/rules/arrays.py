"""Rules as arrays of literals, so that millions of them cost no Python objects."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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
