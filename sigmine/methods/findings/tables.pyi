import numpy as np
from numpy.typing import NDArray

def pool(
    cells: NDArray[np.uint8],
    height: int,
    width: int,
    strata: NDArray[np.intp],
    codes: NDArray[np.unsignedinteger],
    stratum_count: int,
    code_count: int,
) -> tuple[NDArray[np.float64], NDArray[np.float64], int]: ...
