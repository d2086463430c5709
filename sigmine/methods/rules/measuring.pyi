from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index

def measure(
    index: Index,
    antecedents: NDArray[np.int32],
    consequents: NDArray[np.int32],
    stop: bytearray,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]: ...
def rule_tables(
    index: Index, antecedent_literals: Sequence[int], consequent: int
) -> list[tuple[int | None, str, int, int, int, int, float]]: ...
