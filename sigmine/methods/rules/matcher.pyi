import numpy as np
from numpy.typing import NDArray

_Lists = tuple[NDArray[np.int64], NDArray[np.int32]]

class Matcher:
    def __init__(
        self,
        token_count: int,
        tokens: NDArray[np.int32],
        blockers: NDArray[np.int32],
        antecedents: NDArray[np.int32],
        consequents: NDArray[np.int32],
        top: int,
    ) -> None: ...
    def match(
        self, starts: NDArray[np.int64], cells: NDArray[np.int32]
    ) -> tuple[_Lists, _Lists]: ...
