"""Divides the rows for the tests that allow for third factors and for groups."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.items.dataset import Dataset

Labels = NDArray[np.int32]


class Partition(NamedTuple):
    of_row: Labels
    size: int


class GroupCells(NamedTuple):
    """A *cell* is the rows of one group in one stratum. A group's cells are neighbours."""

    of_row: Labels
    size: int
    strata: Labels
    groups: Labels


def partitions(dataset: Dataset) -> tuple[Partition | None, GroupCells | None]:
    strata = None
    if dataset.strata is not None:
        strata = Partition(dataset.strata, int(dataset.strata.max(initial=0)) + 1)
    if dataset.groups is None:
        return strata, None
    of_row, size = strata or (0, 1)
    keys, cells = np.unique(dataset.groups.astype(np.int64) * size + of_row, return_inverse=True)
    groups, cell_strata = np.array(np.divmod(keys, size), np.int32)
    return strata, GroupCells(cells.astype(np.int32), len(keys), cell_strata, groups)
