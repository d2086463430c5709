"""Baskets: lists of items put together, and notes on the odd ones."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, filterfalse, pairwise, repeat

import numpy as np

from sigmine.columns.baskets import Baskets, renamed
from sigmine.columns.cells import Cells, Integers, without_zero_decimals
from sigmine.columns.dates import looks_like_date
from sigmine.columns.markers import markers_in_text
from sigmine.columns.names import item_columns, names_slots
from sigmine.columns.store import Store, StoredColumn
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.options.reading import MAX_ITEMS
from sigmine.read.layouts.blank_rows import left_out_note
from sigmine.read.layouts.head import Head
from sigmine.read.parts import BasketPart, Origin, check_size
from sigmine.read.reading import Reading
from sigmine.read.source import Source
from sigmine.wording import listing, option, options, plural, quote

_TITLE_ROWS, _ROWS_PER_ODD_ITEM = 3, 20
_UTILITIES = r"[\d ]+:[\d.]+:[\d. ]+"


def check_lines(head: Head) -> None:
    """Refuse lines that hold more than items."""
    if all(":" in line and re.fullmatch(_UTILITIES, line) for line in map(" ".join, head.rows)):
        advice = options(delimiter=":", no_header=True, item_column=1, item_separator="space")
        raise head.doubt(f"the items are followed by a colon and their utilities. Pass {advice}.")
    if all(line.endswith("-1 -2") for line in map(" ".join, head.rows)):
        advice = options(layout="baskets", missing=["-1", "-2"])
        raise head.doubt(f"these are sequences. To mine each as a basket, pass {advice}.")
    if _starts_with_identifiers(head[has_label_header(head) :]):
        raise head.doubt(
            f"each line starts with a value that may label it. Pass "
            f"{option('id_column', 1)} if so, or {option('layout', 'baskets')} if it is an item."
        )
    _check_title(head)


def has_header(head: Head) -> bool:
    """`Item 1, Item 2, ...`, or a word such as `Items` alone."""
    top = head.rows[0]
    return (names_slots(top) or top == item_columns(top[:1])) and not head.data_share


def has_label_header(head: Head) -> bool:
    """Whether a line of names stands above lines that start with a number or a code."""
    has_digit = map(re.compile(r"\d").search, head.column(0))
    return not next(has_digit) and len(head.rows) > 1 and all(has_digit)


def _starts_with_identifiers(head: Head) -> bool:
    """They are dates, count up, or are found nowhere else while the items recur."""
    firsts, items = head.column(0), [cell for row in head.rows for cell in row[1:]]
    if items and all(map(looks_like_date, firsts)) and not any(map(looks_like_date, items)):
        return True
    if len(set(firsts)) < max(len(firsts), 10) or len(items) < len(firsts) / 2:
        return False
    numbers = [int(found[0]) if (found := re.search(r"\d{1,18}$", cell)) else -1 for cell in firsts]
    counts_up = sum(later - number == 1 for number, later in pairwise(numbers)) > len(firsts) / 2
    return counts_up or (set(firsts).isdisjoint(items) and 2 * len(set(items)) < len(items))


def _check_title(head: Head) -> None:
    """Refuse to take a title, set off by the only blank line, for a basket."""
    gaps = [i for i in range(1, len(head.lines)) if head.lines[i] > head.lines[i - 1] + 1]
    if len(gaps) == 1 and gaps[0] <= min(5, len(head.rows) // 4):
        above, below = head[: gaps[0]], head[gaps[0] :]
        if above.values.isdisjoint(below.values) and not above.is_numeric:
            raise head.doubt(
                f"{quote(' '.join(head.rows[0]))} may be a title. Remove it, or pass "
                f"{option('layout', 'baskets')} if it is a basket."
            )


def join(parts: Iterable[BasketPart], reading: Reading) -> Source:
    held, origin, rows, size, values = [], Origin(""), 0, 0, 0
    for part in parts:
        if not isinstance(part, BasketPart):
            raise DataError(f"{reading.name}: baskets and tables cannot be read together.")
        if values:
            part.items[:] += values
        held.append(part)
        origin, values = origin.then(part.origin), values + len(part.values)
        rows, size = rows + part.rows, size + part.starts.nbytes + part.items.nbytes
        check_size(rows, size, reading.name)
    baskets, labels = Baskets.join([Baskets(part.starts, part.items) for part in held]), None
    if all(part.row_labels for part in held):
        labels = StoredColumn("c1", Store())
        labels.append(Cells.join([part.row_labels for part in held if part.row_labels]))
    names = without_zero_decimals(Texts.join([part.values for part in held])).tolist()
    origin = origin.noting(left_out_note(sum(len(part.blanks) for part in held)))
    source = filled(Source(reading, origin, rows, id_column=labels), names, baskets)
    assert source.baskets
    return source.noting(_title_note(source.baskets, source.item_names))


def filled(source: Source, values: Sequence[str], baskets: Baskets) -> Source:
    """The source with these baskets, whose items are then numbered in name order."""
    given = source.reading.options
    markers = set() if source.layout == "onehot" else {*markers_in_text(given)}.intersection(values)
    if found := sorted(markers.difference(given.missing)):
        source = source.noting(
            f"{listing(found)} is taken for no item. {option('not_missing', found)} keeps it."
        )
    absent = {"", *given.missing, *markers}
    names = sorted(filterfalse(absent.__contains__, dict.fromkeys(values)))
    if len(names) > MAX_ITEMS:
        raise DataError(f"{source.name} has more than the limit of {MAX_ITEMS:,} items.")
    items = list(map(dict(zip(names, count())).get, values, repeat(-1)))
    return replace(source, item_names=names, baskets=renamed(baskets.starts, baskets.items, items))


def within_size(source: Source) -> Source:
    assert source.baskets
    sizes, limit = np.diff(source.baskets.starts), source.reading.options.max_basket_size
    if limit is None:
        return source.noting(_outsized_note(sizes))
    if not (dropped := int(np.count_nonzero(sizes > limit))):
        return source
    note = f"Left out {plural(dropped, 'basket')} of more than {limit:,} items."
    return source.take(np.flatnonzero(sizes <= limit)).noting(note)


def _title_note(baskets: Baskets, names: Sequence[str]) -> str:
    """Point out an early basket of items found nowhere else, in data where such items are rare."""
    is_odd, starts, items = baskets.counts(len(names)) == 1, baskets.starts, baskets.items
    if np.count_nonzero(is_odd) * _ROWS_PER_ODD_ITEM < len(starts):
        for start, end in pairwise(starts[: _TITLE_ROWS + 1]):
            if start < end and is_odd[items[start:end]].all():
                return (
                    f"The basket of {quote(names[items[start]])} shares no item with any other. "
                    "If it is a title, remove it: it counts as a row."
                )
    return ""


def _outsized_note(sizes: Integers) -> str:
    """Point out the few baskets, far above the usual size, that hold many of the pairs of items."""
    baskets = np.bincount(sizes, minlength=1)
    size = np.arange(len(baskets))
    limit = max(50, int(10 * (baskets @ size) / max(len(sizes), 1)))
    pairs = baskets * size * (size - 1.0)
    many, share = int(baskets[limit + 1 :].sum()), pairs[limit + 1 :].sum() / max(pairs.sum(), 1)
    if share < 0.25 or many > len(sizes) / 50:
        return ""
    return (
        f"{share:.0%} of all pairs of items come from {plural(many, 'basket')} of more than "
        f"{limit:,} items, which can make most of the rules. "
        f"{option('max_basket_size', limit)} drops them."
    )
