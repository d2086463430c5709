"""The result of `mine`, and what its summary says of the search."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from sigmine.methods.rules.result import EVALUATED_ONLY, TESTED_ONLY, RuleSet
from sigmine.options.settings import MineSettings, SearchSettings
from sigmine.output.spelling import p_text
from sigmine.results.run import CorrectedSearch, Data, Run
from sigmine.results.sentences import critical_values
from sigmine.stats.corrections import WITHIN_SEARCH
from sigmine.stats.effects import MEASURES
from sigmine.wording import huge, option, option_name, plural

_SEVERAL = 5
ONE_TRY = (
    "The guarantee is for settings chosen beforehand: trying others on the same data until "
    "something passes voids it."
)


class Miss(NamedTuple):
    """The rule that came closest to its critical value, among those up to a size."""

    rule: str
    log10_p: float
    log10_critical: float
    maxx: int
    complete: bool


def within_limits(settings: SearchSettings) -> str:
    limited = settings.min_count > 1 or any(getattr(settings, f"min_{m}") for m in MEASURES)
    return " within the limits given" if limited else ""


class MinedRules(RuleSet):
    """Rules that were found and tested on the same rows."""

    run: Run[MineSettings, Data, CorrectedSearch]
    lacks = ("explore_confidence", *TESTED_ONLY, *EVALUATED_ONLY)
    of_data = (*RuleSet.of_data, "nearest_miss", "unallowed")
    # Looked for only if the summary of an empty result asks:
    nearest_miss: Callable[[], Miss | None] | None = None
    unallowed: Callable[[], str | None] | None = None  # a rule that passes but for strata or groups

    def _promise(self) -> str:
        settings = self.run.settings
        if settings.filter != "significant":
            return (
                f"Nothing is guaranteed: {option('filter', settings.filter)} applies no "
                "statistical test, so false rules are to be expected."
            )
        return self._bound(WITHIN_SEARCH[settings.correction], "rules")

    def _findings(self) -> list[str]:
        why = self._why_empty if self.complete and not self._found_count else []
        hint = ["sigmine findings leaves out the rules that repeat each other."]
        is_long = self._found_count >= _SEVERAL and self.run.settings.filter == "significant"
        return [*self._allowances(), self._space(), self._outcome(), *why, *hint * is_long]

    def _space(self) -> str:
        settings, search = self.run.settings, self.run.search
        space = (
            f"Rule space: {huge(search.rule_space)} possible rules with up to "
            f"{plural(settings.maxx, 'antecedent item')}"
        )
        if settings.filter != "significant" or not search.rule_space:
            return f"{space}."
        correction = f"{WITHIN_SEARCH[settings.correction].title}, alpha {settings.alpha:g}"
        return f"{space}; {critical_values(search.log10_critical)} ({correction})."

    def _outcome(self) -> str:
        settings = self.run.settings
        rule = "rule" if settings.filter == "none" else f"{settings.filter} rule"
        found, limits = plural(self._found_count, rule), within_limits(settings)
        if not self.complete:
            return (
                f"Incomplete: the time limit stopped the search, which had found {found}. "
                "Better ones may be missing."
            )
        if not self._found_count:
            return f"Found no {rule}{limits}."
        if self._found_count == settings.top:
            return f"Found the top {found} by {settings.by}; there may be more."
        return f"Found {found}, ranked by {settings.by}; there are no others{limits}."

    @cached_property
    def _why_empty(self) -> list[str]:
        """How near the best rule came, and what would help a study that is planned afresh."""
        settings = self.run.settings
        if not self.run.search.rule_space:
            return [
                "A rule needs items from two columns, or two items of a basket, that may be used."
            ]
        if self.nearest_miss is None:
            return []
        if self.unallowed and (rule := self.unallowed()):
            return [
                f"The {self._allowing_steps} removed every rule, such as {rule}. sigmine explain "
                "shows the test that one fails."
            ]
        if (miss := self.nearest_miss()) is None:
            return [
                f"No short rule{within_limits(settings)} came near, even before any correction."
            ]
        among = f" among those with up to {plural(miss.maxx, 'antecedent item')}"
        among = among * (miss.maxx < settings.maxx) + " in a quick look" * (not miss.complete)
        helps = ["more rows"]
        helps += [f"a smaller {option_name('maxx')}"] * (settings.maxx > 1)
        helps += [f"{option_name('rhs')} for the outcome of interest"] * (not settings.rhs)
        helps += [option("correction", "layered")] * (settings.correction == "bonferroni")
        return [
            f"The nearest{among} was {miss.rule}, with p = {p_text(miss.log10_p)} where "
            f"{p_text(miss.log10_critical)} was needed. That is no finding: the best of many "
            "rules looks good even in pure noise.",
            f"A weak association is easier to show with {', '.join(helps)}, or sigmine holdout. "
            + ONE_TRY,
        ]
