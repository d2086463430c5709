"""What choosing among the candidates gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.items.literals import NO_LITERAL
from sigmine.methods.findings.candidates import Candidates
from sigmine.methods.findings.covers import count_with
from sigmine.methods.findings.variables import Variables
from sigmine.methods.rules.arrays import MeasuredRules, Rules

Reason = Literal["same", "longer", "bundle", "theme", "accounted", "room", "overlap"]

IDLE = 0.9  # an item that keeps this share of the rows of a rule's other items hardly changes it


class Restatement(NamedTuple):
    """Variables that are copies of each other, or two of which one rule all but defines one."""

    variables: tuple[int, ...]
    rule: int | None = None  # the candidate, where they are not copies


class Fold(NamedTuple):
    """Why a rule is nothing new, beside a finding or a restatement."""

    under: int | Restatement  # a finding is known by its lead's place among the candidates
    reason: Reason
    variables: tuple[int, ...] = ()  # those that account for it


def as_lists(rules: Rules) -> list[tuple[list[int], int]]:
    antecedents = ([each for each in padded if each >= 0] for padded in rules.antecedents.tolist())
    return list(zip(antecedents, rules.consequents.tolist(), strict=True))


def has_idle_item(variables: Variables, rules: Rules) -> NDArray[np.bool_]:
    is_idle = np.zeros(len(rules), np.bool_)
    covers = count_with(variables.index, rules.antecedents, [])
    for place in range(rules.antecedents.shape[1]):
        has = (rules.antecedents[:, max(place, 1) :] != NO_LITERAL).any(axis=1)
        rest = np.ascontiguousarray(np.delete(rules.antecedents[has], place, axis=1))
        is_idle[has] |= covers[has] >= IDLE * count_with(variables.index, rest, [])
    return is_idle


class Choice(ABC):
    leads: list[int]  # the findings' lead rules, as places among the candidates
    restatements: list[Restatement]

    def __init__(self, variables: Variables, candidates: Candidates) -> None:
        self.variables, self.candidates = variables, candidates
        self.rules = as_lists(candidates.rules)
        self._may_lead = ~has_idle_item(variables, candidates.rules)

    @abstractmethod
    def folds(self, rules: MeasuredRules, strength: NDArray[np.float64]) -> list[Fold | None]:
        """For each of these significant rules, what stands for it, if anything does."""

    def companions(self, lead: int) -> Sequence[int]:
        """The further variables of a finding's bundle or theme."""
        return ()
