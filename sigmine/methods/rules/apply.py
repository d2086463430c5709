"""`apply`: the saved rules that fire for each new row, and what they recommend."""

from collections.abc import Iterator
from functools import partial
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from sigmine.items.encoder import encode, unmatched_notes
from sigmine.items.encoding import Encoding
from sigmine.methods.rules.applied import Applied, Matches
from sigmine.methods.rules.matching import match_rules
from sigmine.methods.rules.result import RuleSet
from sigmine.methods.rules.saved import RuleSource, items_of, standing_rules
from sigmine.methods.steps import read_options
from sigmine.options.keywords import ApplyKeywords
from sigmine.options.reading import ReadOptions
from sigmine.options.settings import ApplySettings
from sigmine.read.reader import read_batches
from sigmine.read.source import Source
from sigmine.results.saved import load_rules


def apply(rules: RuleSource, data: object, **options: Unpack[ApplyKeywords]) -> Applied:
    """For each row, the rules whose antecedent it holds, and the `top` consequents that it lacks.

    `rules` is a result or the path of its JSON; rejected rules are not used. Consequents are
    ranked by their best rule. The data is read when the result is iterated or written, a batch at
    a time, and may lack a column that only consequents use.

    >>> import sigmine
    >>> found = sigmine.mine([["tea", "milk"]] * 20 + [["beer"]] * 20)
    >>> [row.recommended for row in apply(found, [["tea"], ["tea", "milk"]])]
    [('milk',), ()]
    """
    rest = dict(options)
    settings = ApplySettings.take(rest)
    reading = read_options(rest, list(ApplySettings.CHECKS))
    saved = load_rules(rules)
    return Applied(saved, partial(_matches, saved, data, reading, settings.top))


def _matches(
    saved: RuleSet, data: object, reading: ReadOptions, top: int | None
) -> Iterator[Matches]:
    rules, positions = standing_rules(saved)
    required, optional = items_of(rules.antecedents, saved), items_of(rules.consequents, saved)
    for batch in read_batches(data, reading, like=saved.encoding):
        needed = required
        if saved.encoding.columns:
            needed = np.append(required, optional[_readable(saved.encoding, batch)[optional]])
        ids, dataset = batch.row_ids(), encode(batch, saved.encoding, needed)
        notes = unmatched_notes(dataset)
        for rows, (starts, fired), (best_starts, best) in match_rules(rules, dataset, top):
            if len(rules) < len(saved):
                fired, best = positions[fired], positions[best]
            yield Matches(ids[rows], starts, fired, best_starts, best, notes)


def _readable(encoding: Encoding, table: Source) -> NDArray[np.bool_]:
    """For each item, whether the table has its column."""
    names = set(table.column_names)
    present = [column.name in names for column in encoding.columns]
    return np.repeat(present, [len(column.item_names) for column in encoding.columns])
