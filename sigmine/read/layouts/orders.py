"""The evidence for order lines, and for the columns that name their orders and items."""

from collections.abc import Sequence

import numpy as np

from sigmine.columns import names as named
from sigmine.columns.cells import Cells, runs
from sigmine.columns.dates import looks_like_date
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.texts import Texts
from sigmine.errors import OptionError
from sigmine.read.layouts.slots import continued_by
from sigmine.read.parts import TablePart
from sigmine.read.reading import Evidence, Reading, Roles
from sigmine.wording import listing, option, options, quote

_SAMPLE_LINES = 20_000
_FEW_COLUMNS = 5


def as_given(part: TablePart, reading: Reading) -> Evidence:
    """The columns of what is known to hold items, a line for each or a line for each basket."""
    names, roles = part.names(), reading.roles
    items = list(roles.items) or named.item_columns(names)
    orders = list(roles.order) or [n for n in named.order_columns(names) if n not in roles.items]
    if reading.layout != "long" and (roles.items[1:] or roles.lists.keys() & roles.items):
        repeated = [name for name in orders[:1] if roles.order or _repeats(*part.pick([name]))]
        found = Roles(roles.order or repeated or continued_by(part, items), items)
        return Evidence(found.layout, found)
    if len(names) == 2:
        orders = orders or [name for name in names if name not in items][:1]
        items = items or [name for name in names if name not in orders][-1:]
    if (
        not (roles.order or len(orders) == 1)
        or not (roles.items or len(items) == 1)
        or (set(orders) & set(items))
    ):
        raise OptionError(
            f"Order lines need {option('id_column')} and a different {option('item_column')}. "
            f"{reading.name} has {listing(names, 8)}."
        )
    note = ""
    if len(orders) == 1 and (days := _day_within(_sample(part), orders[0])):
        note = (
            f"Each {quote(orders[0])} is one basket, though its lines differ in {quote(days[0])}. "
            f"For a basket a visit, pass {option('id_column', orders + days)}."
        )
    return Evidence("long", Roles(orders, items), note)


def by_names(part: TablePart, reading: Reading) -> Evidence | None:
    """A column that is named like an order and repeats, and one named like an item."""
    names, given = part.names(), reading.roles.order
    orders = list(given) or named.order_columns(names)
    items = [name for name in named.item_columns(names) if name not in given] if orders else []
    if not items or reading.options.names:
        return None
    [cells] = part.pick(orders[:1])
    if len(names) == 2 or reading.like:
        return as_given(part, reading)
    if not _repeats(cells):
        return None
    # Unlike a column such as `visit`, with the values first and second.
    has_many = given[1:] or len(cells.values) > min(part.rows // 50, 100)
    if (given or len(orders) == 1) and len(items) == 1 and has_many:
        return as_given(part, reading)
    return _doubt(given or orders[:1], items)


def by_shape(part: TablePart, reading: Reading) -> Evidence | None:
    """An identifier that repeats, beside values that hardly ever repeat under one identifier."""
    names = part.names()
    known = [name for name in names[:_FEW_COLUMNS] if named.names_holder(name)]
    key = (reading.roles.order or known or names)[0]
    if len(names) < 2 or reading.options.names:
        return None
    [cells] = part.pick([key])
    keys = cells._replace(codes=cells.codes[:_SAMPLE_LINES]).without_unused().numbered()
    in_runs = 10 < keys.max() + 1 == len(runs(keys)) < len(keys)
    if not (in_runs or key in known or reading.roles.order) or not _repeats(cells):
        return None
    if len(names) == 2 and named.order_columns([key]):
        return _doubt([key], [name for name in names if name != key])
    lines = _sample(part)
    order = list(reading.roles.order) or [key, *_day_within(lines, key)]
    others = [name for name in names if name not in order]
    items = _likely_items(lines, order, others, in_runs)
    if not items or not _repeats(*lines.pick(items[:1])):
        return None
    is_once_each = _combinations(lines, [*order, items[0]]) > 0.8 * lines.rows
    return _doubt(order, items) if is_once_each else None


def _likely_items(
    lines: TablePart, order: Sequence[str], others: Sequence[str], in_runs: bool
) -> list[str]:
    """Columns named like products, with little else beside them; else the only one that varies."""
    is_narrow = len(others) < _FEW_COLUMNS
    items = named.product_columns(others, any_identifier=is_narrow)
    if items and in_runs and (is_narrow or named.quantity_columns(others)):
        return items
    if not is_narrow:
        return []
    words = [name for name in others if _holds_words(*lines.pick([name]))]
    if items:
        return items if set(words) <= set(items) else []
    orders = _combinations(lines, order)
    varying = [name for name in others if _combinations(lines, [*order, name]) > orders]
    is_alone = len(varying) == 1 and (in_runs or len(others) == 1)
    return varying if is_alone and (varying[0] in words or named.names_holder(order[0])) else []


def _day_within(lines: TablePart, key: str) -> list[str]:
    """A column of dates that splits a customer's lines into visits, if there is one."""
    if named.order_columns([key]):
        return []
    for name, cells in zip(lines.names(), lines.columns, strict=True):
        if name != key and (cells.are_dates or looks_like_date(cells.text_at(0))):
            visits = _combinations(lines, [key, name])
            if _combinations(lines, [key]) < visits and _repeats(cells):
                return [name]
    return []


def _doubt(order: Sequence[str], items: Sequence[str]) -> Evidence:
    given = options(id_column=order[0] if len(order) == 1 else list(order), item_column=items[0])
    others = f" The items may also be in {listing(items[1:])}." if items[1:] else ""
    return Evidence(
        "long",
        doubt=f"may be a table or order lines, since {quote(order[0])} repeats. Pass "
        f"{option('layout', 'table')} for a table, or {given} for order lines.{others}",
    )


def _sample(part: TablePart) -> TablePart:
    return part if part.rows <= _SAMPLE_LINES else part.first_rows(_SAMPLE_LINES)


def _repeats(cells: Cells) -> bool:
    return cells.repeats(~cells.blanks())


def _holds_words(cells: Cells) -> bool:
    values = cells.values
    is_text = isinstance(values, Texts) and not looks_like_date(cells.text_at(0))
    return is_text and 2 * parse_numbers(cells.texts(), ".", True)[1] > len(values)


def _combinations(lines: TablePart, names: Sequence[str]) -> int:
    keys = np.zeros(lines.rows, np.int64)
    for cells in lines.pick(names):
        keys = np.unique(keys << 32 | cells.numbered(), return_inverse=True)[1]
    return int(keys.max()) + 1
