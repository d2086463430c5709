"""What each command can be told. Cheap to import."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from sigmine.errors import OptionError
from sigmine.options.checks import instance, number, risk, share, tokens, whole
from sigmine.options.choices import (
    MAX_ANTECEDENT_ITEMS,
    MAX_ITEMSET_SIZE,
    Filter,
    HoldoutCorrection,
    Measure,
    SearchCorrection,
)
from sigmine.options.declare import Limit, Options, option
from sigmine.options.reading import ReadOptions
from sigmine.wording import option as spelt
from sigmine.wording import option_name

MAX_THREADS = 1024
MAX_M_ESTIMATE = 1_000_000
MAX_TOP = 2**31 - 1
MAX_PERMUTATIONS = 10_000_000
PERMUTATION_SIZE = 3  # ctarone's default size limit under the permutation test
BASKET_SIZE, NOTHING = "basket-size", "none"  # what can be allowed for, other than a column

_seconds = number("a number of seconds above 0", lambda x: x > 0)
_ratio = number("a number of at least 0", lambda x: x >= 0)
_leverage = number("a number from -0.25 to 0.25", lambda x: abs(x) <= 0.25)
_fraction = number("a number above 0 and below 1", lambda x: 0 < x < 1)
# Bounded so that the search can compare m-estimates in exact integers.
_m_estimate = number(
    f"a number from 0 to {MAX_M_ESTIMATE:,} with at most three decimals",
    lambda x: 0 <= x <= MAX_M_ESTIMATE and round(x, 3) == x,
)


def most_kept(default: int, text: str) -> Any:
    check = whole(1, MAX_TOP, or_all=True)
    return option(default, text, "N|all", check, "Most results kept", section="Search")


def _lowest(measure: str, text: str = "", metavar: str = "SHARE", check: Any = share) -> Any:
    return option(None, text or f"Lowest {measure}.", metavar, check, f"Lowest {measure}")


def _correction(default: str, text: str) -> Any:
    return option(default, text, label="Correction for multiple tests", section="Error control")


def _like(owner: type[Options], name: str, **changes: Any) -> Any:
    return replace(owner.declared[name], **changes)


class RunOptions(Options, section="Running"):
    """Where and for how long a search runs. None of these changes a complete result."""

    threads: int | None = option(
        None, "Threads to search with.", "N", whole(1, MAX_THREADS), shown="all usable cores"
    )
    time_limit: float | None = option(
        None, "Stop the search then, and exit with status 3.", "SECONDS", _seconds
    )
    scheduler: Any = option(None, "Search on this Dask cluster.", "ADDRESS")
    progress: Callable[[str, int, int], None] | None = option(
        None,
        "Called with the stage, the tasks done and the tasks in all.",
        check=instance(Callable, "a function"),  # type: ignore[arg-type]
    )


class Settings(RunOptions, ReadOptions, section="Error control"):
    """What every command that tests something can be told."""

    alpha: float = option(0.05, "Accepted risk of a false find.", "RISK", risk, "Accepted risk")


class _Counted(Settings, section="Limits"):
    """The limits that rules and itemsets share."""

    min_count: int = option(
        1, "Fewest rows that a result must hold in.", "N", whole(0), "Fewest rows", shown=""
    )
    min_support: float | None = _lowest("support", "The same, as a share of all rows.")
    exclude: Sequence[str] = option(
        (), "Leave out a column, an item or a glob.", "NAME", label="Left out"
    )


class AllowingOptions(Settings, section="Allowing for"):
    """What the tests of a rule allow for."""

    adjust_for: Sequence[str] = option(
        (),
        "Also test within the values of a column, or of basket-size; or none.",
        "COLUMN",
        tokens,
        "Adjusted for",
    )
    group_by: str | None = option(
        None,
        "Also test with this column's groups, such as customers, as the units; or none.",
        "COLUMN",
        lambda _, column: str(column),
        "Grouped by",
        shown="recognised",
    )

    @property
    def factors(self) -> Sequence[str]:
        return () if self.adjust_for == (NOTHING,) else self.adjust_for


class RuleSettings(AllowingOptions, section="Search"):
    """What orders any list of rules."""

    by: Measure = option("leverage", "Measure to rank by.", label="Ranked by")
    m_estimate: float = option(
        0.0,
        "Rank confidence or lift as if each rule covered M more, average, rows.",
        "M",
        _m_estimate,
        shown="",
    )

    def check_together(self) -> None:
        super().check_together()
        if self.m_estimate and self.by not in ("confidence", "lift"):
            raise OptionError(
                f"{spelt('m_estimate')} needs {spelt('by', 'confidence')} or {spelt('by', 'lift')}."
            )


class _Limits(_Counted, section="Limits"):
    """The limits on rules."""

    min_coverage: float | None = _lowest(
        "coverage", "Lowest share of rows that hold the antecedent."
    )
    min_confidence: float | None = _lowest("confidence")
    min_lift: float | None = _lowest("lift", metavar="RATIO", check=_ratio)
    min_leverage: float | None = _lowest("leverage", check=_leverage)
    lhs: Sequence[str] = option(
        (),
        "Allow a column, an item or a glob in the antecedent.",
        "NAME",
        label="Allowed in the antecedent",
    )
    rhs: Sequence[str] = option(
        (),
        "Allow a column, an item or a glob as consequent.",
        "NAME",
        label="Allowed as the consequent",
    )


class SearchSettings(RuleSettings, _Limits, section="Search"):
    """What `mine` and `holdout` share."""

    maxx: int = option(
        4,
        "Most items in an antecedent.",
        "N",
        whole(1, MAX_ANTECEDENT_ITEMS),
        "Most items in an antecedent",
    )
    top: Limit = most_kept(100, "How many rules to keep.")
    filter: Filter = option("significant", "Which rules qualify.")
    negate: Literal["lhs", "rhs", "both"] | None = option(
        None, "Also use items such as 'not milk', on this side.", label="Negated items"
    )


class MineSettings(SearchSettings):
    """The options of `mine`."""

    correction: SearchCorrection = _correction(
        "bonferroni", "How to allow for the number of possible rules."
    )


class FindingsSettings(AllowingOptions, _Limits, section="Search"):
    """The options of `findings`."""

    top: Limit = most_kept(20, "How many findings to list.")
    maxx: int = _like(SearchSettings, "maxx")
    negate: Literal["lhs", "rhs", "both"] | None = _like(SearchSettings, "negate")
    correction: Literal["layered", "bonferroni"] = _like(
        MineSettings, "correction", default="layered"
    )
    cuts: int = _like(ReadOptions, "cuts", default=15)
    adjust_for: Sequence[str] = _like(
        AllowingOptions, "adjust_for", shown=f"{BASKET_SIZE} for baskets"
    )


class ExplainSettings(MineSettings, section="Search"):
    """The options of `explain`."""

    findings: bool = option(False, "Give the verdict of findings, with its defaults, not of mine.")

    def check_together(self) -> None:
        super().check_together()
        others = vars(self).keys() - {"findings", *FindingsSettings.declared}
        if self.findings and others:
            name = option_name(min(others))
            raise OptionError(f"{spelt('findings', True)} does not go with {name}.")


class EvaluateSettings(AllowingOptions, section="Testing"):
    """How given rules are tested on rows that played no part in finding them."""

    correction: HoldoutCorrection = _correction(
        "holm", "holm and bonferroni bound the risk of any false rule; by, the share of them."
    )
    split_by: str | None = option(
        None,
        "Keep rows with the same value here together, and test one row of each group.",
        "COLUMN",
        instance(str, "the name of a column"),
        "Rows kept together by",
    )
    seed: int = option(0, "Seed for choosing rows.", "N", whole(0))
    show_rejected: bool = option(False, "List the rules that fail the test too.")

    def check_together(self) -> None:
        super().check_together()
        if self.split_by and self.group_by not in (None, NOTHING):
            raise OptionError(
                f"Give {spelt('split_by')}, which tests one row of each group, or "
                f"{spelt('group_by')}, which tests them all, but not both."
            )


class TestedSettings(EvaluateSettings, RuleSettings):
    """How rules were tested, and how they are ordered."""


class HoldoutSettings(TestedSettings, SearchSettings, section="Testing"):
    """The options of `holdout`."""

    top: Limit = most_kept(1000, "How many candidates to keep.")
    filter: Filter = option(
        "productive",
        "Which candidates qualify.",
        shown="productive; significant when ranked by lift or confidence",
        section="Search",
    )
    holdout_fraction: float = option(
        0.5, "Share of the rows to test on.", "SHARE", _fraction, "Share of rows held out"
    )
    holdout_file: object = option(None, "Test on this file, and explore all of DATA.", "FILE")
    explore_alpha: float = option(
        0.001,
        "Uncorrected level for candidates that must be significant.",
        "RISK",
        risk,
        "Uncorrected risk for candidates",
    )

    def check_together(self) -> None:
        super().check_together()
        if self.by in ("lift", "confidence"):  # the top productive rules would hold in one row each
            vars(self).setdefault("filter", "significant")
        splits = self.split_by or self.holdout_fraction != HoldoutSettings.holdout_fraction
        if self.holdout_file is not None and splits:
            raise OptionError(
                f"{spelt('holdout_file')} is the whole holdout part, so it cannot be combined with "
                f"{spelt('holdout_fraction')} or {spelt('split_by')}."
            )

    def saved(self) -> dict[str, Any]:
        saved = super().saved()
        return saved | {"holdout_fraction": None} if self.holdout_file else saved


class ItemsetSettings(_Counted, section="Search"):
    """The options of `itemsets`."""

    top: Limit = most_kept(100, "How many itemsets to keep.")
    by: Literal["leverage", "lift"] = option("leverage", "Measure to rank by.", label="Ranked by")
    max_size: Limit = option(
        None,
        "Most items in a set.",
        "N|all",
        whole(2, MAX_ITEMSET_SIZE, or_all=True),
        "Largest set",
        shown="all",
    )
    hide_explained: bool = option(False, "Hide itemsets that their supersets explain.")


class _Target(Options, section="Class", kw_only=False):
    """The one option that Python also takes by position."""

    target: object = option(None, "Column that holds the class: a name or a number.", "COLUMN")


class _Class(_Target, section="Class"):
    """The other ways to give the class."""

    class_file: str | os.PathLike[str] | None = option(
        None, "The class of each row instead, one label a line.", "FILE"
    )
    positive: str | float | None = option(None, "Set this class against all the others.", "VALUE")


class CtaroneSettings(_Class, Settings, section="Search"):
    """The options of `ctarone`."""

    # Unlike None, which leaves the size to the work budget, "all" lifts every limit.
    max_size: int | Literal["all"] | None = option(
        None,
        "Most features in a set.",
        "N|all",
        lambda keyword, value: whole(1, or_all=True)(keyword, value) or value,
        "Largest set",
        shown=f"what the work budget allows; at most {PERMUTATION_SIZE} for permutation",
    )
    top: Limit = most_kept(100, "How many sets to keep, by p-value.")
    improving: bool = option(False, "Keep only sets that beat each subset one feature smaller.")
    exclude: Sequence[str] = option((), "Leave out a column or a glob.", "NAME", label="Left out")
    correction: Literal["tarone", "bonferroni", "permutation"] = _correction(
        "tarone", "How to allow for the number of sets. permutation has the most power."
    )
    permutations: int = option(
        999, "Shuffles of the class.", "N", whole(1, MAX_PERMUTATIONS), section="Error control"
    )
    seed: int = option(0, "Seed for the shuffles.", "N", whole(0), section="Error control")

    def check_together(self) -> None:
        super().check_together()
        if self.layout not in (None, "table"):
            raise OptionError(f"ctarone reads tables, not {spelt('layout', self.layout)}.")
        if self.correction != "permutation":
            if self.permutations != CtaroneSettings.permutations:
                needed = spelt("correction", "permutation")
                raise OptionError(f"{spelt('permutations')} needs {needed}.")
        elif 1 / (self.permutations + 1) > self.alpha:
            raise OptionError(
                f"With {spelt('permutations', self.permutations)} no p-value can reach "
                f"{spelt('alpha', self.alpha)}. It takes at least 1 / alpha - 1 of them."
            )

    def saved(self) -> dict[str, Any]:
        idle = () if self.correction == "permutation" else ("permutations", "seed")
        return super().saved() | dict.fromkeys(idle)


class ApplySettings(ReadOptions):
    """The options of `apply`."""

    top: Limit = most_kept(3, "Most items to recommend for a row.")
