"""The wording that messages share."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar

from sigmine.errors import OptionError


def _as_keyword(name: str, value: object) -> str:
    return f"{name}={'' if value is None else repr(value)}"


OPTION_SPELLING = ContextVar[Callable[[str, object], str]]("spelling", default=_as_keyword)
"""How the interface in use writes an option. The command line sets its own."""


def option(name: str, value: object = None) -> str:
    """An option as its user would type it: `bins=0` in Python, `--bins 0` on the command line.

    True is a switch, a list repeats the option, and None leaves the value out.
    """
    return OPTION_SPELLING.get()(name, value)


def option_name(name: str) -> str:
    """An option as the subject of a sentence: `bins` or `--bins`."""
    return option(name).removesuffix("=")


def options(**values: object) -> str:
    """Several options, to be pasted together."""
    joint = ", " if OPTION_SPELLING.get() is _as_keyword else " "
    return joint.join(option(name, value) for name, value in values.items())


def quote(text: str) -> str:
    """A cell in quotes, shortened, with control characters escaped."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(texts: Sequence[str], most: int = 5) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quote, texts[:most])) + more


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """`1 row`, `1,200 rows`. Give `nouns` where an s does not make the plural."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def huge(number: int) -> str:
    """A count in full while it can be read, and then to three digits."""
    if number < 10**12:
        return f"{number:,}"
    from decimal import Decimal  # a rule space can be too large for a float

    return f"{Decimal(number):.2e}".replace("e+", "e")


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def level_text(level: float) -> str:
    """A confidence level, with the digits that tell it from 100%."""
    digits = 1 - math.floor(math.log10(max(100 * (1 - level), 1e-12)))
    return f"{100 * level:.{max(digits, 1)}f}".rstrip("0").rstrip(".") + "%"


def find_column(wanted: str | int, names: Sequence[str], source: str) -> int:
    """The position of the column with this name, this number from 1, or this name in any case."""
    text = str(wanted).strip()
    if isinstance(wanted, str) and text in names:
        return names.index(text)
    if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(names):
        return int(text) - 1
    alike = [place for place, name in enumerate(names) if name.casefold() == text.casefold()]
    if len(alike) == 1:
        return alike[0]
    raise OptionError(f"{source} has no column {quote(text)}. {suggestion(text, names)}")


def suggestion(wanted: str, names: Iterable[str]) -> str:
    """What to say about a column that is not among `names`."""
    names = list(names)
    fallback = f"Its columns are {listing(names, 8)}." if names else "It has none."
    return did_you_mean(wanted, names).lstrip() or fallback


def did_you_mean(wanted: str, names: Iterable[str]) -> str:
    """A sentence to append, with its leading space, or nothing where no name is near."""
    from difflib import get_close_matches

    by_fold = {name.casefold(): name for name in names}
    near = get_close_matches(wanted.casefold(), by_fold)
    near = near or [name for name in by_fold if wanted.casefold() in name][:3]
    return f" Did you mean {' or '.join(quote(by_fold[name]) for name in near)}?" if near else ""
