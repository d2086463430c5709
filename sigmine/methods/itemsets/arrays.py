"""Itemsets as arrays of items."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Itemsets, each with its worst leverage, lift and p-value over all splits in two."""

    items: NDArray[np.int32]  # itemsets x largest size
    count: NDArray[np.int64]
    leverage: NDArray[np.float64]
    lift: NDArray[np.float64]
    log_p: NDArray[np.float64]
    self_sufficient: NDArray[np.bool_]
