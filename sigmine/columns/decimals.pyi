import numpy as np
from numpy.typing import NDArray

from sigmine.columns.texts import Texts

def parse_numbers(
    texts: Texts, decimal_mark: str, allow_codes: bool, unit: bytes = ...
) -> tuple[NDArray[np.float64], int]: ...
