"""The results of `evaluate` and `holdout`: rules tested on rows that did not help to find them."""

from dataclasses import dataclass
from typing import ClassVar

from sigmine.methods.rules.mined import ONE_TRY, within_limits
from sigmine.methods.rules.result import WITH_INTERVALS, RuleSet
from sigmine.options.settings import HoldoutSettings, TestedSettings
from sigmine.output.columns import OutputColumn
from sigmine.results.run import Data, Run, Search
from sigmine.stats.corrections import AFTER_SEARCH
from sigmine.wording import option, plural


@dataclass(kw_only=True, eq=False, repr=False)
class TestedData(Data):
    explore_rows: int | None = None
    holdout_rows: int
    same_data: bool | None = None  # as the rules were mined from


@dataclass(kw_only=True, eq=False, repr=False)
class Testing(Search):
    rule_space: int | None = None
    candidates: int
    accepted: int
    interval_level: float


class TestedRules(RuleSet):
    """Rules with a verdict each, and intervals that allow for the selection."""

    run: Run[TestedSettings, TestedData, Testing]
    lacks: ClassVar[tuple[str, ...]] = ("explore_confidence",)

    @property
    def guarantee(self) -> str:
        settings = self.run.settings
        if self.run.data.same_data:
            return (
                "Nothing is guaranteed: these rules were mined from this very data, so testing "
                "them on it means nothing."
            )
        noun = "accepted rules" if settings.show_rejected else "rules"
        given = f"the {'groups' if settings.split_by else 'rows'} are independent"
        return AFTER_SEARCH[settings.correction].guarantee(noun, settings.alpha, given)

    @property
    def shown(self) -> list[str]:
        return super().shown + ["accepted"] * self.run.settings.show_rejected

    @property
    def _measured_rows(self) -> int:
        return self.run.data.holdout_rows

    def _columns(self) -> dict[str, OutputColumn]:
        columns = super()._columns()
        for name in WITH_INTERVALS:
            low, high = getattr(self._counts, f"{name}_interval")(self.run.search.interval_level)
            columns |= {f"{name}_low": low, f"{name}_high": high}
        return columns

    def _findings(self) -> list[str]:
        is_void = not self and bool(self.run.data.same_data)
        return self._verdict(self._tested_rows()) + [self.guarantee] * is_void

    def _tested_rows(self) -> str:
        column = self.run.settings.split_by
        return plural(self._measured_rows, "row") + f" (one for each {column})" * bool(column)

    def _verdict(self, rows: str) -> list[str]:
        settings, search = self.run.settings, self.run.search
        lines = [
            f"Accepted {search.accepted:,} of {plural(search.candidates, 'rule')} on {rows} "
            f"({AFTER_SEARCH[settings.correction].title}, alpha {settings.alpha:g})."
        ]
        if search.candidates and not search.accepted:
            hint = f" {option('show_rejected', True)} shows how near each came."
            hint *= not settings.show_rejected
            lines.append(
                f"That is a lack of evidence, not proof of no association.{hint} {ONE_TRY}"
            )
        return lines


class HoldoutRules(TestedRules):
    """Tested rules that were found on the other part of the rows."""

    run: Run[HoldoutSettings, TestedData, Testing]
    lacks = ()

    def _findings(self) -> list[str]:
        settings = self.run.settings
        explored = (
            f"Explored {plural(self.run.data.explore_rows or 0, 'row')} and held out "
            f"{self._tested_rows()}. Candidates: {plural(self.run.search.candidates, 'rule')}, "
            f"the best by {settings.by} (filter: {settings.filter}){within_limits(settings)}."
        )
        stopped = ["Incomplete: the time limit stopped the search for candidates."]
        verdict = self._verdict("the holdout rows, which also give the measures")
        return [explored, *stopped * (not self.complete), *verdict]
