"""Looks for cliffs: every command and its main options, over a grid of shapes."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.speed import inputs, jobs
from benchmarks.speed.report import Comparison, command_line, name_of, print_comparisons
from benchmarks.speed.timing import Bench, measure
from benchmarks.speed.worker import Job, Measured, Pace

PACE = Pace(fewest_runs=1, enough_seconds=0, long_seconds=0.5, limit=3)
LISTED = 10
Run = tuple[str, dict[str, Any]]


class Shape(NamedTuple):
    name: str
    make: Callable[[int], Path]  # from a multiple of its smallest size
    outcome: str
    is_table: bool = True


SHAPES = (
    Shape("tall", lambda times: inputs.records(30_000 * times, 12), "v1"),
    Shape("wide", lambda times: inputs.survey(600, 20 * times), "v0"),
    Shape("sparse", lambda times: inputs.orders(8000 * times, 3000 * times), "200", False),
    Shape("dense", lambda times: inputs.documents(2000 * times, 120, 60), "5", False),
    Shape("correlated", lambda times: inputs.measurements(1500 * times, 16), "class"),
    Shape("gaps", lambda times: inputs.gaps(inputs.ratings(2000 * times, 25), 15), "y"),
)


def runs(shape: Shape) -> Iterator[Run]:
    rhs = {"rhs": shape.outcome}
    factor, group = ("v2", "v4") if shape.is_table else ("basket-size", None)
    for options in (
        *({"by": by} for by in ("lift", "confidence", "p")),
        {"by": "lift", "filter": "none"},
        {"filter": "productive", "top": 10_000},
        {"maxx": 6},
        {"negate": "both"},
        {"adjust_for": factor},
        {"format": "html"},
        rhs,
    ):
        yield "mine", options
    yield "findings", rhs
    yield "holdout", {"by": "lift"}
    yield "itemsets", {"by": "lift"}
    if shape.name == "tall":
        yield "mine", {"group_by": group}
    if shape.name in ("tall", "correlated", "gaps"):
        yield "mine", {"cuts": 15}
        yield "mine", rhs | {"cuts": 15}
    if shape.name == "correlated":
        yield "ctarone", {"target": shape.outcome}
        yield "ctarone", {"target": shape.outcome, "correction": "permutation"}
    for command in ("findings", "holdout", "itemsets", "inspect", "explain", "evaluate", "apply"):
        yield command, {}


def cases(shape: Shape, pace: Pace, sizes: tuple[int, ...]) -> Iterator[Comparison]:
    """A run that is stopped on the small file is not tried on the large one."""

    def timed(path: Path, run: Run, as_frame: bool) -> Measured:
        command, options = run
        return measure(Job(jobs.any_command, (command, path, as_frame), options), pace)

    left = [(run, False) for run in runs(shape)]
    left += [((command, {}), True) for command in ("mine", "apply")]
    for times in sizes:
        path = shape.make(times)
        plain = timed(path, ("mine", {}), False)
        for run, as_frame in list(left):
            ours = timed(path, run, as_frame)
            if ours.stopped:
                left.remove((run, as_frame))
            case = f"{name_of(path)}{' as a frame' * as_frame}: {command_line([run[0]], run[1])}"
            yield Comparison(case, ours, "`mine`", plain)


def run(bench: Bench) -> list[Comparison]:
    pace, sizes = PACE._replace(cpu=bench.pace.cpu), (1,) if bench.quick else (1, 10)
    rows = [row for shape in SHAPES for row in cases(shape, pace, sizes)]
    ranked = sorted((row for row in rows if row.has_ratio), key=lambda row: row.speed_up)
    print(f"The {LISTED} slowest of {len(rows)} runs, against plain `mine` on the same file:\n")
    print_comparisons(ranked[:LISTED])
    rest = [*ranked[LISTED:], *(row for row in rows if not row.has_ratio)]
    if unfinished := [row for row in rest if not (row.ours.finished and row.theirs.finished)]:
        print("\nThe other runs that failed or were stopped:\n")
        print_comparisons(unfinished)
    return rows
