import numpy as np
from numpy.typing import NDArray

from sigmine.items.dataset import Dataset

class Index:
    dataset: Dataset
    rows: int
    items: int
    row_size: float
    row_cost: float
    item_counts: NDArray[np.int64]
    has_missing: bool
    has_cuts: bool
    def __init__(self, dataset: Dataset) -> None: ...
    def literal_counts(self) -> NDArray[np.int32]: ...
    def known_counts(self) -> NDArray[np.int32]: ...
    def known_sets(self, literals: NDArray[np.int32]) -> NDArray[np.int32]: ...
