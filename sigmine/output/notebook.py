"""The table that a notebook shows."""

from collections.abc import Sequence
from html import escape

from sigmine.output.columns import Columns
from sigmine.output.display import show
from sigmine.output.escape import one_line

# Notebooks would otherwise typeset the text between two dollar signs as a formula.
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def html_table(columns: Columns, captions: Sequence[str]) -> str:
    cells = []
    for column in show(columns):
        style = f'style="text-align: {"left" if column.is_text else "right"}"'
        body = [f"<td {style}>{escape(' '.join(cell))}</td>" for cell in column.cells]
        cells.append([f"<th {style}>{escape(column.heading)}</th>", *body])
    head, *rows = (f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    caption = "<br>".join(escape(one_line(line)) for line in captions)
    return (
        f'<div class="{_NO_FORMULAS}"><table><thead>{head}</thead>'
        f"<tbody>{''.join(rows)}</tbody></table><p><small>{caption}</small></p></div>"
    )
