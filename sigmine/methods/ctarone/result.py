"""The result of `ctarone`."""

import math
from dataclasses import dataclass, field
from types import NoneType
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.feature_sets import NO_FEATURE, MeasuredSets
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.options.settings import CtaroneSettings
from sigmine.output.columns import Lists, Names, NameTable, OutputColumn
from sigmine.output.lead import Lead, in_words
from sigmine.output.spelling import p_text
from sigmine.results.base import Result, p_columns
from sigmine.results.run import Data, Run, Search
from sigmine.stats.corrections import Correction
from sigmine.wording import huge, option, plural

if TYPE_CHECKING:
    from sigmine.results.fields import Fields

QUARTILES = np.linspace(0, 1, 5)


@dataclass(frozen=True)
class Combination:
    """One significant set of features."""

    features: tuple[str, ...]
    copula_support: float
    higher_in: str
    statistic: float
    best_subset_statistic: float
    p_value: float
    p_adjusted: float
    log10_p: float
    best_subset: tuple[str, ...]

    def __str__(self) -> str:
        return " & ".join(self.features)


@dataclass(kw_only=True, eq=False, repr=False)
class ClassData(Data):
    features: int
    classes: dict[str, int]  # the rows of each, the rarer first
    rows_without_class: int
    rows_with_missing: int
    left_out: dict[str, list[str]]  # columns, by reason


@dataclass(kw_only=True, eq=False, repr=False)
class Family(Search):
    """The sets that were tested. An unfinished search leaves every figure null."""

    testable: int | None = field(default_factory=NoneType)
    significant: int | None = field(default_factory=NoneType)
    critical_statistic: float | None = field(default_factory=NoneType)
    max_size: int | None = field(default_factory=NoneType)
    limited_by_budget: bool | None = None


@dataclass(eq=False, repr=False)
class Combinations(Result[Combination]):
    """Sets of features whose product of ranks differs by class, smallest p-value first."""

    key = "combinations"
    record = Combination
    plotted = ("best_subset_statistic", "statistic", "copula_support")
    per_row = ("sets", "log_p", "log_p_adjusted")
    of_data = ("_table",)

    run: Run[CtaroneSettings, ClassData, Family]
    sets: MeasuredSets
    log_p: NDArray[np.float64]
    log_p_adjusted: NDArray[np.float64]
    feature_names: NameTable
    _table: RankTable | None = None  # for the report

    @property
    def shown(self) -> list[str]:
        statistics = ["statistic", "best_subset_statistic", "best_subset"]
        return ["features", "higher_in", "p_adjusted", *statistics]

    def _promise(self) -> str:
        settings = self.run.settings
        return Correction(settings.correction).guarantee(self.key, settings.alpha) + (
            " That is a claim about each set's product, not about each feature in it: one strong "
            "feature carries the sets that hold it."
        )

    def _columns(self) -> dict[str, OutputColumn]:
        sets = self.sets
        dropped = sets.dropped[:, None]
        in_subset = (sets.features != dropped) & (dropped != NO_FEATURE)
        return {
            "features": Lists.from_padded(sets.features, self.feature_names),
            "copula_support": sets.support,
            "higher_in": Names(sets.higher_in, list(self.run.data.classes)),
            "statistic": sets.statistic,
            "best_subset_statistic": sets.best_subset_statistic,
            **p_columns(self.log_p, self.log_p_adjusted),
            "best_subset": Lists.from_padded(
                np.where(in_subset, sets.features, NO_FEATURE), self.feature_names
            ),
        }

    def _lead(self, position: int) -> Lead:
        found, classes = self[position], self.data["classes"]
        rows, subject = classes[found.higher_in], in_words(found.features)
        return Lead(
            f"{'The product of the ranks of ' * (len(found.features) > 1)}{subject} tends to be "
            f"higher in the {plural(rows, 'row')} of class {found.higher_in} than in the other "
            f"{sum(classes.values()) - rows:,}."
        )

    def _detail(self, position: int) -> dict[str, Any]:
        if self._table is None:
            return {}
        features = self.sets.features[position]
        products = self._table.known_products(features[features != NO_FEATURE].tolist())
        return {"boxes": list(map(_box, self.run.data.classes, products))}

    def _findings(self) -> list[str]:
        classes = (
            f"{name} ({plural(rows, 'row')})" for name, rows in self.run.data.classes.items()
        )
        lines = [
            f"Compared {' with '.join(classes)} on {plural(self.run.data.features, 'feature')}."
        ]
        if incomplete := self.run.data.rows_with_missing:
            lines.append(
                f"A value is missing in {plural(incomplete, 'row')}. A set must also pass its "
                "test on the rows where all its features are known."
            )
        if not self.complete:
            return [
                *lines,
                "Incomplete: the time limit stopped the search. Nothing is listed, for the "
                "critical value is known only when it has finished.",
            ]
        if self.run.search.limited_by_budget:
            lines.append(
                f"Larger sets than {plural(self.run.search.max_size or 0, 'feature')} would "
                f"exceed the work budget, and were not tried. {option('max_size')} with a number, "
                f"or {option('max_size', 'all')}, overrides it."
            )
        return [*lines, self._family(), self._found()]

    def _family(self) -> str:
        testable, size = self.run.search.testable, self.run.search.max_size
        if not testable:
            return "No set is testable: with these class sizes, none could reach significance."
        kind = "testable set" if self.run.settings.correction == "tarone" else "set"
        sets = f"{huge(testable)} {kind}{'s' * (testable != 1)}"
        sets += f" of up to {plural(size, 'feature')}" if size else " of any size"
        if self.run.settings.correction == "permutation":
            return (
                f"Tested {sets} against {plural(self.run.settings.permutations, 'shuffle')} of the "
                f"class: critical correlation {self.run.search.critical_statistic:.3g}."
            )
        level = math.log10(self.run.settings.alpha) - math.log10(testable)
        return f"G-test of {sets}: critical value {p_text(level, 3)}."

    def _found(self) -> str:
        significant = self.run.search.significant
        if not significant:
            advice = (
                f" The G-test is very cautious with ranks; {option('correction', 'permutation')} "
                "bounds the same risk with more power."
            )
            is_cautious = self.run.settings.correction != "permutation"
            return "Found no significant combination." + advice * is_cautious
        found = f"Found {plural(significant, 'significant combination')}"
        is_cut = self.run.settings.top == self._found_count < significant
        if self.run.settings.improving:
            listed = (
                f"the top {self._found_count:,} of those"
                if is_cut
                else f"the {self._found_count:,}"
            )
            return f"{found}; listed {listed} that beat their subsets."
        found += f"; listed the top {self._found_count:,} by p-value." if is_cut else "."
        if (self.sets.statistic <= self.sets.best_subset_statistic).any():
            improving = option("improving", True)
            found += f" Some are no stronger than a subset; {improving} leaves those out."
        return found

    @classmethod
    def _restore(cls, run: Any, document: dict[str, Any], fields: "Fields") -> Self:
        numbers: dict[str, int] = {}
        features = fields.lists("features", lambda name: numbers.setdefault(name, len(numbers)))
        subsets = fields.lists("best_subset", numbers.get, allow_empty=True)
        dropped = np.where(
            np.diff(subsets.starts), _totals(features) - _totals(subsets), NO_FEATURE
        )
        classes = {name: number for number, name in enumerate(run.data.classes)}
        sets = MeasuredSets(
            features.padded(),
            fields.numbers("copula_support"),
            fields.numbers("statistic"),
            fields.numbers("best_subset_statistic"),
            dropped.astype(np.int32),
            fields.names("higher_in", classes.get).ids.astype(np.uint8),
        )
        return cls(run, sets, fields.log_p(), fields.log_p_adjusted(), list(numbers))


def _totals(lists: Lists) -> NDArray[np.int64]:
    """The sum of each list's ids. Those of a set and its subset differ by the one dropped."""
    return np.diff(np.append(0, lists.ids.cumsum())[lists.starts])


def _box(name: str, products: NDArray[np.float64]) -> dict[str, Any]:
    rows = len(products)
    quartiles = np.interp(QUARTILES * (rows - 1), np.arange(rows), np.sort(products))
    return {
        "name": name,
        "rows": rows,
        "mean": float(products.mean()),
        "quantiles": quartiles.tolist(),
    }
