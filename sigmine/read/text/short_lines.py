"""Lines of a table that lack their last fields, as some programs write them when they are empty."""

import numpy as np

from sigmine.columns.cells import Integers
from sigmine.read.parts import TablePart
from sigmine.wording import plural


def first_misfit(part: TablePart, rows: Integers, sizes: Integers) -> int | None:
    """Which of these rows, with so many fields each, has more likely lost a field or been broken.

    A sound one ends with a value that its column has elsewhere, or before a column that is empty
    elsewhere too.
    """
    is_sound = np.zeros(len(rows), np.bool_)
    for size in np.unique(sizes).tolist() if len(rows) < part.rows else ():
        last, lacking = part.columns[size - 1 : size + 1]
        these = sizes == size
        is_familiar = last.counts()[last.codes[rows[these]]] > 1
        is_sound[these] = is_familiar | (lacking.counts()[lacking.blanks()].sum() > 1)
    return None if is_sound.all() else int(is_sound.argmin())


def note(part: TablePart, rows: Integers) -> str:
    return (
        f"The last fields are lacking on {plural(len(rows), 'line')}, first at "
        f"{part.places.describe(int(rows[0]))}. They are read as empty."
    )
