"""The one place that decides how an input is read, by weighing each layout's evidence.

An option wins, then the way that earlier data was read, then plain evidence. Doubt is an error.
"""

from collections.abc import Iterator
from typing import Any

from sigmine.columns.names import check_patterns, names_order_lines
from sigmine.errors import DataError, OptionError
from sigmine.options.reading import split_assignment
from sigmine.read.layouts import baskets, onehot, orders, table
from sigmine.read.layouts.head import Head
from sigmine.read.parts import BasketPart, Part, TablePart
from sigmine.read.reading import Evidence, Reading
from sigmine.read.source import Source
from sigmine.wording import option

_RIVALS_OF_A_TABLE = (orders.evidence, onehot.evidence)


def lines_are_baskets(head: Head, delimiter: str, reading: Reading) -> bool:
    """Text is split into columns or into items, so this much is decided from its first lines."""
    options, like = reading.options, reading.like
    if reading.layout:
        return reading.layout == "baskets"
    if options.names or options.id_column is not None or options.item_column is not None:
        return False
    if head.has_suffix("itl|baskets?"):
        return True
    if like and like.layout == "table":
        return False
    if like and like.layout == "baskets":
        return not (names_order_lines(head.rows[0]) or onehot.holds_flags(head))
    if table.lines_are_columns(head, delimiter, not options.no_header):
        return False
    baskets.check_first_line(head)
    return True


def settle(part: Part, reading: Reading) -> tuple[Part, Reading]:
    """The first part with a note on how it is read, and the reading of all parts."""
    reading = reading._replace(layout=reading.layout or part.origin.layout)
    names = part.names() if isinstance(part, TablePart) else []
    for name in ("numeric", "categorical", "tick_box", "cut", "order"):
        given = getattr(reading.options, name)
        patterns = (
            [split_assignment(text)[0] for text in given] if name in ("cut", "order") else given
        )
        check_patterns(name, patterns, names)
    found = _weigh(part, reading)
    if found.doubt:
        raise DataError(f"{reading.name} {found.doubt}")
    settled = reading._replace(layout=found.layout, roles=found.roles, has_columns=bool(names))
    return part._replace(origin=part.origin.noting(found.note)), settled


def _weigh(part: Part, reading: Reading) -> Evidence:
    if isinstance(part, BasketPart):
        return Evidence(reading.layout or "baskets")
    if reading.layout == "long" or reading.options.item_column is not None:
        return orders.as_given(part, reading)
    if reading.layout or (reading.like and reading.like.layout == "table"):
        return Evidence(reading.layout or "table")
    claims = (evidence(part, reading) for evidence in _RIVALS_OF_A_TABLE)
    return next(filter(None, claims), Evidence("table"))


def build(parts: Iterator[Any], reading: Reading) -> Source:
    if not reading.has_columns:
        return baskets.join(parts, reading)
    source = table.join(parts, reading)
    if reading.layout != "table":
        return orders.group(source) if reading.layout == "long" else onehot.tick(source)
    if reading.options.max_basket_size is not None:
        raise OptionError(f"{option('max_basket_size')} is for baskets. {source.name} is a table.")
    return source
