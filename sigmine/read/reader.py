"""The way in: sends each kind of input to its reader, and joins the parts into a source."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigmine.errors import DataError, OptionError
from sigmine.items.encoding import Encoding
from sigmine.items.learning import check_column_options
from sigmine.options.reading import ReadOptions
from sigmine.read.layouts.baskets import group_orders, join_baskets, tick_items
from sigmine.read.layouts.choice import settle_layout
from sigmine.read.parts import BasketPart, Intake, Part, TablePart
from sigmine.read.source import Source
from sigmine.read.tables import join_table
from sigmine.read.text.delimited import text_parts
from sigmine.read.text.streams import byte_blocks, file_name

PART_BYTES = 96 * 2**20
BATCH_BYTES = 4 * 2**20

_PARQUET = b"PAR1\x15"  # the magic number, then the first field of a page header
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(
    data: Any, options: ReadOptions, like: Encoding | None = None, *, keep_blank_rows: bool = False
) -> Source:
    """Read paths, `-`, a frame, an array or baskets. `like` settles what the input leaves open.

    Blank rows of frames and Parquet can be kept, so that the rows stay in step with other data.
    """
    intake = Intake(options, like, PART_BYTES)
    intake.keep_blank_rows = keep_blank_rows
    return _not_empty(_join(_parts(data, intake), intake))


def read_batches(data: Any, options: ReadOptions, like: Encoding | None = None) -> Iterator[Source]:
    """The rows a batch at a time. Order lines make one batch, as an order's may lie anywhere."""
    intake, rows = Intake(options, like, BATCH_BYTES), 0
    parts = _parts(data, intake)
    for part in parts:
        batch = _join(chain([part], parts if intake.layout == "long" else ()), intake)
        batch.rows_before = rows
        rows += len(part.starts) - 1 if isinstance(part, BasketPart) else part.places.rows
        if batch.rows:
            yield batch


def read_labels(labels: Any, options: ReadOptions) -> tuple[NDArray[np.int32], list[str]]:
    """As `Source.labels`, for a file of one label a line or a sequence of labels."""
    one_column = ReadOptions(
        layout="table",
        no_header=True,
        delimiter="\x1f",  # in no text, so that a label may hold commas
        encoding=options.encoding,
        missing=options.missing,
        ignore_case=options.ignore_case,
    )
    is_path = isinstance(labels, str | os.PathLike)
    return read(labels if is_path else np.asarray(labels).reshape(-1, 1), one_column).labels(1)


def _join(parts: Iterator[Part], intake: Intake) -> Source:
    first = next(parts)
    if isinstance(first, BasketPart):
        source: Source = join_baskets(_all_of(BasketPart, [first], parts, intake), intake)
    else:
        source = table = join_table(_all_of(TablePart, [first], parts, intake), intake)
        if intake.layout != "table":
            source = group_orders(table) if intake.layout == "long" else tick_items(table)
        elif intake.options.max_basket_size is not None:
            raise OptionError(f"--max-basket-size is for baskets, and {intake.name} is a table.")
    check_column_options(source)
    return source


def _all_of(kind: type, first: list[Any], rest: Iterator[Part], intake: Intake) -> Iterator[Any]:
    yield first.pop()
    for part in rest:
        if not isinstance(part, kind):
            raise DataError(f"{intake.name}: tables and baskets cannot be read together.")
        yield part


def _not_empty(source: Source) -> Source:
    if not source.rows:
        raise DataError(" ".join([f"{source.name} has no rows of data.", *source.notes]))
    return source


def _parts(data: Any, intake: Intake) -> Iterator[Part]:
    """At least one part, with the layout settled."""
    if isinstance(data, str | os.PathLike):
        data = [data]
    if isinstance(data, list | tuple) and data and isinstance(data[0], str | os.PathLike):
        parts = _parts_of_paths(data, intake)
    else:
        from sigmine.read.stores.objects import object_parts

        parts = object_parts(data, intake)
    is_first = True
    for part in parts:
        if is_first and isinstance(part, TablePart) and part.places.rows:
            settle_layout(part, intake)
        if isinstance(part, BasketPart) or part.places.rows:
            is_first = False
            yield part
    if is_first:
        raise DataError(f"{intake.name} has no rows of data.")


def _parts_of_paths(given: Iterable[Any], intake: Intake) -> Iterator[Part]:
    if not all(isinstance(path, str | os.PathLike) for path in given):
        raise DataError("A list must hold only paths, or only baskets.")
    paths = list(map(os.fspath, given))
    intake.name = file_name(paths[0]) + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
    [(repeated, times)] = Counter(Path(path).absolute() for path in paths).most_common(1)
    if times > 1:
        raise OptionError(f"{repeated.name} is named twice, so its rows would count twice.")
    for path in paths:
        if path != "-" and os.path.isdir(path):  # noqa: PTH112 (it is False for any bad path)
            from sigmine.read.stores.parquet import folder_parts

            yield from folder_parts(Path(path), intake)
        else:
            yield from _file_parts(path, intake)


def _file_parts(path: str, intake: Intake) -> Iterator[Part]:
    name, rest = file_name(path), byte_blocks(path)
    start = next(rest, b"")
    blocks = chain([start], rest)
    if start.startswith(_WORKBOOKS):
        from sigmine.read.stores.workbook import workbook_parts

        return workbook_parts(name, blocks, intake)
    if intake.options.sheet is not None:
        raise OptionError(f"--sheet is for workbooks, and {name} is not one.")
    if path.lower().endswith((".json", ".jsonl")) and start.lstrip().startswith((b"{", b"[")):
        raise DataError(f"{name} is JSON, which is not read as data. Save the rows as CSV.")
    if start.startswith(_PARQUET) or path.lower().endswith(".parquet"):
        from sigmine.read.stores.parquet import file_parts

        return file_parts(name, path, blocks, intake)
    return text_parts(name, blocks, intake)
