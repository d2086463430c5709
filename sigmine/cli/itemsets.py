"""`sigmine itemsets`."""

from typing import Any

import sigmine
from sigmine.cli import options
from sigmine.cli.run import run
from sigmine.options.settings import ItemsetMeasure, ItemsetSettings

_SEARCH = [
    options.top("How many itemsets to keep.", ItemsetSettings.top),
    options.option("--by", ItemsetMeasure, "Measure to rank by.", ItemsetSettings.by),
    options.option("--max-size N|all", options.CountOrAll(), "Most items in a set.", "all"),
    options.option("--hide-explained", bool, "Hide itemsets that their supersets explain."),
    options.ALPHA,
]
_LIMITS = [options.MIN_COUNT, options.MIN_SUPPORT, options.EXCLUDE]


@options.command(
    [options.DATA],
    ("Search", _SEARCH),
    ("Limits", _LIMITS),
    options.INPUT,
    options.OUTPUT,
    options.RUNNING,
)
def itemsets(**given: Any) -> None:
    """Find the top self-sufficient itemsets.

    An itemset is one line where mine lists every direction of the same association.

    DATA is a table, baskets or order lines: one file, several read as one, or - for standard input.
    """
    run(sigmine.itemsets, given)
