"""`itemsets`: the top sets of items that go together however they are split in two."""

import numpy as np

from sigmine.engine.query import ItemsetQuery, fewest_rows, rank_names
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.itemsets.result import ItemsetList
from sigmine.methods.itemsets.search import find_itemsets
from sigmine.methods.steps import Prepared, runner_for
from sigmine.options.choices import MAX_ITEMSET_SIZE
from sigmine.options.declare import takes
from sigmine.options.settings import ItemsetSettings
from sigmine.read.reader import read
from sigmine.results.base import pick
from sigmine.results.run import CorrectedSearch, Run
from sigmine.stats.corrections import FOR_ITEMSETS
from sigmine.stats.space import count_sets


@takes(ItemsetSettings)
def itemsets(data: object, settings: ItemsetSettings) -> ItemsetList:
    """Find the exact top productive, non-redundant itemsets, and mark the self-sufficient ones.

    `data` is as for `mine`.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> [str(itemset) for itemset in itemsets(baskets)]
    ['milk & tea']
    """
    prepared = Prepared(read(data, settings), settings, settings.exclude)
    literals, names = prepared.literals, prepared.dataset.item_names
    allowed = literals.remaining(settings.exclude)[: len(names)]
    per_column = literals.per_column(allowed)
    largest = min(settings.max_size or MAX_ITEMSET_SIZE, max(int(np.count_nonzero(per_column)), 2))
    space = count_sets(per_column, largest)[2:]
    query = ItemsetQuery(
        allowed=allowed,
        name_rank=rank_names(names),
        log_critical=FOR_ITEMSETS.log_critical(settings.alpha, space),
        top=settings.top,
        by=settings.by,
        min_count=fewest_rows(prepared.index.rows, settings.min_support, settings.min_count),
    )
    with runner_for(settings) as runner:
        found, complete = find_itemsets(prepared.index, query, runner)

    found = pick(found, found.self_sufficient | (not settings.hide_explained))
    sizes = np.count_nonzero(found.items != NO_LITERAL, axis=1)
    search = CorrectedSearch(
        complete=complete,
        seconds=prepared.seconds(),
        rule_space=sum(space),
        log10_critical=FOR_ITEMSETS.log10_critical(settings.alpha, space),
    )
    run = Run("itemsets", settings, prepared.data, search, prepared.notes)
    return ItemsetList(run, found, FOR_ITEMSETS.adjust(found.log_p, sizes - 2, space), names)
