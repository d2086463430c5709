"""One result as a person would tell it. The report opens with these."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sigmine.output.columns import Columns


class Rate(NamedTuple):
    label: str  # of the rows that it is measured on
    share: float


class Lead(NamedTuple):
    sentence: str
    rates: Sequence[Rate] = ()  # its own, and then what that is compared with
    related: Columns | None = None  # the rules that it stands for


def rate_text(share: float) -> str:
    """A percentage as one would say it, which is 0% or 100% only if it is so exactly."""
    nearest = min(share, 1 - share)
    decimals = max(math.ceil(-math.log10(100 * nearest)), 1) if 0 < nearest < 0.05 else 0
    return f"{100 * share:.{decimals}f}%"


def in_words(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
