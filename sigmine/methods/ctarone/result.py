"""The result of `ctarone`."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.ctarone.sets import NO_FEATURE, MeasuredSets
from sigmine.methods.ctarone.table import RankTable
from sigmine.output.columns import Column, Lists, Names, NameTable
from sigmine.output.spelling import p_text
from sigmine.results.base import Result, Run, p_columns
from sigmine.results.sentences import any_false, counted, huge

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


class Combinations(Result[Combination]):
    """Sets of features whose product of ranks differs by class, smallest p-value first."""

    key = "combinations"
    record = Combination
    shown = (
        "features",
        "higher_in",
        "p_adjusted",
        "statistic",
        "best_subset_statistic",
        "best_subset",
    )
    plotted = ("best_subset_statistic", "statistic", "copula_support")

    def __init__(
        self,
        run: Run,
        sets: MeasuredSets,
        log_p: NDArray[np.float64],
        log_p_adjusted: NDArray[np.float64],
        feature_names: NameTable,
        table: RankTable | None = None,
    ) -> None:
        """The report draws on `table`, which is neither saved nor pickled."""
        super().__init__(run)
        self.sets, self.log_p, self.log_p_adjusted = sets, log_p, log_p_adjusted
        self.feature_names = feature_names
        self._table = table

    def __len__(self) -> int:
        return len(self.log_p)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_table": None}

    @property
    def guarantee(self) -> str:
        return any_false("combinations", self.settings["alpha"])

    def _columns(self) -> dict[str, Column]:
        sets = self.sets
        dropped = sets.dropped[:, None]
        in_subset = (sets.features != dropped) & (dropped != NO_FEATURE)
        return {
            "features": Lists.from_padded(sets.features, self.feature_names),
            "copula_support": sets.support,
            "higher_in": Names(sets.higher_in, list(self.data["classes"])),
            "statistic": sets.statistic,
            "best_subset_statistic": sets.best_subset_statistic,
            **p_columns(self.log_p, self.log_p_adjusted),
            "best_subset": Lists.from_padded(
                np.where(in_subset, sets.features, NO_FEATURE), self.feature_names
            ),
        }

    def _detail(self, position: int) -> dict[str, Any]:
        if self._table is None:
            return {}
        features = self.sets.features[position]
        products = self._table.known_products(features[features != NO_FEATURE].tolist())
        return {"boxes": list(map(_box, self.data["classes"], products))}

    def _findings(self) -> list[str]:
        classes = (
            f"{name} ({counted(rows, 'row')})" for name, rows in self.data["classes"].items()
        )
        lines = [
            f"Compared {' with '.join(classes)} on {counted(self.data['features'], 'feature')}."
        ]
        if incomplete := self.data["rows_with_missing"]:
            lines.append(
                f"A value is missing in {counted(incomplete, 'row')}. A set must also pass its "
                "test on the rows where all its features are known."
            )
        if not self.complete:
            return [
                *lines,
                "Incomplete: the time limit stopped the search. Nothing is listed, for the "
                "critical value is known only when it has finished.",
            ]
        if self.search["limited_by_budget"]:
            lines.append(
                f"Larger sets than {counted(self.search['max_size'], 'feature')} would exceed the "
                "work budget, and were not tried. --max-size N or --max-size all overrides it."
            )
        return [*lines, self._family(), self._found()]

    def _family(self) -> str:
        testable, size = self.search["testable"], self.search["max_size"]
        if not testable:
            return "No set is testable: with these class sizes, none could reach significance."
        kind = "testable set" if self.settings["correction"] == "tarone" else "set"
        sets = f"{huge(testable)} {kind}{'s' * (testable != 1)}"
        sets += f" of up to {counted(size, 'feature')}" if size else " of any size"
        if self.settings["correction"] == "permutation":
            return (
                f"Tested {sets} against {counted(self.settings['permutations'], 'shuffle')} of the "
                f"class: critical correlation {self.search['critical_statistic']:.3g}."
            )
        level = math.log10(self.settings["alpha"]) - math.log10(testable)
        return f"G-test of {sets}: critical value {p_text(level, 3)}."

    def _found(self) -> str:
        significant: int = self.search["significant"]
        if not significant:
            advice = (
                " The G-test is very cautious with ranks; --correction permutation bounds the "
                "same risk with more power."
            )
            is_cautious: bool = self.settings["correction"] != "permutation"
            return "Found no significant combination." + advice * is_cautious
        found = f"Found {counted(significant, 'significant combination')}"
        is_cut = self.settings["top"] == len(self) < significant
        if self.settings["improving"]:
            listed = f"the top {len(self):,} of those" if is_cut else f"the {len(self):,}"
            return f"{found}; listed {listed} that beat their subsets."
        found += f"; listed the top {len(self):,} by p-value." if is_cut else "."
        if (self.sets.statistic <= self.sets.best_subset_statistic).any():
            found += " Some are no stronger than a subset; --improving leaves those out."
        return found

    @classmethod
    def _restore(cls, run: Run, document: dict[str, Any], fields: "Fields") -> Self:
        numbers: dict[str, int] = {}
        features = fields.lists("features", lambda name: numbers.setdefault(name, len(numbers)))
        subsets = fields.lists("best_subset", numbers.get, allow_empty=True)
        dropped = np.where(
            np.diff(subsets.starts), _totals(features) - _totals(subsets), NO_FEATURE
        )
        classes = {name: number for number, name in enumerate(run.data["classes"])}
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
