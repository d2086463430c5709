"""Makes baskets from columns of items: order lines, slots, and lists in cells."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sigmine.columns import lists
from sigmine.columns.baskets import Baskets, Pairs, from_pairs
from sigmine.columns.cells import Cells, Flags, without_zero_decimals
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.kinds import ColumnReader
from sigmine.columns.markers import markers_in_text
from sigmine.columns.rows import first_rows, recode
from sigmine.columns.store import StoredColumn
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.read.layouts.baskets import filled
from sigmine.read.source import Source
from sigmine.wording import listing, option, plural, quote

Numbers = NDArray[np.uint32]


def gather(table: Source) -> Source:
    """One basket an order, or else one a line. No whole column is held as text."""
    roles, names = table.reading.roles, Dictionary()
    how = f"{table.description}, {listing(roles.items, 2)}"
    how += f" by {' and '.join(map(quote, roles.order))}" if roles.order else ""
    others = [column for column in table.columns if column.name not in roles.items]
    source = replace(table, origin=table.origin._replace(description=how), columns=others)
    if roles.order:
        source, baskets = _by_order(table, source, names)
    elif roles.items[1:] or roles.items[0] not in roles.lists:
        lines = np.arange(table.rows, dtype=np.uint32)
        baskets = from_pairs(list(_pairs(table, lines, None, names)), table.rows)
    else:
        [name] = roles.items
        pieces = table.column(name).pieces()
        baskets = Baskets.join([lists.split(cells, roles.lists[name], names) for cells in pieces])
    texts = without_zero_decimals(lists.item_texts(names, roles.lists.values()))
    return filled(source, texts.tolist(), baskets)


def _by_order(table: Source, source: Source, names: Dictionary) -> tuple[Source, Baskets]:
    roles, (orders, count) = table.reading.roles, _number_orders(table)
    is_unnamed = _unnamed_lines(table)
    is_return = _returns(table)
    is_kept = None if is_unnamed is None else ~is_unnamed
    if is_return is not None:
        is_kept = ~is_return if is_kept is None else is_kept & ~is_return
        source = source.noting(
            f"Left out {plural(int(is_return.sum()), 'line')} whose {quote(roles.quantity)} is "
            f"zero or less. {option('quantity_column', 'none')} counts them as purchases."
        )
    if roles.items[0] not in roles.lists and not roles.items[1:]:
        pieces = table.column(roles.items[0]).pieces()
        if blanks := sum(int(c.counts()[c.blanks()].sum()) for c in pieces if c.blanks().any()):
            source = source.noting(f"No item is named on {plural(blanks, 'order line')}.")
    baskets = from_pairs(list(_pairs(table, orders, is_kept, names)), count)
    first_lines = first_rows(orders, count)
    if is_kept is not None:  # an order may be left with no line
        is_order = np.diff(baskets.starts) > 0
        first_lines = first_lines[is_order]
        baskets = Baskets(baskets.starts[np.append(True, is_order)], baskets.items)
    source = replace(source, id_column=table.column(roles.order[0]), line_orders=orders)
    return source.take(first_lines), baskets


def _pairs(
    table: Source, rows: Numbers, is_kept: Flags | None, names: Dictionary
) -> Iterator[Pairs]:
    """The row and the item of each mention of an item, given the row of each line."""
    for name in table.reading.roles.items:
        separator, line = table.reading.roles.lists.get(name), 0
        for cells in table.column(name).pieces():
            lines = slice(line, line := line + len(cells.codes))
            kept = slice(None) if is_kept is None else is_kept[lines]
            these, cells = rows[lines][kept], cells._replace(codes=cells.codes[kept])
            if separator:
                found = lists.split(cells, separator, names)
                yield np.repeat(these, np.diff(found.starts)), found.items.view(np.uint32)
            else:
                yield these, recode(cells.codes, names.add_texts(cells.texts()))


def _number_orders(table: Source) -> tuple[Numbers, int]:
    """Each line's order, and the number of orders."""
    (orders, count), *more = (
        _numbered(table.column(name), table.rows) for name in table.reading.roles.order
    )
    for codes, _ in more:
        keys = (orders.astype(np.uint64) << 32 | codes).view(np.float64)
        orders = (known := Dictionary()).add_texts(Cells(keys, codes).keys())
        count = len(known)
    return orders, count


def _numbered(column: StoredColumn, lines: int) -> tuple[Numbers, int]:
    known, orders, line = Dictionary(), np.empty(lines, np.uint32), 0
    for cells in column.pieces():
        values = cells.values
        do_rise = not isinstance(values, Texts) and (values[1:] > values[:-1]).all()
        if do_rise and len(cells.codes) == lines:  # no value repeats, and there is no other piece
            return cells.codes.astype(np.uint32, copy=False), len(values)
        keys = cells.keys() if column.is_typed else without_zero_decimals(cells.texts())
        recode(cells.codes, known.add_texts(keys), orders[line : (line := line + len(cells.codes))])
    return orders, len(known)


def _unnamed_lines(table: Source) -> Flags | None:
    """The lines that name no order, if any. Unless they also name no item, that is an error."""
    options, roles, found = table.reading.options, table.reading.roles, None
    absent = ("", *markers_in_text(options))
    for name in roles.order:
        pieces = (
            (
                cells,
                cells.values.among(absent) if isinstance(cells.values, Texts) else cells.blanks(),
            )
            for cells in table.column(name).pieces()
        )
        flags = [(len(c.codes), blank[c.codes] if blank.any() else None) for c, blank in pieces]
        if any(blank is not None for _, blank in flags):
            found = np.concatenate([np.zeros(n, np.bool_) if b is None else b for n, b in flags])
            items = table.column(roles.items[0]).cells()
            if (wrong := found & ~items.blanks()[items.codes]).any():
                place = table.place(int(wrong.argmax()))
                raise DataError(f"{place}: column {quote(name)} names no order.")
    return found


def _returns(table: Source) -> Flags | None:
    """The lines whose quantity is zero or less, if any."""
    options, name = table.reading.options, table.reading.roles.quantity
    if not name:
        return None
    reader = ColumnReader(table.column(name), options, table.origin.decimal or ".", table)
    strays = reader.read_numbers(allow_codes=True)
    is_return = reader.numbers <= 0
    if strays is not None:  # accounts write (2) or 2- for -2
        texts = reader.cells.texts().tolist()
        is_return |= [bool(re.fullmatch(r"\([\d.,]+\)|[\d.,]+-", text)) for text in texts]
        if options.quantity_column is not None and (strays := strays & ~is_return).any():
            raise reader.error(strays, "is not a quantity.")
    return (
        recode(reader.cells.codes, is_return.view(np.uint8)).view(np.bool_)
        if is_return.any()
        else None
    )
