import numpy as np
from numpy.typing import NDArray

def code_integers(
    numbers: NDArray[np.int64], least: int, span: int
) -> tuple[NDArray[np.float64], NDArray[np.uint32]]: ...
