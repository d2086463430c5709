from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.methods.ctarone.tasks import Subtree

SCREEN_ERROR: float

@disjoint_base
class Walk:
    def __init__(self, table: RankTable, max_size: int, low: float, high: float) -> None: ...
    def run(self, subtree: Subtree, stop: bytearray) -> None: ...

@final
class Census(Walk):
    def __init__(
        self, table: RankTable, max_size: int, low: float, high: float, bins: int
    ) -> None: ...
    def counts(self) -> NDArray[np.int64]: ...

@final
class Screen(Walk):
    def __init__(
        self,
        table: RankTable,
        max_size: int,
        low: float,
        high: float,
        possible: float,
        sure: float,
        listed: float,
    ) -> None: ...
    @property
    def testable(self) -> int: ...
    @property
    def significant(self) -> int: ...
    def recorded(
        self, settled: bool
    ) -> tuple[NDArray[np.int32], NDArray[np.float64], NDArray[np.float64]]: ...
