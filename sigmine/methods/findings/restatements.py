"""Tells the rules that only restate the data's own definitions from those that are news."""

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.candidates import Candidates
from sigmine.methods.findings.choice import Restatement
from sigmine.methods.findings.variables import Variables

LEAST_CONVICTION = 100  # times fewer exceptions than chance would give
FEWEST_EXPECTED = 30  # exceptions, for their absence to tell
NEAR_COPY = 0.9  # the confidence, both ways, that makes two variables worth comparing


def is_definition(variables: Variables, candidates: Candidates, at: int) -> bool:
    """Whether a rule between two columns has next to no exceptions, in one direction or the other.

    In baskets that is news: an item that is never bought alone.
    """
    rules = candidates.rules
    if variables.is_basket_item(int(variables.of_literal[rules.consequents[at]])):
        return False
    rows = variables.index.rows if rules.known_count is None else int(rules.known_count[at])
    rarer, commoner = sorted((int(rules.antecedent_count[at]), int(rules.consequent_count[at])))
    exceptions = rarer - int(rules.count[at])
    return rarer * (1 - commoner / rows) >= LEAST_CONVICTION * exceptions + FEWEST_EXPECTED


class Copies:
    """The variables that the candidates show to be copies, each under the name that sorts first."""

    def __init__(self, variables: Variables, candidates: Candidates) -> None:
        self._variables, self._groups = variables, dict[int, set[int]]()
        rules = candidates.rules
        is_pair = (rules.antecedents[:, 1:] < 0).all(axis=1)
        larger = np.maximum(rules.antecedent_count, rules.consequent_count)
        near = rules.take(np.flatnonzero(is_pair & (rules.count >= NEAR_COPY * larger)))
        ends = variables.of_literal[np.column_stack([near.antecedents[:, 0], near.consequents])]
        for one, other in dict.fromkeys(map(tuple, np.sort(ends).tolist())):
            self.compare(one, other)

    def compare(self, one: int, other: int) -> None:
        if other not in self._groups.get(one, ()) and self._variables.are_copies(one, other):
            group = self._groups.get(one, {one}) | self._groups.get(other, {other})
            self._groups |= dict.fromkeys(group, group)

    def restatement_of(self, variable: int) -> Restatement:
        group = self._groups.get(variable, {variable})
        return Restatement(tuple(sorted(group, key=self._variables.name)))

    @property
    def restatements(self) -> list[Restatement]:
        found = set(map(self.restatement_of, self._groups))
        return sorted(found, key=lambda each: self._variables.name(each.variables[0]))

    @property
    def first_of_literal(self) -> NDArray[np.intp]:
        """For each literal, the first copy of its variable."""
        first = np.arange(self._variables.of_literal.max(initial=0) + 1)
        for variables, _ in self.restatements:
            first[list(variables)] = variables[0]
        return first[self._variables.of_literal]
