"""`sigmine explain`."""

from typing import Any

import click

import sigmine
from sigmine.cli import options
from sigmine.cli.run import run
from sigmine.options.settings import MineSettings


@options.command(
    [options.DATA, click.Argument(["rule"])],
    *options.searching(MineSettings, "rules"),
    options.WITHIN_SEARCH,
    options.INPUT,
    options.PAGE_OUTPUT,
    options.RUNNING,
)
def explain(**given: Any) -> None:
    """Show one rule's tests, and why it is in or out.

    RULE is written "a & b -> c". The verdict is that of mine with the same options.
    """
    run(sigmine.explain, given)
