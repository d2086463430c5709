"""The result of `mine`, `holdout` and `evaluate`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from sigmine.items.literals import LiteralNames
from sigmine.methods.rules.arrays import MeasuredRules
from sigmine.methods.rules.fisher_test import ROUNDS, FisherTest
from sigmine.options.choices import MAX_ANTECEDENT_ITEMS
from sigmine.options.settings import RuleSettings
from sigmine.output.columns import LN10, Lists, Names, OutputColumn
from sigmine.output.escape import one_line
from sigmine.output.spelling import p_text
from sigmine.results.base import Result, p_columns
from sigmine.results.run import Data, Run, Search
from sigmine.stats.effects import MEASURES, Tables

if TYPE_CHECKING:
    from sigmine.items.codebook import Codebook
    from sigmine.results.fields import Fields

TablesOf = Callable[[list[int], int], Sequence[tuple[int | None, str, int, int, int, int, float]]]

WITH_INTERVALS = ("confidence", "odds_ratio", "risk_ratio")
TESTED_ONLY = ("accepted", *(f"{name}_{end}" for name in WITH_INTERVALS for end in ("low", "high")))


@dataclass(frozen=True)
class Rule:
    """One rule. The fields that default to None come only from the commands that give them."""

    antecedent: tuple[str, ...]
    consequent: str
    count: int
    antecedent_count: int
    consequent_count: int
    support: float
    coverage: float
    confidence: float
    lift: float
    leverage: float
    p_value: float
    p_adjusted: float
    log10_p: float
    odds_ratio: float
    risk_ratio: float
    conviction: float
    m_confidence: float | None = None
    m_lift: float | None = None
    accepted: bool | None = None
    explore_confidence: float | None = None
    confidence_low: float | None = None
    confidence_high: float | None = None
    odds_ratio_low: float | None = None
    odds_ratio_high: float | None = None
    risk_ratio_low: float | None = None
    risk_ratio_high: float | None = None

    def __str__(self) -> str:
        return f"{' & '.join(self.antecedent)} -> {self.consequent}"


class RuleSet(Result[Rule]):
    """Rules, best first, with all that is needed to test or apply them on new rows."""

    key = "rules"
    record = Rule
    plotted = ("support", "confidence", "lift")
    stored = (
        *("antecedent", "consequent", "count", "antecedent_count", "consequent_count"),
        *("log10_p", "accepted", "explore_confidence"),
    )
    per_row: ClassVar[tuple[str, ...]] = (
        "rules",
        "log_p_adjusted",
        "accepted",
        "explore_confidence",
    )
    of_data: ClassVar[tuple[str, ...]] = ("_tables",)
    run: Run[RuleSettings, Data, Search]

    def __init__(
        self,
        run: Run[RuleSettings, Data, Search],
        rules: MeasuredRules,
        log_p_adjusted: NDArray[np.float64],
        codebook: "Codebook",
        *,
        accepted: NDArray[np.bool_] | None = None,
        explore_confidence: NDArray[np.float64] | None = None,
        tables: TablesOf | None = None,
    ) -> None:
        self.run = run
        self.rules = rules
        self.log_p_adjusted = log_p_adjusted
        self.codebook = codebook
        self.accepted = accepted
        self.explore_confidence = explore_confidence
        self._tables = tables

    @cached_property
    def names(self) -> LiteralNames:
        return LiteralNames(self.codebook.item_names)

    def tests(self, position: int) -> list[FisherTest]:
        """The tests behind a rule's p-value. A loaded or unpickled result has none."""
        if self._tables is None:
            return []
        tables = self._tables(self._antecedent(position), int(self.rules.consequents[position]))
        return [
            FisherTest(None if item is None else self.names[item], rows, a, b, c, d, log_p / LN10)
            for item, rows, a, b, c, d, log_p in tables
        ]

    def text(self, position: int) -> str:
        """A rule as `a & b -> c`."""
        antecedent = " & ".join(self.names[item] for item in self._antecedent(position))
        return f"{antecedent} -> {self.names[int(self.rules.consequents[position])]}"

    @property
    def shown(self) -> list[str]:
        settings = self.run.settings
        shown = ["antecedent", "consequent", "support", "confidence"]
        shown += ["explore_confidence"] * (self.explore_confidence is not None)
        shown += ["lift", "leverage"] + ["coverage"] * (settings.by == "coverage")
        return shown + [f"m_{settings.by}"] * bool(settings.m_estimate) + ["p_value"]

    @property
    def _measured_rows(self) -> int:
        return self.run.data.rows

    def _antecedent(self, position: int) -> list[int]:
        return [item for item in self.rules.antecedents[position].tolist() if item >= 0]

    @cached_property
    def _counts(self) -> Tables:
        rules, rows = self.rules, self._measured_rows
        return Tables(rules.count, rules.antecedent_count, rules.consequent_count, rows)

    def _columns(self) -> dict[str, OutputColumn]:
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
        if self.accepted is not None:
            columns["accepted"] = self.accepted
        if self.explore_confidence is not None:
            columns["explore_confidence"] = self.explore_confidence
        columns["odds_ratio"] = counts.odds_ratio()
        columns["risk_ratio"] = counts.risk_ratio()
        columns["conviction"] = counts.conviction()
        if m := self.run.settings.m_estimate:
            columns |= {"m_confidence": counts.m_confidence(m), "m_lift": counts.m_lift(m)}
        return columns

    def _detail(self, position: int) -> dict[str, Any]:
        tests, remark = (
            self.tests(position),
            "The rule's p-value is the largest of its one-sided Fisher tests.",
        )
        if not tests:
            cells = (int(getattr(self._counts, cell)[position]) for cell in "abcd")
            tests = [FisherTest._make([None, "all", *cells, math.nan])]
            remark = "The rule's other tests need the data, which a saved result does not hold."
        antecedent = [self.names[item] for item in self._antecedent(position)]
        tables = []
        for test in tests:
            title = f"Among {test.among(antecedent)}, {ROUNDS[test.rows]}".rstrip(", ")
            labels = test.labels(antecedent)
            cells_and_p = [test.a, test.b, test.c, test.d], p_text(test.log10_p)
            tables.append([one_line(title), list(map(one_line, labels)), *cells_and_p])
        return {"remark": remark, "tables": tables}

    def _header(self) -> dict[str, Any]:
        return super()._header() | {"encoding": self.codebook.to_json()}

    @classmethod
    def _restore(cls, run: Any, document: dict[str, Any], fields: "Fields") -> Self:
        from sigmine.items.codebook import Codebook

        def optional(name: str) -> NDArray[Any] | None:
            return None if name in cls.lacks else fields.numbers(name)

        codebook = Codebook.from_json(document["encoding"])
        find = LiteralNames(codebook.item_names).find
        rules = MeasuredRules(
            fields.lists("antecedent", find, MAX_ANTECEDENT_ITEMS).padded(),
            fields.names("consequent", find).ids,
            fields.numbers("count"),
            fields.numbers("antecedent_count"),
            fields.numbers("consequent_count"),
            fields.log_p(),
        )
        result = cls(
            run,
            rules,
            fields.log_p_adjusted(),
            codebook,
            accepted=optional("accepted"),
            explore_confidence=optional("explore_confidence"),
        )
        cells = result._counts
        if min(cell.min(initial=0) for cell in (cells.a, cells.b, cells.c, cells.d)) < 0:
            raise ValueError("a rule's counts contradict each other")
        literals = np.sort(np.column_stack([rules.antecedents, rules.consequents]))
        if ((np.diff(literals) == 0) & (literals[:, 1:] >= 0)).any():
            raise ValueError("a rule holds an item twice")
        return result
