"""The result of `mine`, `holdout` and `evaluate`."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from sigmine.items.literals import LiteralNames
from sigmine.methods.rules.arrays import MeasuredRules
from sigmine.methods.rules.fisher_test import FisherTest
from sigmine.methods.rules.record import Rule as Rule
from sigmine.options.choices import MAX_ANTECEDENT_ITEMS
from sigmine.options.settings import RuleSettings
from sigmine.output.columns import LN10, Lists, Names, OutputColumn
from sigmine.output.escape import one_line
from sigmine.output.lead import Lead, Rate, in_words, rate_text
from sigmine.output.spelling import p_text
from sigmine.results.base import Result, p_columns
from sigmine.results.run import Data, Run, Search
from sigmine.stats.corrections import Correction
from sigmine.stats.effects import MEASURES, Tables
from sigmine.wording import listing, option, plural, quote

if TYPE_CHECKING:
    from sigmine.items.codebook import Codebook
    from sigmine.results.fields import Fields

TablesOf = Callable[
    [list[int], int], Sequence[tuple[int | None, str, int, int, int, int, float, str]]
]

WITH_INTERVALS = ("confidence", "odds_ratio", "risk_ratio")
TESTED_ONLY = (
    *("accepted", "interval_level"),
    *(f"{name}_{end}" for name in WITH_INTERVALS for end in ("low", "high")),
)
EVALUATED_ONLY = ("saved_confidence", "changed")
_EXTRAS = ("accepted", "explore_confidence", *EVALUATED_ONLY)
_COUNTS = ("count", "antecedent_count", "consequent_count", "known_count")
_COMPLETE = ("complete_count", "complete_consequent_count")
_FEW_GROUPS = 100


def tables_of(rules: MeasuredRules, rows: int) -> Tables:
    counts = rules.count, rules.antecedent_count, rules.consequent_count
    complete = rules.complete_count, rules.complete_consequent_count
    return Tables(*counts, rows, rules.known_count, *complete)


class RuleSet(Result[Rule]):
    """Rules, best first, with all that is needed to test or apply them on new rows."""

    key = "rules"
    record: ClassVar[type[Rule]] = Rule
    plotted = ("support", "confidence", "lift")
    stored: ClassVar[Sequence[str]] = (
        *("antecedent", "consequent", "log10_p", *_COUNTS, *_COMPLETE, *_EXTRAS),
        *("expected_count", "adjusted_odds_ratio", "group_count"),
    )
    per_row: ClassVar[tuple[str, ...]] = ("rules", "log_p_adjusted", "extras")
    of_data: ClassVar[tuple[str, ...]] = ("_tables",)
    run: Run[RuleSettings, Data, Search]

    def __init__(
        self,
        run: Run[RuleSettings, Data, Search],
        rules: MeasuredRules,
        log_p_adjusted: NDArray[np.float64],
        codebook: "Codebook",
        *,
        extras: dict[str, NDArray[Any]] | None = None,
        tables: TablesOf | None = None,
    ) -> None:
        self.run = run
        self.rules = rules
        self.log_p_adjusted = log_p_adjusted
        self.codebook = codebook
        self.extras = extras or {}  # the columns that do not follow from the counts
        self._tables = tables

    @cached_property
    def names(self) -> LiteralNames:
        return LiteralNames(self.codebook.item_names)

    @property
    def accepted(self) -> NDArray[np.bool_] | None:
        return self.extras.get("accepted")

    def tests(self, position: int) -> list[FisherTest]:
        """The tests behind a rule's p-value. A loaded or unpickled result has none."""
        if self._tables is None:
            return []
        tables = self._tables(self._antecedent(position), int(self.rules.consequents[position]))
        return [
            FisherTest._make([None if at is None else self.names[at], *table, log_p / LN10, kind])
            for at, *table, log_p, kind in tables
        ]

    def text(self, position: int) -> str:
        """A rule as `a & b -> c`."""
        antecedent = " & ".join(self.names[item] for item in self._antecedent(position))
        return f"{antecedent} -> {self.names[int(self.rules.consequents[position])]}"

    @property
    def shown(self) -> list[str]:
        settings = self.run.settings
        shown = ["antecedent", "consequent", "support", "confidence"]
        earlier = [name for name in self.extras if name.endswith("confidence")]
        shown += [name for name in earlier if not (len(self) and np.isnan(self.extras[name]).all())]
        shown += ["adjusted_" * bool(self.run.data.strata) + name for name in ("lift", "leverage")]
        shown += ["coverage"] * (settings.by == "coverage")
        shown += ["group_count"] * bool(self.run.data.groups)
        return shown + [f"m_{settings.by}"] * bool(settings.m_estimate) + ["p_value"]

    @property
    def _measured_rows(self) -> int:
        return self.run.data.rows

    def _antecedent(self, position: int) -> list[int]:
        return [item for item in self.rules.antecedents[position].tolist() if item >= 0]

    @cached_property
    def _counts(self) -> Tables:
        return tables_of(self.rules, self._measured_rows)

    def _columns(self) -> dict[str, OutputColumn]:
        rules, columns = self.rules, self._measures()
        columns["known_count"] = np.ascontiguousarray(self._counts.k)
        if self.run.data.strata:
            assert rules.expected_count is not None
            assert rules.adjusted_odds_ratio is not None
            columns["expected_count"] = rules.expected_count
            for name in ("lift", "leverage"):
                columns[f"adjusted_{name}"] = self._counts.adjusted(name, rules.expected_count)
            columns["adjusted_odds_ratio"] = rules.adjusted_odds_ratio
        if self.run.data.groups:
            assert rules.group_count is not None
            columns["group_count"] = rules.group_count
        return columns | self.extras

    def _measures(self) -> dict[str, OutputColumn]:
        counts = self._counts
        columns: dict[str, OutputColumn] = {
            "antecedent": Lists.from_padded(self.rules.antecedents, self.names),
            "consequent": Names(self.rules.consequents, self.names),
            "count": counts.a,
            "antecedent_count": counts.nx,
            "consequent_count": counts.ny,
            **{name: counts.measure(name) for name in MEASURES},
            **p_columns(self.rules.log_p, self.log_p_adjusted),
        }
        columns |= {name: self.extras[name] for name in _EXTRAS[:2] if name in self.extras}
        columns["odds_ratio"] = counts.odds_ratio()
        columns["risk_ratio"] = counts.risk_ratio()
        columns["conviction"] = counts.conviction()
        if m := self.run.settings.m_estimate:
            columns |= {"m_confidence": counts.m_confidence(m), "m_lift": counts.m_lift(m)}
        return columns

    def _saved_columns(self) -> dict[str, OutputColumn]:
        complete = () if self.rules.complete_count is None else _COMPLETE
        return super()._saved_columns() | {name: getattr(self.rules, name) for name in complete}

    def _bound(self, correction: Correction, noun: str, by_group: bool = False) -> str:
        """The correction's promise, with what the tests allowed for."""
        settings, groups = self.run.settings, self.run.data.groups
        given = f"the {'groups' if groups or by_group else 'rows'} are independent"
        given += ", and numerous enough for a large-sample test" * bool(groups)
        cause = " or to ".join(["chance", *map(quote, settings.factors)])
        return correction.guarantee(noun, settings.alpha, given, cause)

    def _grouping_advice(self, column: str) -> str:
        return (
            f"{option('adjust_for', column)} tests within each. With many, "
            f"{option('group_by', column)} tests across them."
        )

    @property
    def _allowing_steps(self) -> str:
        data = self.run.data
        return " and ".join(["adjusting"] * bool(data.strata) + ["grouping"] * bool(data.groups))

    def _adjustment(self) -> str:
        return (
            f"Adjusted for {listing(self.run.settings.factors)}: each test is repeated within "
            f"{plural(self.run.data.strata or 0, 'stratum', 'strata')}, and lift and leverage "
            "count as the smaller of their plain and adjusted values."
        )

    def _allowances(self) -> list[str]:
        """The summary's sentences on strata and groups."""
        settings, data, lines = self.run.settings, self.run.data, []
        if data.strata:
            lines.append(self._adjustment())
        if data.groups:
            lines.append(
                f"Grouped by {quote(settings.group_by or '')}: each test is repeated with "
                f"{plural(data.groups, 'group')} as the units. {option('group_by', 'none')} takes "
                "the rows to be independent."
            )
            if data.groups < _FEW_GROUPS and not self._found_count:
                within = option("adjust_for", settings.group_by)
                lines.append(f"So few groups can support little. {within} tests within each.")
        return lines

    def _detail(self, position: int) -> dict[str, Any]:
        tests = self.tests(position)
        remark = "The rule's p-value is the largest of these one-sided tests."
        if not tests:
            cells = [int(getattr(self._counts, cell)[position]) for cell in "abcd"]
            rows = "all" if sum(cells) == self._counts.k[position] else "known"
            tests = [FisherTest._make([None, rows, *cells, math.nan, "plain"])]
            remark = "The rule's other tests need the data, which a saved result does not hold."
        antecedent = [self.names[item] for item in self._antecedent(position)]
        tables = []
        for test in tests:
            title = f"Among {test.among(antecedent)}{test.manner}"
            labels = test.labels(antecedent)
            cells_and_p = [test.a, test.b, test.c, test.d], p_text(test.log10_p)
            tables.append([one_line(title), list(map(one_line, labels)), *cells_and_p])
        return {"remark": remark, "tables": tables}

    def _header(self) -> dict[str, Any]:
        return super()._header() | {"encoding": self.codebook.to_json()}

    @classmethod
    def _restore(cls, run: Any, document: dict[str, Any], fields: "Fields") -> Self:
        from sigmine.items.codebook import Codebook

        codebook = Codebook.from_json(document["encoding"])
        find = LiteralNames(codebook.item_names).find
        stored = [*_COUNTS, *filter(fields.has, _COMPLETE)]
        stored += ["expected_count", "adjusted_odds_ratio"] * bool(run.data.strata)
        stored += ["group_count"] * bool(run.data.groups)
        rules = MeasuredRules(
            fields.lists("antecedent", find, MAX_ANTECEDENT_ITEMS).padded(),
            fields.names("consequent", find).ids,
            log_p=fields.log_p(),
            **{name: fields.numbers(name) for name in stored},
        )
        extras = {name: fields.numbers(name) for name in _EXTRAS if name not in cls.lacks}
        result = cls(run, rules, fields.log_p_adjusted(), codebook, extras=extras)
        cells = result._counts
        spare = (
            cells.rows - cells.k,
            cells.k - cells.ny - cells.b - cells.d,
            cells.ny - cells.a - cells.c,
        )
        if min(each.min(initial=0) for each in (cells.a, cells.b, cells.c, cells.d, *spare)) < 0:
            raise ValueError("a rule's counts contradict each other")
        literals = np.sort(np.column_stack([rules.antecedents, rules.consequents]))
        if ((np.diff(literals) == 0) & (literals[:, 1:] >= 0)).any():
            raise ValueError("a rule holds an item twice")
        return result

    def _lead(self, position: int) -> Lead:
        rule = self[position]
        a, b, c, d = (int(getattr(self._counts, cell)[position]) for cell in "abcd")
        items, share = in_words(rule.antecedent), a / max(a + b, 1)
        text = f"Of {plural(a + b, 'row')} with {items}, {rate_text(share)} have {rule.consequent}"
        rates = [Rate(f"with {items}", share)]
        if c + d:
            rates.append(Rate("the others", c / (c + d)))
            text += f", against {rate_text(rates[1].share)} of the others"
        if lift := getattr(rule, "adjusted_lift", None):
            rates.append(Rate("expected within the strata", share / lift))
            text += f"; {rate_text(share / lift)} would be expected within the strata"
        return Lead(f"{text}.", rates)
