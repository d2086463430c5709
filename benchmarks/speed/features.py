"""What missing cells, strata and groups, cut points, findings and layouts cost, with the goals."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.speed import frame_peers, inputs, jobs, peers
from benchmarks.speed.report import (
    CheckError,
    Comparison,
    Goal,
    command_line,
    faster,
    name_of,
    value_of,
    within,
)
from benchmarks.speed.timing import Bench, measure, seconds_of
from benchmarks.speed.worker import Job

CUTS = 15
OUTCOMES = {"adult": "income=>50K", "magic": "class=g", "wdbc": "class=malignant"}


def missing(bench: Bench) -> Iterator[Comparison]:
    tables = filter(peers.is_table, inputs.tables_and_baskets(bench.files))
    for path in (*tables, inputs.flags(5000, 60)):
        ours, theirs = (bench.alone(jobs.search_alone, p) for p in (inputs.gaps(path, 10), path))
        case = f"{name_of(path)}: the search, with a tenth of the cells missing"
        yield Comparison(case, ours, "as it is", theirs, within(3))


def shopping(bench: Bench) -> Iterator[tuple[str, Path, dict[str, Any]]]:
    """Order lines with households, and the options to mine them by product and by category."""
    if {"transactions", "products"} <= bench.files.keys():
        name, lines, items = (
            "Complete Journey",
            bench.files["transactions"],
            bench.files["products"],
        )
    else:
        lines, items = inputs.trips(150_000, 60_000), inputs.catalogue(60_000)
        name = name_of(lines)
    yield f"{name} by product", lines, {}
    yield f"{name} by category", lines, {"items": items, "item_label": "product_category"}


def allowing(bench: Bench) -> Iterator[Comparison]:
    both = {"adjust_for": "basket-size", "group_by": "household_id"}
    for name, lines, labels in shopping(bench):
        ours = bench.alone(jobs.search, "mine", lines, **both, **labels)
        plain = bench.alone(jobs.search, "mine", lines, group_by="none", **labels)
        case = f"{name}: {command_line(['mine'], both)}"
        yield Comparison(case, ours, "`mine --group-by none`", plain, within(5, memory=2))
        tenfold = Job(jobs.search, ("mine", inputs.repeated(lines, 10)), both | labels)
        large = measure(tenfold, bench.patient(12 * ours.seconds))
        yield Comparison("the same, with ten times the rows", large, "as it is", ours, within(12))


def cuts(bench: Bench) -> Iterator[Comparison]:
    tables = {bench.files[name]: rhs for name, rhs in OUTCOMES.items() if name in bench.files}
    tables = tables or {inputs.measurements(20_000, 10): "class=1"}
    for path, rhs in tables.items():
        ours, bins = (bench.alone(jobs.search, "mine", path, rhs=rhs, cuts=n) for n in (CUTS, 0))
        case = command_line(["mine", path], {"rhs": rhs, "cuts": CUTS})
        yield Comparison(case, ours, "with bins", bins, within(10))
    for path, rhs in tables.items():
        yield from subgroups(bench, path, rhs)


def subgroups(bench: Bench, path: Path, rhs: str) -> Iterator[Comparison]:
    """The best rule, beside the exact search of pysubgroup that is the faster at depth 2."""
    algorithms, goal = frame_peers.PYSUBGROUP, faster(100)
    for depth in (2, 3):
        task = (path, rhs, CUTS, depth)
        ours = bench.alone(frame_peers.sigmine_subgroup, *task)
        leverage, pace = value_of(ours, path), bench.patient(ours.seconds / goal.time)
        runs = {
            name: measure(Job(frame_peers.with_pysubgroup, (*task, name), {}), pace)
            for name in algorithms
        }
        for theirs in runs.values():
            if theirs.finished and not math.isclose(theirs.value, leverage):
                raise CheckError(f"{path}: leverage {leverage}, but WRAcc {theirs.value}.")
        best = min(runs, key=lambda name: seconds_of(runs[name]))
        case = f"{name_of(path)}: the best rule of up to {depth} conditions"
        yield Comparison(case, ours, f"pysubgroup's {best}", runs[best], goal)
        algorithms = (best,)


def findings(bench: Bench) -> Iterator[Comparison]:
    for path in inputs.tables_and_baskets(bench.files):
        ours, plain = (bench.alone(jobs.search, each, path) for each in ("findings", "mine"))
        goal = Goal("within 30x, or 2 s", max(30, 2 / plain.seconds))
        yield Comparison(f"{name_of(path)}: `findings`", ours, "`mine`", plain, goal)
    for name, lines, labels in shopping(bench):
        plain = bench.alone(jobs.search, "mine", lines, **labels)
        job = Job(jobs.search, ("findings", lines), labels)
        ours = measure(job, bench.patient(10 * plain.seconds))
        yield Comparison(f"{name}: `findings`", ours, "`mine`", plain, within(10))
    # `mine` would not end on this one, and `findings` must keep to its work budget.
    wide = inputs.genotypes(2000, 20_000)
    reading = bench.alone(jobs.encode, wide)
    for options in ({"rhs": "y"}, {}):
        ours = measure(Job(jobs.search, ("findings", wide), options), bench.patient(math.inf))
        yield Comparison(command_line(["findings", wide], options), ours, "reading it", reading)


def layouts(bench: Bench) -> Iterator[Comparison]:
    lines = inputs.orders(10**6, 50_000)
    ours, theirs = (bench.alone(jobs.encode, path) for path in (inputs.one_cell(lines), lines))
    case = "reading a million baskets, each in one cell"
    yield Comparison(case, ours, "as plain lines", theirs, within(1.5))
    counted = inputs.counted(10_000, 10**7)
    ours = bench.alone(jobs.search, "mine", counted, count_column="n")
    theirs = bench.alone(jobs.search, "mine", inputs.expanded(counted))
    case = "`mine --count-column`, adding up to ten million"
    yield Comparison(case, ours, "the rows themselves", theirs, within(1, memory=1))
