"""What column names suggest: an order, an item, or a row's identifier."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import product

from sigmine.errors import OptionError
from sigmine.wording import option, suggestion


def _words(*pieces: str) -> set[str]:
    """Every word made of one choice from each piece. A pattern would be slow to compile."""
    return set(map("".join, product(*(piece.split("|") for piece in pieces))))


_ORDER = {"tid"} | _words(
    "order|transaction|trans|txn|invoice|basket|receipt|bill|ticket|cart|session|visit",
    "|id|no|nr|num|number|key|ref",
)
_GOODS = "item|product|article|sku|stock"
_ITEM = {"description"} | _words(_GOODS, "|s", "|id|no|nr|number|code|name|description|desc")
_LINE_ITEM = _words("|line", _GOODS, "|s", "name|title|description|desc")
_ANY_ITEM = _words("|line", "|".join([*_ITEM, "itemsku"]))
_HOLDER = _words("customer|client|household|member|user", "|id|no|nr|num|number|key|ref|code")
_QUANTITY = _words("|line", "|item|order|product|sale|sales", "quantity|qty|units", "|ordered|sold")
_PLACE = _words("store|shop|branch|outlet|till|region", "|no|nr|num|number|key|code")
_COUNT = _words("n|count|counts|freq|frequency|cases")
_IDENTIFIER = (
    r"(.*[ _.-])?(?i:id)|.*[a-z]I[dD]|(?i:index|row[ _.]?(no|num|number|names?)?|unnamed: 0)|#"
)
_NUMBERED = r"(?s)(.*?)(\d{1,7})"
_SLOT = r"(?i)(item|product)[ _]?\d+"
_NO_PUNCTUATION = str.maketrans("", "", " _-.#")


def matches(name: str, patterns: Sequence[str]) -> bool:
    return bool(patterns) and any(
        name == pattern or fnmatchcase(name, pattern) for pattern in patterns
    )


def check_patterns(name: str, patterns: Sequence[str], names: Sequence[str]) -> None:
    """Each pattern of this option must match a column."""
    for pattern in patterns:
        if not any(matches(column, [pattern]) for column in names):
            hint = suggestion(pattern, names)
            raise OptionError(f"{option(name, pattern)} matches no column. {hint}")


def order_columns(names: Sequence[str]) -> list[str]:
    return _matching(_ORDER, names)


def item_columns(names: Sequence[str]) -> list[str]:
    return _matching(_ITEM, names)


def product_columns(names: Sequence[str], any_identifier: bool) -> list[str]:
    """Those with names come before those with codes."""
    ids = [name for name in names if any_identifier and names_identifier(name)]
    ids = [name for name in ids if not names_buyer(name)]
    return list(dict.fromkeys([*_matching(_LINE_ITEM, names), *_matching(_ANY_ITEM, names), *ids]))


def quantity_columns(names: Sequence[str]) -> list[str]:
    return _matching(_QUANTITY, names)


def names_count(name: str) -> bool:
    return name.lower() in _COUNT


def names_buyer(name: str) -> bool:
    return bool(order_columns([name]) or _matching(_HOLDER, [name]))


def names_holder(name: str) -> bool:
    """Of items: an order, a customer, or something else with an identifier."""
    return (names_buyer(name) or names_identifier(name)) and not item_columns([name])


def names_code(name: str) -> bool:
    """Of something whose numbers are names, and have no order."""
    return names_holder(name) or names_identifier(name) or bool(_matching(_PLACE, [name]))


def labels_rows(name: str) -> bool:
    return not name or names_holder(name) or names_identifier(name)


def numbered_series(names: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each stem that columns share before numbers that count up from 0 or 1, and those columns."""
    series = dict[str, list[tuple[int, str]]]()
    for found in filter(None, map(re.compile(_NUMBERED).fullmatch, names)):
        series.setdefault(found[1], []).append((int(found[2]), found[0]))
    for columns in series.values():
        columns.sort()
    return [
        (stem, [name for _, name in columns])
        for stem, columns in series.items()
        if columns[1:] and (first := columns[0][0]) < 2
        if [number for number, _ in columns] == list(range(first, first + len(columns)))
    ]


def names_order_lines(names: Sequence[str]) -> bool:
    return bool(order_columns(names) and item_columns(names))


def names_slots(names: Sequence[str]) -> bool:
    """`Item 1, Item 2, ...` above baskets."""
    return len(names) > 1 and all(map(re.compile(_SLOT).fullmatch, names))


def names_identifier(name: str) -> bool:
    return bool(re.fullmatch(_IDENTIFIER, name[-100:]))


def _matching(words: set[str], names: Sequence[str]) -> list[str]:
    return [name for name in names if name.lower().translate(_NO_PUNCTUATION) in words]
