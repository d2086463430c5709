"""Seeded choices of rows.

They use PCG64's raw bits, which NumPy keeps the same from version to version.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Lots = NDArray[np.uint64]


def _lots(count: int, seed: int, purpose: int) -> Lots:
    return np.random.PCG64([purpose, seed]).random_raw(count)


def choose(count: int, chosen: int, seed: int) -> NDArray[np.bool_]:
    """A mask of `chosen` out of `count`, at random; 0 < chosen < count."""
    lots = _lots(count, seed, purpose=0)
    return np.asarray(lots < np.partition(lots, chosen)[chosen])


class Groups:
    """Choices in which a group's lot depends on the seed and its name, and on no other group."""

    def __init__(self, labels: NDArray[np.int32], names: Sequence[str], seed: int) -> None:
        """`labels` gives each row's place in `names`, or -1 for a row that is a group by itself."""
        sums = (zlib.crc32(name.encode(errors="replace")) for name in names)
        named = _mix(np.fromiter(sums, np.uint64, len(names)) + _lots(1, seed, purpose=1))
        alone = np.flatnonzero(labels < 0)
        self._lots = np.append(named, _lots(len(alone), seed, purpose=2))
        self._groups = labels.copy()
        self._groups[alone] = len(names) + np.arange(len(alone))

    def __len__(self) -> int:
        return len(self._lots)

    def choose(self, share: float) -> NDArray[np.bool_]:
        """A mask of the rows of about this share of the groups."""
        return np.asarray(self._lots / 2.0**64 < share)[self._groups]

    def one_row_of_each(self) -> NDArray[np.intp]:
        """A random row of each group, in row order."""
        sizes = np.bincount(self._groups, minlength=len(self))
        picks = (_mix(self._lots) % sizes.astype(np.uint64)).astype(np.intp)
        return np.sort(np.argsort(self._groups, kind="stable")[sizes.cumsum() - sizes + picks])


def _mix(keys: Lots) -> Lots:
    """SplitMix64's finaliser: each bit of a key moves about half of the bits."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return keys
