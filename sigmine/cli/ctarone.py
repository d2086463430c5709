"""`sigmine ctarone`."""

from typing import Any

import sigmine
from sigmine.cli import options
from sigmine.cli.options import option
from sigmine.cli.run import run
from sigmine.options.ctarone import PERMUTATION_SIZE, CtaroneCorrection, CtaroneSettings

_CLASS = [
    option("--target COLUMN", str, "Column that holds the class: a name or a number."),
    option("--class-file FILE", options.FILE, "The class of each row instead, one label a line."),
    option("--positive VALUE", str, "Set this class against all the others."),
]
_SEARCH = [
    option(
        "--max-size N|all",
        options.CountOrAll(),
        "Most features in a set.",
        f"what the work budget allows; at most {PERMUTATION_SIZE} for permutation",
    ),
    options.top("How many sets to keep, by p-value.", CtaroneSettings.top),
    option("--improving", bool, "Keep only sets that beat each subset one feature smaller."),
    option("--exclude NAME", str, "Leave out a column or a glob. Repeatable.", multiple=True),
]
_ERROR_CONTROL = [
    options.ALPHA,
    option(
        "--correction",
        CtaroneCorrection,
        "How to allow for the number of sets. permutation has the most power.",
        CtaroneSettings.correction,
    ),
    option("--permutations N", int, "Shuffles of the class.", CtaroneSettings.permutations),
    option("--seed N", int, "Seed for the shuffles.", CtaroneSettings.seed),
]


@options.command(
    [options.DATA],
    ("Class", _CLASS),
    ("Search", _SEARCH),
    ("Error control", _ERROR_CONTROL),
    options.INPUT,
    options.OUTPUT,
    options.RUNNING,
)
def ctarone(**given: Any) -> None:
    """Find significant combinations of continuous features.

    Each feature is replaced by its ranks, and a set of features is listed when their product
    differs between two classes by more than chance explains.

    DATA is a table: one file, several read as one, or - for standard input.
    """
    run(sigmine.ctarone, given)
