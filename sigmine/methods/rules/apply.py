"""`apply`: the saved rules that fire for each new row, and what they recommend."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sigmine.items.codebook import Codebook
from sigmine.items.encoder import encode, unmatched_notes
from sigmine.methods.rules.applied import Applied, Matches
from sigmine.methods.rules.matching import match_rules
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.saved import RuleSource, items_of, load_rules, standing_rules
from sigmine.options.declare import takes
from sigmine.options.settings import ApplySettings
from sigmine.read.reader import read_batches
from sigmine.read.source import Source


@takes(ApplySettings)
def apply(rules: RuleSource, data: object, settings: ApplySettings) -> Applied:
    """For each row, the rules whose antecedent it holds, and the `top` consequents that it lacks.

    `rules` is a result or the path of its JSON; rejected rules are not used. Consequents are
    ranked by their best rule. The data is read when the result is iterated or written, a batch at
    a time, and may lack a column that only consequents use.

    >>> import sigmine
    >>> found = sigmine.mine([["tea", "milk"]] * 20 + [["beer"]] * 20)
    >>> [row.recommended for row in apply(found, [["tea"], ["tea", "milk"]])]
    [('milk',), ()]
    """
    saved = load_rules(rules)
    return Applied(saved, partial(_matches, saved, data, settings))


def _matches(saved: RuleSet, data: object, settings: ApplySettings) -> Iterator[Matches]:
    rules, positions = standing_rules(saved)
    required, optional = items_of(rules.antecedents, saved), items_of(rules.consequents, saved)
    for batch in read_batches(data, settings, like=saved.codebook):
        needed = required
        if saved.codebook.columns:
            needed = np.append(required, optional[_readable(saved.codebook, batch)[optional]])
        ids, dataset = batch.row_ids(), encode(batch, saved.codebook, needed)
        doubts = unmatched_notes(dataset)
        for rows, (starts, fired), (best_starts, best) in match_rules(rules, dataset, settings.top):
            if len(rules) < len(saved):
                fired, best = positions[fired], positions[best]
            yield Matches(ids[rows], starts, fired, best_starts, best, batch.notes, doubts)


def _readable(codebook: Codebook, table: Source) -> NDArray[np.bool_]:
    """For each item, whether the rows have its column, if it has one."""
    names = set(table.column_names)
    present = [column.name in names for column in codebook.columns]
    sizes = [len(column.item_names) for column in codebook.columns]
    return np.repeat([True, *present], [codebook.basket_items, *sizes])
