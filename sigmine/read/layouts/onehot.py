"""One-hot tables: one item a column, held by the rows where its cell is true."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sigmine.columns.baskets import from_pairs
from sigmine.columns.cells import Cells, Flags
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.kinds import FEW_VALUES, ColumnReader
from sigmine.columns.names import labels_rows, names_buyer, names_identifier, order_columns
from sigmine.columns.rows import recode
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
    first, roles = part.header[0], reading.roles
    is_label = labels_rows(first) or first in roles.order
    others = {*roles.beside, roles.count}
    pairs = list(zip(part.names(), part.columns, strict=True))[is_label:]
    columns = [cells for name, cells in pairs if name not in others]
    if columns and all(
        isinstance(c.values, Texts) and c.values.among(_BOOLEANS).all() for c in columns
    ):
        advice = f"{option('layout', 'table')} makes items of false ones too"
        return Evidence("onehot", note=f"Only true cells are items. {advice}.")
    if not (is_label or part.row_labels) or not _are_quantities(columns):
        return None
    as_baskets = f"{option('layout', 'onehot')} for baskets"
    if not names_buyer(first):  # or they may as well be scores
        note = f"Most cells are 0 or empty. If the columns are products, pass {as_baskets}."
        return Evidence("table", note=note)
    return Evidence(
        "onehot",
        doubt=f"may be a table, or the quantity of each product by {quote(first)}, since most "
        f"cells are 0 or empty. Pass {option('layout', 'table')} for a table, or {as_baskets}.",
    )


def _are_quantities(columns: Sequence[Cells]) -> bool:
    """Whole numbers, of which most are none and some are more than one."""
    filled, largest = 0, 0.0
    for cells in columns:
        numbers = cells.values
        if isinstance(numbers, Texts):
            numbers = np.where(cells.blanks(), 0, parse_numbers(numbers, ".", False)[0])
        else:
            numbers = np.nan_to_num(numbers)
        if not (np.isfinite(numbers) & (numbers == np.floor(numbers)) & (numbers >= 0)).all():
            return False
        filled, largest = filled + cells.counts()[numbers > 0].sum(), max(largest, numbers.max())
    return len(columns) > 3 and largest > 1 and 2 * filled < len(columns) * len(columns[0].codes)


def tick(table: Source) -> Source:
    names, ticked, kept = [], [], []
    for column in table.columns:
        reader = table.reader(column)
        is_ignored = column.declared and column.declared.kind == "ignored"
        if is_ignored or column.name in table.reading.roles.beside:
            kept.append(column)
            continue
        is_true, is_flag = _read_flags(reader)
        if _labels_rows(reader):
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
    return filled(replace(table, columns=kept), names, from_pairs([(rows, codes)], table.rows))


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
