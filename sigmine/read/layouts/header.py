"""Finds the column names among the first records of a table."""

from dataclasses import replace

from sigmine.columns.cells import tidy_text
from sigmine.columns.names import names_order_lines
from sigmine.read.layouts.head import Head, commonest
from sigmine.read.reading import Reading
from sigmine.wording import option, plural, quote

MAX_TITLE_ROWS = 20


def find_header(head: Head, reading: Reading) -> tuple[int, list[str], list[str]]:
    """The number of records above the data, the column names, and notes."""
    options, notes = reading.options, []
    if titles := 0 if options.no_header else count_titles(head):
        notes.append(
            f"Skipped {plural(titles, 'title row')} above the header of {head.name}, "
            f"starting with {quote(' '.join(head.rows[0]).strip())}."
        )
    head, lacks_header = head[titles:], options.no_header
    first, given = head.rows[0], (options.id_column, options.item_column)
    if reading.layout == "long" or options.item_column is not None:
        is_named = any(name in first and not str(name).isdecimal() for name in given)
        if not (lacks_header or is_named or names_order_lines(first)):
            lacks_header = head.has_suffix("idi") or head.data_share >= 0.5
            if lacks_header and not head.has_suffix("idi"):
                place = f"{head.name}, line {head.lines[0]}"
                notes.append(f"{place} was read as an order line, not a header.")
    elif not options.layout and not lacks_header:
        _check_header(head)
    if lacks_header:
        width = min(head.width, commonest(head.sizes)[0])
        return titles, [f"c{number}" for number in range(1, width + 1)], notes
    unnamed = min(head.width, head.sizes[0]) - len(first)
    return titles + 1, [*map(tidy_text, first), *[""] * unnamed], notes


def count_titles(head: Head) -> int:
    """How many sparse rows, which share nothing with the data, stand above a full header."""
    rows, width = head.rows, head.width
    for count, row in enumerate(rows[: min(MAX_TITLE_ROWS + 1, len(rows) - 1)]):
        filled = len(row) - row.count("")
        is_index_header = len(row) == width and filled == width - 1 and not row[0]
        if filled <= max(width / 2, 2 * (len(row) < width)) and not is_index_header:
            continue
        if not count or filled < width - 1 or commonest(head.sizes[count:])[1] < 0.9:
            return 0
        stand_apart = head[count + 1 :].values.isdisjoint(title[0] for title in rows[:count])
        return count if head[count:].data_share <= 0.5 and stand_apart else 0
    return 0


def _check_header(head: Head) -> None:
    """Refuse to take a row of data for column names."""
    first, share = head.rows[0], head.data_share
    others = [row for row in head.rows if row != first]
    if others and not replace(head, rows=[first, *others]).data_share:
        return  # at worst a header that is repeated, which is reported with its line
    might_be_basket = share > 0 and head.values_wander and not head.repeat_share
    if share > 0.5 or (might_be_basket and not head[1:].is_numeric):
        raise head.doubt(
            f"{quote(', '.join(first))} looks like data, not column names. Pass "
            f"{option('layout', 'table')} if it is the header, {option('no_header', True)} for a "
            f"table without one, {option('layout', 'baskets')} for baskets, or "
            f"{option('layout', 'long')} for order lines."
        )
