"""Tests given rules on rows that played no part in finding them: `holdout` and `evaluate`."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index
from sigmine.items.dataset import MISSING, Dataset
from sigmine.items.encoding import Encoding
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import MeasuredRules, Rules
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.search import measure_rules, rule_tables
from sigmine.options.settings import EvaluateSettings
from sigmine.parallel.runner import Runner
from sigmine.read.source import Source
from sigmine.results.base import Run
from sigmine.stats.corrections import adjust, interval_level, log_level
from sigmine.stats.effects import Tables
from sigmine.stats.sampling import one_row_of_each
from sigmine.wording import listing


def independent_rows(source: Source, settings: EvaluateSettings) -> Source:
    """The rows to test. Fisher's test counts each as evidence, so it gets one of each group."""
    if not settings.split_by:
        return source
    return source.take(one_row_of_each(source.groups(settings.split_by), settings.seed))


class Verdicts:
    """Candidates with their p-values on the test rows, adjusted over all of the candidates."""

    def __init__(
        self, candidates: Rules, rows: Dataset, settings: EvaluateSettings, runner: Runner
    ) -> None:
        self._settings, self._index = settings, Index(rows)
        self._rules = measure_rules(self._index, candidates, runner)
        self._adjusted = adjust(self._rules.log_p, settings.correction)
        self._accepted = self._adjusted <= log_level(settings.alpha)

    def figures(self) -> dict[str, Any]:
        candidates, accepted = len(self._rules), int(self._accepted.sum())
        level = interval_level(self._settings.alpha, accepted, candidates)
        return {"candidates": candidates, "accepted": accepted, "interval_level": level}

    def result(
        self, run: Run, encoding: Encoding, explore_confidence: NDArray[np.float64] | None = None
    ) -> RuleSet:
        order = self._order(run.settings["by"], run.settings["m_estimate"])
        return RuleSet(
            run._replace(notes=[*run.notes, *self._missing_outcome_notes(order)]),
            MeasuredRules(**{name: values[order] for name, values in vars(self._rules).items()}),
            self._adjusted[order],
            encoding,
            accepted=self._accepted[order],
            explore_confidence=None if explore_confidence is None else explore_confidence[order],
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
