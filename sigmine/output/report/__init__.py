"""The HTML report: one file with its data, styles and scripts inside, which works offline."""

import json
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import IO, Any, NamedTuple

import numpy as np

from sigmine.output.columns import Columns, Lists, OutputColumn, PValues, row_count, take_rows
from sigmine.output.display import heading, spell
from sigmine.output.escape import one_line
from sigmine.version import __version__

MAX_ROWS = 10_000


class Report(NamedTuple):
    title: str
    noun: str  # what a row is, in the plural
    guarantee: str
    summary: Sequence[str]
    settings: Sequence[tuple[str, str]]
    columns: Columns  # the first holds each result's items
    shown: Sequence[str]
    plotted: tuple[str, str, str]
    detail: Callable[[int], dict[str, Any]]


def write_report(report: Report, stream: IO[bytes]) -> None:
    here = files(__name__)
    scripts = [files("plotly") / "package_data" / "plotly.min.js"]
    scripts += [here / name for name in ("charts.js", "network.js", "table.js")]
    page = Template((here / "page.html").read_text("utf-8")).substitute(
        title=_text(report.title),
        noun=report.noun,
        guarantee=_text(report.guarantee),
        guarantee_kind="void" if report.guarantee.startswith("Nothing") else "kept",
        summary="".join(f"<p>{_text(line)}</p>" for line in report.summary),
        settings="".join(f"<dt>{_text(k)}</dt><dd>{_text(v)}</dd>" for k, v in report.settings),
        version=__version__,
        style=(here / "page.css").read_text("utf-8"),
        # With no "<" in it, no name can end the element that holds it.
        data=json.dumps(_data(report), separators=(",", ":"), allow_nan=False).replace(
            "<", "\\u003c"
        ),
        scripts="\n".join(f"<script>{script.read_text('utf-8')}</script>" for script in scripts),
    )
    stream.write(page.encode())


def _text(text: str) -> str:
    return escape(one_line(text))


def _data(report: Report) -> dict[str, Any]:
    columns = dict(take_rows(report.columns, 0, MAX_ROWS))
    items = columns.pop(next(iter(columns)))
    assert isinstance(items, Lists)
    consequents = columns.pop("consequent", None)
    return {
        "noun": report.noun,
        "total": row_count(report.columns),
        "items": [list(map(one_line, row)) for row in items.tolist()],
        "consequents": None if consequents is None else list(map(one_line, consequents.tolist())),
        "shown": [name for name in report.shown if name in columns],
        "plotted": report.plotted,
        "columns": {
            name: {
                "heading": heading(name),
                "texts": [" ".join(cell) for cell in spell(column)],
                "values": _values(column) if name in (*report.shown, *report.plotted) else None,
            }
            for name, column in columns.items()
        },
        "details": [report.detail(position) for position in range(len(items))],
    }


def _values(column: OutputColumn) -> list[float] | None:
    """Finite numbers to sort and plot by, or None for text."""
    values = column.log10() if isinstance(column, PValues) else column
    if not isinstance(values, np.ndarray):
        return None
    finite: list[float] = np.nan_to_num(values.astype(float), nan=-np.finfo(float).max).tolist()
    return finite
