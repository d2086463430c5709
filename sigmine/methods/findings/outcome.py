"""Chooses findings about a named outcome: next is the rule that best improves on those above."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.candidates import Candidates
from sigmine.methods.findings.choice import Choice, Fold, as_lists
from sigmine.methods.findings.covers import count_with
from sigmine.methods.findings.model import Model
from sigmine.methods.findings.restatements import Copies
from sigmine.methods.findings.variables import Variables
from sigmine.methods.rules.arrays import MeasuredRules

COST_PER_ITEM = 0.1  # a longer rule must gain this much more, for each further item
SHORTLIST = 24
BATCH = 200
LEAST_SHARE = 0.1  # of a rule's own strength, that must be new
OWN_SHARE = 0.25  # with more than this new, an unlisted rule is one that the list had no room for


class OutcomeChoice(Choice):
    def __init__(self, variables: Variables, candidates: Candidates, top: int) -> None:
        super().__init__(variables, candidates)
        rules = candidates.rules
        self._copies = Copies(variables, candidates)
        self._models: dict[int, Model] = {}
        self._cost = 1 + COST_PER_ITEM * (np.count_nonzero(rules.antecedents >= 0, axis=1) - 1)
        self._least_gain = 2 * math.log(20 * (len(rules) + 1))  # beyond the best of them by chance
        # Gains mostly fall as the list grows, so only those that might lead are worked out again.
        self._excess, self._gains = np.zeros(len(rules)), np.where(self._may_lead, np.inf, -1)
        self.leads = []
        self._retire()
        while len(self.leads) < top and (lead := self._best()) is not None:
            self.leads.append(lead)
            self._note_copies(lead)
            self._retire()
        self.restatements = self._copies.restatements

    def folds(self, rules: MeasuredRules, strength: NDArray[np.float64]) -> list[Fold | None]:
        gains, outcomes = self._rough_gains(rules)[1], self._variable[rules.consequents]
        is_new = (gains >= self._least_gain) & (gains >= OWN_SHARE * strength)
        likeness, index = np.zeros((len(self.leads) + 1, len(rules))), self.variables.index
        covers = count_with(index, rules.antecedents, []) / index.rows
        for row, (antecedent, consequent) in enumerate(map(self.rules.__getitem__, self.leads), 1):
            own = self.variables.cover(antecedent).mean()
            both = count_with(index, rules.antecedents, antecedent) / index.rows
            spread = np.sqrt(np.maximum(covers * (1 - covers) * own * (1 - own), 1e-30))
            likeness[row] = (
                np.abs(both - covers * own) / spread * (outcomes == self._variable[consequent])
            )
        likest = np.where(is_new, 0, likeness.astype(np.float32).argmax(axis=0)).tolist()
        same = {self._columns(*self.rules[lead]): lead for lead in self.leads}
        folds: list[Fold | None] = []
        for rule, row in zip(as_lists(rules), likest, strict=True):
            columns, outcome = key = self._columns(*rule)
            if outcome in columns:
                folds.append(Fold(self._copies.restatement_of(outcome), "same"))
            elif key in same:
                folds.append(Fold(same[key], "same"))
            else:
                folds.append(Fold(self.leads[row - 1], "overlap") if row else None)
        return folds

    def _columns(self, antecedent: Sequence[int], consequent: int) -> tuple[frozenset[int], int]:
        return frozenset(self._variable[list(antecedent)].tolist()), int(self._variable[consequent])

    def _retire(self) -> None:
        """Rule out the rules that restate the outcome, or have the columns of a finding."""
        self._variable, rules = self._copies.first_of_literal, self.candidates.rules
        columns = np.where(rules.antecedents < 0, -1, self._variable[rules.antecedents])
        outcomes = self._variable[rules.consequents]
        self._gains[(columns == outcomes[:, None]).any(axis=1)] = -1
        for own, outcome in (self._columns(*self.rules[lead]) for lead in self.leads[-1:]):
            has_all = np.all([(columns == each).any(axis=1) for each in own], axis=0)
            has_no_more = np.isin(columns, [-1, *own]).all(axis=1)
            self._gains[has_all & has_no_more & (outcomes == outcome)] = -1
            self._models = {y: m for y, m in self._models.items() if self._variable[y] != outcome}

    def _best(self) -> int | None:
        rules, is_stale = self.candidates.rules, self._gains >= 0
        while True:
            order = np.argsort(-self._gains / self._cost, kind="stable")
            if not is_stale[order[:SHORTLIST]].any():
                break
            batch = order[is_stale[order]][:BATCH]
            self._excess[batch], self._gains[batch] = self._rough_gains(rules.take(batch))
            is_stale[batch] = False
            is_repeat = self._gains[batch] < LEAST_SHARE**2 * self.candidates.strength[batch]
            self._gains[batch[is_repeat]] = 0
        gains = {
            at: self._model(self.rules[at][1]).gain(self.rules[at][0], self._excess[at])
            for at in sorted(order[:SHORTLIST].tolist())
            if self._gains[at] > 0
        }
        passing = [at for at, gain in gains.items() if gain >= self._least_gain]
        return max(passing, key=lambda at: gains[at] / self._cost[at], default=None)

    def _rough_gains(self, rules: MeasuredRules) -> NDArray[np.float64]:
        found = np.empty((2, len(rules)))
        for consequent in set(rules.consequents.tolist()):
            own = rules.consequents == consequent
            found[:, own] = self._model(consequent).rough_gains(rules.antecedents[own])
        return found

    def _model(self, consequent: int) -> Model:
        """The findings about any value of a column bear on all its values."""
        if consequent not in self._models:
            leads, outcome = map(self.rules.__getitem__, self.leads), self._variable[consequent]
            terms = [antecedent for antecedent, y in leads if self._variable[y] == outcome]
            self._models[consequent] = Model(self.variables, consequent, terms)
        return self._models[consequent]

    def _note_copies(self, lead: int) -> None:
        """No candidate joins two antecedents' columns, but copies have the same rules."""
        rules, of_literal = self.candidates.rules, self.variables.of_literal
        singles = rules.take(np.flatnonzero((rules.antecedents[:, 1:] < 0).all(axis=1)))
        columns = of_literal[singles.antecedents[:, 0]]
        for column in of_literal[self.rules[lead][0]].tolist():
            counts = singles.count[columns == column][:2]
            is_alike = np.isclose(singles.count[:, None], counts, rtol=0.02, atol=0).any(axis=1)
            for other in set(columns[is_alike].tolist()) - {column}:
                self._copies.compare(column, other)
