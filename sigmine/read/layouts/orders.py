"""Order lines: one basket for each order, whose lines may lie anywhere."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import runs, without_zero_decimals
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.names import item_columns, names_identifier, order_columns
from sigmine.columns.rows import count_codes, place_items, recode
from sigmine.columns.store import StoredColumn
from sigmine.columns.texts import Texts
from sigmine.errors import DataError, OptionError
from sigmine.read.layouts.baskets import filled
from sigmine.read.parts import TablePart
from sigmine.read.reading import Evidence, Reading, Roles
from sigmine.read.source import Source
from sigmine.wording import find_column, listing, option, plural, quote


def evidence(part: TablePart, reading: Reading) -> Evidence | None:
    """A column that is named like an order and repeats, and one named like an item."""
    names = part.names()
    orders, items = _candidates(names, reading)
    if reading.options.names:
        return None
    if orders and items:
        cells = part.columns[names.index(orders[0])]
        if len(names) == 2 or reading.like:
            return as_given(part, reading)
        if not cells.repeats(~cells.blanks()):
            return None
        # Unlike a column such as `visit`, with the values first and second.
        if len(orders) == len(items) == 1 and len(cells.values) > min(part.rows // 50, 100):
            return as_given(part, reading)
    elif len(names) == 2 and _may_be_orders(part, names[0], orders):
        orders, items = names[:1], names[1:]
    else:
        return None
    return Evidence(
        "long",
        doubt=f"may be a table or order lines, since {quote(orders[0])} repeats. Pass "
        f"{option('layout', 'table')}, or {option('id_column', orders[0])} "
        f"{option('item_column', items[0])}"
        f"{f' (or {listing(items[1:])})' if items[1:] else ''}.",
    )


def as_given(part: TablePart, reading: Reading) -> Evidence:
    """The columns of what is known to be order lines."""
    names = part.names()
    orders, items = _candidates(names, reading)
    if len(names) == 2:
        orders = orders or [name for name in names if name not in items][:1]
        items = items or [name for name in names if name not in orders][-1:]
    if len(orders) != 1 or len(items) != 1 or orders == items:
        raise OptionError(
            f"Order lines need {option('id_column')} and a different {option('item_column')}. "
            f"{reading.name} has {listing(names, 8)}."
        )
    return Evidence("long", Roles(orders, items))


def _candidates(names: list[str], reading: Reading) -> tuple[list[str], list[str]]:
    """The columns that may hold the order, and those that may hold the item."""
    given, like = reading.options, reading.like
    orders = order_columns(names)
    items = item_columns(names) if orders or reading.layout or given.id_column else []
    if like and like.roles.order and {*like.roles.order, *like.roles.items} <= set(names):
        orders, items = list(like.roles.order), list(like.roles.items)
    if given.id_column is not None:
        orders = [names[find_column(given.id_column, names, reading.name)]]
    if given.item_column is not None:
        items = [names[find_column(given.item_column, names, reading.name)]]
    return orders, items


def _may_be_orders(part: TablePart, name: str, orders: list[str]) -> bool:
    """Two columns: a named identifier, or runs of keys beside words that never repeat in a run."""
    keys, values = part.columns
    if not keys.repeats(~keys.blanks()):
        return False
    if name in orders or names_identifier(name) or name.lower() in ("customer", "user"):
        return True
    if not isinstance(values.values, Texts) or not parse_numbers(values.values, ".", True)[1]:
        return False
    if not 10 < len(keys.values) == len(runs(keys.codes)):
        return False
    pairs = np.sort(keys.codes.astype(np.int64) << 32 | values.codes)
    return len(runs(pairs)) > 0.8 * len(pairs)


def group(table: Source) -> Source:
    """One basket an order. No whole column is held as text."""
    order, item = map(table.column, [*table.reading.roles.order, *table.reading.roles.items])
    (orders, count), names, blanks = _number_orders(order, table), Dictionary(), 0
    starts, items = (
        np.append(0, count_codes(orders, count).cumsum()),
        np.empty(table.rows, np.int32),
    )
    first_lines, free, line = np.empty(count, np.int64), starts.copy(), 0
    first_lines[orders[::-1]] = np.arange(table.rows, dtype=np.uint32)[::-1]  # the last write stays
    for cells in item.pieces():
        these = orders[line : (line := line + len(cells.codes))]
        place_items(free, these, recode(cells.codes, names.add_texts(cells.texts())), items)
        blanks += cells.counts()[cells.blanks()].sum()
    how = f"{table.description}, {quote(item.name)} by {quote(order.name)}"
    source = replace(
        table, origin=table.origin._replace(description=how), id_column=order, line_orders=orders
    )
    source = source.without(item.name).take(first_lines)
    if blanks:
        source = source.noting(f"No item is named on {plural(blanks, 'order line')}.")
    return filled(source, without_zero_decimals(names.values()).tolist(), starts, items)


def _number_orders(column: StoredColumn, table: Source) -> tuple[NDArray[np.uint32], int]:
    """Each line's order, and the number of orders."""
    known, orders, line = Dictionary(), np.empty(table.rows, np.uint32), 0
    for cells in column.pieces():
        if (blank := cells.blanks()).any():
            place = table.place(line + cells.first_row(blank))
            raise DataError(f"{place}: column {quote(column.name)} names no order.")
        codes = recode(cells.codes, known.add_texts(without_zero_decimals(cells.texts())))
        orders[line : (line := line + len(codes))] = codes
    return orders, len(known)
