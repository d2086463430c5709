import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.rank_table import RankTable

SET_BLOCK: int

def largest_correlations(
    table: RankTable, sets: NDArray[np.int32], marks: NDArray[np.uint32], stop: bytearray
) -> NDArray[np.float64]: ...
