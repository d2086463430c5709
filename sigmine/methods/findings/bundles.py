"""Basket items that are bought as one bundle, and the room that they take from other items."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from sigmine.methods.findings.evidence import Evidence
from sigmine.methods.findings.variables import Variables

LEAST_SHARED, NEARLY_ALL = 0.3, 0.9


def closeness(variables: Variables, items: Sequence[int]) -> float:
    """The lowest confidence of the rules from all the items but one to that one."""
    rests = map(variables.cover, combinations(items, len(items) - 1))
    most = max(int(np.count_nonzero(rest)) for rest in rests)
    return int(np.count_nonzero(variables.cover(items))) / max(most, 1)


def joins(variables: Variables, item: int, members: Sequence[int]) -> bool:
    """Whether the item could take any member's place: with it, the rest mostly have that member,
    and owe that to the item. In a chain, one of them would owe it nothing."""

    def owes(member: int) -> bool:
        """Among the rows with the other members, or else in all rows with those held fixed."""
        rest = [each for each in members if each != member]
        among = Evidence(variables, item, rest, member)
        if among.is_positive and among.whole.is_left:
            return True
        overall = Evidence(variables, item, [], member)
        return overall.is_positive and overall.weakest(variables.of_literal[rest].tolist()).is_left

    least = closeness(variables, [*members, item])
    return least >= NEARLY_ALL or (least >= LEAST_SHARED and all(map(owes, members)))


def is_for_room(variables: Variables, rule: Sequence[int], others: Iterable[int]) -> bool:
    """Whether a rule turns round once the number of these other items is held fixed. Among baskets
    of one size, those without a bundle have more room for everything else; given the room,
    unrelated items compete for it."""
    first, *rest, consequent = rule
    taken = np.zeros(variables.index.rows, np.uint16)
    for literal in {*others} - {*rule}:
        taken += variables.holds(literal)
    evidence = Evidence(variables, first, rest, consequent)
    return evidence.whole.is_left and evidence.is_reversed_by(taken)
