"""`sigmine apply`."""

from typing import Any

import sigmine
from sigmine.cli import options
from sigmine.cli.run import run
from sigmine.options.settings import ApplySettings
from sigmine.output.files import ROW_FORMATS


@options.command(
    [options.RULES, options.DATA],
    ("Recommendations", [options.top("Most items to recommend for a row.", ApplySettings.top)]),
    options.INPUT_FOR_SAVED_RULES,
    options.output(ROW_FORMATS),
    options.OTHER,
)
def apply(**given: Any) -> None:
    """List the rules that fire for each row, and their advice.

    A rule fires where its antecedent holds, and recommends its consequent if the row lacks it.
    RULES.json is the JSON result of mine, holdout or evaluate; only accepted rules are used.
    """
    run(sigmine.apply, given)
