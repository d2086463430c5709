"""Checks on the value of one option. Each returns the value in its plain form, or raises."""

import sys
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral, Real
from typing import Any, NoReturn

from sigmine.errors import OptionError
from sigmine.wording import option_name

Check = Callable[[str, Any], Any]
"""Takes the option's keyword and its value."""


def refuse(keyword: str, value: object, expected: str) -> NoReturn:
    raise OptionError(f"{option_name(keyword)} must be {expected}, not {value!r}.")


def whole(low: int, high: int | None = None, *, or_all: bool = False) -> Check:
    """A whole number from low to high. With `or_all`, "all" is allowed too and becomes None."""

    def check(keyword: str, value: Any) -> int | None:
        if or_all and (value is None or value == "all"):
            return None
        is_whole = isinstance(value, Integral) and not isinstance(value, bool)
        if not is_whole or value < low or (high is not None and value > high):
            span = f"of at least {low}" if high is None else f"from {low} to {high:,}"
            refuse(keyword, value, f"a whole number {span}" + " or 'all'" * or_all)
        return int(value)

    return check


def number(expected: str, allowed: Callable[[float], bool]) -> Check:
    """A finite number that `allowed` accepts."""

    def check(keyword: str, value: Any) -> float:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and abs(value) <= sys.float_info.max and allowed(value)):
            refuse(keyword, value, expected)
        return float(value)

    return check


def one_of(choices: Sequence[str]) -> Check:
    def check(keyword: str, value: Any) -> Any:
        if value not in choices:
            refuse(keyword, value, "one of " + ", ".join(choices))
        return value

    return check


def instance(kind: type, expected: str) -> Check:
    def check(keyword: str, value: Any) -> Any:
        if not isinstance(value, kind):
            refuse(keyword, value, expected)
        return value

    return check


def texts(keyword: str, value: Any) -> tuple[str, ...]:
    """A repeatable option: nothing, one string or several."""
    if value is None:
        return ()
    several = isinstance(value, Iterable) and not isinstance(value, str)
    values = tuple(value) if several else (value,)
    if not all(isinstance(each, str) for each in values):
        refuse(keyword, value, "a string or a list of strings")
    return values


def tokens(keyword: str, value: Any) -> tuple[str, ...]:
    """A repeatable option that names cells or columns, which Python may give as numbers."""
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(
        str(each).strip() for each in (value if several else [value] * (value is not None))
    )


def switch(keyword: str, value: Any) -> bool:
    if value not in (True, False):
        refuse(keyword, value, "True or False")
    return bool(value)


share = number("a number from 0 to 1", lambda x: 0 <= x <= 1)
risk = number("a number above 0 and below 0.5", lambda x: 0 < x < 0.5)
