"""Reads delimited text, as a table or as baskets."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from sigmine.columns.cells import Cells, tidy
from sigmine.columns.dictionary import ColumnCoder, Dictionary
from sigmine.columns.names import names_slots
from sigmine.columns.records import Records
from sigmine.errors import DataError
from sigmine.read.layouts.choice import lines_are_baskets
from sigmine.read.layouts.head import Head, commonest
from sigmine.read.layouts.header import find_header
from sigmine.read.parts import BasketPart, Origin, Part, Places, TablePart
from sigmine.read.reading import Reading
from sigmine.read.text.decoding import Utf8Blocks
from sigmine.read.text.dialect import DELIMITERS, find_delimiter, usual_decimal
from sigmine.read.text.names_file import read_names
from sigmine.read.text.record_stream import RecordStream
from sigmine.wording import option, plural

_PART_BYTES_A_ROW = 48  # bounds the rows of a part, each of which has a line number


def text_parts(
    name: str, blocks: Iterable[bytes], reading: Reading, origin: Origin | None = None
) -> Iterator[Part]:
    """Given an origin, the text was made here, as comma-separated UTF-8."""
    decoded = Utf8Blocks(blocks, "utf-8" if origin else reading.options.encoding)
    text = RecordStream(name, decoded)
    delimiter = "," if origin else find_delimiter(text.start, reading)
    batches = text.records(delimiter)
    if (first := next(filter(len, batches), None)) is None:
        raise DataError(f"{name} is empty.")
    head = Head.of(name, first)
    origin = origin or Origin(
        DELIMITERS.get(delimiter, repr(delimiter)) + "-separated",
        delimiter=delimiter,
        decimal=usual_decimal(
            head.values, delimiter, reading.like.decimal if reading.like else None
        ),
    )
    if head.has_suffix("idi") and not reading.layout:
        origin, reading = origin._replace(layout="long"), reading._replace(layout="long")
    split = _basket_parts if lines_are_baskets(head, delimiter, reading) else _table_parts
    for part in split(head, first, batches, reading, origin):
        if decoded.encoding and not decoded.encoding.lower().startswith("utf-8"):
            described = f"{origin.description}, {decoded.encoding}"
            part = part._replace(origin=part.origin._replace(description=described))
        yield part


def _basket_parts(
    head: Head, first: Records, rest: Iterator[Records], reading: Reading, origin: Origin
) -> Iterator[Part]:
    if names_slots(head.rows[0]):
        place = f"{head.name}, line {head.lines[0]}"
        origin = origin.noting(f"{place} was read as a header, not as a basket.")
        first.skip(1)
    for opening in chain([first], rest):
        dictionary, sizes, items, held = Dictionary(), [np.zeros(1, np.int64)], [], 0
        blanks, rows = [], 0
        for records in chain([opening], rest):
            blanks.append(records.blanks() + rows)
            rows += len(records)
            sizes.append(records.sizes())
            items.append(dictionary.add_fields(records).view(np.int32))
            if (held := held + sizes[-1].nbytes + items[-1].nbytes) >= reading.part_bytes:
                break
        values = tidy(dictionary.values(unquote=True))
        starts = np.concatenate(sizes).cumsum()
        yield BasketPart(origin, values, starts, np.concatenate(items), np.concatenate(blanks))


def _table_parts(
    head: Head, first: Records, rest: Iterator[Records], reading: Reading, origin: Origin
) -> Iterator[Part]:
    options = reading.options
    if declared := read_names(options.names, options.encoding) if options.names else {}:
        skipped = int(head.rows[0] == (names := list(declared)))
    else:
        skipped, names, notes = find_header(head, reading)
        origin = origin.noting(*notes)
    first.skip(skipped)
    width = len(names)
    padded = max(width, commonest(head.sizes[skipped:] or [width])[0])
    for opening in chain([first], rest):
        coder, lines, blanks = ColumnCoder(width), [], []
        for records in chain([opening], rest):
            if misfit := records.square(width, padded):
                line, size = misfit
                advice = f" If the lines are baskets, pass {option('layout', 'baskets')}."
                raise DataError(
                    f"{head.name}, line {line}: expected "
                    f"{plural(width if size == padded else padded, 'field')} but found {size:,}."
                    + advice
                    * (not reading.layout)
                )
            blanks.append(records.blanks() + coder.rows)
            coder.add(records)
            lines.append(records.lines())
            if max(coder.nbytes, coder.rows * _PART_BYTES_A_ROW) >= reading.part_bytes:
                break
        columns = [Cells(tidy(values), codes) for values, codes in coder.finish()]
        places = Places(head.name, "line", np.concatenate(lines))
        yield TablePart(origin, names, columns, places, declared, blanks=np.concatenate(blanks))
