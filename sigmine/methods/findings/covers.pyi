from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index

def rows_with(index: Index, literals: Sequence[int]) -> NDArray[np.int32]: ...
def sum_over(
    index: Index, antecedents: NDArray[np.int32], values: NDArray[np.int32]
) -> NDArray[np.int64]: ...
def count_with(
    index: Index, antecedents: NDArray[np.int32], literals: Sequence[int]
) -> NDArray[np.int64]: ...
