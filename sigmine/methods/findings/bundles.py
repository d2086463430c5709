"""Whether basket items are bought as one bundle."""

from collections.abc import Sequence

import numpy as np

from sigmine.methods.findings.evidence import Evidence
from sigmine.methods.findings.variables import Variables

LEAST_SHARED, NEARLY_ALL = 0.3, 0.9


def joins(variables: Variables, item: int, members: Sequence[int]) -> bool:
    """Whether the item could take any member's place: with it, the rest mostly have that member,
    and owe that to the item. In a chain, one of them would owe it nothing."""
    everything = [*members, item]
    together = int(np.count_nonzero(variables.cover(everything)))

    def share(left_out: int) -> float:
        rest = variables.cover([each for each in everything if each != left_out])
        return together / max(int(np.count_nonzero(rest)), 1)

    if not together or (least := min(map(share, reversed(everything)))) < LEAST_SHARED:
        return False
    parts = (Evidence(variables, item, list({*members} - {each}), each) for each in members)
    return least >= NEARLY_ALL or all(part.is_positive and part.whole.is_left for part in parts)
