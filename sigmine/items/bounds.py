"""A bound that a user writes, such as `visits>10`, and the cut point that it asks for."""

import re
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from sigmine.columns.cells import format_number

_SIGN = re.compile("<=|>(?!=)")


class Bound(NamedTuple):
    column: str
    sign: str
    at: str

    @classmethod
    def parse(cls, text: str, columns: Container[str]) -> "Bound | None":
        """A column's name may hold a sign itself, as may a value: `income=>50K` is no bound."""
        for sign in _SIGN.finditer(text):
            column, at = text[: sign.start()].strip(), text[sign.end() :].strip()
            if column in columns and at and not set(at) & set("*?["):
                with suppress(ValueError, OverflowError):
                    at = format_number(float(at))
                return cls(column, sign[0], at)
        return None

    def __str__(self) -> str:
        return "".join(self)
