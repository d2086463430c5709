"""Brings a saved result of an earlier format version up to the present one."""

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]


def _from_1(document: Document, implied: Document) -> None:
    """Version 1 measured a rule on all rows, as if its consequent were always known."""
    if "encoding" in document:
        from sigmine.items.codebook import upgrade_version_1

        document["encoding"] = upgrade_version_1(document["encoding"])
    data = document["data"]
    implied |= {
        "known_count": data["holdout_rows" if "holdout_rows" in data else "rows"],
        "changed": False,
    }


_STEPS: dict[int, Callable[[Document, Document], None]] = {1: _from_1}


def migrate(document: Document) -> Document:
    """Update the members before the records in place, and give the fields that every record had
    no need to spell out in its day."""
    implied: Document = {}
    for version, step in _STEPS.items():
        if document["format_version"] <= version:
            step(document, implied)
    return implied
