"""The result of `itemsets`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.itemsets.arrays import Itemsets
from sigmine.options.settings import ItemsetSettings
from sigmine.output.columns import Lists, NameTable, OutputColumn
from sigmine.output.lead import Lead, Rate, in_words
from sigmine.output.spelling import p_text
from sigmine.results.base import Result, p_columns
from sigmine.results.run import CorrectedSearch, Data, Run
from sigmine.stats.corrections import FOR_ITEMSETS
from sigmine.wording import plural

if TYPE_CHECKING:
    from sigmine.results.fields import Fields


@dataclass(frozen=True)
class Itemset:
    """One itemset, with its worst leverage, lift and p-value over all splits in two."""

    items: tuple[str, ...]
    count: int
    support: float
    leverage: float
    lift: float
    self_sufficient: bool
    p_value: float
    p_adjusted: float
    log10_p: float

    def __str__(self) -> str:
        return " & ".join(self.items)


@dataclass(eq=False, repr=False)
class ItemsetList(Result[Itemset]):
    """Productive, non-redundant itemsets, best first."""

    key = "itemsets"
    record = Itemset
    plotted = ("support", "leverage", "lift")
    stored = ("items", "count", "leverage", "lift", "self_sufficient", "log10_p")
    per_row = ("itemsets", "log_p_adjusted")

    run: Run[ItemsetSettings, Data, CorrectedSearch]
    itemsets: Itemsets
    log_p_adjusted: NDArray[np.float64]
    item_names: NameTable

    @property
    def shown(self) -> list[str]:
        return ["items", "count", "leverage", "lift", "p_value", "self_sufficient"]

    def _promise(self) -> str:
        return FOR_ITEMSETS.guarantee("itemsets", self.run.settings.alpha)

    def _columns(self) -> dict[str, OutputColumn]:
        found = self.itemsets
        return {
            "items": Lists.from_padded(found.items, self.item_names),
            "count": found.count,
            "support": found.count / self.run.data.rows,
            "leverage": found.leverage,
            "lift": found.lift,
            "self_sufficient": found.self_sufficient,
            **p_columns(found.log_p, self.log_p_adjusted),
        }

    def _findings(self) -> list[str]:
        if not self.complete:
            return [
                "Incomplete: the time limit stopped the search. Nothing is listed, for "
                "self-sufficiency can be judged only when it has finished."
            ]
        lines = [
            f"Critical value: {p_text(level, 3)} for pairs, and lower for larger sets."
            for level in self.run.search.log10_critical[:1]
            if level is not None
        ]
        if not self._found_count:
            return [*lines, "Found no itemset whose items go together more than chance explains."]
        found = f"Found {plural(self._found_count, 'itemset')}, ranked by {self.run.settings.by}"
        if self.run.settings.hide_explained:
            return [*lines, f"{found}; those that their supersets explain are hidden."]
        sufficient = int(self.itemsets.self_sufficient.sum())
        return [*lines, f"{found}; self-sufficient (no superset explains them): {sufficient:,}."]

    @classmethod
    def _restore(cls, run: Any, document: dict[str, Any], fields: "Fields") -> Self:
        items = fields.lists("items")
        count, leverage, lift = map(fields.numbers, ("count", "leverage", "lift"))
        sufficient = fields.numbers("self_sufficient")
        found = Itemsets(items.padded(), count, leverage, lift, fields.log_p(), sufficient)
        return cls(run, found, fields.log_p_adjusted(), items.names or ())

    def _lead(self, position: int) -> Lead:
        found = self[position]
        expected = found.support / found.lift  # by the split in two that explains the most
        return Lead(
            f"{in_words(found.items)} occur together in {plural(found.count, 'row')}, where chance "
            f"would give about {expected * self.run.data.rows:,.0f}.",
            [Rate("together", found.support), Rate("by chance", expected)],
        )
