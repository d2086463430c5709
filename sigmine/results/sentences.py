"""The wording that the summaries share."""

from collections.abc import Mapping, Sequence
from typing import Any

from sigmine.output.spelling import p_text

_SETTINGS = {
    "maxx": "Most items in an antecedent",
    "top": "Most results kept",
    "by": "Ranked by",
    "filter": "Filter",
    "alpha": "Accepted risk",
    "correction": "Correction for multiple tests",
    "min_count": "Fewest rows",
    "min_support": "Lowest support",
    "min_coverage": "Lowest coverage",
    "min_confidence": "Lowest confidence",
    "min_lift": "Lowest lift",
    "min_leverage": "Lowest leverage",
    "lhs": "Allowed in the antecedent",
    "rhs": "Allowed as the consequent",
    "exclude": "Left out",
    "negate": "Negated items",
    "holdout_fraction": "Share of rows held out",
    "explore_alpha": "Uncorrected risk for candidates",
    "split_by": "Rows kept together by",
    "max_size": "Largest set",
    "bins": "Ranges for a numeric column",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def huge(number: int) -> str:
    """A count in full while it can be read, and then to three digits."""
    if number < 10**12:
        return f"{number:,}"
    from decimal import Decimal  # a rule space can be too large for a float

    return f"{Decimal(number):.2e}".replace("e+", "e")


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def reading(data: Mapping[str, Any]) -> str:
    sizes = [counted(data[f"{noun}s"], noun) for noun in ("row", "item") if f"{noun}s" in data]
    how = data.get("description") or data.get("layout")
    return f"Read {data.get('name', 'the data')} ({how}): {', '.join(sizes)}."


def critical_values(log10_critical: Sequence[float | None]) -> str:
    """The critical value, or the range of those that differ by size."""
    texts = [p_text(value, 3) for value in log10_critical if value is not None]
    if len(set(texts)) == 1:
        return f"critical value {texts[0]}"
    return f"critical values from {texts[0]} to {texts[-1]}, by size"


def any_false(noun: str, alpha: float) -> str:
    return (
        f"If the rows are independent, the risk that even one of these {noun} is due "
        f"to chance is at most {percent(alpha)}."
    )


def settings_in_words(
    command: str, settings: Mapping[str, Any], data: Mapping[str, Any]
) -> list[tuple[str, str]]:
    """A label and a value for each setting that is in force."""
    lines = [("Command", f"sigmine {command}")]
    idle = {
        "min_count": settings.get("min_count") == 1,
        "bins": data.get("layout") != "table" or command in ("ctarone", "evaluate"),
        "explore_alpha": settings.get("filter") != "significant",
    }
    for name, value in settings.items():
        if value is None and name == "top":
            value = "all"
        if (value or (name in ("seed", "bins") and value is not None)) and not idle.get(name):
            label = _SETTINGS.get(name, name.replace("_", " ").capitalize())
            text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            lines.append((label, "yes" if value is True else text))
    return lines
