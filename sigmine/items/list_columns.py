"""The items of a list column: one for each option that its cells name."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sigmine.columns import lists
from sigmine.columns.baskets import Baskets, renamed
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.kinds import ColumnReader
from sigmine.columns.markers import markers_in_text
from sigmine.columns.rows import recode
from sigmine.items.dataset import FIRST_VALUE, MISSING, NO_ITEM
from sigmine.parallel.memory import require_memory
from sigmine.wording import option, quote


def read_options(reader: ColumnReader) -> tuple[list[str], Baskets]:
    """The options as they are written, blank for a missing one, and those of each row."""
    separator, names = reader.column.declared and reader.column.declared.separator, Dictionary()
    chosen = lists.split(reader.cells, separator or lists.STORED, names)
    absent = {*reader.missing, *markers_in_text(reader.options)}
    written = lists.item_texts(names, [separator or ""]).tolist()
    return ["" if word in absent else word for word in written], chosen


def option_codes(
    reader: ColumnReader, chosen: Baskets, positions: Sequence[int], options: int
) -> Iterator[NDArray[np.uint8]]:
    """Each option's cell codes, given the position among them of each written one, or -1."""
    rows = len(reader.cells.codes)
    require_memory(
        2 * rows * options,
        f"Reading the {options:,} options of column {quote(reader.name)}",
        lambda _: f"As baskets they take far less: pass {option('item_column', reader.name)}.",
    )
    unticked = np.where(reader.absent("text"), MISSING, NO_ITEM).astype(np.uint8)
    codes = np.tile(recode(reader.cells.codes, unticked), (options, 1))
    chosen = renamed(chosen.starts, chosen.items, positions)
    codes[chosen.items, np.repeat(np.arange(rows), np.diff(chosen.starts))] = FIRST_VALUE
    return iter(codes)
