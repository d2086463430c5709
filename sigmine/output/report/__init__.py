"""The HTML report: one file with its data, styles and scripts inside, which works offline."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import IO, Any, NamedTuple

import msgspec
import numpy as np

from sigmine.output.columns import Columns, Lists, OutputColumn, PValues, row_count, take_rows
from sigmine.output.display import heading, intervals, spell
from sigmine.output.escape import one_line
from sigmine.output.lead import Lead
from sigmine.version import __version__

MAX_ROWS = 10_000
MAX_RELATED = 1000
_SCRIPTS = ("names.js", "charts.js", "network.js", "details.js", "table.js", "page.js")


class Report(NamedTuple):
    title: str
    headline: str  # how many were found, or that none was, or that the run was stopped
    noun: str  # what a row is
    guarantee: str
    leads: Mapping[int, Lead]  # by position
    restatements: Sequence[Sequence[str]]
    summary: Sequence[str]
    settings: Sequence[tuple[str, str]]
    columns: Columns  # the first holds each result's items
    shown: Sequence[str]
    plotted: tuple[str, str, str]
    detail: Callable[[int], dict[str, Any]]
    negates: bool  # whether "not " before a name is a negation


def write_report(report: Report, stream: IO[bytes]) -> None:
    here = files(__name__)
    scripts = [files("plotly") / "package_data" / "plotly.min.js", *map(here.joinpath, _SCRIPTS)]
    page = Template((here / "page.html").read_text("utf-8")).substitute(
        title=_text(report.title),
        headline=_text(report.headline),
        noun=report.noun,
        guarantee=_text(report.guarantee),
        guarantee_kind="void" if report.guarantee.startswith("Nothing") else "kept",
        summary="".join(f"<p>{_text(line)}</p>" for line in report.summary),
        settings="".join(f"<dt>{_text(k)}</dt><dd>{_text(v)}</dd>" for k, v in report.settings),
        version=__version__,
        style=(here / "page.css").read_text("utf-8"),
        # With no "<" in it, no name can end the element that holds it.
        data=msgspec.json.encode(_data(report)).decode().replace("<", "\\u003c"),
        scripts="\n".join(f"<script>{script.read_text('utf-8')}</script>" for script in scripts),
    )
    stream.write(page.encode())


def _text(text: str) -> str:
    return escape(one_line(text))


def _data(report: Report) -> dict[str, Any]:
    listed = _listing(report.columns, MAX_ROWS, [*report.shown, *report.plotted, "accepted"])
    # The end of an interval is shown beside its estimate.
    shown = dict.fromkeys(name.removesuffix("_low").removesuffix("_high") for name in report.shown)
    return listed | {
        "noun": report.noun,
        "negates": report.negates,
        "shown": [name for name in shown if name in listed["columns"]],
        "withInterval": [name for name in shown if f"{name}_low" in report.shown],
        "plotted": report.plotted,
        "leads": [_lead(*each, report.shown) for each in report.leads.items()],
        "restatements": [list(map(one_line, names)) for names in report.restatements],
        "details": list(map(report.detail, range(len(listed["items"])))),
    }


def _lead(position: int, lead: Lead, shown: Sequence[str]) -> dict[str, Any]:
    related = lead.related and {name: lead.related[name] for name in shown if name in lead.related}
    return {
        "row": position,
        "sentence": one_line(lead.sentence),
        "rates": [(one_line(label), float(share)) for label, share in lead.rates],
        "related": related and _listing(related, MAX_RELATED, ()),
    }


def _listing(whole: Columns, most: int, sortable: Sequence[str]) -> dict[str, Any]:
    """The first rows, spelt out. The `sortable` columns have their values too."""
    columns = dict(take_rows(whole, 0, most))
    items = columns.pop(next(iter(columns)))
    assert isinstance(items, Lists)
    consequents = columns.pop("consequent", None)
    level, ranges = intervals(columns)
    return {
        "total": row_count(whole),
        "items": [list(map(one_line, row)) for row in items.tolist()],
        "consequents": None if consequents is None else list(map(one_line, consequents.tolist())),
        "level": level,
        "columns": {
            name: {
                "heading": heading(name),
                "texts": [" ".join(cell) for cell in spell(column)],
                "intervals": ranges.get(name),
                "isText": not isinstance(column, np.ndarray | PValues),
                "values": _values(column) if name in (*sortable, "related") else None,
            }
            for name, column in columns.items()
            if not name.endswith(("_low", "_high", "interval_level", "sentence"))
        },
    }


def _values(column: OutputColumn) -> list[float] | None:
    """Finite numbers to sort and plot by, or None for text."""
    values = column.log10() if isinstance(column, PValues) else column
    if not isinstance(values, np.ndarray):
        return None
    finite: list[float] = np.nan_to_num(values.astype(float), nan=-np.finfo(float).max).tolist()
    return finite
