"""One-hot tables: one item a column, held by the rows where its cell is true."""

from dataclasses import replace

import numpy as np

from sigmine.columns.cells import Flags
from sigmine.columns.kinds import FEW_VALUES, ColumnReader
from sigmine.columns.names import names_identifier, order_columns
from sigmine.columns.rows import count_codes, place_items, recode
from sigmine.columns.texts import Texts
from sigmine.columns.ticks import NOES, TICK_MARKS
from sigmine.read.layouts.baskets import filled
from sigmine.read.layouts.head import Head
from sigmine.read.parts import TablePart
from sigmine.read.reading import Evidence, Reading
from sigmine.read.source import Source
from sigmine.wording import option, quote

_BOOLEANS = ("true", "True", "TRUE", "false", "False", "FALSE")


def holds_flags(head: Head) -> bool:
    flags = {"0", "1", "true", "false"}
    return len(head.rows) > 1 and {cell.lower() for cell in head[1:].values} <= flags


def evidence(part: TablePart, reading: Reading) -> Evidence | None:
    """Every cell is true or false, but for a first column that labels the rows."""
    if reading.like:  # the items are those of baskets, and these are no order lines
        return Evidence("onehot")
    first = part.header[0]
    is_label = not first or names_identifier(first) or bool(order_columns([first]))
    columns = [c.values for c in part.columns[is_label or first == reading.options.id_column :]]
    if not columns or not all(isinstance(c, Texts) and c.among(_BOOLEANS).all() for c in columns):
        return None
    note = f"Only true cells are items. {option('layout', 'table')} makes items of false ones too."
    return Evidence("onehot", note=note)


def tick(table: Source) -> Source:
    names, ticked, kept = [], [], []
    for column in table.columns:
        reader = table.reader(column)
        is_true, is_flag = _read_flags(reader)
        if column.declared and column.declared.kind == "ignored":
            kept.append(column)
        elif _labels_rows(reader):
            table = table.noting(f"Left out the identifier column {quote(column.name)}.")
            table = replace(table, id_column=table.id_column or column)
            kept.append(column)
        elif not is_flag.all():
            raise reader.error(
                ~is_flag,
                "is not true, false or a count. "
                f"If the column labels the rows, pass {option('id_column', column.name)}.",
            )
        else:
            _refuse_markers(reader)
            names.append(column.name)
            ticks = recode(reader.cells.codes, is_true.view(np.uint8)).view(np.bool_)
            ticked.append(np.flatnonzero(ticks).astype(np.uint32))
    rows = np.concatenate([np.empty(0, np.uint32), *ticked])
    codes = np.repeat(np.arange(len(names), dtype=np.uint32), list(map(len, ticked)))
    starts = np.append(0, count_codes(rows, table.rows).cumsum())
    place_items(starts.copy(), rows, codes, items := np.empty(len(rows), np.int32))
    return filled(replace(table, columns=kept), names, starts, items)


def _refuse_markers(reader: ColumnReader) -> None:
    """Baskets have no missing cells, and gaps that were read as no would make rules."""
    cells = reader.cells
    if (marked := reader.absent("number") & ~cells.blanks()).any():
        marked &= ~cells.texts().among(reader.options.not_missing)
    if marked.any():
        as_no = option("not_missing", cells.text_at(cells.first_row(marked)))
        raise reader.error(
            marked,
            f"marks a missing cell, which is neither true nor false. Pass {as_no} if it means no, "
            f"or {option('layout', 'table')} to keep it missing.",
        )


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
        noes = [word.lower() for word in reader.options.not_missing]
        is_true[strays] = [word in TICK_MARKS or word == reader.name.lower() for word in words]
        is_flag[strays] = is_true[strays] | [word in NOES or word in noes for word in words]
    return is_true, is_flag
