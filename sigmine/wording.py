"""The wording that messages share."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar

from sigmine.errors import OptionError


def _as_keyword(name: str, value: object) -> str:
    return f"{name}={'' if value is None else repr(value)}"


OPTION_SPELLING = ContextVar[Callable[[str, object], str]]("spelling", default=_as_keyword)
"""How the interface in use writes an option. The command line sets its own."""


def option(name: str, value: object = None) -> str:
    """An option as its user would type it: `bins=0` in Python, `--bins 0` on the command line."""
    return OPTION_SPELLING.get()(name, value)


def quote(text: str) -> str:
    """A cell in quotes, shortened, with control characters escaped."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(texts: Sequence[str], most: int = 5) -> str:
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quote, texts[:most])) + more


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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
    from difflib import get_close_matches

    by_fold = {name.casefold(): name for name in names}
    if near := get_close_matches(wanted.casefold(), by_fold):
        return f"Did you mean {listing([by_fold[name] for name in near])}?"
    return f"Its columns are {listing(list(by_fold.values()), 8)}." if by_fold else "It has none."
