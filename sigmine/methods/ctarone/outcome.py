"""What a finished search hands back."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.sets import MeasuredSets


class Outcome(NamedTuple):
    sets: MeasuredSets  # ranked
    log_p: NDArray[np.float64]
    log_p_adjusted: NDArray[np.float64]
    testable: int
    significant: int
    critical_statistic: float
    max_size: int
