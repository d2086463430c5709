"""Tick boxes: columns in which an empty cell means no."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from sigmine.columns.cells import Flags, fold
from sigmine.columns.kinds import ColumnReader
from sigmine.columns.names import matches
from sigmine.wording import option, quote

TICK_MARKS = {"x", "yes", "y", "true", "t", "1", "✓", "✔", "checked", "selected"}
NOES = {"no", "n", "false", "f", "0", "unchecked", "not selected"}

_MOST_VALUES = 10_000  # one word can have several spellings in each part of the input


class Ticks(NamedTuple):
    """An entry a value."""

    is_ticked: Flags
    is_missing: Flags


def is_named(reader: ColumnReader) -> bool:
    declared = reader.column.declared and reader.column.declared.kind
    return declared == "tick box" or matches(reader.name, reader.options.tick_box)


def find_tick(reader: ColumnReader) -> str | None:
    """The commonest spelling of the column's tick, if it is a tick box and has one."""
    if len(reader.cells.values) > _MOST_VALUES and not is_named(reader):
        return None
    rows = Counter[str]()
    for word, count in zip(reader.words("text"), reader.cells.counts().tolist(), strict=True):
        rows[word] += count
    words = sorted(rows.keys() - {""}, key=lambda word: (-rows[word], word))
    ticks = [word for word in words if not _says_no(word, reader)]
    if not ticks or is_named(reader):
        return next(iter(ticks), None)
    plain, *others = set(map(_plain, words))
    in_name = f" {_spaced(plain)} " in f" {_spaced(fold(reader.name))} "
    return ticks[0] if not others and (plain in TICK_MARKS or in_name) else None


def read_ticks(reader: ColumnReader, tick: str, strict: bool) -> Ticks:
    """If not strict, a cell that is neither a tick nor a no counts as not ticked."""
    words, marks = reader.cells.texts().tolist(), {_plain(tick), *TICK_MARKS}
    is_missing = reader.absent("text") & (~reader.cells.blanks() | ("" in reader.missing))
    is_ticked = np.array([_plain(word) in marks for word in words]) & ~is_missing
    strays = np.array([not _says_no(word, reader) for word in words]) & ~is_ticked & ~is_missing
    if strict and strays.any():
        stray = option("missing", reader.cells.text_at(reader.cells.first_row(strays)))
        raise reader.error(
            strays,
            f"does not fit a tick box, which holds {quote(tick)} or is empty. "
            f"Correct it, or pass {stray} if it means no answer.",
        )
    return Ticks(is_ticked, is_missing)


def _says_no(word: str, reader: ColumnReader) -> bool:
    return not word or _plain(word) in NOES or word in reader.options.not_missing


def _plain(word: str) -> str:
    return re.sub(r"\.0+$", "", fold(word))


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text)) or text
