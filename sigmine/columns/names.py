"""What column names suggest: an order, an item, or a row's identifier."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from sigmine.errors import OptionError
from sigmine.wording import option, suggestion

_ORDER = re.compile(
    r"(order|transaction|trans|txn|invoice|basket|receipt|bill|ticket|cart|session|visit)"
    r"(id|no|nr|num|number|key|ref)?|tid"
)
_ITEM = re.compile(
    r"(item|product|article|sku|stock)s?(id|no|nr|number|code|name|description|desc)?|description"
)
_IDENTIFIER = re.compile(
    r"(.*[ _.-])?(?i:id)|.*[a-z]I[dD]|(?i:index|row[ _.]?(no|num|number|names?)?|unnamed: 0)|#"
)
_SLOT = re.compile(r"(?i)(item|product)[ _]?\d+")
_NO_PUNCTUATION = str.maketrans("", "", " _-.#")


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)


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


def names_order_lines(names: Sequence[str]) -> bool:
    return bool(order_columns(names) and item_columns(names))


def names_slots(names: Sequence[str]) -> bool:
    """`Item 1, Item 2, ...` above baskets."""
    return len(names) > 1 and all(map(_SLOT.fullmatch, names))


def names_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name[-100:]))


def _matching(pattern: re.Pattern[str], names: Sequence[str]) -> list[str]:
    return [name for name in names if pattern.fullmatch(name.lower().translate(_NO_PUNCTUATION))]
