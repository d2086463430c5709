"""Draws tables with rich. Users' text reaches it only as `Text`, which has no markup."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from sigmine.output.columns import Columns, row_count, take_rows
from sigmine.output.display import Shown, sentences, show
from sigmine.output.escape import one_line
from sigmine.output.text import write_plain

MAX_ROWS = 1000  # nobody scrolls through more, and rich would take minutes over a million
PAGE_WIDTH = 100
GAP = 2
NARROWEST_TEXT = 16
COMFORTABLE_TEXT = 36
ROOMY_TEXT = 56
_RANKED = ("rule", "items", "features")
# Used in this order, for as long as the text is short of room.
_SHORT_HEADINGS = {
    "explore confidence": "explore conf.",
    "best subset statistic": "subset stat.",
    "confidence": "conf.",
    "accepted": "passed",
    "support": "supp.",
    "leverage": "lev.",
}


def write_table(batches: Iterable[Columns], stream: IO[bytes]) -> None:
    """The first rows as a table that fits the terminal, or as plain lines if none could."""
    batches = iter(batches)
    first = next(batches)
    total = sum(map(row_count, chain([first], batches)))
    first = take_rows(first, 0, MAX_ROWS)
    if not total:
        return
    with _console(stream) as console:
        columns = _fit_headings(list(show(first)), console.width)
        if columns[0].heading in _RANKED and _room(columns, console.width) >= ROOMY_TEXT:
            columns.insert(0, Shown("#", False, [[str(k + 1)] for k in range(row_count(first))]))
        if _room(columns, console.width) >= NARROWEST_TEXT:
            console.print(_table(columns, console.width))
        else:
            write_plain([first], stream)
        if total > row_count(first):
            more = f"The first {row_count(first):,} of {total:,}. A pipe or a file gets them all."
            console.print(more, style="italic")


def write_sentences(batches: Iterable[Columns], stream: IO[bytes]) -> None:
    """A numbered list, wrapped between words."""
    listed = list(sentences(batches))
    indent = len(f"{len(listed)}. ")
    with _console(stream) as console:
        for number, (sentence, more) in enumerate(listed, 1):
            text = Text(sentence)
            text.highlight_regex(r"(?<= )[\d.]+%", "bold cyan")
            room = min(console.width, PAGE_WIDTH) - indent
            lines = text.wrap(console, room)
            if more and lines[-1].cell_len + 1 + len(more) <= room:
                lines[-1].append(f" {more}", "dim")
            elif more:
                lines.append(Text(more, "dim"))
            for k, line in enumerate(lines):
                line.rstrip()
                console.print(Text(("" if k else f"{number}. ").rjust(indent)) + line)


def write_page(blocks: Iterable[str | Columns], stream: IO[bytes]) -> None:
    """A title, then paragraphs and tables."""
    with _console(stream) as console:
        for number, block in enumerate(blocks):
            console.line(number > 0)
            if isinstance(block, str):
                text = Text(one_line(block), style="" if number else "bold")
                lines = text.wrap(console, min(console.width, PAGE_WIDTH))
                for line in lines:
                    line.rstrip()
                    console.print(line)
            else:
                console.print(_table(list(show(block)), console.width))


@contextmanager
def _console(stream: IO[bytes]) -> Iterator[Console]:
    text = io.TextIOWrapper(stream, "utf-8", newline="\n", write_through=True)
    try:
        on_terminal = stream.isatty()
        width = None if on_terminal else PAGE_WIDTH
        console = Console(
            file=text,
            width=width,
            force_terminal=on_terminal,
            legacy_windows=None if on_terminal else False,
            force_jupyter=False,
            color_system=None if os.environ.get("NO_COLOR") else "auto",
            highlight=False,
        )
        yield console
    finally:
        text.detach()


def _table(columns: list[Shown], width: int) -> Table:
    """Numbers keep their width, and the text columns share what is left."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    widths = _widths(columns, width)
    for column, column_width in zip(columns, widths, strict=True):
        justify: JustifyMethod = "left" if column.is_text else "right"
        table.add_column(Text(column.heading), width=column_width, justify=justify, overflow="fold")
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(_cell, row, widths))
    return table


def _fit_headings(columns: list[Shown], width: int) -> list[Shown]:
    for long, short in _SHORT_HEADINGS.items():
        if _room(columns, width) < COMFORTABLE_TEXT:
            columns = [c._replace(heading=short) if c.heading == long else c for c in columns]
    return columns


def _natural_width(column: Shown) -> int:
    heading = [column.heading] if column.is_text else column.heading.split()
    return max(map(cell_len, chain(heading, map(" ".join, column.cells))))


def _room(columns: list[Shown], width: int) -> int:
    """The width that the numbers leave for text."""
    numbers = sum(_natural_width(column) for column in columns if not column.is_text)
    return width - numbers - GAP * (len(columns) - 1)


def _widths(columns: list[Shown], width: int) -> list[int]:
    widths = list(map(_natural_width, columns))
    texts = [k for k, column in enumerate(columns) if column.is_text]
    room = width - sum(widths) + sum(widths[k] for k in texts) - GAP * (len(columns) - 1)
    for done, k in enumerate(sorted(texts, key=widths.__getitem__)):
        widths[k] = max(min(widths[k], room // (len(texts) - done)), 1)
        room -= widths[k]
    unbroken = [max(w, cell_len(column.heading)) for w, column in zip(widths, columns, strict=True)]
    return unbroken if sum(unbroken) - sum(widths) <= room else widths


def _cell(pieces: list[str], width: int) -> Text:
    """Break lines between items, never inside one that fits, and indent what runs on."""
    text, used = Text(), 0
    for piece in pieces:
        if text:
            fits = used + 1 + cell_len(piece) <= width
            gap = " " if fits else "\n" + "  " * (cell_len(piece) + 2 <= width)
            text.append(gap)
            used = used + 1 if fits else len(gap) - 1
        text.append(piece, style="cyan" if piece.startswith("-> ") else "")
        used += cell_len(piece)
    return text
