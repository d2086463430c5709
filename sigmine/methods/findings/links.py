"""Chooses findings where no outcome is named.

A rule *links* each variable of its antecedent to its consequent's. The strongest rule for its
length goes first. It is kept if its links are new, and do not vanish when the variables on kept
paths between their ends are held fixed. If they weaken, it waits its turn with what is left.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.bundles import joins
from sigmine.methods.findings.candidates import FEWEST_FINDINGS, Candidates
from sigmine.methods.findings.choice import Choice, Fold, Restatement, as_lists
from sigmine.methods.findings.evidence import Evidence, Remainder
from sigmine.methods.findings.restatements import Copies, is_definition
from sigmine.methods.findings.variables import Variables
from sigmine.methods.rules.arrays import MeasuredRules

Link = frozenset[int]

SYNERGY = 1.25  # times the sum of its pairs' strengths, that a longer rule must have
MOST_SEPARATORS = 8
LOOKAHEAD = 1.5  # weaker links may show a stronger one to be a shortcut
LOOKS_BACK = 3


class LinkChoice(Choice):
    def __init__(self, variables: Variables, candidates: Candidates, top: int) -> None:
        super().__init__(variables, candidates)
        self._copies = Copies(variables, candidates)
        self._variable: list[int] = self._copies.first_of_literal.tolist()
        self._weakest = cache(self._weakest_afresh)
        self._entrants, self._shortcuts = self._choose_entrants(), set[int]()
        most = int(LOOKAHEAD * max(top, FEWEST_FINDINGS))
        self._choose(most)
        for _ in range(LOOKS_BACK):
            if not self._find_shortcuts():
                break
            self._choose(most)
        self.leads = [lead for lead in self._kept if lead not in self._definitions][:top]
        end = self._kept.index(self.leads[-1]) if len(self.leads) == top else len(self._kept)
        definitions = [self._definitions[at] for at in self._kept[:end] if at in self._definitions]
        self.restatements = [*self._copies.restatements, *definitions]

    def folds(self, rules: MeasuredRules, strength: NDArray[np.float64]) -> list[Fold | None]:
        return [self._fold(*rule) for rule in as_lists(rules)]

    def companions(self, lead: int) -> Sequence[int]:
        return self._bundles.get(lead, [])[len(self.rules[lead][0]) + 1 :]

    def _fold(self, antecedent: list[int], consequent: int) -> Fold | None:
        links = self._links(antecedent, consequent)
        for link in links:
            if len(link) == 1:
                return Fold(self._copies.restatement_of(min(link)), "same")
        for folds in (self._taken, self._accounted):
            if found := [folds[link] for link in links if link in folds]:
                fold = min(found, key=lambda fold: self._rank[fold.under])
                lead = self._kept[self._rank[fold.under]]
                if fold.reason == "same" and not self._within(links, lead):
                    fold = fold._replace(reason="longer")
                return fold._replace(under=self._definitions.get(lead, lead))
        return None

    def _links(self, antecedent: list[int], consequent: int) -> list[Link]:
        end = self._variable[consequent]
        return list(dict.fromkeys(Link((self._variable[each], end)) for each in antecedent))

    def _within(self, links: list[Link], lead: int) -> bool:
        return Link().union(*links) <= Link().union(*self._links(*self.rules[lead]))

    def _choose_entrants(self) -> dict[int, float]:
        """The strongest rule of each link, and the longer rules that are more than their parts,
        each with its key in the queue."""
        best: dict[Link, int] = {}
        for at, (antecedent, consequent) in enumerate(self.rules):
            if len(antecedent) == 1:
                best.setdefault(self._links(antecedent, consequent)[0], at)
        self._defining = {
            link for link, at in best.items() if is_definition(self.variables, self.candidates, at)
        }
        strength, entrants = self.candidates.strength.tolist(), dict[Link, tuple[float, int]]()
        for at, (antecedent, consequent) in enumerate(self.rules):
            links = self._links(antecedent, consequent)
            parts = sum(strength[best[link]] for link in links if link in best)
            is_more = strength[at] > SYNERGY * parts and self._defining.isdisjoint(links)
            if min(map(len, links)) == 2 and (len(antecedent) == 1 or is_more):
                entrants.setdefault(
                    Link().union(*links), (-strength[at] / len(antecedent) ** 0.5, at)
                )
        return {at: key for key, at in entrants.values()}

    def _choose(self, most: int) -> None:
        self._kept: list[int] = []
        self._rank: dict[object, int] = {}
        self._definitions: dict[int, Restatement] = {}
        self._bundles: dict[int, list[int]] = {}
        self._taken: dict[Link, Fold] = {}
        self._accounted: dict[Link, Fold] = {}
        self._neighbours: dict[int, list[int]] = defaultdict(list)
        waiting = sorted(
            (key, at) for at, key in self._entrants.items() if at not in self._shortcuts
        )
        while waiting and len(self._kept) - len(self._definitions) < most:
            at = heapq.heappop(waiting)[1]
            links = self._links(*self.rules[at])
            if not self._taken.keys().isdisjoint(links) or self._join_bundle(at):
                continue
            link, left = self._least_left(at)
            priority = self._entrants[at] * left.share**2
            if not left.is_left:
                self._account_for(link, left, len(links))
            elif waiting and priority > waiting[0][0]:
                heapq.heappush(waiting, (priority, at))
            else:
                self._keep(at, links)
        for at in sorted(self._shortcuts):
            link, left = self._least_left(at)
            self._account_for(link, left, len(self._links(*self.rules[at])))

    def _account_for(self, link: Link, left: Remainder, links: int) -> None:
        owners = [self._taken.get(Link((end, each))) for each in left.fixed for end in link]
        if links == 1 and (found := [fold.under for fold in owners if fold]):
            under = max(found, key=self._rank.__getitem__)
            self._accounted.setdefault(link, Fold(under, "accounted", left.fixed))

    def _keep(self, at: int, links: list[Link]) -> None:
        self._rank[at] = len(self._kept)
        self._kept.append(at)
        antecedent, consequent = self.rules[at]
        if links[0] in self._defining:
            variables = self.variables.of_literal[[*antecedent, consequent]].tolist()
            self._definitions[at] = Restatement(tuple(variables), at)
        elif all(map(self.variables.is_basket_item, Link().union(*links))):
            self._bundles[at] = [*antecedent, consequent]
        for link in links:
            self._connect(link, Fold(at, "same"))

    def _connect(self, link: Link, fold: Fold) -> None:
        if link not in self._taken:
            self._taken[link] = fold
            one, other = link
            self._neighbours[one].append(other)
            self._neighbours[other].append(one)

    def _join_bundle(self, at: int) -> bool:
        """Add the rule's items to a finding above, if they are bought with it as one bundle."""
        literals = [*self.rules[at][0], self.rules[at][1]]
        if not all(self.variables.is_basket_item(self._variable[each]) for each in literals):
            return False
        for lead, members in self._bundles.items():
            held = {self._variable[each] for each in members}
            new = [each for each in literals if self._variable[each] not in held]
            if new and all(self._joins(each, lead) for each in new):
                members += new
                for pair in combinations(members, 2):
                    self._connect(Link(self._variable[each] for each in pair), Fold(lead, "bundle"))
                return True
        return False

    def _joins(self, literal: int, lead: int) -> bool:
        antecedent, consequent = self.rules[lead]
        return joins(self.variables, literal, [*antecedent, consequent])

    def _least_left(self, at: int) -> tuple[Link, Remainder]:
        """The rule's weakest link, given the kept links apart from its own."""
        antecedent, consequent = self.rules[at]
        own = {self._variable[each] for each in (*antecedent, consequent)}
        weakest = []
        for item in antecedent:
            one, other = self._variable[item], self._variable[consequent]
            for ends in ((one, other), (other, one)):
                separators = [each for each in self._leading(*ends) if each not in own]
                if separators:
                    left = self._weakest(at, item, tuple(separators[:MOST_SEPARATORS]))
                    weakest.append((Link(ends), left))
        unchallenged = Link(), Remainder(math.inf)
        return min(weakest, key=lambda each: (each[1].is_left, each[1].share), default=unchallenged)

    def _weakest_afresh(self, at: int, item: int, separators: tuple[int, ...]) -> Remainder:
        antecedent, consequent = self.rules[at]
        others = [each for each in antecedent if each != item]
        return Evidence(self.variables, item, others, consequent).weakest(separators)

    def _leading(self, start: int, goal: int) -> Iterator[int]:
        """The neighbours of `start` from which kept links lead to `goal`. Any others would let two
        strong links explain away the only one between them."""
        reached, frontier = {start, goal}, [goal]
        while frontier:
            fresh = [each for each in self._neighbours[frontier.pop()] if each not in reached]
            reached.update(fresh)
            frontier += fresh
        return (each for each in self._neighbours[start] if each in reached and each != goal)

    def _find_shortcuts(self) -> bool:
        """Look back: bar the kept rules that later links account for. Returns whether any was."""
        before = len(self._shortcuts)
        for at in reversed(self._kept.copy()):
            if len(self._bundles.get(at, ())) > len(self.rules[at][0]) + 1:
                continue
            if not self._least_left(at)[1].is_left:
                self._shortcuts.add(at)
                self._kept.remove(at)
                for link in self._links(*self.rules[at]):
                    one, other = link
                    self._neighbours[one].remove(other)
                    self._neighbours[other].remove(one)
                    del self._taken[link]
        return len(self._shortcuts) > before
