"""Tells from the first records of a text file whether it is a table, and where its header is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from sigmine.errors import DataError
from sigmine.read.layouts.column_roles import names_order_lines
from sigmine.wording import quote

Row = list[str]

MAX_TITLE_ROWS = 20
_NUMBER = re.compile(r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?")
_ITEM_SLOT = re.compile(r"(item|product)[ _]?\d+", re.IGNORECASE)
_FLAGS = {"", "0", "1", "true", "false"}


class Head(NamedTuple):
    """The first records. Rows have lost their trailing blanks, which `sizes` still count."""

    name: str
    rows: Sequence[Row]
    sizes: Sequence[int]
    lines: Sequence[int]

    def after(self, count: int) -> "Head":
        return Head(self.name, self.rows[count:], self.sizes[count:], self.lines[count:])

    def doubt(self, message: str) -> DataError:
        return DataError(f"{self.name}, line {self.lines[0]}: {message}")


def commonest(sizes: Sequence[int]) -> tuple[int, float]:
    """The commonest size, the earliest of equals, and its share."""
    size, count = Counter(sizes).most_common(1)[0]
    return size, count / len(sizes)


def count_titles(head: Head) -> int:
    """How many sparse rows, which share nothing with the data, stand above a full header."""
    rows, width = head.rows, max(map(len, head.rows))
    for count, row in enumerate(rows[: min(MAX_TITLE_ROWS + 1, len(rows) - 1)]):
        filled = len(row) - row.count("")
        is_index_header = len(row) == width and filled == width - 1 and not row[0]
        if filled <= max(width / 2, 2 * (len(row) < width)) and not is_index_header:
            continue
        if not count or filled < width - 1 or commonest(head.sizes[count:])[1] < 0.9:
            return 0
        above = {cell for title in rows[:count] for cell in title[:1]}
        is_header = _data_share(head.after(count)) <= 0.5
        return count if is_header and above.isdisjoint(_values(rows[count + 1 :])) else 0
    return 0


def is_table(head: Head, has_header: bool) -> bool:
    """Whether rows with no title are a table, sound or broken, and not baskets."""
    first, body = head.rows[0], head.rows[1:]
    if not body:
        return True
    if has_header and names_order_lines(first):
        return True
    if is_slot_header(first) and not _has_gaps(body) and _repeat_share(body) < 0.2:
        return not _wander(body)
    data_share = _data_share(head) if has_header else 1
    width, regularity = commonest(head.sizes if data_share else head.sizes[1:])
    if regularity >= 0.9:
        return _is_square_table(head, data_share, width > 1 and regularity == 1)
    if data_share:
        return False
    if regularity >= 0.5 and width == head.sizes[0]:
        return True
    stay_put = _wander(body) is False
    return len(first) >= max(map(len, body)) and (stay_put or _has_gaps(body) or _numeric(body))


def _is_square_table(head: Head, data_share: float, is_exact: bool) -> bool:
    """Lines of one length are baskets if a spreadsheet has padded them."""
    first, body = head.rows[0], head.rows[1:]
    if _has_gaps(head.rows):
        return True
    lengths = list(map(len, head.rows))
    if data_share and not is_exact:
        return commonest(head.sizes)[0] > 1 and not _wander(head.rows)
    if min(lengths) == max(lengths):
        return True
    is_ragged = commonest(lengths[1:])[1] < 0.7
    has_columns = _repeat_share(body) >= 0.3 or _wander(head.rows) is False
    if len(first) < max(lengths) and len(first) < head.sizes[0]:  # or the last have no names
        return not data_share and (has_columns or not is_ragged)
    if has_columns:
        return True
    if data_share:
        return not (is_ragged or (_wander(head.rows) and not _numeric(body)))
    if is_ragged and len(set(lengths)) > 2 and _wander(body) and not _numeric(body):
        raise head.doubt(
            "this may be a table's header, or the longest of some padded baskets. "
            "Pass --layout table or --layout baskets."
        )
    return True


def is_spaced_table(head: Head, has_header: bool) -> bool:
    """Words between spaces are baskets, unless they are plainly columns."""
    first, body = head.rows[0], head.rows[1:]
    if not body or len(first) == 1 or commonest(head.sizes)[1] < 1:
        return False
    if not has_header or names_order_lines(first):
        return True
    if _numeric(body) and not any(map(_NUMBER.fullmatch, first)):
        return True
    orders = [order for order, _ in groupby(row[0] for row in head.rows)]
    in_runs = 5 < len(set(orders)) == len(orders) < len(body)
    if len(first) == 2 and in_runs:
        raise head.doubt(
            "these may be order lines, or baskets of two items. "
            "Pass --layout long or --layout baskets."
        )
    return False


def check_header(head: Head) -> None:
    """Refuse to take a row of data for column names."""
    share = _data_share(head)
    others = [row for row in head.rows if row != head.rows[0]]
    if others and not _data_share(head._replace(rows=[head.rows[0], *others])):
        return  # at worst a header that is repeated, which is reported with its line
    might_be_basket = share > 0 and _wander(head.rows) and not _repeat_share(head.rows)
    if share > 0.5 or (might_be_basket and not _numeric(head.rows[1:])):
        raise head.doubt(
            f"{quote(', '.join(head.rows[0]))} looks like data, not column names. Pass "
            "--layout table if it is the header, --no-header for a table without one, "
            "--layout baskets for baskets, or --layout long for order lines."
        )


def check_first_basket(head: Head) -> None:
    """Refuse to take a title, set off by the only blank line, for a basket."""
    gaps = [i for i in range(1, len(head.lines)) if head.lines[i] > head.lines[i - 1] + 1]
    if len(gaps) == 1 and gaps[0] <= min(5, len(head.rows) // 4):
        above, below = head.rows[: gaps[0]], head.rows[gaps[0] :]
        if _values(above).isdisjoint(_values(below)) and not _numeric(above):
            raise head.doubt(
                f"{quote(' '.join(above[0]))} may be a title. Remove it, or pass "
                "--layout baskets if it is a basket."
            )


def starts_with_order_line(head: Head) -> bool:
    return _data_share(head) >= 0.5 and not names_order_lines(head.rows[0])


def is_slot_header(row: Row) -> bool:
    """`Item 1, Item 2, ...` above baskets."""
    return len(row) > 1 and all(map(_ITEM_SLOT.fullmatch, row))


def is_flag_table(head: Head) -> bool:
    return len(head.rows) > 1 and {cell.lower() for cell in _values(head.rows[1:])} <= _FLAGS


def _data_share(head: Head) -> float:
    """The share of the first row's cells that are numbers or recur below it."""
    first = [cell for cell in head.rows[0] if cell]
    numbers = [cell for cell in first if _NUMBER.fullmatch(cell)]
    below = _values(head.rows[1:])
    if _is_numbering(numbers) and len(head.rows[0]) >= max(map(len, head.rows)):
        below.difference_update(numbers)
        numbers = []
    below.update(numbers)
    return sum(cell in below for cell in first) / max(len(first), 1)


def _is_numbering(cells: Row) -> bool:
    """Column names such as 0, 1, 2 or 2021, 2022."""
    if len(cells) < 2 or not (cells[0] == "0" or re.fullmatch(r"(19|20)\d\d", cells[0])):
        return False
    return cells == [str(int(cells[0]) + step) for step in range(len(cells))]


def _values(rows: Sequence[Row]) -> set[str]:
    return set().union(*rows) - {""}


def _numeric(rows: Sequence[Row]) -> bool:
    return all(map(_NUMBER.fullmatch, _values(rows)))


def _has_gaps(rows: Sequence[Row]) -> bool:
    return any("" in row for row in rows)


def _repeat_share(rows: Sequence[Row]) -> float:
    """The share of rows that hold a value twice, as baskets seldom do."""
    return sum(len(set(row)) < len(row) for row in rows) / len(rows)


def _wander(rows: Sequence[Row]) -> bool | None:
    """Whether values that recur tend to change position. None if hardly any recur."""
    counts = Counter(cell for row in rows for cell in row)
    recurring = sum(count > 1 for count in counts.values())
    positions = Counter(cell for _, cell in {pair for row in rows for pair in enumerate(row)})
    moving = sum(count > 1 for count in positions.values())
    return True if moving > recurring / 4 else False if recurring > 1 else None
