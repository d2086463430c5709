"""Which candidates may lead a finding where no outcome is named, and what each of them links."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.candidates import Candidates
from sigmine.methods.findings.graph import Link
from sigmine.methods.findings.restatements import Copies, is_definition
from sigmine.methods.findings.themes import Pair, find_themes
from sigmine.methods.findings.variables import Variables

SYNERGY = 1.25  # times the sum of its pairs' strengths, that a longer rule must have


class Entrants:
    """Copies count as one variable here, and so do the columns of a theme."""

    def __init__(
        self,
        variables: Variables,
        candidates: Candidates,
        rules: list[tuple[list[int], int]],
        may_lead: NDArray[np.bool_],
    ) -> None:
        self._rules, self._strength = rules, candidates.strength.tolist()
        self.copies = Copies(variables, candidates)
        self.variable: list[int] = self.copies.first_of_literal.tolist()  # of each literal
        pairs = [
            Pair(at, rules[at][0][0], rules[at][1])
            for link, at in self._best_pairs().items()
            if len(link) == 2
            and not variables.is_basket_item(min(link))
            and not is_definition(variables, candidates, at)
            and link == {*variables.of_literal[[*rules[at][0], rules[at][1]]].tolist()}
        ]
        self.themes = {theme.variables[0]: theme for theme in find_themes(variables, pairs)}
        first = {each: head for head, theme in self.themes.items() for each in theme.variables}
        self.variable = [first.get(each, each) for each in self.variable]

        best = self._best_pairs()
        self.definitions = {at for at in best.values() if is_definition(variables, candidates, at)}
        self.definitions -= {theme.lead for theme in self.themes.values()}
        self.partners: dict[int, set[int]] = defaultdict(set)  # each variable, and those it links
        for link in best:
            for variable in link:
                self.partners[variable] |= link
        self.priorities = self._priorities(best, np.flatnonzero(may_lead).tolist())

    def links(self, antecedent: list[int], consequent: int) -> list[Link]:
        """Within one variable, a link has a single end."""
        end = self.variable[consequent]
        return list(dict.fromkeys(Link((self.variable[each], end)) for each in antecedent))

    def _best_pairs(self) -> dict[Link, int]:
        best: dict[Link, int] = {}
        for at, (antecedent, consequent) in enumerate(self._rules):
            if len(antecedent) == 1:
                best.setdefault(self.links(antecedent, consequent)[0], at)
        return best

    def _priorities(self, best: dict[Link, int], eligible: list[int]) -> dict[int, float]:
        """The strongest rule of each link and theme, and the longer rules that are more than their
        parts, each with its strength for its length."""
        first: dict[Link, int] = {}
        for at in eligible:
            links = self.links(*self._rules[at])
            parts = [best[link] for link in links if link in best]
            is_more = self._strength[at] > SYNERGY * sum(self._strength[each] for each in parts)
            is_more &= self.definitions.isdisjoint(parts)
            if min(map(len, links)) == 2 and (len(self._rules[at][0]) == 1 or is_more):
                first.setdefault(Link().union(*links), at)
        entrants = [*first.values(), *(theme.lead for theme in self.themes.values())]
        return {at: self._strength[at] / math.sqrt(len(self._rules[at][0])) for at in entrants}
