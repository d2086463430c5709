"""Rows of blank cells: someone who ticked nothing, or no row at all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sigmine.columns.cells import Integers, runs
from sigmine.columns.names import matches
from sigmine.columns.store import StoredColumn
from sigmine.columns.ticks import find_tick
from sigmine.read.source import Source
from sigmine.wording import option, plural


def settle(table: Source, blanks: Integers, file_ends: Sequence[int]) -> Source:
    """Add those that are rows, at the end, and count the others in a note.

    `blanks` has, for each, the number of filled rows before it.
    """
    if not len(blanks):
        return table
    if not _blank_means_no(table):
        return table.noting(left_out_note(len(blanks)))
    starts = runs(blanks)
    lengths, is_final = np.diff(starts, append=len(blanks)), np.isin(blanks[starts], file_ends)
    is_padding = is_final & (lengths > 2 * lengths[~is_final].max(initial=0) + 2)
    padding = 0 if table.reading.options.layout == "onehot" else int(lengths[is_padding].sum())
    if padding:
        table = table.noting(
            f"Left out the last {padding:,} rows, which are blank, as a spreadsheet's padding. "
            f"If they are rows with nothing ticked, pass {option('layout', 'onehot')}."
        )
    for column in {*table.columns, table.id_column}:
        if column:
            column.append_blanks(len(blanks) - padding)
    return replace(table, rows=table.rows + len(blanks) - padding)


def left_out_note(count: int) -> str:
    return f"Left out {plural(count, 'row')} of blank cells." if count else ""


def _blank_means_no(table: Source) -> bool:
    if table.reading.roles.count:
        return False
    if table.layout == "onehot":  # unless its other rows spell out each no
        return any(column.cells().blanks().any() for column in table.columns)
    if table.layout != "table":
        return False
    if like := table.reading.like:
        return set(like.kinds.values()) <= {"tick box", "identifier", "empty", "ignored"}
    return all(_is_tick_box_or_unmined(table, column) for column in table.columns)


def _is_tick_box_or_unmined(table: Source, column: StoredColumn) -> bool:
    if matches(column.name, getattr(table.reading.options, "exclude", ())):
        return True
    reader = table.reader(column)
    return find_tick(reader) is not None or bool(reader.absent("text").all())
