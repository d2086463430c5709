"""Cells that hold several items: the evidence for them, and their items."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from sigmine.columns.baskets import Baskets
from sigmine.columns.cells import Cells, tidy
from sigmine.columns.dictionary import Dictionary
from sigmine.columns.rows import recode, take_baskets
from sigmine.columns.texts import Texts

STORED = "\x01"  # follows each item of a list that was stored as one
BRACKETS = "[]"  # stands for the separator of ['a', 'b'], {a,b} and the like
MARKS = "|;,"

_SAMPLE, _LONG_LIST = 500, 10
# Patterns are compiled when a file needs them, which most do not.
_IN_BRACKETS = r"""(?s)\[.*\]|\{.*\}|\((['"].*)?\)"""
_NO_ITEMS = r"""(?s).+[\[{]['"\d[{].*|.*['"] ?:.*|.[-\d]*\.\d.*"""  # nests, keys and vectors
_INTERVAL = r".-?(\d+|inf), ?-?(\d+|inf)."
_NUMBER = r"\D{0,2}(\d+(,\d+)?|\d{1,3}(,\d{3})+(\.\d+)?|\d{1,3}(\.\d{3})+,\d+)\D{0,2}"
_ESCAPE = r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[\\'\"nt])"


def sample(cells: Cells) -> list[str]:
    """Some distinct values from all over the column, or none where no cell can be a list."""
    values = cells.values
    if not isinstance(values, Texts):
        return []
    return [
        *set(values.take(np.arange(0, len(values), len(values) // _SAMPLE + 1)).tolist()) - {""}
    ]


def may_hold_lists(cells: Cells) -> bool:
    return isinstance(cells.values, Texts) and has_marks(cells.values.data[: 2**16])


def has_marks(text: bytes) -> bool:
    return len(text.translate(None, b"\x01|;,[{")) < len(text)


def find_separator(values: Sequence[str], marks: Iterable[str] = MARKS) -> str:
    """What joins the items of these distinct cells, if they plainly are lists."""
    whole = "".join(values)
    marks = [mark for mark in marks if mark in whole]
    if (form := own_form(values)) != BRACKETS:
        return form or next((mark for mark in marks if _joins_items(mark, values)), "")
    if _mostly(_INTERVAL, values) or _mostly(_NO_ITEMS, values):
        return ""
    return BRACKETS if any(re.search("""[,'"]""", value) for value in values) else ""


def own_form(values: Sequence[str]) -> str:
    """The separator of cells that show by themselves that they are lists."""
    if STORED in "".join(values):
        return STORED
    longer = [value for value in values if len(value) > 4]  # than a marker such as null
    is_likely = any(value[0] in "[{(" for value in longer)
    return BRACKETS if is_likely and _mostly(_IN_BRACKETS, longer) else ""


def _mostly(pattern: str, values: Sequence[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(pattern, value)) for value in values) > len(values)


def likeliest_mark(values: Sequence[str]) -> str:
    """For cells that are said to be lists. A comma is the likeliest to be part of an item."""
    return next((mark for mark in MARKS if any(mark in value for value in values)), ",")


def _joins_items(mark: str, values: Sequence[str]) -> bool:
    parts = mark.join(values).split(mark)
    is_dense = len(parts) >= max(_LONG_LIST * len(values), 4 * len(set(parts)))
    if is_dense and all(len(set(value.split(mark))) > value.count(mark) for value in values[:20]):
        return True  # long lists of a few items, which keep their places if they are sorted
    # A comma also stands in numbers, and between the two halves of a name.
    if mark == "," and len({value.count(mark) for value in values}) < 2:
        return False
    numbers = sum(bool(re.fullmatch(_NUMBER, value)) for value in values) if mark == "," else 0
    return numbers <= 0.9 * len(values) - 1 and parts_wander(mark, values)


def parts_wander(mark: str, values: Sequence[str]) -> bool:
    """Items come first in one cell and later in another, unlike a surname, a town or a heading."""
    lists = [
        items
        for value in values
        if (items := list(filter(None, map(str.strip, value.split(mark)))))
    ]
    firsts = Counter(items[0] for items in lists)
    later = {item for items in lists for item in items[1:] if item != items[0]}
    several = sum(len(items) > 1 for items in lists)
    wandering = sum(count for item, count in firsts.items() if item in later)
    return several > 1 and len(later) > 1 and wandering >= max(len(lists) / 4, 2)


def split(cells: Cells, separator: str, names: Dictionary) -> Baskets:
    """Each row's items, as codes among `names`. They may be blank, and may repeat."""
    if cells.split:  # they are renumbered in place, and so can be asked for only once
        texts, found = cells.split
        starts, codes = found.starts[: len(cells.codes) + 1], found.items.view(np.uint32)
        recode(codes, names.add_texts(texts), codes)
        return Baskets(starts, found.items[: starts[-1]])
    found = _items_of(cells.texts(), separator, names)
    return Baskets(*take_baskets(found.starts, found.items, cells.codes.astype(np.int64)))


class Splitter:
    """Splits the cells of a column as they are read."""

    def __init__(self, separator: str) -> None:
        self._separator, self._names, self._pieces = separator, Dictionary(), list[Baskets]()

    def add(self, cells: Texts) -> None:
        self._pieces.append(_items_of(cells, self._separator, self._names))

    def cells(self, name: str) -> Cells:
        """The column's name stands in for the text of each cell that is not blank."""
        found = Baskets.join(self._pieces)
        is_filled = (np.diff(found.starts) > 0).view(np.uint8)
        stand_in = Cells(Texts.of(["", name]), is_filled, split=(self._names.values(), found))
        return stand_in.without_unused()


def _items_of(texts: Texts, separator: str, names: Dictionary) -> Baskets:
    return Baskets(*names.add_lists(texts, separator.encode(), separator == BRACKETS))


def item_texts(names: Dictionary, separators: Iterable[str]) -> Texts:
    """The names that `split` gathered, tidied, and without the escapes of a quoted string."""
    texts = names.values()
    if BRACKETS in separators and b"\\" in texts.data:
        texts = Texts.of(map(_unescaped, texts.tolist()))
    return tidy(texts)


def _unescaped(text: str) -> str:
    plain = re.sub(_ESCAPE, lambda found: ast.literal_eval(f"'{found[0]}'"), text)
    with suppress(UnicodeError):  # JSON writes a rare character as two
        plain = plain.encode("utf-16", "surrogatepass").decode("utf-16")
    return plain
