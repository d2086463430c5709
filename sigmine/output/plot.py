"""The report's scatter plot, as a figure for a notebook."""

from html import escape

import numpy as np
from plotly.graph_objects import Figure

from sigmine.output.columns import Columns, OutputColumn, PValues, row_count, take_rows
from sigmine.output.display import heading, show

MAX_POINTS = 10_000
_REJECTED = {"symbol": "x-thin", "line": {"color": "grey", "width": 1.5}}


def scatter(
    labels: Columns, measures: list[tuple[str, OutputColumn]], accepted: OutputColumn | None
) -> Figure:
    """The first results, placed by two measures and coloured by a third."""
    x, y, colour = measures
    rows = min(row_count(labels), MAX_POINTS)
    cells = next(show(take_rows(labels, 0, rows))).cells
    texts = np.array([escape(" ".join(cell), quote=False) for cell in cells])
    stands = np.ones(rows, bool) if accepted is None else np.array(accepted[:rows].tolist(), bool)
    figure = Figure(layout={"template": "plotly_white", "legend_orientation": "h"})
    coloured = {"colorscale": "Viridis_r", "colorbar_title": _title(*colour), "size": 9}
    for name, kept in (("rejected", ~stands), ("accepted", stands)):
        if kept.any():
            xs, ys, colours = (_values(column[:rows])[kept] for _, column in measures)
            marker = _REJECTED if name == "rejected" else coloured | {"color": colours}
            figure.add_scatter(x=xs, y=ys, text=texts[kept], name=name, marker=marker)
    figure.update_traces(mode="markers", hoverinfo="text+x+y")
    return figure.update_layout(xaxis_title=_title(*x), yaxis_title=_title(*y))


def _values(column: OutputColumn) -> np.ndarray:
    return column.log10() if isinstance(column, PValues) else np.array(column.tolist())


def _title(name: str, column: OutputColumn) -> str:
    return "log10 of " * isinstance(column, PValues) + heading(name)
