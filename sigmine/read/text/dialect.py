"""The delimiter of a text file, and the decimal mark that goes with it."""

import re
from collections import Counter
from collections.abc import Sequence

from sigmine.options.reading import DecimalMark
from sigmine.read.reading import Reading
from sigmine.read.text.record_stream import WHOLE_LINES

DELIMITERS = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "pipe",
    " ": "space",
    WHOLE_LINES: "line",
}

_SAMPLE_BYTES, _SAMPLE_LINES = 2**14, 100
# Numbers that can be read in one way only: not three digits after a mark that could group them.
_DECIMAL = r"^-?(?:[\d{other}]*\d{mark}(?:\d\d?|\d{{4,}})|0{mark}\d+)$"


def find_delimiter(text: bytes, reading: Reading) -> str:
    if reading.options.delimiter:
        return reading.options.delimiter
    if text[:4].lower() == b"sep=" and text[4:5] in (b",", b";", b"\t", b"|"):
        return text[4:5].decode()
    sample = text[:_SAMPLE_BYTES].replace(b"\0", b"").decode(errors="ignore")
    lines = [line.strip() for line in sample.splitlines()[:_SAMPLE_LINES]]
    if all(line[:1] + line[-1:] == "[]" for line in lines[1:-1] or lines or [""]):
        return WHOLE_LINES
    bare = [
        line for line in re.sub(r'"[^"\r\n]*"', "q", sample).splitlines()[:_SAMPLE_LINES] if line
    ]
    if "::" in sample and _squareness("::", bare) == 1:
        return "::"
    if reading.like and (saved := reading.like.delimiter) and _squareness(saved, bare) == 1:
        return saved
    spread = {mark: sum(mark in line for line in lines) for mark in ",;\t| "}
    # A mark on hardly any lines is part of some value. Spaces separate only if nothing else does.
    marks = [mark for mark in ",;\t|" if spread[mark] > max(spread.values()) / 20]
    if not marks:
        for mark in "$^~":
            if mark in sample and _squareness(mark, bare) == 1 and bare[0][1:].count(mark) > 1:
                return mark
        return " " if _splits_at_spaces(lines, reading) else ","
    if len(marks) == 1:
        return marks[0]
    # Of marks that give every line as many fields, the one least likely to be part of a value.
    square = max((m for m in "\t;|," if m in marks), key=lambda mark: _squareness(mark, bare))
    if _squareness(square, bare) >= 0.9:
        return square
    from clevercsv.consistency import ConsistencyDetector

    found = ConsistencyDetector().detect("\n".join(lines), marks)
    return (found and found.delimiter) or max(marks, key=spread.__getitem__)


def _squareness(mark: str, lines: Sequence[str]) -> float:
    """The largest share of the lines that have the mark equally often. The last may be cut off."""
    counts = Counter(line.count(mark) for line in lines[:-1] or lines)
    return max((n for count, n in counts.items() if count), default=0) / max(counts.total(), 1)


def _splits_at_spaces(lines: Sequence[str], reading: Reading) -> bool:
    if reading.layout in ("table", "onehot"):  # or it has one column
        return len({len(line.split()) for line in lines[:-1] or lines if line}) == 1
    known = reading.like.item_names if reading.like and reading.like.layout != "table" else ()
    return {line for line in lines if " " in line}.isdisjoint(known)


def usual_decimal(
    values: set[str], delimiter: str, earlier: DecimalMark | None
) -> DecimalMark | None:
    """The mark that the first rows show, else that of earlier data or of the delimiter, if any."""
    if delimiter in ", ":
        return None if earlier == "," else "."
    cells = "\n".join(values)
    points = re.search(_DECIMAL.format(mark=r"\.", other=","), cells, re.MULTILINE)
    commas = re.search(_DECIMAL.format(mark=",", other="."), cells, re.MULTILINE)
    if bool(points) != bool(commas):
        return "." if points else ","
    return earlier or (None if delimiter == ";" else ".")
