"""What the summary says about a rule set: the search, the guarantee, and why it is empty."""

from collections.abc import Mapping
from typing import Any

from sigmine.output.spelling import p_text
from sigmine.results.base import Run
from sigmine.results.sentences import any_false, counted, critical_values, huge, percent

_CORRECTIONS = {
    "bonferroni": "Bonferroni correction",
    "layered": "layered correction",
    "none": "no correction",
    "holm": "Holm correction",
    "by": "Benjamini-Yekutieli correction",
}
_LIMITS = ("support", "coverage", "confidence", "lift", "leverage")
_ONE_TRY = (
    "The guarantee is for settings chosen beforehand: trying others on the same data until "
    "something passes voids it."
)


def guarantee(run: Run) -> str:
    settings = run.settings
    if run.data.get("same_data"):
        return (
            "Nothing is guaranteed: these rules were mined from this very data, so testing "
            "them on it means nothing."
        )
    if "candidates" in run.search:
        noun = "accepted rules" if settings.get("show_rejected") else "rules"
        if settings["correction"] != "by":
            promise = any_false(noun, settings["alpha"])
        else:
            promise = (
                f"If the rows are independent, the expected share of these {noun} that are "
                f"due to chance is at most {percent(settings['alpha'])}."
            )
        return promise.replace("the rows", "the groups") if settings.get("split_by") else promise
    if settings["filter"] != "significant":
        return (
            f"Nothing is guaranteed: --filter {settings['filter']} applies no statistical test, "
            "so false rules are to be expected."
        )
    if settings["correction"] == "none":
        return (
            "Nothing is guaranteed: with no correction for the number of rules tested, false "
            "rules are to be expected."
        )
    return any_false("rules", settings["alpha"])


def mining_findings(run: Run, found: int) -> list[str]:
    settings, search = run.settings, run.search
    space = (
        f"Rule space: {huge(search['rule_space'])} possible rules with up to "
        f"{counted(settings['maxx'], 'antecedent item')}"
    )
    if settings["filter"] == "significant" and search["rule_space"]:
        space += (
            f"; {critical_values(search['log10_critical'])} "
            f"({_CORRECTIONS[settings['correction']]}, alpha {settings['alpha']:g})"
        )
    rule = "rule" if settings["filter"] == "none" else f"{settings['filter']} rule"
    if not search["complete"]:
        outcome = (
            f"Incomplete: the time limit stopped the search, which had found "
            f"{counted(found, rule)}. Better ones may be missing."
        )
    elif not found:
        outcome = f"Found no {rule}{_within_limits(settings)}."
    elif found == settings["top"]:
        outcome = f"Found the top {counted(found, rule)} by {settings['by']}; there may be more."
    else:
        outcome = (
            f"Found {counted(found, rule)}, ranked by {settings['by']}; there are no "
            f"others{_within_limits(settings)}."
        )
    return [f"{space}.", outcome]


def testing_findings(run: Run) -> list[str]:
    settings, data, search = run.settings, run.data, run.search
    tested = counted(data.get("holdout_rows", data["rows"]), "row")
    if settings.get("split_by"):
        tested += f" (one for each {settings['split_by']})"
    lines = []
    if "explore_rows" in data:
        lines.append(
            f"Explored {counted(data['explore_rows'], 'row')} and held out {tested}. "
            f"Candidates: {counted(search['candidates'], 'rule')}, the best by {settings['by']} "
            f"(filter: {settings['filter']}){_within_limits(settings)}."
        )
        tested = "the holdout rows, which also give the measures"
    if not search["complete"]:
        lines.append("Incomplete: the time limit stopped the search for candidates.")
    lines.append(
        f"Accepted {search['accepted']:,} of {counted(search['candidates'], 'rule')} on {tested} "
        f"({_CORRECTIONS[settings['correction']]}, alpha {settings['alpha']:g})."
    )
    if search["candidates"] and not search["accepted"]:
        hint = "" if settings["show_rejected"] else " --show-rejected shows how near each came."
        lines.append(f"That is a lack of evidence, not proof of no association.{hint} {_ONE_TRY}")
    return lines


def why_empty(run: Run, nearest: Mapping[str, Any] | None) -> list[str]:
    """How near the best rule came, and what would help a study that is planned afresh."""
    settings = run.settings
    if not run.search["rule_space"]:
        return ["A rule needs items from two columns, or two items of a basket, that may be used."]
    if nearest is None:
        return [f"No short rule{_within_limits(settings)} came near, even before any correction."]
    among = ""
    if nearest["maxx"] < settings["maxx"]:
        among = f" among those with up to {counted(nearest['maxx'], 'antecedent item')}"
    if not nearest["complete"]:
        among += " in a quick look"
    helps = ["more rows"]
    helps += ["a smaller --maxx"] * (settings["maxx"] > 1)
    helps += ["--rhs for the outcome of interest"] * (not settings.get("rhs"))
    helps += ["--correction layered"] * (settings["correction"] == "bonferroni")
    return [
        f"The nearest{among} was {nearest['rule']}, with p = {p_text(nearest['log10_p'])} where "
        f"{p_text(nearest['log10_critical'])} was needed. That is no finding: the best of many "
        "rules looks good even in pure noise.",
        f"A weak association is easier to show with {', '.join(helps)}, or sigmine holdout. "
        + _ONE_TRY,
    ]


def _within_limits(settings: Mapping[str, Any]) -> str:
    limited = settings.get("min_count", 1) > 1 or any(settings.get(f"min_{m}") for m in _LIMITS)
    return " within the limits given" if limited else ""
