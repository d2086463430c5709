"""Reads delimited text, as a table or as baskets."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import numpy as np

from sigmine.columns.cells import Cells, tidy
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.records import Records
from sigmine.columns.texts import Texts
from sigmine.errors import DataError, OptionError
from sigmine.read.layouts.baskets import has_header, has_label_header
from sigmine.read.layouts.choice import lines_are_baskets
from sigmine.read.layouts.head import Head
from sigmine.read.parts import BasketPart, Origin, Part
from sigmine.read.reading import Reading
from sigmine.read.text.decoding import Utf8Blocks
from sigmine.read.text.dialect import DELIMITERS, find_delimiter, usual_decimal
from sigmine.read.text.record_stream import RecordStream
from sigmine.read.text.spmf import WithoutNames
from sigmine.wording import option


def text_parts(
    name: str, blocks: Iterable[bytes], reading: Reading, origin: Origin | None = None
) -> Iterator[Part]:
    """Given an origin, the text was made here, as comma-separated UTF-8."""
    decoded = Utf8Blocks(blocks, "utf-8" if origin else reading.options.encoding)
    text = RecordStream(name, spmf := WithoutNames(decoded))
    delimiter = "," if origin else " " if spmf.names else find_delimiter(text.start, reading)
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
    parts: Iterator[Part]
    if lines_are_baskets(head, delimiter, reading):
        parts = _basket_parts(head, first, batches, reading, origin, spmf.names)
    else:
        from sigmine.read.text.columns import TextColumns

        parts = TextColumns(head, text, reading, origin).parts(first, batches)
    for part in parts:
        if decoded.encoding and not decoded.encoding.lower().startswith("utf-8"):
            described = f"{origin.description}, {decoded.encoding}"
            part = part._replace(origin=part.origin._replace(description=described))
        yield part


def _basket_parts(
    head: Head,
    first: Records,
    rest: Iterator[Records],
    reading: Reading,
    origin: Origin,
    names: Mapping[str, str],
) -> Iterator[Part]:
    like, top = reading.like, head.rows[0]
    was_labelled = like and like.roles.order and not like.roles.items
    is_labelled = bool(reading.options.id_columns or was_labelled)
    if reading.options.id_columns not in ((), (1,), ("1",), ("c1",), (top[0],)):
        raise OptionError(
            f"Only a line's first field can name its basket: {option('id_column', 1)}."
        )
    if (has_header(head) and len(head.rows) > 1) or (is_labelled and has_label_header(head)):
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
        if names:
            values = tidy(Texts.of(names.get(value, value).strip() for value in values.tolist()))
        starts = np.concatenate(sizes).cumsum()
        part = BasketPart(origin, values, starts, np.concatenate(items), np.concatenate(blanks))
        yield _with_labels(part) if is_labelled else part


def _with_labels(part: BasketPart) -> BasketPart:
    """Take each line's first field for its label."""
    labels = Cells(part.values, part.items[part.starts[:-1]].view(np.uint32)).without_unused()
    rest = Cells(part.values, np.delete(part.items, part.starts[:-1]).view(np.uint32))
    rest, starts = rest.without_unused(), part.starts - np.arange(len(part.starts))
    items = rest.codes.astype(np.int32)
    return part._replace(values=rest.texts(), starts=starts, items=items, row_labels=labels)
