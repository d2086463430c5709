"""Tests given rules on rows that played no part in finding them: `holdout` and `evaluate`."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index
from sigmine.items.codebook import Codebook
from sigmine.items.dataset import Dataset
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import Rules
from sigmine.methods.rules.result import tables_of
from sigmine.methods.rules.search import measure_rules, rule_tests
from sigmine.methods.rules.tested import TestedData, TestedRules, Testing
from sigmine.options.settings import TestedSettings
from sigmine.parallel.runner import Runner
from sigmine.read.source import Source
from sigmine.results.base import pick
from sigmine.results.run import Run
from sigmine.stats.corrections import AFTER_SEARCH, interval_level, log_level
from sigmine.stats.sampling import Groups


def independent_rows(source: Source, settings: TestedSettings) -> Source:
    """The rows to test. Fisher's test counts each as evidence, so it gets one of each group."""
    if not settings.split_by:
        return source
    return source.take(Groups(*source.labels(settings.split_by), settings.seed).one_row_of_each())


class Verdicts:
    """Candidates with their p-values on the test rows, adjusted over all of the candidates."""

    def __init__(
        self, candidates: Rules, rows: Dataset, settings: TestedSettings, runner: Runner
    ) -> None:
        correction = AFTER_SEARCH[settings.correction]
        self._settings, self._index = settings, Index(rows)
        self._rules = measure_rules(self._index, candidates, runner)
        self.counts = tables_of(self._rules, rows.rows)
        # One that the time limit left untested still counts, with p = 1.
        self._untested = len(candidates) - len(self._rules)
        log_p = np.append(self._rules.log_p, np.zeros(self._untested))
        self._adjusted = correction.adjust(log_p)[: len(self._rules)]
        self._accepted = self._adjusted <= log_level(settings.alpha)
        self._plainly = None
        if (rows.strata is not None or rows.groups is not None) and not self._accepted.any():
            plain = Index(replace(rows, strata=None, groups=None))
            found = measure_rules(plain, candidates, runner).log_p
            log_p = np.append(found, np.zeros(len(candidates) - len(found)))
            self._plainly = int((correction.adjust(log_p) <= log_level(settings.alpha)).sum())

    def figures(self, complete: bool, seconds: float, rule_space: int | None = None) -> Testing:
        candidates, accepted = len(self._rules) + self._untested, int(self._accepted.sum())
        return Testing(
            complete=complete and not self._untested,
            untested=self._untested or None,
            seconds=seconds,
            rule_space=rule_space,
            candidates=candidates,
            accepted=accepted,
            accepted_plainly=self._plainly,
            interval_level=interval_level(self._settings.alpha, accepted, candidates),
        )

    def result(
        self,
        kind: type[TestedRules],
        run: Run[TestedSettings, TestedData, Testing],
        codebook: Codebook,
        **extras: NDArray[Any],
    ) -> TestedRules:
        order = self._order(self._settings.by, self._settings.m_estimate)
        return kind(
            run,
            pick(self._rules, order),
            self._adjusted[order],
            codebook,
            extras=pick({"accepted": self._accepted, **extras}, order),
            tables=partial(rule_tests, self._index),
        )

    def _order(self, by: str, m: float) -> NDArray[np.intp]:
        """The rules to list: accepted first, then as `mine` ranks, with ties left as they came."""
        rules = self._rules
        score = -rules.log_p if by == "p" else self.counts.measure(by, m)
        if by in ("lift", "leverage") and self._settings.factors and not m:
            assert rules.expected_count is not None
            score = np.minimum(score, self.counts.adjusted(by, rules.expected_count))
        sizes = np.count_nonzero(rules.antecedents != NO_LITERAL, axis=1)
        order = np.lexsort((sizes, -rules.count, -score, ~self._accepted))
        return order if self._settings.show_rejected else order[self._accepted[order]]
