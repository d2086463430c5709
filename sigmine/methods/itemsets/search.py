"""Finds the top productive, non-redundant itemsets, and marks the self-sufficient ones."""

import numpy as np

from sigmine.engine.index import Index
from sigmine.engine.query import ItemsetQuery, RuleQuery
from sigmine.engine.sweeps import Search, SearchJob
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.itemsets.arrays import Itemsets
from sigmine.methods.itemsets.sufficiency import self_sufficient
from sigmine.methods.itemsets.walker import ItemsetWalker
from sigmine.parallel.runner import Runner


def find_itemsets(index: Index, query: ItemsetQuery, runner: Runner) -> tuple[Itemsets, bool]:
    """The top itemsets in order, and whether the search ran to its end. If not, none is listed:
    an itemset's mark depends on which others are in the list."""
    search = Search(SearchJob(index, _as_rules(query), ItemsetWalker), runner)
    complete = search.run("Itemsets")
    entries = search.ranking.ranked()[: None if complete else 0]
    sizes = entries["size"]
    items = entries["literals"][:, : sizes.max(initial=2)].copy()
    items[np.arange(items.shape[1]) >= sizes[:, None]] = NO_LITERAL
    count = entries["count"].astype(np.int64)
    observed, expected = count * index.rows, entries["cover"].astype(np.int64) * entries["total"]
    listed = [tuple(row[:size]) for row, size in zip(items.tolist(), sizes.tolist(), strict=True)]
    found = Itemsets(
        items,
        count,
        leverage=(observed - expected) / index.rows**2,
        lift=observed / expected,
        log_p=entries["log_p"].copy(),
        self_sufficient=self_sufficient(index, listed, query.log_critical),
    )
    return found, complete


def _as_rules(query: ItemsetQuery) -> RuleQuery:
    """The query for rules whose bounds hold for the itemsets."""
    allowed = np.concatenate([query.allowed, np.zeros_like(query.allowed)])
    return RuleQuery(
        in_antecedent=allowed,
        in_consequent=allowed,
        name_rank=query.name_rank,
        log_critical=query.log_critical,
        top=query.top,
        by=query.by,
        filter="significant",
        min_count=query.min_count,
        on_known_rows=False,
    )
