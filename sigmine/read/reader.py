"""The way in: sends each kind of input to its reader, and joins the parts into a source."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigmine.errors import DataError, OptionError
from sigmine.options.reading import ReadOptions
from sigmine.read.building import build
from sigmine.read.layouts.choice import settle
from sigmine.read.parts import Part
from sigmine.read.reading import Precedent, Reading
from sigmine.read.source import Source
from sigmine.read.streams import byte_blocks, file_name
from sigmine.read.text.delimited import text_parts
from sigmine.read.text.record_stream import WHOLE_LINES
from sigmine.wording import listing, option

PART_BYTES = 96 * 2**20
BATCH_BYTES = 4 * 2**20

_PARQUET = b"PAR1\x15"  # the magic number, then the first field of a page header
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TAR = rb"(?s).{100}[\x000-7 ]{56}.{101}ustar"  # a name, some octal fields, a mark
_ARFF = rb"(?i)(\xef\xbb\xbf)?\s*+(%[^\r\n]*+\s*+)*+@relation\s"


def read(
    data: Any, options: ReadOptions, like: Precedent | None = None, *, keep_blank_rows: bool = False
) -> Source:
    """Read paths, `-`, a frame, an array or baskets. `like` settles what the input leaves open.

    Blank rows of frames and Parquet can be kept, so that the rows stay in step with other data.
    """
    parts, reading = _open(data, options, like, PART_BYTES, keep_blank_rows)
    source = build(parts, reading, _products(options), expand=True)
    if not source.rows:
        raise DataError(" ".join([f"{source.name} has no rows of data.", *source.notes]))
    return source


def read_batches(
    data: Any, options: ReadOptions, like: Precedent | None = None
) -> Iterator[Source]:
    """The rows a batch at a time. Blank rows are rows here, and a counted line is one.

    Order lines make one batch, as an order's may lie anywhere.
    """
    (parts, reading), rows = _open(data, options, like, BATCH_BYTES, True, every_row=True), 0
    products = _products(options)
    for part in parts:
        these = chain([part], parts if reading.layout == "long" else ())
        batch = build(these, reading, products, expand=False)
        if batch.rows:
            yield replace(batch, rows_before=rows)
        rows += part.rows


def read_labels(labels: Any, options: ReadOptions) -> tuple[NDArray[np.int32], list[str]]:
    """As `Source.labels`, for a file of one label a line or a sequence of labels."""
    shared = {name: getattr(options, name) for name in ("encoding", "missing", "ignore_case")}
    one_column = ReadOptions(layout="table", no_header=True, delimiter=WHOLE_LINES, **shared)
    is_path = isinstance(labels, str | os.PathLike)
    return read(labels if is_path else np.asarray(labels).reshape(-1, 1), one_column).labels(1)


def _products(options: ReadOptions) -> Source | None:
    if options.items is None:
        return None
    return read(options.items, ReadOptions(layout="table", not_missing=options.not_missing))


def _open(
    data: Any,
    options: ReadOptions,
    like: Precedent | None,
    part_bytes: int,
    keep_blank_rows: bool,
    every_row: bool = False,
) -> tuple[Iterator[Part], Reading]:
    """The parts that have rows, and the reading that the first of them settles for all."""
    paths = _paths(data)
    name = file_name(paths[0]) if paths else "the data"
    name += f" and {len(paths) - 1:,} more" if paths[1:] else ""
    if like:
        options = options.changed(
            missing=dict.fromkeys([*options.missing, *like.missing]).keys(),
            not_missing=dict.fromkeys([*options.not_missing, *like.not_missing]).keys(),
        )
    reading = Reading(name, options, like, part_bytes, keep_blank_rows, options.layout)
    if paths:  # each file is opened with the reading as it stands by then
        parts = chain.from_iterable(_path_parts(path, _for_next_file(reading)) for path in paths)
    else:
        from sigmine.read.stores.objects import object_parts

        parts = chain(object_parts(data, reading))
    waiting = list[Part]()
    filled = (part.with_blank_rows() if every_row and len(part.blanks) else part for part in parts)
    for part in filled:
        if part.rows:
            break
        waiting.append(part)  # its blank rows still count
    else:
        raise DataError(f"{name} has no rows of data.")
    part, reading = settle(part, reading)
    rest = (part for part in chain(waiting, filled) if part.rows or len(part.blanks))
    return chain(iter([part]), rest), reading  # a list's iterator lets go of it at the end


def _for_next_file(reading: Reading) -> Reading:
    """Where baskets are gathered from columns, its reader must deliver columns."""
    return (
        reading._replace(layout="table")
        if reading.layout == "baskets" and reading.has_columns
        else reading
    )


def _paths(data: Any) -> list[str]:
    given = data if isinstance(data, list | tuple) else [data]
    if not given or not isinstance(given[0], str | os.PathLike):
        return []
    if not all(isinstance(path, str | os.PathLike) for path in given):
        raise DataError("A list must hold only paths, or only baskets.")
    if given[1:] and all(_is_no_path(text) for text in given):
        raise DataError(
            f"None of {listing(given, 3)} is a file. Strings are read as paths: baskets are a list "
            "of lists, such as [['tea', 'milk'], ['beer']]."
        )
    [(repeated, times)] = Counter(Path(path).absolute() for path in given).most_common(1)
    if times > 1:
        raise OptionError(f"{repeated.name} is named twice, so its rows would count twice.")
    return list(map(os.fspath, given))


def _is_no_path(text: object) -> bool:
    is_plain = isinstance(text, str) and not re.search(r"\.[a-z]\w{1,6}$|^-$", text)
    return is_plain and not os.path.lexists(str(text))


def _path_parts(path: str, reading: Reading) -> Iterator[Part]:
    if path != "-" and os.path.isdir(path):  # noqa: PTH112 (it is False for any bad path)
        from sigmine.read.stores.parquet import folder_parts

        return folder_parts(Path(path), reading)
    name, rest = file_name(path), byte_blocks(path)
    start = next(rest, b"")
    blocks = chain([start], rest)
    if start.startswith(_WORKBOOKS):
        from sigmine.read.stores.workbook import workbook_parts

        return workbook_parts(name, blocks, reading)
    if reading.options.sheet is not None:
        raise OptionError(f"{option('sheet')} is for workbooks, and {name} is not one.")
    if path.lower().endswith((".json", ".jsonl")) and start.lstrip().startswith((b"{", b"[")):
        raise DataError(f"{name} is JSON, which is not read as data. Save the rows as CSV.")
    if b"ustar" in start[:262] and re.match(_TAR, start):
        raise DataError(f"{name} is a tar archive. Unpack it, and name the files to read.")
    if (b"@" in start and re.match(_ARFF, start)) or path.lower().endswith(".arff"):
        from sigmine.read.stores.weka import arff_parts

        return arff_parts(name, blocks, reading)
    if start.startswith(_PARQUET) or path.lower().endswith(".parquet"):
        from sigmine.read.stores.parquet import file_parts

        return file_parts(name, path, blocks, reading)
    return text_parts(name, blocks, reading)
