"""The result of `mine`, `holdout` and `evaluate`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from sigmine.items.literals import LiteralNames
from sigmine.methods.rules import summary
from sigmine.methods.rules.arrays import MeasuredRules
from sigmine.methods.rules.fisher_test import ROUNDS, FisherTest
from sigmine.options.choices import MAX_ANTECEDENT_ITEMS
from sigmine.output.columns import LN10, Column, Lists, Names
from sigmine.output.escape import one_line
from sigmine.output.spelling import p_text
from sigmine.results.base import Result, Run, p_columns
from sigmine.stats.effects import Tables

if TYPE_CHECKING:
    from sigmine.items.encoding import Encoding
    from sigmine.results.fields import Fields

TablesOf = Callable[[list[int], int], Sequence[tuple[int | None, str, int, int, int, int, float]]]

_WITH_INTERVALS = ("confidence", "odds_ratio", "risk_ratio")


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

    def __init__(
        self,
        run: Run,
        rules: MeasuredRules,
        log_p_adjusted: NDArray[np.float64],
        encoding: "Encoding",
        *,
        accepted: NDArray[np.bool_] | None = None,
        explore_confidence: NDArray[np.float64] | None = None,
        tables: TablesOf | None = None,
        nearest_miss: Callable[[], dict[str, Any] | None] | None = None,
    ) -> None:
        super().__init__(run)
        self.rules = rules
        self.log_p_adjusted = log_p_adjusted
        self.encoding = encoding
        self.accepted = accepted
        self.explore_confidence = explore_confidence
        self._tables = tables
        self._nearest_miss = None if len(rules) else nearest_miss
        self.shown = self._default_columns()

    def __len__(self) -> int:
        return len(self.rules)

    def __getstate__(self) -> dict[str, Any]:
        # The two functions hold the data, which a result does not carry along.
        state = {name: value for name, value in super().__getstate__().items() if name != "_counts"}
        return state | {"_tables": None, "_nearest_miss": None}

    @cached_property
    def names(self) -> LiteralNames:
        return LiteralNames(self.encoding.item_names)

    @property
    def guarantee(self) -> str:
        return summary.guarantee(self.run)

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

    @classmethod
    def column_names(cls, command: str, options: Mapping[str, Any]) -> list[str]:
        absent = ["accepted", "_low", "_high"] * (command == "mine")
        absent += ["explore_confidence"] * (command != "holdout")
        absent += ["m_confidence", "m_lift"] * (
            command != "evaluate" and not options.get("m_estimate")
        )
        return [n for n in super().column_names(command, options) if not n.endswith(tuple(absent))]

    def _default_columns(self) -> list[str]:
        shown = ["antecedent", "consequent", "support", "confidence"]
        shown += ["explore_confidence"] * (self.explore_confidence is not None)
        shown += ["lift", "leverage"]
        shown += ["coverage"] * (self.settings.get("by") == "coverage")
        shown += [f"m_{self.settings['by']}"] if self.settings.get("m_estimate") else []
        return [*shown, "p_value"] + ["accepted"] * bool(self.settings.get("show_rejected"))

    def _antecedent(self, position: int) -> list[int]:
        return [item for item in self.rules.antecedents[position].tolist() if item >= 0]

    @cached_property
    def _counts(self) -> Tables:
        rules, rows = self.rules, self.data.get("holdout_rows", self.data["rows"])
        return Tables(rules.count, rules.antecedent_count, rules.consequent_count, rows)

    def _columns(self) -> dict[str, Column]:
        counts = self._counts
        columns: dict[str, Column] = {
            "antecedent": Lists.from_padded(self.rules.antecedents, self.names),
            "consequent": Names(self.rules.consequents, self.names),
            "count": counts.a,
            "antecedent_count": counts.nx,
            "consequent_count": counts.ny,
            "support": counts.support(),
            "coverage": counts.coverage(),
            "confidence": counts.confidence(),
            "lift": counts.lift(),
            "leverage": counts.leverage(),
            **p_columns(self.rules.log_p, self.log_p_adjusted),
        }
        if self.accepted is not None:
            columns["accepted"] = self.accepted
        if self.explore_confidence is not None:
            columns["explore_confidence"] = self.explore_confidence
        columns["odds_ratio"] = counts.odds_ratio()
        columns["risk_ratio"] = counts.risk_ratio()
        columns["conviction"] = counts.conviction()
        if m := self.settings.get("m_estimate"):
            columns |= {"m_confidence": counts.m_confidence(m), "m_lift": counts.m_lift(m)}
        return columns if self.accepted is None else columns | self._intervals(counts)

    def _intervals(self, counts: Tables) -> dict[str, Column]:
        level = self.search.get("interval_level")
        columns: dict[str, Column] = {}
        for name in _WITH_INTERVALS:
            unknown = (np.full(len(self), np.nan),) * 2
            low, high = getattr(counts, f"{name}_interval")(level) if level else unknown
            columns |= {f"{name}_low": low, f"{name}_high": high}
        return columns

    def _findings(self) -> list[str]:
        if self.accepted is None:
            lines = summary.mining_findings(self.run, len(self))
            return lines + (self._why_empty if not self and self.complete else [])
        lines = summary.testing_findings(self.run)
        return lines + [self.guarantee] * (not self and self.data.get("same_data", False))

    @cached_property
    def _why_empty(self) -> list[str]:
        if self._nearest_miss is None and self.search["rule_space"]:
            return []
        return summary.why_empty(self.run, self._nearest_miss and self._nearest_miss())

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
        return super()._header() | {"encoding": self.encoding.to_json()}

    @classmethod
    def _restore(cls, run: Run, document: dict[str, Any], fields: "Fields") -> Self:
        from sigmine.items.encoding import Encoding

        encoding = Encoding.from_json(document["encoding"])
        find = LiteralNames(encoding.item_names).find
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
            encoding,
            accepted=fields.numbers("accepted") if run.command != "mine" else None,
            explore_confidence=(
                fields.numbers("explore_confidence") if run.command == "holdout" else None
            ),
        )
        cells = result._counts
        if min(cell.min(initial=0) for cell in (cells.a, cells.b, cells.c, cells.d)) < 0:
            raise ValueError("a rule's counts contradict each other")
        literals = np.sort(np.column_stack([rules.antecedents, rules.consequents]))
        if ((np.diff(literals) == 0) & (literals[:, 1:] >= 0)).any():
            raise ValueError("a rule holds an item twice")
        return result
