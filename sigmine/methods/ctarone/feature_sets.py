"""Sets of features as arrays, and the list of the best of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone import measuring
from sigmine.methods.ctarone.rank_table import RankTable

NO_FEATURE = -1  # pads the shorter rows of a feature matrix
ROUNDING = 1e-9  # statistics that differ by less than this share count as equal


class ScreenedSets(NamedTuple):
    """Sets as float32 sees them."""

    features: NDArray[np.int32]  # sets x largest size, each ascending
    support: NDArray[np.float64]  # within the screen's error
    ceiling: NDArray[np.float64]  # no statistic is higher, unless it is too low to matter


class MeasuredSets(NamedTuple):
    """Sets with the figures that are reported."""

    features: NDArray[np.int32]
    support: NDArray[np.float64]
    statistic: NDArray[np.float64]
    best_subset_statistic: NDArray[np.float64]
    dropped: NDArray[np.int32]  # the feature that the best subset lacks; none for single features
    higher_in: NDArray[np.uint8]  # 0 for the rarer class


class Outcome(NamedTuple):
    """What a finished search hands back."""

    sets: MeasuredSets  # ranked
    log_p: NDArray[np.float64]
    log_p_adjusted: NDArray[np.float64]
    testable: int
    significant: int
    critical_statistic: float
    max_size: int


Sets = TypeVar("Sets", ScreenedSets, MeasuredSets)

NOTHING = MeasuredSets(
    np.empty((0, 1), np.int32),
    np.empty(0),
    np.empty(0),
    np.empty(0),
    np.empty(0, np.int32),
    np.empty(0, np.uint8),
)


def measure(
    table: RankTable, features: NDArray[np.int32], stop: bytearray, *, correlate: bool = False
) -> MeasuredSets:
    """The statistic is G, or with `correlate` the absolute correlation with the class."""
    return MeasuredSets(features, *measuring.measure(table, features, correlate, stop))


def take(sets: Sets, rows: NDArray[np.intp]) -> Sets:
    fields: list[Any] = [field.take(rows, axis=0) for field in sets]
    return type(sets)(*fields)


def join(parts: Sequence[Sets]) -> Sets:
    if len(parts) == 1:
        return parts[0]
    matrices, *others = zip(*parts, strict=True)
    shape = sum(map(len, matrices)), max(matrix.shape[1] for matrix in matrices)
    features: NDArray[Any] = np.full(shape, NO_FEATURE, np.int32)
    start = 0
    for matrix in matrices:
        features[start : start + len(matrix), : matrix.shape[1]] = matrix
        start += len(matrix)
    return type(parts[0])(features, *map(np.concatenate, others))


class Shortlist:
    """The `top` sets so far: by statistic, then the smaller, then by their features."""

    def __init__(self, top: int | None, improving: bool, floor: float = 0.0) -> None:
        self.top, self.improving = top, improving
        self.floor = floor  # no set with a lower statistic can enter
        self._parts: list[MeasuredSets] = []
        self._unranked = 0

    def fresh(self) -> "Shortlist":
        """An empty list for one task, whose sets are to be merged into this one."""
        return Shortlist(self.top, self.improving, self.floor)

    def add(self, sets: MeasuredSets, eligible: NDArray[np.bool_] | bool = True) -> None:
        wanted = (sets.statistic >= self.floor) & eligible
        if self.improving:
            wanted &= sets.statistic > sets.best_subset_statistic * (1 + ROUNDING)
        self._keep(sets if wanted.all() else take(sets, wanted.nonzero()[0]))

    def merge(self, other: "Shortlist") -> None:
        for sets in other._parts:
            self._keep(sets)

    def ranked(self) -> MeasuredSets:
        sets = join(self._parts or [NOTHING])
        self._parts, self._unranked = [], 0  # frees them before the copy is made
        self._parts.append(take(sets, _rank(sets)[: self.top]))
        return self._parts[0]

    def _keep(self, sets: MeasuredSets) -> None:
        if len(sets.statistic):
            self._parts.append(sets)
            self._unranked += len(sets.statistic)
        if self.top is not None and self._unranked >= self.top:
            self.floor = float(self.ranked().statistic[-1])


def _rank(sets: MeasuredSets) -> NDArray[np.intp]:
    order = (-sets.statistic).argsort()
    equal = np.diff(sets.statistic[order]) == 0
    if equal.any():
        places = (np.append(equal, False) | np.append(False, equal)).nonzero()[0]
        tied = order[places]
        features = sets.features[tied]
        sizes = (features != NO_FEATURE).sum(axis=1)
        order[places] = tied[np.lexsort((*features.T[::-1], sizes, -sets.statistic[tied]))]
    return order
