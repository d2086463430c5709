"""The result of `explain`: one rule's measures, tests and verdict."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sigmine.methods.rules.fisher_test import ROUNDS, FisherTest
from sigmine.methods.rules.mined import MinedRules
from sigmine.output.columns import LN10, Columns, Names, PValues
from sigmine.output.spelling import p_text
from sigmine.results import sentences
from sigmine.results.page import Page
from sigmine.wording import percent, plural


class Explanation(Page):
    """Why a rule is in the result of `mine` under some options, or why it is not."""

    def __init__(self, rule: MinedRules, failures: Sequence[str], rank: int | None) -> None:
        self.rule = rule[0]
        self.tests = rule.tests(0)
        self.failures = tuple(failures)  # a sentence for each test or limit that it fails
        self.rank = rank  # its place in the list, from 1
        self._found = rule

    @property
    def listed(self) -> bool:
        return self.rank is not None

    @property
    def complete(self) -> bool:
        return self._found.complete

    @property
    def verdict(self) -> str:
        if self.listed:
            by = self._found.run.settings.by
            return f"In: with these options, mine lists it at rank {self.rank:,} by {by}."
        return " ".join(["Out: with these options, mine does not list it.", *self.failures])

    def summary(self) -> list[str]:
        notes = [f"Note: {note}" for note in self._found.notes]
        return [sentences.reading(self._found.data), *notes]

    def _document(self) -> dict[str, Any]:
        return self._found.run.members() | {
            "rule": {name: value for name, value in vars(self.rule).items() if value is not None},
            "tests": [test._asdict() for test in self.tests],
            "listed": self.listed,
            "rank": self.rank,
            "failures": self.failures,
        }

    def _blocks(self) -> Iterator[str | Columns]:
        yield str(self.rule)
        yield self.verdict
        yield self._measures()
        rule = self.rule
        yield (
            f"Its p-value is {p_text(rule.log10_p)}{self._needed()}: the largest of these "
            f"one-sided Fisher tests. Each asks whether the rule's rows hold {rule.consequent} "
            "(yes or no) more often than the other rows of a more general rule."
        )
        for rows, wording in ROUNDS.items():
            if tests := [test for test in self.tests if test.rows == rows]:
                yield from [f"And again, {wording}:"] * bool(wording)
                yield self._table(tests)

    def _needed(self) -> str:
        levels = self._found.run.search.log10_critical
        size = len(self.rule.antecedent)
        level = levels[size - 1] if size <= len(levels) else None
        return "" if level is None else f", against a critical value of {p_text(level)}"

    def _measures(self) -> str:
        rule, rows = self.rule, self._found.run.data.rows
        if not rule.antecedent_count:
            return f"No row holds {' & '.join(rule.antecedent)}."
        return (
            f"The antecedent holds in {rule.antecedent_count:,} of {plural(rows, 'row')} "
            f"(coverage {percent(rule.coverage)}). Of those, {rule.count:,} also hold "
            f"{rule.consequent} (support {percent(rule.support)}, confidence "
            f"{percent(rule.confidence)}), against {percent(rule.consequent_count / rows)} of "
            f"all rows: {_ratio(rule.lift)} times as often (lift), or "
            f"{plural(round(abs(rule.leverage) * rows), 'row')} "
            f"{'more' if rule.leverage >= 0 else 'fewer'} than independence would give "
            f"(leverage {rule.leverage:.3g}). Against the rows without the antecedent, the risk "
            f"ratio is {_ratio(rule.risk_ratio)} and the odds ratio {_ratio(rule.odds_ratio)}."
        )

    def _table(self, tests: list[FisherTest]) -> Columns:
        """Two lines for each test."""
        items = self.rule.antecedent
        hits = np.ravel([(test.a, test.c) for test in tests])
        misses = np.ravel([(test.b, test.d) for test in tests])
        with np.errstate(invalid="ignore"):
            share = hits / (hits + misses)
        return {
            "among": Names.of([text for test in tests for text in (test.among(items), "")]),
            "rows": Names.of([text for test in tests for text in test.labels(items)]),
            "yes": hits,
            "no": misses,
            "share": share,
            "p_value": PValues(np.ravel([(test.log10_p * LN10, np.nan) for test in tests])),
        }


def _ratio(value: float) -> str:
    return "undefined" if math.isnan(value) else "infinite" if math.isinf(value) else f"{value:.3g}"
