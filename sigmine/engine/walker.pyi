import numpy as np
from numpy.typing import NDArray

from sigmine.engine.cover import Cover
from sigmine.engine.index import Index
from sigmine.engine.query import RuleQuery

HOPELESS: int
EXHAUSTED: int
OPEN: int

class Walker:
    def __init__(self, index: Index, query: RuleQuery, order: NDArray[np.int32]) -> None: ...
    def start(self, shortest: int, longest: int, floor: bytes) -> None: ...
    def needs(self) -> NDArray[np.int32]: ...
    def cover_range(self) -> tuple[int, int]: ...
    def walk(
        self,
        root: Cover,
        positions: NDArray[np.int32],
        share: int,
        shares: int,
        floor: bytes,
        stop: bytearray,
    ) -> tuple[bytes, NDArray[np.uint8], NDArray[np.int64]]: ...
