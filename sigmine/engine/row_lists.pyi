from collections.abc import Mapping

from sigmine.items.dataset import Baskets, Dataset

def row_lists(dataset: Dataset, markers: Mapping[int, int]) -> Baskets: ...
