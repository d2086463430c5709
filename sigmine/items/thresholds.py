"""Bounds such as `visits>10`: finding them in patterns, and writing them as briefly as can be."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_SIGN = re.compile(r"[<>]=?")
_DAY_TO_SECOND = (86400, 3600, 60, 1)


class Bound(NamedTuple):
    pattern: str  # as it was written, without a negation
    sign: str
    value: str


def find_bounds(patterns: Iterable[str], columns: Sequence[str]) -> dict[str, list[Bound]]:
    """The patterns that are a column's name, a sign and a value with no wildcard, by column."""
    found, names = dict[str, list[Bound]](), set(columns)
    for written in patterns:
        for pattern in () if written in names else {written, written.removeprefix("not ")}:
            for sign in _SIGN.finditer(pattern):
                column, value = pattern[: sign.start()].strip(), pattern[sign.end() :].strip()
                if column in names and not re.search(r"[*?[]", value):
                    found.setdefault(column, []).append(Bound(pattern, sign[0], value))
    return found


def shortest_number(low: float, high: float) -> float:
    """The shortest decimal from `low` up to, but not including, `high`; the roundest of equals."""
    if low <= 0 < high:
        return 0.0
    if not math.isfinite(high - low):
        return low
    # The coarser grid has one point at most in the gap, and so holds that of any still coarser.
    power = math.floor(math.log10(high - low))
    near = [round(low, -digit) for digit in (power + 1, power)]
    above = [
        number if number >= low else round(number + 10.0 ** min(digit, 308), -digit)
        for number, digit in zip(near, (power + 1, power), strict=True)
    ]
    fitting = [number for number in above if low <= number < high]
    return min([*fitting, low], key=lambda number: len(repr(number)))


def shortest_time(low: float, high: float) -> float:
    """As `shortest_number`, for seconds: a whole day if one will do, else an hour, and so on."""
    moments = (float(math.ceil(low / step) * step) for step in _DAY_TO_SECOND)
    return next((moment for moment in moments if low <= moment < high), low)
