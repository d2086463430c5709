"""The results of `evaluate` and `holdout`: rules tested on rows that did not help to find them."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sigmine.methods.rules.mined import ONE_TRY, within_limits
from sigmine.methods.rules.result import EVALUATED_ONLY, WITH_INTERVALS, RuleSet
from sigmine.options.settings import HoldoutSettings, TestedSettings
from sigmine.output.columns import OutputColumn
from sigmine.results.run import Data, Run, Search
from sigmine.results.sentences import reading
from sigmine.stats.corrections import AFTER_SEARCH
from sigmine.wording import level_text, option, plural


@dataclass(kw_only=True, eq=False, repr=False)
class TestedData(Data):
    explore_rows: int | None = None
    holdout_rows: int
    same_data: bool | None = None  # as the rules were mined from
    shared_groups: int | None = None  # of a holdout file, that were explored too


@dataclass(kw_only=True, eq=False, repr=False)
class Testing(Search):
    rule_space: int | None = None
    candidates: int
    untested: int | None = None  # candidates that the time limit left
    accepted: int
    accepted_plainly: int | None = None  # with no strata or groups, where those leave none
    interval_level: float

    def __post_init__(self) -> None:
        if not 0 < self.interval_level <= 1:
            raise ValueError("its interval_level is impossible")


class TestedRules(RuleSet):
    """Rules with a verdict each, and intervals that allow for the selection."""

    run: Run[TestedSettings, TestedData, Testing]
    lacks: ClassVar[tuple[str, ...]] = ("explore_confidence",)

    @property
    def guarantee(self) -> str:
        if self.run.data.same_data:
            return (
                "Nothing is guaranteed: these rules were mined from this very data, so testing "
                "them on it means nothing."
            )
        if (shared := self.run.data.shared_groups) and self.extras["accepted"].any():
            return (
                f"Nothing is guaranteed: the two parts share {plural(shared, 'group')}, whose "
                "habits would confirm their own rules."
            )
        return super().guarantee if self.extras["accepted"].any() else ""

    def _promise(self) -> str:
        settings, accepted = self.run.settings, self.run.search.accepted
        noun = "accepted rules" if settings.show_rejected else "rules"
        promise = self._bound(AFTER_SEARCH[settings.correction], noun, bool(settings.split_by))
        if settings.correction == "by" and self.extras["accepted"].sum() < accepted:
            return f"{promise} That holds for all {accepted:,} together, and not for a selection."
        return promise

    @property
    def shown(self) -> list[str]:
        changed = ["changed"] * bool(np.any(self.extras.get("changed", False)))
        return super().shown + ["accepted"] * self.run.settings.show_rejected + changed

    @property
    def _measured_rows(self) -> int:
        return self.run.data.holdout_rows

    def _measures(self) -> dict[str, OutputColumn]:
        columns, level = super()._measures(), self.run.search.interval_level
        for name in WITH_INTERVALS:
            low, high = getattr(self._counts, f"{name}_interval")(level)
            columns |= {f"{name}_low": low, f"{name}_high": high}
        return columns | {"interval_level": np.full(len(self), level)}

    def _findings(self) -> list[str]:
        return self._verdict(self._tested_rows())

    def _tested_rows(self) -> str:
        column = self.run.settings.split_by
        return plural(self._measured_rows, "row") + f" (one for each {column})" * bool(column)

    def _verdict(self, rows: str) -> list[str]:
        settings, search = self.run.settings, self.run.search
        lines = [
            *self._allowances(),
            f"Accepted {search.accepted:,} of {plural(search.candidates, 'rule')} on {rows} "
            f"({AFTER_SEARCH[settings.correction].title}, alpha {settings.alpha:g}).",
        ]
        if search.untested:
            untested = plural(search.untested, "rule")
            lines.append(f"Incomplete: the time limit left {untested} untested.")
        elif search.accepted_plainly:
            lines.append(
                f"The {self._allowing_steps} removed every rule: {search.accepted_plainly:,} would "
                "pass without it."
            )
        elif search.candidates and not search.accepted:
            hint = f" {option('show_rejected', True)} shows how near each came."
            hint *= not settings.show_rejected
            lines.append(
                f"That is a lack of evidence, not proof of no association.{hint} {ONE_TRY}"
            )
        if len(self):
            lines.append(
                f"Intervals are at the {level_text(search.interval_level)} level, which allows "
                "for the choice of these rules among the candidates."
                + " They ignore strata and groups."
                * bool(self._allowances())
            )
        return lines


class HoldoutRules(TestedRules):
    """Tested rules that were found on the other part of the rows."""

    run: Run[HoldoutSettings, TestedData, Testing]
    lacks = EVALUATED_ONLY

    def summary(self) -> list[str]:
        _, *rest = lines = super().summary()
        first = self.data | {"rows": self.run.data.explore_rows}
        return [reading(first), *rest] if self.run.settings.holdout_file else lines

    def _findings(self) -> list[str]:
        settings = self.run.settings
        candidates = plural(self.run.search.candidates, "rule")
        origin = f" from {settings.holdout_file}" * bool(settings.holdout_file)
        explored = (
            f"Explored {plural(self.run.data.explore_rows or 0, 'row')} and held out "
            f"{self._tested_rows()}{origin}. Candidates: {candidates}, "
            f"the best by {settings.by} (filter: {settings.filter}){within_limits(settings)}."
        )
        stopped = ["Incomplete: the time limit stopped the run. Better candidates may be missing."]
        verdict = self._verdict("the holdout rows, which also give the measures")
        return [explored, *stopped * (not self.complete), *verdict]
