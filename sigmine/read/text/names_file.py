"""Magnum Opus names files, which declare the columns of a data file that has no header."""

import math
import os
import re
from itertools import pairwise

from sigmine.columns.cells import tidy_text
from sigmine.columns.store import CutPoint, Declaration
from sigmine.errors import DataError
from sigmine.options.reading import MAX_BINS
from sigmine.read.streams import byte_blocks
from sigmine.read.text.decoding import Utf8Blocks
from sigmine.read.text.record_stream import WHOLE_LINES, RecordStream
from sigmine.wording import quote


def read_names(path: str | os.PathLike[str], encoding: str | None) -> dict[str, Declaration]:
    name, declared = os.fspath(path), dict[str, Declaration]()
    blocks = RecordStream(name, Utf8Blocks(byte_blocks(name), encoding)).records(WHOLE_LINES)
    for number, text in ((n, b.cells(i)[0]) for b in blocks for i, n in enumerate(b.lines())):
        if not (line := tidy_text(text)):
            continue
        try:
            column, declaration = _parse(line)
            if column in declared:
                raise ValueError(f"{quote(column)} is declared twice")
        except ValueError as error:
            raise DataError(f"{name}, line {number}: {error}.") from None
        declared[column] = declaration
    if not declared:
        raise DataError(f"{name} declares no columns.")
    return declared


def _parse(line: str) -> tuple[str, Declaration]:
    column, colon, rest = (part.strip() for part in line.partition(":"))
    if not colon:
        column, less, rest = line.partition("<")
        column, rest = column.strip(), less + rest
    if not column or not rest:
        raise ValueError(f"expected 'Name: values' or 'Name < 10 <= 100', not {quote(line)}")
    words = rest.lower().split()
    if words in (["categorical"], ["discrete"]):
        return column, Declaration("text")
    if words == ["ignore"]:
        return column, Declaration("ignored")
    if words[0] == "numeric" and "," not in rest:
        return column, Declaration("number", bins=_parse_bins(words[1:]))
    if rest.startswith("<") and "," not in rest:
        return column, Declaration("number", cuts=_parse_cuts(rest))
    return column, Declaration("text", frozenset(value.strip() for value in rest.split(",")))


def _parse_bins(words: list[str]) -> int | None:
    if not words:
        return None
    if not re.fullmatch(r"\d{1,3}", " ".join(words)) or not 2 <= int(words[0]) <= MAX_BINS:
        raise ValueError(f"'numeric' takes a number of ranges from 2 to {MAX_BINS}")
    return int(words[0])


def _parse_cuts(text: str) -> tuple[CutPoint, ...]:
    try:
        cuts = [
            CutPoint(float(cut.removeprefix("=")), cut[0] == "=") for cut in text.split("<")[1:]
        ]
    except ValueError:
        raise ValueError(f"expected cut points such as '< 10 <= 100', not {quote(text)}") from None
    if not all(math.isfinite(cut.at) for cut in cuts) or any(a >= b for a, b in pairwise(cuts)):
        raise ValueError("cut points must be finite and must rise")
    return tuple(cuts)
