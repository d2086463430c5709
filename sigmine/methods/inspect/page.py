"""The result of `inspect`, as a page."""

import dataclasses
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from sigmine.output.columns import Columns, Lists, Names
from sigmine.results.page import Page
from sigmine.results.sentences import reading

MAX_COLUMNS = 500


class InspectionPage(Page):
    def __init__(self, inspection: Any) -> None:
        self._found = dataclasses.asdict(inspection)

    def summary(self) -> list[str]:
        return [f"Note: {note}" for note in self._found["notes"]]

    def _document(self) -> dict[str, Any]:
        return {"command": "inspect", **self._found}

    def _blocks(self) -> Iterator[str | Columns]:
        found = self._found
        yield reading(found)
        if sizes := found["basket_sizes"]:
            yield "A basket has {smallest:,} to {largest:,} items, {mean:.1f} on average.".format(
                **sizes
            )
        if commonest := found["commonest"]:
            counts = np.array([each["count"] for each in commonest])
            names = Names.of([each["item"] for each in commonest])
            yield {"commonest items": names, "rows": counts, "share": counts / found["rows"]}
        if columns := found["columns"]:
            yield _column_table(columns[:MAX_COLUMNS])
            if len(columns) > MAX_COLUMNS:
                yield f"The first {MAX_COLUMNS} of {len(columns):,} columns. JSON has them all."


def _column_table(columns: list[dict[str, Any]]) -> Columns:
    items = [
        [f"{each['item'].removeprefix(column['name']).removeprefix('=')} ({each['count']:,})"
         for each in column["commonest"]]
        for column in columns
    ]  # fmt: skip
    texts = [text for row in items for text in row]
    starts = np.array([*accumulate(map(len, items), initial=0)])
    return {
        "column": Names.of([column["name"] for column in columns]),
        "kind": Names.of([column["kind"] for column in columns]),
        "missing": np.array([column["missing"] for column in columns]),
        "items": np.array([column["items"] for column in columns]),
        "ranges or commonest values (rows)": Lists(
            starts, np.arange(len(texts), dtype=np.int32), texts, ", "
        ),
    }
