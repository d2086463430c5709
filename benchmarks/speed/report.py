"""Prints comparisons as Markdown tables, and draws those against peers."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from benchmarks.speed.timing import SLOWER
from benchmarks.speed.worker import Job, Measured, python

OTHER = "the other install"


class CheckError(Exception):
    """A run gave a wrong answer, or none where one is needed."""


class Goal(NamedTuple):
    """The most time and memory that a case may take, as multiples of what it is set against."""

    text: str
    time: float
    memory: float | None = None


def within(times: float, memory: float | None = None) -> Goal:
    text = f"within {times:g}x" + (f", {memory:g}x the memory" if memory else "")
    return Goal(text, times, memory)


def faster(times: float) -> Goal:
    return Goal(f"{times:g}x faster", 1 / times)


class Comparison(NamedTuple):
    case: str
    ours: Measured
    against: str
    theirs: Measured
    goal: Goal | None = None

    @property
    def speed_up(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    @property
    def has_ratio(self) -> bool:
        """It is only a bound, if one side was stopped."""
        failed = self.ours.error or self.theirs.error
        return not failed and (self.ours.finished or self.theirs.finished)

    def ratio(self) -> str:
        if not self.has_ratio:
            return ""
        over = "" if self.ours.finished and self.theirs.finished else "over "
        if self.theirs.stopped or (self.speed_up >= 1 and self.ours.finished):
            return f"{over}{self.speed_up:,.1f}x faster"
        return f"{over}{1 / self.speed_up:,.2f}x the time"

    def verdict(self) -> str:
        goal, ours, theirs = self.goal, self.ours, self.theirs
        if goal is None:
            return ""
        holds = ours.seconds <= goal.time * theirs.seconds
        # A stopped run would have taken longer, which settles the matter in one direction only.
        if not self.has_ratio or (ours.stopped if holds else theirs.stopped):
            return f"{goal.text}: undecided"
        if goal.memory and theirs.finished:
            holds &= ours.megabytes <= goal.memory * theirs.megabytes
        return f"{goal.text}: {'met' if holds else '**missed**'}"


def value_of(measured: Measured, case: object) -> Any:
    if not measured.finished:
        raise CheckError(f"{case}: {measured.error or 'stopped at the time limit'}")
    return measured.value


def name_of(path: Path) -> str:
    return path.name.partition(".")[0]


def command_line(words: Iterable[Any], options: dict[str, Any]) -> str:
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {_word(value)}")
        for name, value in options.items()
    ]
    return f"`{' '.join([*map(_word, words), *flags])}`"


def _word(value: object) -> str:
    return name_of(value) if isinstance(value, Path) else str(value)


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(str(cell).replace("|", r"\|") for cell in cells), "|", flush=True)


def print_header(*titles: str) -> None:
    print_row(titles)
    print_row("---" for _ in titles)


def print_comparisons(comparisons: Iterable[Comparison], goals: bool = False) -> list[Comparison]:
    """Print each as soon as it is measured."""
    print_header("case", "ms", "MB", "against", "ms", "MB", "ratio of times", *["goal"] * goals)
    printed = []
    for row in comparisons:
        cells = [row.case, *_figures(row.ours), row.against, *_figures(row.theirs), row.ratio()]
        print_row(cells + [row.verdict()] * goals)
        printed.append(row)
    return printed


def _figures(measured: Measured) -> tuple[str, str]:
    if not measured.finished:
        return f"failed: {measured.error}" if measured.error else f"over {measured.seconds:g} s", ""
    milliseconds = 1000 * measured.seconds
    return f"{milliseconds:,.{1 if milliseconds < 100 else 0}f}", f"{measured.megabytes:,.0f}"


def print_mean(rows: Iterable[Comparison], against: str) -> None:
    """The geometric mean of the speed-ups, where both sides finished."""
    rows = [row for row in rows if row.against == against]
    if ratios := [row.speed_up for row in rows if row.ours.finished and row.theirs.finished]:
        mean = geometric_mean(ratios)
        print(f"\nAgainst {against}: {mean:.2f}x as fast in the mean of {len(ratios)} cases.")


def print_installs(in_both: Sequence[tuple[Job, Measured, Measured]]) -> None:
    goal = within(SLOWER)
    rows = [Comparison(_label(job), ours, OTHER, theirs, goal) for job, ours, theirs in in_both]
    print_mean(print_comparisons(rows, goals=True), OTHER)


def _label(job: Job) -> str:
    if job.function is python:
        settings = [f"{name}={value}" for name, value in job.keywords.items()]
        return command_line([*settings, "python", *job.args], {})
    return command_line([job.function.__name__, *job.args], job.keywords)


def draw(comparisons: Sequence[Comparison], path: Path) -> None:
    from matplotlib.figure import Figure

    comparisons = [row for row in comparisons if row.ours.finished and row.theirs.finished]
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
