from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index

def self_sufficient(
    index: Index, itemsets: Sequence[tuple[int, ...]], log_critical: Sequence[float]
) -> NDArray[np.bool_]: ...
