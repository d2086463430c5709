"""`sigmine holdout`."""

from typing import Any

import sigmine
from sigmine.cli import options
from sigmine.cli.run import run
from sigmine.options.settings import HoldoutSettings

_SPLIT = [
    options.option(
        "--holdout-fraction SHARE",
        float,
        "Share of the rows to test on.",
        HoldoutSettings.holdout_fraction,
    ),
    options.option(
        "--holdout-file FILE", options.FILE, "Test on this file, and explore all of DATA."
    ),
    options.option(
        "--explore-alpha RISK",
        float,
        "Uncorrected level for candidates under --filter significant.",
        HoldoutSettings.explore_alpha,
    ),
]


@options.command(
    [options.DATA],
    *options.searching(
        HoldoutSettings, "candidates", "; significant under --by lift or confidence"
    ),
    ("Split", _SPLIT),
    options.TESTING,
    options.INPUT,
    options.OUTPUT,
    options.RUNNING,
)
def holdout(**given: Any) -> None:
    """Find rules on some rows, and test them on the others.

    The measures are those of the rows tested, so the search has not flattered them.

    DATA is a table, baskets or order lines: one file, several read as one, or - for standard input.
    """
    run(sigmine.holdout, given)
