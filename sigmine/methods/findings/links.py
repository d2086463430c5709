"""Chooses findings where no outcome is named.

A rule *links* each variable of its antecedent to its consequent's. The strongest rule for its
length goes first. It is kept if its links are new, and do not vanish when the variables on kept
paths between their ends are held fixed. If they weaken, it waits its turn with what is left.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import chain, combinations, islice

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.bundles import LEAST_SHARED, closeness, is_for_room, joins
from sigmine.methods.findings.candidates import FEWEST_FINDINGS, Candidates
from sigmine.methods.findings.choice import Choice, Fold, Restatement, as_lists
from sigmine.methods.findings.entrants import Entrants
from sigmine.methods.findings.evidence import Evidence, Remainder
from sigmine.methods.findings.graph import Graph, Link
from sigmine.methods.findings.variables import Variables
from sigmine.methods.rules.arrays import MeasuredRules

MOST_SEPARATORS = 8
LOOKAHEAD = 1.5  # weaker links may show a stronger one to be a shortcut
LOOKS_BACK = 3
MOST_BUNDLES = 30  # whose room is allowed for


class LinkChoice(Choice):
    def __init__(self, variables: Variables, candidates: Candidates, top: int) -> None:
        super().__init__(variables, candidates)
        self._entrants = Entrants(variables, candidates, self.rules, self._may_lead)
        self._variable, self._links = self._entrants.variable, self._entrants.links
        self._themes = {theme.lead: theme.variables for theme in self._entrants.themes.values()}
        self._evidence = variables.cached(self._evidence_afresh, bytes_per_row=8)
        self._joins = cache(partial(joins, variables))
        self._for_room = cache(partial(is_for_room, variables))
        self._shortcuts = set[int]()
        most = int(LOOKAHEAD * max(top, FEWEST_FINDINGS))
        self._choose(most)
        for _ in range(LOOKS_BACK):
            if not self._find_shortcuts():
                break
            self._choose(most)
        self.leads = [lead for lead in self._kept if lead not in self._definitions][:top]
        end = self._kept[self.leads[-1]] if len(self.leads) == top else len(self._kept)
        definitions = [each for at, each in self._definitions.items() if self._kept[at] < end]
        self.restatements = [*self._entrants.copies.restatements, *definitions]

    def folds(self, rules: MeasuredRules, strength: NDArray[np.float64]) -> list[Fold | None]:
        return [self._fold(*rule) for rule in as_lists(rules)]

    def companions(self, lead: int) -> Sequence[int]:
        bundle = [self._variable[each] for each in self._bundles.get(lead, [])]
        return self._themes.get(lead, bundle)[len(self.rules[lead][0]) + 1 :]

    def _fold(self, antecedent: list[int], consequent: int) -> Fold | None:
        links = self._links(antecedent, consequent)
        for (variable,) in (link for link in links if len(link) == 1):
            if theme := self._entrants.themes.get(variable):
                return Fold(theme.lead, "theme")
            return Fold(self._entrants.copies.restatement_of(variable), "same")
        for folds in (self._graph.owners, self._accounted):
            if found := [folds[link] for link in links if link in folds]:
                fold = min(found, key=self._rank)
                lead = list(self._kept)[self._rank(fold)]
                own = Link().union(*self._links(*self.rules[lead]))
                if fold.reason == "same" and not Link().union(*links) <= own:
                    fold = fold._replace(reason="longer")
                return fold._replace(under=self._definitions.get(lead, lead))
        return None

    def _rank(self, fold: Fold) -> int:
        assert isinstance(fold.under, int)
        return self._kept[fold.under]

    def _choose(self, most: int) -> None:
        self._kept: dict[int, int] = {}  # each kept candidate's rank
        self._definitions: dict[int, Restatement] = {}
        self._bundles: dict[int, list[int]] = {}
        self._bundles_with: dict[int, list[int]] = defaultdict(list)  # by their leads' variables
        self._graph, self._accounted = Graph(), dict[Link, Fold]()
        priorities = self._entrants.priorities
        waiting = sorted((-priorities[at], at) for at in priorities.keys() - self._shortcuts)
        while waiting and len(self._kept) - len(self._definitions) < most:
            at = heapq.heappop(waiting)[1]
            if at in self._themes:
                self._kept[at] = len(self._kept)
                continue
            links = self._links(*self.rules[at])
            if not self._graph.owners.keys().isdisjoint(links) or self._join_bundle(at):
                continue
            left = self._least_left(at)
            key = -priorities[at] * left.share**2
            if left.is_left and waiting and key > waiting[0][0]:
                heapq.heappush(waiting, (key, at))
            elif left.is_left and not self._is_for_room(at):
                self._keep(at, links)
            else:
                self._account_for(at, left)
        for at in sorted(self._shortcuts):
            self._account_for(at, self._least_left(at))

    def _keep(self, at: int, links: list[Link]) -> None:
        self._kept[at] = len(self._kept)
        for link in links:
            self._graph.connect(link, Fold(at, "same"))
        literals = self._literals(at)
        if at in self._entrants.definitions:
            variables = self.variables.of_literal[[*literals]].tolist()
            self._definitions[at] = Restatement(tuple(variables), at)
        elif self._is_of_baskets(at):
            self._bundles[at] = [*literals]
            for each in literals:
                self._bundles_with[self._variable[each]].append(at)
            if closeness(self.variables, literals) >= LEAST_SHARED:
                self._connect_bundle(at)

    def _account_for(self, at: int, left: Remainder) -> None:
        """A longer rule can vanish while its links hold elsewhere, and so speaks for none."""
        link, *more = self._links(*self.rules[at])
        paths = (self._graph.owners.get(Link((end, each))) for each in left.fixed for end in link)
        if not more and not left.is_left and (owners := list(filter(None, paths))):
            under = max(owners, key=self._rank).under
            self._accounted.setdefault(link, Fold(under, "accounted", left.fixed))
        elif not more and self._is_for_room(at):
            self._accounted.setdefault(link, Fold(next(iter(self._bundles)), "room"))

    def _literals(self, at: int) -> tuple[int, ...]:
        return *self.rules[at][0], self.rules[at][1]

    def _is_of_baskets(self, at: int) -> bool:
        return all(self.variables.is_basket_item(self._variable[i]) for i in self._literals(at))

    def _is_for_room(self, at: int) -> bool:
        if self.variables.index.dataset.strata is None or not self._is_of_baskets(at):
            return False
        others = islice((each for lead, each in self._bundles.items() if lead != at), MOST_BUNDLES)
        return self._for_room(self._literals(at), frozenset(chain(*others)))

    def _join_bundle(self, at: int) -> bool:
        """Add the rule's items to a finding above, if they are bought with it as one bundle."""
        own = {self._variable[each] for each in self._literals(at)}
        near = own.union(set.intersection(*(self._entrants.partners[each] for each in own)))
        leads = {lead for each in near for lead in self._bundles_with[each]}
        for lead in sorted(leads, key=self._kept.__getitem__) if self._is_of_baskets(at) else ():
            members = self._bundles[lead]
            held = {self._variable[each] for each in members}
            new = [each for each in self._literals(at) if self._variable[each] not in held]
            if new and all(self._joins(each, self._literals(lead)) for each in new):
                members += new
                self._connect_bundle(lead)
                return True
        return False

    def _connect_bundle(self, lead: int) -> None:
        for pair in combinations(dict.fromkeys(self._variable[i] for i in self._bundles[lead]), 2):
            self._graph.connect(Link(pair), Fold(lead, "bundle"))

    def _least_left(self, at: int) -> Remainder:
        """Of the rule's weakest link, given the kept links apart from its own."""
        own = {self._variable[each] for each in self._literals(at)}
        weakest = [Remainder(math.inf)]
        for item in self.rules[at][0]:
            one, other = self._variable[item], self._variable[self.rules[at][1]]
            for ends in ((one, other), (other, one)):
                if separators := [each for each in self._graph.leading(*ends) if each not in own]:
                    weakest.append(self._evidence(at, item).weakest(separators[:MOST_SEPARATORS]))
        return min(weakest, key=lambda left: (left.is_left, left.share))

    def _evidence_afresh(self, at: int, item: int) -> Evidence:
        antecedent, consequent = self.rules[at]
        others = [each for each in antecedent if each != item]
        return Evidence(self.variables, item, others, consequent)

    def _find_shortcuts(self) -> bool:
        """Look back: bar the kept rules that later links account for. Returns whether any was."""
        before = len(self._shortcuts)
        for at in reversed(self._kept):
            if self.companions(at):
                continue
            if not self._least_left(at).is_left or self._is_for_room(at):
                self._shortcuts.add(at)
                self._bundles.pop(at, None)
                for link in self._links(*self.rules[at]):
                    self._graph.disconnect(link)
        return len(self._shortcuts) > before
