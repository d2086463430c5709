"""Seeded choices of rows.

They use PCG64's raw bits, which NumPy keeps the same from version to version.
"""

import numpy as np
from numpy.typing import NDArray


def _lots(count: int, seed: int, purpose: int) -> NDArray[np.uint64]:
    return np.random.PCG64([purpose, seed]).random_raw(count)


def choose(count: int, chosen: int, seed: int) -> NDArray[np.bool_]:
    """A mask of `chosen` out of `count`, at random; 0 < chosen < count."""
    lots = _lots(count, seed, purpose=0)
    return np.asarray(lots < np.partition(lots, chosen)[chosen])


def one_row_of_each(groups: NDArray[np.integer], seed: int) -> NDArray[np.intp]:
    """A random row of each group, in row order."""
    shuffled = np.argsort(_lots(len(groups), seed, purpose=1))
    _, firsts = np.unique(groups[shuffled], return_index=True)
    return np.sort(shuffled[firsts])
