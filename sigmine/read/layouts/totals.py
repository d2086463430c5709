"""A last row that sums up the others."""

import re

import numpy as np

from sigmine.columns.cells import Cells, Floats
from sigmine.columns.numerals import read_numbers
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.read.parts import TablePart
from sigmine.read.reading import Precedent
from sigmine.wording import quote

_TOTAL = r"(?i)((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt) ?:?"
_NOT_A_WORD = r"[\W\d]*([eE][-+]?\d+)?"


def without_totals(part: TablePart, like: Precedent | None) -> TablePart:
    """Drop a last row of numbers after a word such as Total, if more than the word says so."""
    if (last := part.rows - 1) < 2:
        return part
    place = next((n for n, cells in enumerate(part.columns) if cells.text_at(last)), 0)
    cells, others = part.columns[place], [*part.columns[:place], *part.columns[place + 1 :]]
    word = cells.text_at(last)
    if not re.fullmatch(_TOTAL, word) or cells.counts()[cells.texts().among([word])].sum() > 1:
        return part
    if not all(re.fullmatch(_NOT_A_WORD, other.text_at(last)) for other in others):
        return part
    if like and {word, f"{part.names()[place]}={word}"}.intersection(like.item_names):
        return part
    # Cells that only this row leaves blank, a word among numbers, or a sum.
    gaps = sum(not c.text_at(last) and c.counts()[c.blanks()].sum() == 1 for c in others)
    is_stray = not np.isnan(_numbers(cells, part)[:last]).any()
    if not (gaps > 1 or is_stray or any(_ends_in_sum(_numbers(c, part)) for c in others)):
        return part
    note = f"Left out the totals row at {part.places.describe(last)} ({quote(word)})."
    kept, part.places.rows = np.arange(last), last
    return part._replace(
        origin=part.origin.noting(note),
        columns=[cells.take(kept) for cells in part.columns],
        row_labels=part.row_labels and part.row_labels.take(kept),
        blanks=np.minimum(part.blanks, last),
    )


def _numbers(cells: Cells, part: TablePart) -> Floats:
    values = cells.values
    if isinstance(values, Texts):
        values = read_numbers(values, 0, ".,", part.origin.decimal or ".", True, DataError)[0]
    return values[cells.codes]


def _ends_in_sum(numbers: Floats) -> bool:
    """Or in more than the sum, since these may be only the last rows of a large file."""
    above = numbers[:-1][np.isfinite(numbers[:-1])]
    is_close = abs(numbers[-1] - above.sum()) <= abs(above.sum()) / 100
    return bool(np.count_nonzero(above) > 2 and (is_close or numbers[-1] > abs(above).sum()))
