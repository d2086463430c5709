"""Baskets in numbered columns: `Item 1, Item 2, ...`, filled from the left."""

from collections.abc import Sequence

import numpy as np

from sigmine.columns.cells import Cells, Flags
from sigmine.columns.dates import looks_like_date
from sigmine.columns.markers import MARKERS
from sigmine.columns.names import labels_rows, matches, names_slots, numbered_series
from sigmine.read.layouts.head import Head
from sigmine.read.parts import TablePart
from sigmine.read.reading import Evidence, Reading, Roles
from sigmine.wording import listing, option

_SAMPLE_CELLS = 20_000


def heads_slots(head: Head) -> bool:
    """Whether lines that are said to be baskets have a header that is mostly numbered names."""
    top = head.rows[0]
    is_numbered = any(2 * len(slots) > len(top) for _, slots in numbered_series(top))
    is_square = len(top) == head.width > 2 and len(set(head.sizes)) == 1
    return is_numbered and is_square and not names_slots(top) and not head.data_share


def evidence(part: TablePart, reading: Reading) -> Evidence | None:
    """It is plain if the other columns only label the baskets or give their sizes."""
    names, roles = part.names(), reading.roles
    for stem, slots in numbered_series(names):
        if not _hold_items(stem, slots, columns := part.pick(slots)):
            continue
        sizes = sum((~_is_empty(cells)).astype(np.int64) for cells in columns)
        accounted = {*slots, *roles.order, *roles.beside, roles.count}
        others = zip(names, part.header, part.columns, strict=True)
        is_asked = reading.layout or roles.beside
        if is_asked or all(
            n in accounted or labels_rows(h) or _spell(c, sizes) for n, h, c in others
        ):
            found = Roles(roles.order or continued_by(part, slots), slots)
            return Evidence(found.layout, found)
        globs = ([stem + ending] for ending in ("?", "*", "[0-9]*"))
        exact = (glob for glob in globs if [n for n in names if matches(n, glob)] == slots)
        return Evidence(
            "baskets",
            doubt=f"may be a table or baskets, since {listing(slots, 3)} fill up from the left "
            f"with the same values. Pass {option('layout', 'table')} for a table, or "
            f"{option('item_column', next(exact, slots))} for baskets.",
        )
    return None


def continued_by(part: TablePart, slots: Sequence[str]) -> list[str]:
    """The identifier of baskets that go on in the next line where their slots run out, if any."""
    name = next((name for name in part.names() if labels_rows(name) and name not in slots), None)
    if name is None or not (keys := part.pick([name])[0]).repeats(~keys.blanks()):
        return []
    codes = keys.numbered()
    goes_on, [last] = codes[1:] == codes[:-1], part.pick(slots[-1:])
    is_grouped = np.count_nonzero(~goes_on) == codes.max()
    return [name] if is_grouped and not _is_empty(last)[:-1][goes_on].any() else []


def _hold_items(stem: str, slots: Sequence[str], columns: Sequence[Cells]) -> bool:
    """Hardly any gaps, values that wander between the columns, and hardly any twice in a row."""
    ended = np.zeros(len(columns[0].codes), np.bool_)
    is_named = names_slots(slots)
    if not (is_named or (len(slots) > 2 and _is_empty(columns[-1]).any())):
        return False
    gaps = 0
    for cells in columns:
        gaps += int(np.count_nonzero(ended & ~(ended := _is_empty(cells))))
        if gaps > len(ended) / 50:
            return False
    some = np.arange(min(len(ended), max(_SAMPLE_CELLS // len(slots), 20), 500))
    by_column = [cells.take(some).row_texts() for cells in columns]
    rows = [[c for c in row if c and c not in MARKERS] for row in zip(*by_column, strict=True)]
    head = Head("", rows, [], [])
    if not head.values or looks_like_date(min(head.values)):
        return False
    if head.is_numeric and not is_named:  # or else they are repeated measurements
        are_ids = all(value.removesuffix(".0").isdigit() for value in head.values)
        if stem not in ("", "c") or not are_ids or head.repeat_share:
            return False
    return head.repeat_share < 0.2 and not head.values_stay_put and (head.values_wander or is_named)


def _is_empty(cells: Cells) -> Flags:
    values = cells.values
    return (np.isnan(values) if isinstance(values, np.ndarray) else values.among(("", *MARKERS)))[
        cells.codes
    ]


def _spell(cells: Cells, numbers: np.ndarray | int) -> bool:
    """Whether nearly all of the first cells are these numbers."""
    some = np.arange(min(len(cells.codes), 200))
    texts = [text.removesuffix(".0") for text in cells.take(some).row_texts()]
    expected = map(str, np.asarray(numbers)[some].tolist())
    return sum(map(str.__eq__, texts, expected)) >= 0.9 * len(texts)
