"""`sigmine evaluate`."""

from typing import Any

import sigmine
from sigmine.cli import options
from sigmine.cli.run import run


@options.command(
    [options.RULES, options.DATA],
    options.TESTING,
    options.INPUT_FOR_SAVED_RULES,
    options.OUTPUT,
    options.RUNNING,
)
def evaluate(**given: Any) -> None:
    """Test saved rules on new data.

    RULES.json is the JSON result of mine or holdout. DATA is encoded with its items and ranges.
    """
    run(sigmine.evaluate, given)
