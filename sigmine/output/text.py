"""JSON, JSONL and plain lines. None needs Arrow, which takes longer to import than a small run."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

import numpy as np

from sigmine.output._names import split_rows
from sigmine.output.columns import Columns, Lists, Names, OutputColumn, PValues, blocks
from sigmine.output.display import brief, sentences
from sigmine.output.spelling import Speller, p_texts

BLOCK_ROWS = 2048  # a block's objects stay in the cache
FEW_ROWS = 1024  # are spelt in less time than it takes to import msgspec
PLAIN_DIGITS = 4


def write_jsonl(batches: Iterable[Columns], stream: IO[bytes]) -> None:
    stream.writelines(_objects(batches, before="", after="\n"))


def write_json(
    header: Mapping[str, Any], key: str, batches: Iterable[Columns], stream: IO[bytes]
) -> None:
    """One object: the header's members, then the results under `key`, one a line."""
    members = (f'"{k}": {json.dumps(value, allow_nan=False)},\n ' for k, value in header.items())
    stream.write(f'{{{"".join(members)}"{key}": ['.encode())
    for number, lines in enumerate(_objects(batches, before=",\n  ", after="")):
        stream.write(lines if number else lines[1:])
    stream.write(b"\n ]}\n")


def write_plain(batches: Iterable[Columns], stream: IO[bytes]) -> None:
    """For pipes: `a & b -> c`, then a tab before each `name value`. No header, nothing cut."""
    spellers = defaultdict[str, Speller](lambda: Speller(brief))
    for block in blocks(batches, BLOCK_ROWS):
        first, *others = block
        labels = [f"\t{name} " for name in others]
        if (first, *others[:1]) == ("antecedent", "consequent"):
            labels[0] = " -> "
        cells = [_plain(name, column, spellers[name]) for name, column in block.items()]
        stream.write(_lines("%s".join(["", *labels, "\n"]), cells))


def write_sentences(batches: Iterable[Columns], stream: IO[bytes]) -> None:
    """For pipes: a numbered line for each finding."""
    for number, (sentence, more) in enumerate(sentences(batches), 1):
        stream.write(f"{number}. {sentence} {more}".rstrip().encode() + b"\n")


def _objects(batches: Iterable[Columns], before: str, after: str) -> Iterator[bytes]:
    # Names are escaped to ASCII, which msgspec cannot do, so that none can act on a terminal.
    spellers = defaultdict[str, Speller](lambda: Speller(json.dumps, ", "))
    for block in blocks(batches, BLOCK_ROWS):
        members = (f'"{k}": {"[%s]" if isinstance(c, Lists) else "%s"}' for k, c in block.items())
        cells = [_json(column, spellers[name]) for name, column in block.items()]
        yield _lines(f"{before}{{{', '.join(members)}}}{after}", cells)


def _lines(template: str, cells: list[list[bytes]]) -> bytes:
    """The template filled in for each row, a column at a time."""
    line = re.split(b"(%s)", template.encode())
    pieces = line * len(cells[0])
    for place, column in enumerate(cells):
        pieces[2 * place + 1 :: len(line)] = column
    return b"".join(pieces)


def _json(column: OutputColumn, speller: Speller) -> list[bytes]:
    if isinstance(column, Lists | Names):
        return split_rows(*speller(column))
    if len(column) < FEW_ROWS:
        return (
            re.sub("NaN|Infinity", "null", json.dumps(column.tolist())[1:-1]).encode().split(b", ")
        )
    import msgspec

    return msgspec.json.Encoder().encode_lines(column.tolist()).split()


def _plain(name: str, column: OutputColumn, speller: Speller) -> list[bytes]:
    """Fractions get a few significant digits; whole numbers keep all of theirs."""
    if isinstance(column, PValues):
        return [text.encode() for text in p_texts(column.log10())]
    if isinstance(column, Lists | Names) or column.dtype.kind != "f":
        return _json(column, speller)
    finite = np.isfinite(column)
    digits = PLAIN_DIGITS * (2 if name == "interval_level" else 1)  # lest it be rounded to 1
    size = np.abs(column, out=np.ones(len(column)), where=finite & (column != 0))
    # Powers of ten are exact up to 1e22, so the quotient is the double nearest a short decimal.
    scale = 10.0 ** np.clip(digits - 1 - np.floor(np.log10(size)), 0, 22)
    texts = _json(np.rint(column * scale) / scale, speller)
    for at in np.flatnonzero(~finite).tolist():
        texts[at] = b"-" if np.isnan(column[at]) else b"inf"
    return texts
