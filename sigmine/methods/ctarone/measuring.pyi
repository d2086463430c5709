import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.rank_table import RankTable

MAX_SET_SIZE: int
ROW_BLOCK: int
CHUNK_ROWS: int
PART_NUMBERS: tuple[int, int, int, int, int]

def rank_feature(
    values: NDArray[np.float64],
    order: NDArray[np.intp],
    ranks: NDArray[np.float64],
    keys: NDArray[np.uint64],
) -> None: ...
def log_tail(statistic: float) -> float: ...
def log_tails(statistics: NDArray[np.float64]) -> NDArray[np.float64]: ...
def log_psi(support: float, rare: float, rows: float) -> float: ...
def extension_supports(table: RankTable, sets: NDArray[np.int32]) -> NDArray[np.float64]: ...
def measure(
    table: RankTable, sets: NDArray[np.int32], correlate: bool, stop: bytearray
) -> tuple[
    NDArray[np.float64],
    NDArray[np.float64],
    NDArray[np.float64],
    NDArray[np.int32],
    NDArray[np.uint8],
]: ...
