import numpy as np
from numpy.typing import NDArray

def join_names(
    starts: NDArray[np.int64],
    ids: NDArray[np.int32],
    name_starts: NDArray[np.int64],
    name_text: bytes,
    separator_size: int,
) -> tuple[NDArray[np.int64], NDArray[np.uint8]]: ...
def split_rows(starts: NDArray[np.int64], text: NDArray[np.uint8]) -> list[bytes]: ...
