"""`sigmine mine`."""

from typing import Any

import sigmine
from sigmine.cli import options
from sigmine.cli.run import run
from sigmine.options.settings import MineSettings


@options.command(
    [options.DATA],
    *options.searching(MineSettings, "rules"),
    options.WITHIN_SEARCH,
    options.INPUT,
    options.OUTPUT,
    options.RUNNING,
)
def mine(**given: Any) -> None:
    """Find the top rules that are statistically significant.

    The test allows for every rule that could have been found, so no minimum support is needed.

    DATA is a table, baskets or order lines: one file, several read as one, or - for standard input.
    """
    run(sigmine.mine, given)
