"""Magnum Opus names files, which declare the columns of a data file that has no header."""

import math
import os
import re
from itertools import pairwise
from typing import Literal, NamedTuple

from sigmine.columns.cells import tidy_text
from sigmine.errors import DataError
from sigmine.items.ranges import Cut
from sigmine.options.reading import MAX_BINS, MAX_LINE_BYTES
from sigmine.read.text.streams import DecodingError, Utf8Blocks, byte_blocks
from sigmine.wording import quote


class Declaration(NamedTuple):
    kind: Literal["text", "number", "ignored"]
    values: frozenset[str] = frozenset()  # the only ones allowed, if any are listed
    bins: int | None = None
    cuts: tuple[Cut, ...] = ()


def read_names(path: str | os.PathLike[str], encoding: str | None) -> dict[str, Declaration]:
    name, text = os.fspath(path), bytearray()
    try:
        for block in Utf8Blocks(byte_blocks(name), encoding):
            text += block
            if len(text) > MAX_LINE_BYTES:
                raise DataError(f"{name} is larger than the limit of {MAX_LINE_BYTES:,} bytes.")
    except DecodingError as error:
        raise DataError(f"{name}: {error}. Name its encoding with --encoding.") from None
    declared: dict[str, Declaration] = {}
    for number, raw_line in enumerate(text.splitlines(), 1):
        if not (line := tidy_text(raw_line.decode())):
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


def _parse_cuts(text: str) -> tuple[Cut, ...]:
    try:
        cuts = [Cut(float(cut.removeprefix("=")), cut[0] == "=") for cut in text.split("<")[1:]]
    except ValueError:
        raise ValueError(f"expected cut points such as '< 10 <= 100', not {quote(text)}") from None
    if not all(math.isfinite(cut.at) for cut in cuts) or any(a >= b for a, b in pairwise(cuts)):
        raise ValueError("cut points must be finite and must rise")
    return tuple(cuts)
