"""`sigmine inspect`."""

from typing import Any

import sigmine
from sigmine.cli import options
from sigmine.cli.run import run


@options.command([options.DATA], options.INPUT, options.PAGE_OUTPUT, options.OTHER)
def inspect(**given: Any) -> None:
    """Show how a file is read: its layout, columns and items.

    DATA is a table, baskets or order lines: one file, several read as one, or - for standard input.
    """
    from sigmine.methods.inspect.page import InspectionPage

    run(lambda **keywords: InspectionPage(sigmine.inspect(**keywords)), given)
