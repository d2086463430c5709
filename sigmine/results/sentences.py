"""The wording that the summaries share."""

from collections.abc import Mapping, Sequence
from typing import Any

from sigmine.options.reading import ReadOptions
from sigmine.options.settings import Settings
from sigmine.output.spelling import p_text
from sigmine.results.run import Data, Run, Search
from sigmine.wording import plural


def reading(data: Mapping[str, Any]) -> str:
    sizes = [plural(data[f"{noun}s"], noun) for noun in ("row", "item") if f"{noun}s" in data]
    how = data.get("description") or data.get("layout")
    return f"Read {data.get('name', 'the data')} ({how}): {', '.join(sizes)}."


def critical_values(log10_critical: Sequence[float | None]) -> str:
    """The critical value, or the range of those that differ by size."""
    texts = [p_text(value, 3) for value in log10_critical if value is not None]
    if len(set(texts)) == 1:
        return f"critical value {texts[0]}"
    return f"critical values from {texts[0]} to {texts[-1]}, by size"


def settings_in_words(run: Run[Settings, Data, Search]) -> list[tuple[str, str]]:
    """A label and a value for each setting that is in force."""
    lines, saved = [("Command", f"sigmine {run.command}")], run.settings.saved()
    idle = {
        "min_count": saved.get("min_count") == 1,
        "bins": run.data.layout != "table" or run.command in ("ctarone", "evaluate"),
        "explore_alpha": saved.get("filter") != "significant",
    }
    for name, value in sorted(saved.items(), key=lambda pair: pair[0] in ReadOptions.declared):
        if value is None and name == "top":
            value = "all"
        if (value or (name in ("seed", "bins") and value is not None)) and not idle.get(name):
            label = run.settings.declared[name].label or name.replace("_", " ").capitalize()
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            lines.append((label, "yes" if value is True else text))
    return lines
