"""Tests given rules on rows that played no part in finding them: `holdout` and `evaluate`."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index
from sigmine.items.codebook import Codebook
from sigmine.items.dataset import MISSING, Dataset
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import Rules
from sigmine.methods.rules.search import measure_rules, rule_tables
from sigmine.methods.rules.tested import TestedData, TestedRules, Testing
from sigmine.options.settings import TestedSettings
from sigmine.parallel.runner import Runner
from sigmine.read.source import Source
from sigmine.results.base import pick
from sigmine.results.run import Run
from sigmine.stats.corrections import AFTER_SEARCH, interval_level, log_level
from sigmine.stats.effects import Tables
from sigmine.stats.sampling import one_row_of_each
from sigmine.wording import listing


def independent_rows(source: Source, settings: TestedSettings) -> Source:
    """The rows to test. Fisher's test counts each as evidence, so it gets one of each group."""
    if not settings.split_by:
        return source
    return source.take(one_row_of_each(source.groups(settings.split_by), settings.seed))


class Verdicts:
    """Candidates with their p-values on the test rows, adjusted over all of the candidates."""

    def __init__(
        self, candidates: Rules, rows: Dataset, settings: TestedSettings, runner: Runner
    ) -> None:
        self._settings, self._index = settings, Index(rows)
        self._rules = measure_rules(self._index, candidates, runner)
        self._adjusted = AFTER_SEARCH[settings.correction].adjust(self._rules.log_p)
        self._accepted = self._adjusted <= log_level(settings.alpha)

    def figures(self, complete: bool, seconds: float, rule_space: int | None = None) -> Testing:
        candidates, accepted = len(self._rules), int(self._accepted.sum())
        return Testing(
            complete=complete,
            seconds=seconds,
            rule_space=rule_space,
            candidates=candidates,
            accepted=accepted,
            interval_level=interval_level(self._settings.alpha, accepted, candidates),
        )

    def result(
        self,
        kind: type[TestedRules],
        run: Run[TestedSettings, TestedData, Testing],
        codebook: Codebook,
        explore_confidence: NDArray[np.float64] | None = None,
    ) -> TestedRules:
        order = self._order(self._settings.by, self._settings.m_estimate)
        return kind(
            replace(run, notes=[*run.notes, *self._missing_outcome_notes(order)]),
            pick(self._rules, order),
            self._adjusted[order],
            codebook,
            accepted=self._accepted[order],
            explore_confidence=pick(explore_confidence, order),
            tables=partial(rule_tables, self._index),
        )

    def _missing_outcome_notes(self, listed: NDArray[np.intp]) -> list[str]:
        """The tests allow for missing consequents, but the effects and their intervals do not."""
        rows = self._index.dataset
        if rows.baskets:
            return []
        columns = rows.item_columns[self._rules.consequents[listed] % self._index.items]
        outcomes = [rows.columns[at] for at in sorted(set(columns.tolist()))]
        if not (names := [column.name for column in outcomes if (column.codes == MISSING).any()]):
            return []
        return [
            f"Some tested rows have no value in {listing(names)}. Measures and intervals count "
            "them as lacking the consequent; drop them to measure on the known rows alone."
        ]

    def _order(self, by: str, m: float) -> NDArray[np.intp]:
        """The rules to list: accepted first, then as `mine` ranks, with ties left as they came."""
        rules = self._rules
        tables = Tables(
            rules.count, rules.antecedent_count, rules.consequent_count, self._index.rows
        )
        score = -rules.log_p if by == "p" else tables.measure(by, m)
        sizes = np.count_nonzero(rules.antecedents != NO_LITERAL, axis=1)
        order = np.lexsort((sizes, -rules.count, -score, ~self._accepted))
        return order if self._settings.show_rejected else order[self._accepted[order]]
