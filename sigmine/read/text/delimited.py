"""Reads delimited text, as a table or as baskets."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from sigmine.columns.cells import Cells, tidy, tidy_text
from sigmine.columns.dictionary import ColumnCoder, Dictionary
from sigmine.columns.records import Records
from sigmine.errors import DataError
from sigmine.read.layouts.column_roles import names_order_lines
from sigmine.read.parts import BasketPart, Intake, Part, Places, TablePart
from sigmine.read.text import head as heads
from sigmine.read.text.dialect import DELIMITERS, find_delimiter, usual_decimal
from sigmine.read.text.head import Head
from sigmine.read.text.names_file import read_names
from sigmine.read.text.record_stream import RecordStream
from sigmine.read.text.streams import Utf8Blocks
from sigmine.wording import plural, quote

_HEAD_ROWS, _HEAD_CELLS = 200, 2000
_PART_BYTES_A_ROW = 48  # bounds the rows of a part, each of which has a line number
_BASKET_SUFFIX = re.compile(r"\.(itl|baskets?)(\.\w+)?$", re.IGNORECASE)
_ORDER_SUFFIX = re.compile(r"\.idi(\.\w+)?$", re.IGNORECASE)


def text_parts(
    name: str, blocks: Iterable[bytes], intake: Intake, delimiter: str | None = None
) -> Iterator[Part]:
    """A given delimiter means that the text was made here, in UTF-8."""
    decoded = Utf8Blocks(blocks, "utf-8" if delimiter else intake.options.encoding)
    text = RecordStream(name, decoded)
    text.delimiter = delimiter or find_delimiter(text.start, intake)
    if text.start[:4].lower() == b"sep=":  # a spreadsheet's hint
        text.skip_first_line()
    batches = iter(text)
    first = next(batches, None)
    if first is None:
        raise DataError(f"{name} is empty.")
    head = _head(name, first)
    if not delimiter:
        intake.description = DELIMITERS.get(text.delimiter, repr(text.delimiter)) + "-separated"
        earlier = intake.like.decimal if intake.like else None
        intake.usual_decimal = usual_decimal(head.rows, text.delimiter, earlier)
    if _ORDER_SUFFIX.search(name):
        intake.layout = intake.layout or "long"
    if _holds_baskets(head, text.delimiter, intake):
        intake.layout = "baskets"
        if heads.is_slot_header(head.rows[0]):
            intake.note(f"{name}, line {head.lines[0]} was read as a header, not as a basket.")
            first.skip(1)
        yield from _basket_parts(chain([first], batches), intake)
    else:
        yield from _table_parts(head, first, batches, intake)
    if decoded.encoding and not decoded.encoding.lower().startswith("utf-8"):
        intake.description += f", {decoded.encoding}"


def _head(name: str, records: Records) -> Head:
    rows, sizes, cells = [], [], 0
    for record in range(min(len(records), _HEAD_ROWS)):
        row = records.cells(record)
        sizes.append(len(row))
        while len(row) > 1 and not row[-1]:
            row.pop()
        rows.append(row)
        cells += len(row)
        if cells > _HEAD_CELLS and record >= 10:
            break
    return Head(name, rows, sizes, records.lines()[: len(rows)].tolist())


def _holds_baskets(head: Head, delimiter: str, intake: Intake) -> bool:
    options, like = intake.options, intake.like
    if intake.layout:
        return intake.layout == "baskets"
    if options.names or options.id_column is not None or options.item_column is not None:
        return False
    if _BASKET_SUFFIX.search(head.name):
        return True
    if like and like.layout == "table":
        return False
    has_header = not options.no_header
    if like and like.layout == "baskets":
        return not (names_order_lines(head.rows[0]) or heads.is_flag_table(head))
    if delimiter == " ":
        is_table = heads.is_spaced_table(head, has_header)
    else:
        is_table = heads.is_table(head.after(has_header and heads.count_titles(head)), has_header)
    if not is_table:
        heads.check_first_basket(head)
    return not is_table


def _basket_parts(batches: Iterator[Records], intake: Intake) -> Iterator[BasketPart]:
    for first in batches:
        dictionary, sizes, items, held = Dictionary(), [np.zeros(1, np.int64)], [], 0
        for records in chain([first], batches):
            sizes.append(records.sizes())
            items.append(dictionary.add_fields(records).view(np.int32))
            held += sizes[-1].nbytes + items[-1].nbytes
            if held >= intake.part_bytes:
                break
        values = tidy(dictionary.values(unquote=True))
        yield BasketPart(values, np.concatenate(sizes).cumsum(), np.concatenate(items))


def _table_parts(
    head: Head, first: Records, rest: Iterator[Records], intake: Intake
) -> Iterator[TablePart]:
    options = intake.options
    declared = read_names(options.names, options.encoding) if options.names else {}
    skipped, names = (0, list(declared)) if declared else _find_header(head, intake)
    if declared and head.rows[0] == names:
        skipped = 1
    first.skip(skipped)
    width = len(names)
    padded = heads.commonest(head.sizes[skipped:] or [width])[0]
    batches = chain([first], rest)
    for opening in batches:
        coder, lines = ColumnCoder(width), []
        for records in chain([opening], batches):
            if misfit := records.square(width, max(width, padded)):
                raise _misfit(head.name, *misfit, width, padded, intake)
            coder.add(records)
            lines.append(records.lines())
            if max(coder.nbytes, coder.rows * _PART_BYTES_A_ROW) >= intake.part_bytes:
                break
        columns = [Cells(tidy(values), codes) for values, codes in coder.finish()]
        yield TablePart(names, columns, Places(head.name, "line", np.concatenate(lines)), declared)


def _find_header(head: Head, intake: Intake) -> tuple[int, list[str]]:
    """The number of records above the data, and the column names."""
    options = intake.options
    is_long = intake.layout == "long" or options.item_column is not None
    titles = 0 if options.no_header else heads.count_titles(head)
    if titles:
        intake.note(
            f"Skipped {plural(titles, 'title row')} above the header of {head.name}, "
            f"starting with {quote(' '.join(head.rows[0]).strip())}."
        )
    head = head.after(titles)
    widest = max(map(len, head.rows))
    if options.no_header or (is_long and _lacks_header(head, intake)):
        width = min(widest, heads.commonest(head.sizes)[0])
        return titles, [f"c{number}" for number in range(1, width + 1)]
    if not options.layout and not is_long:
        heads.check_header(head)
    unnamed = min(widest, head.sizes[0]) - len(head.rows[0])
    return titles + 1, [*map(tidy_text, head.rows[0]), *[""] * unnamed]


def _lacks_header(head: Head, intake: Intake) -> bool:
    chosen = (intake.options.id_column, intake.options.item_column)
    if any(column in head.rows[0] and not str(column).isdecimal() for column in chosen):
        return False
    if _ORDER_SUFFIX.search(head.name):
        return not names_order_lines(head.rows[0])
    if lacks := heads.starts_with_order_line(head):
        intake.note(f"{head.name}, line {head.lines[0]} was read as an order line, not a header.")
    return lacks


def _misfit(name: str, line: int, size: int, width: int, padded: int, intake: Intake) -> DataError:
    expected = padded if width < padded != size else width
    advice = "" if intake.layout else " If the lines are baskets, pass --layout baskets."
    return DataError(
        f"{name}, line {line}: expected {plural(expected, 'field')} but found {size:,}.{advice}"
    )
