from typing import Any

import numpy as np
from numpy.typing import NDArray

def code_ranges(
    numbers: NDArray[np.float64],
    lows: NDArray[np.float64],
    highs: NDArray[np.float64],
    blank: int,
    codes: NDArray[np.unsignedinteger[Any]],
) -> None: ...
def best_cuts(below: NDArray[np.int64], bins: int) -> list[int]: ...
