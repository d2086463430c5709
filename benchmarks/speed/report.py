"""Prints comparisons as Markdown tables, and draws those against peers."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.timing import Measured


class Comparison(NamedTuple):
    case: str
    ours: Measured
    against: str
    theirs: Measured

    @property
    def speed_up(self) -> float:
        return self.theirs.seconds / self.ours.seconds


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(titles)
    print_row("---" for _ in titles)


def print_comparisons(comparisons: Iterable[Comparison]) -> list[Comparison]:
    """Print each as soon as it is measured."""
    print_header("case", "ms", "MB", "against", "ms", "MB", "ratio of times")
    printed = []
    for row in comparisons:
        ratio = row.speed_up
        verdict = f"{ratio:,.1f}x faster" if ratio >= 1 else f"{1 / ratio:,.2f}x the time"
        print_row([row.case, *_figures(row.ours), row.against, *_figures(row.theirs), verdict])
        printed.append(row)
    return printed


def _figures(measured: Measured) -> tuple[str, str]:
    milliseconds = 1000 * measured.seconds
    return f"{milliseconds:,.{1 if milliseconds < 100 else 0}f}", f"{measured.megabytes:,.0f}"


def draw(comparisons: Sequence[Comparison], path: Path) -> None:
    from matplotlib.figure import Figure

    cases = list(dict.fromkeys(row.case for row in comparisons))
    figure = Figure(figsize=(7, 1.2 + 0.3 * len(cases)), layout="constrained")
    axes = figure.subplots()
    for peer, marker in zip(dict.fromkeys(row.against for row in comparisons), "oD", strict=False):
        rows = [row for row in comparisons if row.against == peer]
        places = [cases.index(row.case) for row in rows]
        axes.scatter([row.speed_up for row in rows], places, marker=marker, label=peer, zorder=2)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("sigmine's speed-up, from file to the top 1,000 rules")
    axes.set_yticks(range(len(cases)), cases)
    axes.invert_yaxis()
    axes.grid(color="0.9")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path, dpi=120)
