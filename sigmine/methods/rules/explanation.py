"""The result of `explain`: one rule's measures, tests and verdict."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sigmine.methods.rules.fisher_test import FisherTest
from sigmine.methods.rules.mined import MinedRules
from sigmine.output.columns import LN10, Columns, Names, PValues
from sigmine.output.spelling import p_text
from sigmine.results import sentences
from sigmine.results.page import Page
from sigmine.wording import listing, percent, plural

MOST_STRATA_SHOWN = 30


class Stratum(NamedTuple):
    """One stratum's part of a test's table."""

    name: str
    a: int
    b: int
    c: int
    d: int


class Place(NamedTuple):
    """Where a rule stands in a command's list."""

    rank: int | None = None
    reasons: Sequence[str] = ()  # why it has none
    finding: int | None = None  # the one that it leads, or that stands for it
    is_settled: bool = True
    complete: bool = True


def weakest_in_strata(tests: Sequence[FisherTest]) -> FisherTest:
    return max((test for test in tests if test.kind == "strata"), key=lambda test: test.log10_p)


class Explanation(Page):
    """Why a rule is in the result of `mine` or `findings` under some options, or why it is not."""

    def __init__(
        self,
        rule: MinedRules,
        command: str,
        place: Place,
        strata: Sequence[Stratum],
        added: Sequence[str],
    ) -> None:
        self.rule = rule[0]
        self.tests = rule.tests(0)
        self.failures = tuple(place.reasons)  # a sentence for each test or limit that it fails
        self.rank = place.rank  # its place in the list, from 1
        self.finding = place.finding  # the one that it leads, or that stands for it
        self.listed = place.rank is not None if place.is_settled else None
        self._command = command
        self.strata = strata  # for the weakest of the stratified tests
        self._found, self._added = rule, added  # the bounds that `mine` would not have

    @property
    def complete(self) -> bool:
        return self._found.complete

    @property
    def verdict(self) -> str:
        added = f" and cut points for {listing(self._added)}" * bool(self._added)
        subject = f"with these options{added}, {self._command}"
        if self.listed:
            place = f"at rank {self.rank:,} by {self._found.run.settings.by}"
            place = f"as finding {self.finding:,}" if self.finding else place
            return f"In: {subject} lists it {place}."
        if self.listed is None:
            return " ".join([f"Open: {subject} may list it.", *self.failures])
        return " ".join([f"Out: {subject} does not list it.", *self.failures])

    def summary(self) -> list[str]:
        notes = [f"Note: {note}" for note in self._found.notes]
        return [sentences.reading(self._found.data), *notes, *self._found._allowances()]

    def _document(self) -> dict[str, Any]:
        return self._found.run.members() | {
            "rule": {name: value for name, value in vars(self.rule).items() if value is not None},
            "tests": [test._asdict() for test in self.tests],
            "strata": [stratum._asdict() for stratum in self.strata],
            "listed": self.listed,
            "rank": self.rank,
            "finding": self.finding,
            "failures": self.failures,
        }

    def _blocks(self) -> Iterator[str | Columns]:
        yield str(self.rule)
        yield self.verdict
        yield self._measures()
        yield from self._allowing()
        rule = self.rule
        yield (
            f"Its p-value is {p_text(rule.log10_p)}{self._needed()}: the largest of these "
            f"one-sided tests. Each asks whether the rule's rows hold {rule.consequent} "
            "(yes or no) more often than the other rows of a more general rule."
        )
        for manner in dict.fromkeys(test.manner for test in self.tests):
            yield from [f"And again{manner}:"] * bool(manner)
            yield self._table([test for test in self.tests if test.manner == manner])
        if self.strata:
            yield from self._by_stratum()

    def _by_stratum(self) -> Iterator[str | Columns]:
        test, items = weakest_in_strata(self.tests), self.rule.antecedent
        telling = [each for each in self.strata if each.a + each.b and each.c + each.d]
        largest = set(sorted(telling, key=lambda each: -sum(each[1:]))[:MOST_STRATA_SHOWN])
        shown = [each for each in telling if each in largest]
        if shown:
            yield f"In each stratum, among {test.among(items)}:"
            names = [text for each in shown for text in (each.name, "")]
            labels = Names.of(test.labels(items) * len(shown))
            yield {"stratum": Names.of(names), "rows": labels, **_cells(shown)}
        if rest := len(self.strata) - len(shown):
            yield (
                f"Not shown: {plural(rest, 'stratum', 'strata')} with fewer rows, or with rows on "
                "one side only. The JSON format has them all."
            )

    def _needed(self) -> str:
        levels = self._found.run.search.log10_critical
        size = len(self.rule.antecedent)
        level = levels[size - 1] if size <= len(levels) else None
        return "" if level is None else f", against a critical value of {p_text(level)}"

    def _measures(self) -> str:
        rule, rows = self.rule, self._found.run.data.rows
        known = plural(rule.known_count, "row") + " with a known consequent" * (
            rule.known_count < rows
        )
        if not rule.antecedent_count:
            return f"None of the {known} holds {' & '.join(rule.antecedent)}."
        base_rate = rule.consequent_count / rule.known_count
        return (
            f"The antecedent holds in {rule.antecedent_count:,} of {known} "
            f"(coverage {percent(rule.coverage)}). Of those, {rule.count:,} also hold "
            f"{rule.consequent} (support {percent(rule.support)}, confidence "
            f"{percent(rule.confidence)}), against {percent(base_rate)} of all "
            f"{'those ' * (rule.known_count < rows)}rows: {_ratio(rule.lift)} times as often "
            f"(lift), or {plural(round(abs(rule.leverage) * rows), 'row')} "
            f"{'more' if rule.leverage >= 0 else 'fewer'} than independence would give "
            f"(leverage {rule.leverage:.3g}). Against the rows without the antecedent, the risk "
            f"ratio is {_ratio(rule.risk_ratio)} and the odds ratio {_ratio(rule.odds_ratio)}."
        )

    def _allowing(self) -> Iterator[str]:
        rule = self.rule
        if rule.adjusted_lift is not None and rule.adjusted_odds_ratio is not None:
            yield (
                f"The strata alone would give {rule.expected_count:,.1f} rows where it holds in "
                f"{rule.count:,}: the adjusted lift is {_ratio(rule.adjusted_lift)}, and the "
                f"adjusted odds ratio {_ratio(rule.adjusted_odds_ratio)}."
            )
        if rule.group_count is not None:
            groups = plural(self._found.run.data.groups or 0, "group")
            yield f"It holds in {rule.group_count:,} of {groups}."

    def _table(self, tests: list[FisherTest]) -> Columns:
        """Two lines for each test."""
        items = self.rule.antecedent
        return {
            "among": Names.of([text for test in tests for text in (test.among(items), "")]),
            "rows": Names.of([text for test in tests for text in test.labels(items)]),
            **_cells(tests),
            "p_value": PValues(np.ravel([(test.log10_p * LN10, np.nan) for test in tests])),
        }


def _cells(tables: Sequence[FisherTest | Stratum]) -> Columns:
    hits = np.ravel([(table.a, table.c) for table in tables])
    misses = np.ravel([(table.b, table.d) for table in tables])
    with np.errstate(invalid="ignore"):
        return {"yes": hits, "no": misses, "share": hits / (hits + misses)}


def _ratio(value: float) -> str:
    return "undefined" if math.isnan(value) else "infinite" if math.isinf(value) else f"{value:.3g}"
