"""Lays out the lanes of a search's first cover."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index

# Bits count every pair of lanes in a row. Lists count only its own pairs, each this much slower.
PAIR_COST_BY_LISTS = 1024

# A twin is searched right after the rarer literal, not in its turn. Past this ratio of their
# counts, that costs more pruning than the shared counts save.
MOST_UNEVEN_TWINS = 4
LEAST_SHARE_TWINNED = 0.6  # of the literals; each of the others costs an idle lane
FEWEST_ROWS_FOR_TWINS = 4000  # on fewer, counting is too small a part of the work


class RootLanes(NamedTuple):
    """Each array has one row, or a second for the twins of the first. See csrc/counting.h."""

    literals: NDArray[np.int32]
    needs: NDArray[np.int32]
    extends: NDArray[np.bool_]
    is_dense: bool

    def extensions(self) -> NDArray[np.int32]:
        """The literals that may start a path, in the cover's order."""
        return self.literals.T[self.extends.T]


def lay_out(
    index: Index,
    literals: NDArray[np.int32],
    needs: NDArray[np.int32],
    extends: NDArray[np.bool_],
    known_sets: NDArray[np.int32],
) -> RootLanes:
    """`literals` come rarest first. A need of 0 marks one that is no consequent.

    The `known_sets` get the last lanes, which count the gaps of their columns' consequents.
    """
    held = index.item_counts[literals % index.items].sum() / index.rows
    is_dense = len(literals) ** 2 <= PAIR_COST_BY_LISTS * held * index.row_size
    lanes, is_long = np.arange(len(literals)), index.rows >= FEWEST_ROWS_FOR_TWINS
    twins = twin_places(index, literals) if is_dense and is_long else lanes
    has_twins = np.count_nonzero(twins != lanes) > LEAST_SHARE_TWINNED * len(lanes)
    if len(known_sets):
        literals = np.append(literals, known_sets)
        needs, extends = np.pad(needs, (0, len(known_sets))), np.pad(extends, (0, len(known_sets)))
        lanes = np.arange(len(literals))
        twins = np.append(twins, lanes[len(twins) :])
    if not has_twins:
        return RootLanes(literals[None], needs[None], extends[None], is_dense)
    places = np.stack([lanes, twins])[:, twins >= lanes]
    needs, extends, is_single = needs[places], extends[places], places[0] == places[1]
    needs[1, is_single], extends[1, is_single] = 0, False
    return RootLanes(literals[places], needs, extends, is_dense)


def twin_places(index: Index, literals: NDArray[np.int32]) -> NDArray[np.intp]:
    """For each literal, the place of its column's item for all other rows, or else its own."""
    neighbours = np.stack([np.arange(index.items - 1), np.arange(1, index.items)])
    for items in (column.items for column in index.dataset.columns if column.is_cut):
        uppers = slice(items.start, items[len(items) // 2])
        neighbours[:, uppers.stop : items.stop] = 0  # no item is its own twin
        neighbours[1, uppers] = items[len(items) // 2 :]
    counts, columns = index.item_counts[neighbours], index.dataset.item_columns[neighbours]
    are_twins = (columns[0] == columns[1]) & (counts.sum(axis=0) == index.rows)
    are_twins &= neighbours[0] != neighbours[1]
    are_twins &= counts.max(axis=0) <= MOST_UNEVEN_TWINS * counts.min(axis=0)
    place = np.full(2 * index.items, -1)
    place[literals] = twins = np.arange(len(literals))
    pairs = place[neighbours[:, are_twins]]
    one, other = pairs[:, pairs.min(axis=0) >= 0]
    twins[one], twins[other] = other, one
    return twins
