"""Tells a plain table from order lines and from a one-hot table."""

import numpy as np

from sigmine.columns.cells import Cells, runs
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.texts import Texts
from sigmine.errors import DataError, OptionError
from sigmine.read.layouts.column_roles import item_columns, names_identifier, order_columns
from sigmine.read.parts import Intake, TablePart
from sigmine.read.tables import column_names
from sigmine.wording import find_column, listing, quote

_BOOLEANS = ("true", "True", "TRUE", "false", "False", "FALSE")


def settle_layout(part: TablePart, intake: Intake) -> None:
    """Set the layout, and the columns of order lines, from the first part."""
    options, like = intake.options, intake.like
    if not intake.layout and options.item_column is not None:
        intake.layout = "long"
    if not intake.layout and like and like.layout == "table":
        intake.layout = "table"
    if intake.layout not in (None, "long"):
        return
    names = column_names(part)
    orders, items = _candidates(names, intake)
    if not intake.layout:
        if not options.names and _are_order_lines(part, names, orders, items, intake):
            intake.layout = "long"
        else:
            intake.layout = "onehot" if like or _all_boolean(part, intake) else "table"
            return
    if len(names) == 2:
        orders = orders or [name for name in names if name not in items][:1]
        items = items or [name for name in names if name not in orders][-1:]
    if len(orders) != 1 or len(items) != 1 or orders == items:
        raise OptionError(
            "Order lines need an --id-column and a different --item-column. "
            f"{intake.name} has {listing(names, 8)}."
        )
    intake.order_columns = (orders[0], items[0])


def _candidates(names: list[str], intake: Intake) -> tuple[list[str], list[str]]:
    """The columns that may hold the order, and those that may hold the item."""
    options, like = intake.options, intake.like
    orders = order_columns(names)
    items = item_columns(names) if orders or intake.layout or options.id_column else []
    if like and like.order_columns and set(like.order_columns) <= set(names):
        orders, items = ([name] for name in like.order_columns)
    if options.id_column is not None:
        orders = [names[find_column(options.id_column, names, intake.name)]]
    if options.item_column is not None:
        items = [names[find_column(options.item_column, names, intake.name)]]
    return orders, items


def _are_order_lines(
    part: TablePart, names: list[str], orders: list[str], items: list[str], intake: Intake
) -> bool:
    if orders and items:
        if len(names) == 2 or intake.like:
            return True
        cells = part.columns[names.index(orders[0])]
        if not _repeats(cells):
            return False
        if len(orders) == len(items) == 1 and _has_many_values(cells):
            return True
        raise _doubt(intake, orders[0], items)
    if len(names) == 2 and _repeats(part.columns[0]) and _may_be_orders(part, names[0], orders):
        raise _doubt(intake, names[0], names[1:])
    return False


def _repeats(cells: Cells) -> bool:
    values = cells.values
    known = cells.counts()[~cells.blanks()]
    if known.max(initial=0) > 1:
        return True
    filled = [value for value in values.tolist() if value == value and value != ""]
    return len(set(filled)) < len(filled)


def _has_many_values(cells: Cells) -> bool:
    """Unlike a column such as `visit`, with the values first and second."""
    return len(cells.values) > min(len(cells.codes) // 50, 100)


def _may_be_orders(part: TablePart, name: str, orders: list[str]) -> bool:
    """Two columns: a named identifier, or runs of keys beside words that never repeat in a run."""
    keys, values = part.columns
    if name in orders or names_identifier(name) or name.lower() in ("customer", "user"):
        return True
    if not isinstance(values.values, Texts) or not parse_numbers(values.values, ".", True)[1]:
        return False
    if not 10 < len(keys.values) == len(runs(keys.codes)):
        return False
    pairs = np.sort(keys.codes.astype(np.int64) << 32 | values.codes)
    return len(runs(pairs)) > 0.8 * len(pairs)


def _doubt(intake: Intake, order: str, items: list[str]) -> DataError:
    which = f" (or {listing(items[1:])})" if items[1:] else ""
    return DataError(
        f"{intake.name} may be a table or order lines, since {quote(order)} repeats. Pass --layout "
        f"table, or --id-column {quote(order)} --item-column {quote(items[0])}{which}."
    )


def _all_boolean(part: TablePart, intake: Intake) -> bool:
    """Whether every cell is true or false, but for a first column that labels the rows."""
    first = part.names[0]
    is_label = not first or names_identifier(first) or bool(order_columns([first]))
    columns = part.columns[is_label or first == intake.options.id_column :]
    for cells in columns:
        if not isinstance(cells.values, Texts) or not cells.values.among(_BOOLEANS).all():
            return False
    if columns:
        intake.note("Only true cells are items. --layout table makes items of false ones too.")
    return bool(columns)
