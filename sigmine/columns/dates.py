"""Dates, with or without a time, as seconds since 1970."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np

from sigmine.columns.cells import EPOCH, LAST_SECOND, Floats
from sigmine.columns.numerals import Doubt
from sigmine.options.reading import DateOrder
from sigmine.wording import option

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = (
    r"(?ai)(\d{4}|\d\d?|[a-z]{3,9})([-/. ])(\d\d?|[a-z]{3,9})(?:\2|, )(\d{4}|\d\d?)"
    r"(?:,?[ T](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?)?"
)


def looks_like_date(text: str) -> bool:
    return len(text) >= 6 and re.match(_DATE, text) is not None


def read_dates(
    texts: Sequence[str], order: DateOrder | None, doubt: Doubt
) -> tuple[Floats, DateOrder | None]:
    """Each text as a date or NaN, and the order of day and month if it mattered.

    Unless the order is given, the one that reads more texts wins.
    """
    seconds = np.array([_seconds(text, order or "dmy") for text in texts])
    if order or all(text[4:5] == "-" and text[:4].isdigit() for text in texts if len(text) >= 6):
        return seconds, order
    month_first = np.array([_seconds(text, "mdy") for text in texts])
    if lead := int(np.isnan(month_first).sum() - np.isnan(seconds).sum()):
        return (seconds, "dmy") if lead > 0 else (month_first, "mdy")
    differ = (seconds < month_first) | (seconds > month_first)
    if differ.any() and "." not in texts[int(differ.argmax())][:3]:  # points follow the day
        either = f"{option('date_order', 'dmy')} or {option('date_order', 'mdy')}"
        raise doubt(differ, f"may have the day or the month first. Pass {either}.")
    return seconds, "dmy" if differ.any() else None


def _seconds(text: str, order: DateOrder) -> float:
    try:
        if text[4:5] == "-" == text[7:8]:
            moment = datetime.fromisoformat(text)
            if moment.tzinfo:
                moment = moment.astimezone(UTC).replace(tzinfo=None)
        elif found := re.fullmatch(_DATE, text):
            moment = _day(found.groups()[:4], order) + _time(*found.groups()[4:])
        else:
            return math.nan
    except (ValueError, OverflowError):
        return math.nan
    return min((moment - EPOCH).total_seconds(), LAST_SECOND)


def _day(fields: Sequence[str], order: DateOrder) -> datetime:
    first, separator, second, third = fields
    if first.isdigit() and len(first) == 4:
        return datetime(int(first), _month(second), int(third))
    has_name = first.isalpha() or second.isalpha()
    if len(third) == 1 or (len(third) == 2 and separator != "/" and not has_name):
        raise ValueError("more likely a version or a code")
    year = int(third) + (0 if len(third) == 4 else 2000 if int(third) < 69 else 1900)
    month_first = first.isalpha() if has_name else order == "mdy"
    month, day = (first, second) if month_first else (second, first)
    return datetime(year, _month(month), int(day))


def _month(text: str) -> int:
    return int(text) if text.isdigit() else _MONTHS.index(text[:3].lower()) + 1


def _time(hour: str | None, minute: str, second: str | None, half: str | None) -> timedelta:
    if hour is None:
        return timedelta()
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return timedelta(hours=hours, minutes=int(minute), seconds=float(second or 0))
