"""Which options would make a run shorter or smaller, at the stage that it has reached."""

import re
from collections.abc import Mapping
from typing import Any

from sigmine.wording import option, plural

WRITING = "Writing"
_UNITS = {"year": 31_557_600, "month": 2_629_800, "day": 86_400, "hour": 3600, "minute": 60}


def duration(seconds: float) -> str:
    """Roughly: in the largest unit of which there are two."""
    if seconds > 100 * _UNITS["year"]:
        return "centuries"
    unit = next((unit for unit, size in _UNITS.items() if seconds >= 2 * size), "second")
    return plural(max(round(seconds / _UNITS.get(unit, 1)), 1), unit)


def items_in(stage: str) -> int | None:
    """The length that a search for rules or itemsets has reached."""
    size = re.search(r"up to (\d+) items", stage)
    return int(size[1]) if size else None


def ways_to_shorten(settings: Mapping[str, Any], stage: str | None, finish_it: bool = False) -> str:
    """Only the command's own options are named. `stage` is None while the data is being read.

    With `finish_it`, the advice is to stop after this stage, and not before it.
    """
    ways = {"exclude": f"{option('exclude')} for what does not matter"}
    if stage is None:
        ways["max_basket_size"] = f"{option('max_basket_size')} for baskets"
    elif stage in (WRITING, "Testing rules"):
        ways = {"top": f"a smaller {option('top')}"}
    else:
        ways = _for_search(settings, stage, finish_it) | ways
    *first, last = [text for name, text in ways.items() if name in settings] or ["fewer rules"]
    return f"Try {', '.join(first)}{' or ' * bool(first)}{last}."


def _for_search(settings: Mapping[str, Any], stage: str, finish_it: bool) -> dict[str, str]:
    ways = {}
    if not (items := items_in(stage)):
        ways["max_size"] = f"a smaller {option('max_size')}"
    elif (shorter := items - (not finish_it)) > 1:
        ways = {"maxx": option("maxx", shorter - 1), "max_size": option("max_size", shorter)}
    if settings.get("correction") == "permutation":
        ways["permutations"] = f"fewer {option('permutations')}"
    if settings.get("top") == "all":
        ways["top"] = option("top", 1000)
    if not settings.get("rhs"):
        ways["rhs"] = f"{option('rhs')} for the outcome of interest"
    return ways | {"min_count": f"a higher {option('min_count')}"}
