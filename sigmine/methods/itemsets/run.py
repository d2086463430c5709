"""`itemsets`: the top sets of items that go together however they are split in two."""

from typing import Unpack

import numpy as np

from sigmine.engine.query import ItemsetQuery
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.itemsets.arrays import Itemsets
from sigmine.methods.itemsets.result import ItemsetList
from sigmine.methods.itemsets.search import find_itemsets
from sigmine.methods.rules.queries import fewest_rows, rank_names
from sigmine.methods.steps import Prepared, describe_settings, describe_space, sort_keywords
from sigmine.options.choices import MAX_ITEMSET_SIZE
from sigmine.options.keywords import ItemsetKeywords
from sigmine.options.settings import ItemsetSettings
from sigmine.parallel.launch import open_runner
from sigmine.read.reader import read
from sigmine.results.base import Run
from sigmine.stats.corrections import critical_values, itemset_penalties, penalise
from sigmine.stats.space import count_sets


def itemsets(data: object, **options: Unpack[ItemsetKeywords]) -> ItemsetList:
    """Find the exact top productive, non-redundant itemsets, and mark the self-sufficient ones.

    `data` is as for `mine`. The keywords are the options of `sigmine itemsets`, with underscores.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> [str(itemset) for itemset in itemsets(baskets)]
    ['milk & tea']
    """
    settings, reading, running = sort_keywords(ItemsetSettings, options)
    prepared = Prepared(read(data, reading), reading, settings.exclude)
    literals, names = prepared.literals, prepared.dataset.item_names
    allowed = literals.remaining(settings.exclude)[: len(names)]
    per_column = literals.per_column(allowed)
    largest = min(settings.max_size or MAX_ITEMSET_SIZE, max(int(np.count_nonzero(per_column)), 2))
    space = count_sets(per_column, largest)[2:]
    penalties = itemset_penalties(space)
    query = ItemsetQuery(
        allowed=allowed,
        name_rank=rank_names(names),
        log_critical=critical_values(settings.alpha, penalties),
        top=settings.top,
        by=settings.by,
        min_count=fewest_rows(prepared.index.rows, settings.min_support, settings.min_count),
    )
    with open_runner(**running.as_dict()) as runner:
        found, complete = find_itemsets(prepared.index, query, runner)

    # Self-sufficiency is judged against the whole list, so an unfinished search lists nothing.
    listed = (found.self_sufficient | (not settings.hide_explained)) & complete
    found = Itemsets(**{name: values[listed] for name, values in vars(found).items()})
    sizes = np.count_nonzero(found.items != NO_LITERAL, axis=1)
    search = describe_space(space, settings.alpha, penalties)
    search |= {"complete": complete, "seconds": prepared.seconds()}
    described = describe_settings(settings, reading)
    run = Run("itemsets", described, prepared.data, search, prepared.notes)
    return ItemsetList(run, found, penalise(found.log_p, sizes - 2, penalties), names)
