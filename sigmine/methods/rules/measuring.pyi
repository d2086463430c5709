from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index

MEASURES: np.dtype[np.void]

def measure(
    index: Index,
    antecedents: NDArray[np.int32],
    consequents: NDArray[np.int32],
    tests: bool,
    stop: bytearray,
) -> NDArray[np.void] | None: ...
def rule_tests(
    index: Index, antecedent_literals: Sequence[int], consequent: int
) -> list[tuple[int | None, str, int, int, int, int, float, str]]: ...
def stratum_tables(
    index: Index, antecedent_literals: Sequence[int], consequent: int, left_out: int | None = None
) -> NDArray[np.int64]: ...
