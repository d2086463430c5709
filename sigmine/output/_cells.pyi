from enum import IntFlag
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Cells: TypeAlias = tuple[NDArray[np.int64], NDArray[np.uint8]]

class Hazard(IntFlag):
    QUOTE = 1
    FORMULA = 2
    NUMBER = 4

def join_names(
    starts: NDArray[np.int64],
    ids: NDArray[np.int32],
    name_starts: NDArray[np.int64],
    name_text: bytes,
    hazards: bytes,
    separator: bytes,
) -> _Cells: ...
def spell_p(log10: NDArray[np.float64], digits: int) -> _Cells: ...
def split_numbers(
    array: bytes, rows: int, reals: NDArray[np.float64] | None, infinity: bytes, undefined: bytes
) -> _Cells: ...
def join_lines(cells: list[_Cells], glue: list[bytes]) -> NDArray[np.uint8]: ...
