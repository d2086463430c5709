import numpy as np
from numpy.typing import NDArray

def best_cuts(below: NDArray[np.int64], bins: int) -> list[int]: ...
