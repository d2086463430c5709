"""Finds the column names among the first records of a table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from sigmine.columns.cells import tidy_text
from sigmine.columns.names import matches, names_identifier, names_order_lines
from sigmine.read.layouts.head import NUMBER, Head, commonest
from sigmine.read.reading import Reading
from sigmine.wording import option, plural, quote

MAX_TITLE_ROWS = 20

_FILLER = r'(?i)(Open-Ended )?Response|\{"ImportId".*'  # in the headers of survey tools


def find_header(head: Head, reading: Reading) -> tuple[int, list[str], list[str]]:
    """The number of records above the data, the column names, and notes."""
    options, notes = reading.options, []
    titles, depth = (0, 0) if options.no_header else find_stacked_header(head)
    depth = depth and (options.header_rows or (reading.like and reading.like.header_rows) or depth)
    if titles := count_titles(head) if depth == 1 else titles:
        notes.append(
            f"Skipped {plural(titles, 'title row')} above the header of {head.name}, "
            f"starting with {quote(' '.join(head.rows[0]).strip())}."
        )
    head = head[titles:]
    if depth > 1:
        notes.append(f"The column names of {head.name} are joined from {depth} rows.")
        return titles + depth, _joined(head.rows[:depth]), notes
    if depth and (options.header_rows or not _lacks_header(head, reading)):
        unnamed = min(head.width, head.sizes[0]) - len(head.rows[0])
        return titles + 1, [*map(tidy_text, head.rows[0]), *[""] * unnamed], notes
    if depth and head.width > 1 and not (reading.like or head.has_suffix("idi")):
        notes.append(f"{head.name}, line {head.lines[0]} was read as data, not as a header.")
    width = min(head.width, commonest(head.sizes)[0])
    return titles, [f"c{number}" for number in range(1, width + 1)], notes


def _lacks_header(head: Head, reading: Reading) -> bool:
    """Order lines and a lone column of lists may. For any other table, that has to be said."""
    options, first = reading.options, head.rows[0]
    saved = reading.like.roles.items if reading.like else ()
    if saved and all(re.fullmatch(r"c\d+", name) and name not in first for name in saved):
        return True
    named = [str(name) for name in (*options.id_columns, *options.item_columns)]
    if any(matches(cell, [name for name in named if not name.isdecimal()]) for cell in first):
        return False
    if head.width == 1 and (head.separators or options.item_separator):
        return head.data_share > 0 or (options.item_separator or "\0") in first[0]
    if reading.layout == "long" or options.item_columns:
        return not names_order_lines(first) and (head.has_suffix("idi") or head.data_share >= 0.5)
    if options.layout in (None, "baskets"):
        _check_header(head)
    return False


def find_stacked_header(head: Head) -> tuple[int, int]:
    """The rows above a survey's header, and its own rows. Other headers have one."""
    for top, (upper, lower) in enumerate(pairwise(head.rows[: min(5, len(head.rows) - 1)])):
        if head.rows[top + 2][0].startswith('{"ImportId"'):
            return top, 3
        is_under_id = upper[1:] and not lower[0] and names_identifier(upper[0])
        if (is_under_id or lower.count("Response") > 1) and _are_names(lower, head[top + 2 :]):
            return top, 2
    return 0, 1


def _are_names(cells: Sequence[str], body: Head) -> bool:
    """No cell is a number or one of several values below it, and some column has few values."""
    columns = [(cell, {*body.column(place)} - {""}) for place, cell in enumerate(cells) if cell]
    if any(NUMBER.fullmatch(cell) or (cell in below and len(below) > 1) for cell, below in columns):
        return False
    return any(cell not in below and 2 * len(below) < len(body.rows) for cell, below in columns)


def _joined(rows: Sequence[Sequence[str]]) -> list[str]:
    """A heading spans the columns to its right that have none, but have a name below."""
    names, spanning = [], [""] * len(rows)
    for cells in zip_longest(*rows, fillvalue=""):
        first = next((level for level, cell in enumerate(cells) if cell), 0)
        spanning = [*spanning[:first], *map(tidy_text, cells[first:])]
        words = [word for word in spanning if word and not re.fullmatch(_FILLER, word)]
        names.append(": ".join(dict.fromkeys(words)))
    return names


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
    if not share:
        return
    others = [row for row in head.rows if row != first]
    if others and not replace(head, rows=[first, *others]).data_share:
        return  # at worst a header that is repeated, which is reported with its line
    might_be_basket = not head.repeat_share and head.values_wander
    if share > 0.5 or (might_be_basket and not head[1:].is_numeric):
        ways = {
            f"{option('layout', 'table')} if it is the header": True,
            f"{option('no_header', True)} if there is none": True,
            f"{option('layout', 'baskets')} for baskets": head.values_wander
            and not head.separators,
            f"{option('layout', 'long')} for order lines": head.width == 2 and not head.separators,
        }
        advice = ", or ".join(way for way, is_likely in ways.items() if is_likely)
        raise head.doubt(
            f"{quote(', '.join(first))} looks like data, not column names. Pass {advice}."
        )
