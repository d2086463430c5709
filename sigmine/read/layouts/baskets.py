"""Makes baskets from lists of items, from order lines and from one-hot tables."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import Flags, Integers, without_zero_decimals
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.kinds import FEW_VALUES, ColumnReader
from sigmine.columns.rows import count_codes, first_rows, place_items, recode
from sigmine.columns.store import Column
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.options.reading import MAX_ITEMS
from sigmine.read.layouts.column_roles import names_identifier, order_columns
from sigmine.read.parts import BasketPart, Intake
from sigmine.read.source import BasketSource, TableSource, renamed
from sigmine.read.tables import check_size
from sigmine.wording import plural, quote

_TITLE_ROWS, _ROWS_PER_ODD_ITEM = 3, 20
_TRUE = {"true", "t", "yes", "y", "x"}
_FALSE = {"false", "f", "no", "n", ""}


def join_baskets(parts: Iterable[BasketPart], intake: Intake) -> BasketSource:
    held, rows, size = [], 0, 0
    for part in parts:
        held.append(part)
        rows, size = rows + len(part.starts) - 1, size + part.starts.nbytes + part.items.nbytes
        check_size(rows, size, intake.name)
    source = BasketSource(intake, rows, [], [])
    values, starts, items = held[0]
    if len(held) > 1:
        first_code = 0
        for part in held:
            part.items[:] += first_code
            first_code += len(part.values)
        values = Texts.join([part.values for part in held])
        starts = np.concatenate([[0], *(np.diff(part.starts) for part in held)]).cumsum()
        items = np.concatenate([part.items for part in held])
    source = _filled(source, without_zero_decimals(values).tolist(), starts, items)
    source.notes += _title_notes(source)
    return source


def group_orders(table: TableSource) -> BasketSource:
    """One basket an order. No whole column is held as text."""
    assert table.intake.order_columns
    order_column, item_column = map(table.column, table.intake.order_columns)
    orders, first_lines, sizes = _number_orders(order_column, table)
    starts = np.append(0, sizes.cumsum())
    names, items, free_places = Dictionary(), np.empty(table.rows, np.int32), starts.copy()
    blanks = 0
    for order_codes, cells in zip(orders, item_column.pieces(), strict=True):
        place_items(
            free_places, order_codes, recode(cells.codes, names.add_texts(cells.texts())), items
        )
        blanks += cells.counts()[cells.blanks()].sum()
    others = [column for column in table.columns if column.name != item_column.name]
    source = BasketSource(table.intake, table.rows, others, table.places)
    source.id_column = order_column
    source.choose(first_lines)
    source.description += f", {quote(item_column.name)} by {quote(order_column.name)}"
    if blanks:
        source.notes.append(f"No item is named on {plural(blanks, 'order line')}.")
    return _filled(source, without_zero_decimals(names.values()).tolist(), starts, items)


def _number_orders(
    column: Column, table: TableSource
) -> tuple[list[NDArray[np.uint32]], Integers, Integers]:
    """Each line's order, part by part, and each order's first line and number of lines."""
    known, orders, first_lines = Dictionary(), [], []
    sizes, line = np.zeros(0, np.int64), 0
    for cells in column.pieces():
        if (blank := cells.blanks()).any():
            place = table.place(line + cells.first_row(blank))
            raise DataError(f"{place}: column {quote(column.name)} names no order.")
        codes = recode(cells.codes, known.add_texts(without_zero_decimals(cells.texts())))
        first_lines.append(line + first_rows(codes, len(sizes), len(known)))
        counts = count_codes(codes, len(known))
        counts[: len(sizes)] += sizes
        orders.append(codes)
        sizes, line = counts, line + len(codes)
    return orders, np.concatenate(first_lines), sizes


def tick_items(table: TableSource) -> BasketSource:
    """One item a column, held by the rows where its cell is true."""
    source = BasketSource(table.intake, table.rows, [], table.places)
    source.id_column = table.id_column
    names, ticked, kept = [], [], []
    for column in table.columns:
        reader = table.reader(column)
        is_true, is_flag = _read_flags(reader)
        if column.declared and column.declared.kind == "ignored":
            kept.append(column)
        elif _labels_rows(reader):
            source.notes.append(f"Left out the identifier column {quote(column.name)}.")
            source.id_column = source.id_column or column
            kept.append(column)
        elif not is_flag.all():
            row = reader.cells.first_row(~is_flag)
            raise DataError(
                f"{table.place(row)}, column {quote(column.name)}: "
                f"{quote(reader.cells.text_at(row))} is not true, false or a count. "
                "If the column labels the rows, name it with --id-column."
            )
        else:
            names.append(column.name)
            ticks = recode(reader.cells.codes, is_true.view(np.uint8)).view(np.bool_)
            ticked.append(np.flatnonzero(ticks).astype(np.uint32))
    source.columns = kept
    rows = np.concatenate([np.empty(0, np.uint32), *ticked])
    codes = np.repeat(np.arange(len(names), dtype=np.uint32), list(map(len, ticked)))
    starts, items = (
        np.append(0, count_codes(rows, table.rows).cumsum()),
        np.empty(len(rows), np.int32),
    )
    place_items(starts.copy(), rows, codes, items)
    return _filled(source, names, starts, items)


def _labels_rows(reader: ColumnReader) -> bool:
    is_named_so = names_identifier(reader.name) or order_columns([reader.name])
    if reader.column.is_unnamed or (is_named_so and len(reader.cells.values) > 3):
        return True
    return len(reader.cells.values) > FEW_VALUES and reader.find_kind() == "identifier"


def _read_flags(reader: ColumnReader) -> tuple[Flags, Flags]:
    """Which values are true, and which are true or false. A count above 0 is true."""
    strays = reader.read_numbers(allow_codes=False)
    is_true, is_flag = reader.numbers > 0, ~(reader.numbers < 0)
    if strays is not None:
        words = [
            word.lower() for word in reader.cells.texts().take(np.flatnonzero(strays)).tolist()
        ]
        is_true[strays] = [word in _TRUE or word == reader.name.lower() for word in words]
        is_flag[strays] = is_true[strays] | [word in _FALSE for word in words]
    return is_true, is_flag


def _filled(
    source: BasketSource, values: Sequence[str], starts: Integers, items: NDArray[np.int32]
) -> BasketSource:
    """Give the source its baskets, with items numbered in name order."""
    absent = {"", *source.intake.missing}
    source.item_names = [name for name in dict.fromkeys(sorted(values)) if name not in absent]
    if len(source.item_names) > MAX_ITEMS:
        raise DataError(f"{source.name} has more than the limit of {MAX_ITEMS:,} items.")
    position = {name: item for item, name in enumerate(source.item_names)}
    source.baskets = renamed(starts, items, [position.get(name, -1) for name in values])
    sizes = np.diff(source.baskets.starts)
    limit = source.intake.options.max_basket_size
    if limit is not None and sizes.max(initial=0) > limit:
        source = source.take(np.flatnonzero(sizes <= limit))
        dropped = plural(len(sizes) - source.rows, "basket")
        source.notes = [*source.notes, f"Left out {dropped} of more than {limit:,} items."]
    elif limit is None:
        source.notes += _outsized_notes(sizes)
    return source


def _title_notes(source: BasketSource) -> list[str]:
    """Point out an early basket of items found nowhere else, in data where such items are rare."""
    is_odd, starts, items = source.item_counts() == 1, source.baskets.starts, source.baskets.items
    if np.count_nonzero(is_odd) * _ROWS_PER_ODD_ITEM > source.rows:
        return []
    for start, end in pairwise(starts[: _TITLE_ROWS + 1]):
        if start < end and is_odd[items[start:end]].all():
            return [
                f"The basket of {quote(source.item_names[items[start]])} shares no item with any "
                "other. If it is a title, remove it: it counts as a row."
            ]
    return []


def _outsized_notes(sizes: Integers) -> list[str]:
    """Point out the few baskets, far above the usual size, that hold many of the pairs of items."""
    baskets = np.bincount(sizes, minlength=1)
    size = np.arange(len(baskets))
    limit = max(50, int(10 * (baskets @ size) / max(len(sizes), 1)))
    pairs = baskets * size * (size - 1.0)
    count, share = int(baskets[limit + 1 :].sum()), pairs[limit + 1 :].sum() / max(pairs.sum(), 1)
    if share < 0.25 or count > len(sizes) / 50:
        return []
    return [
        f"{share:.0%} of all pairs of items come from {plural(count, 'basket')} of more than "
        f"{limit:,} items, which can make most of the rules. --max-basket-size {limit} drops them."
    ]
