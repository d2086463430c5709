"""Comparisons of sigmine with itself, and with the libraries beneath it."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.speed import inputs, jobs
from benchmarks.speed.report import Comparison, Goal, command_line, name_of
from benchmarks.speed.timing import Bench
from benchmarks.speed.worker import Measured, python

SIGMINE = ("-m", "sigmine")


def variations(
    bench: Bench, path: Path, *changes: dict[str, Any], goal: Goal | None = None, **base: Any
) -> Iterator[Comparison]:
    """Each change of options or of `command`, against the base options on the same file."""

    def run(command: str = "mine", **options: Any) -> tuple[str, Measured]:
        return command_line([command], options), bench.warm(jobs.search, command, path, **options)

    plain = run(**base)
    for change in changes:
        words, changed = run(**base | change)
        yield Comparison(f"{name_of(path)}: {words}", changed, *plain, goal)


def hard(bench: Bench) -> Iterator[Comparison]:
    """Searches whose bounds are weak or whose data is awkward."""
    rankings = [{"by": by} for by in ("lift", "confidence", "p")]
    for path in (inputs.survey(8000, 22), inputs.bundles(100_000, 10_000)):
        yield from variations(bench, path, *rankings, {"maxx": 6}, {"top": "all"})
    yield from variations(bench, inputs.noise(2000, 5000, 3), {"maxx": 2}, rhs="v0", maxx=1)
    usual, awkward = inputs.bundles(100_000, 10_000), inputs.bundles(100_000, 10_000, 5000)
    few, many = inputs.duplicated(10_000, 2), inputs.duplicated(10_000, 50)
    for options in ({}, {"by": "lift", "filter": "productive"}, {"filter": "none"}):
        for case, path, against, plain in (
            ("one basket of 5,000 items", awkward, "without it", usual),
            ("50 copies of a column", many, "2 copies", few),
        ):
            ours, theirs = (
                bench.warm(jobs.search, "mine", each, **options) for each in (path, plain)
            )
            yield Comparison(f"{case}: {command_line(['mine'], options)}", ours, against, theirs)


def other_options(bench: Bench) -> Iterator[Comparison]:
    """The other commands and options, against plain `mine`."""
    baskets = inputs.bundles(100_000, 10_000)
    for path in (inputs.survey(8000, 22), baskets):
        yield from variations(
            bench, path, {"command": "itemsets"}, {"negate": "rhs"}, {"negate": "lhs"}
        )
        yield from variations(bench, path, {"m_estimate": 2}, by="confidence")
        yield from variations(bench, path, {"command": "holdout"}, top=1000, filter="productive")
    many, some = ({"top": top, "filter": "productive"} for top in (100_000, 10_000))
    ours = bench.warm(jobs.evaluate, baskets, **many)
    theirs = bench.warm(jobs.search, "mine", baskets, **many)
    yield Comparison("`evaluate`, 100,000 rules", ours, "finding them", theirs)
    ours = bench.warm(jobs.apply, baskets, **some)
    theirs = bench.alone(jobs.read_and_write_scores, baskets, **some)
    yield Comparison("`apply`, 10,000 rules", ours, "reading and writing", theirs)


def ctarone(bench: Bench) -> Iterator[Comparison]:
    rows, size, shuffles = 208, 60, 999
    options = {"target": "class", "correction": "permutation"}
    ours = bench.warm(jobs.search, "ctarone", inputs.measurements(rows, size), **options)
    product = bench.alone(jobs.multiply, sum(math.comb(size, k) for k in (1, 2, 3)), rows, shuffles)
    yield Comparison(f"{shuffles} permutations, {rows} x {size}", ours, "NumPy's product", product)
    path = inputs.measurements(5000, 24)
    two, one = (bench.warm(jobs.search, "ctarone", path, target="class", threads=n) for n in (2, 1))
    yield Comparison("Tarone, 5,000 x 24, two threads", two, "one thread", one)


def start(bench: Bench) -> Iterator[Comparison]:
    """Whole processes on small files, against importing the libraries alone."""
    imports = bench.alone(python, "-c", "import click, numpy, pyarrow.csv")
    table, baskets = inputs.survey(8000, 22), inputs.bundles(10_000, 200)
    for words in (
        ("--version",),
        ("mine", table, "--quiet"),
        ("mine", baskets),
        ("mine", baskets, "--format", "json"),
        ("itemsets", baskets),
        ("holdout", table),
    ):
        ours = bench.whole_process(*SIGMINE, *words)
        yield Comparison(command_line(words, {}), ours, "importing click, NumPy, pyarrow", imports)


def io(bench: Bench) -> Iterator[Comparison]:
    """Reading and writing, against what the libraries alone need."""
    for path in (
        inputs.records(580_000, 55),
        inputs.measurements(580_000, 54),
        inputs.noise(2000, 20_000, 3),
        inputs.orders(10**6, 50_000),
    ):
        ours, theirs = bench.warm(jobs.inspect, path), bench.alone(jobs.parse_with_pyarrow, path)
        yield Comparison(f"reading {path.stem}", ours, "pyarrow's parse", theirs)
    path, options = inputs.bundles(100_000, 10_000), {"top": 1_600_000, "filter": "none", "maxx": 2}
    for format in ("csv", "parquet"):
        ours = bench.warm(jobs.write, path, format, **options)
        theirs = bench.alone(jobs.write_with_pyarrow, path, format, **options)
        yield Comparison(f"writing 1.6 million rules, {format}", ours, "pyarrow's writer", theirs)


def hardware(bench: Bench) -> Iterator[Comparison]:
    """Threads and instruction sets, on searches that cannot prune."""
    for path in (inputs.noise(10_000, 100, 2), inputs.noise(3000, 60, 4)):
        words = (*SIGMINE, "mine", path, "--quiet", "--threads")
        two, one = bench.whole_process(*words, 2), bench.whole_process(*words, 1)
        yield Comparison(f"{path.stem}, two threads", two, "one thread", one)
        avx2 = bench.whole_process(*words, 2, SIGMINE_KERNELS="avx2")
        yield Comparison(f"{path.stem}, AVX2", avx2, "the best instruction set", two)
