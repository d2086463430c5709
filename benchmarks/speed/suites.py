"""Comparisons of sigmine with itself, and with the libraries beneath it."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed import inputs, jobs
from benchmarks.speed.report import Comparison
from benchmarks.speed.timing import warm, whole_process

SIGMINE = ("-m", "sigmine")


def variations(path: Path, *changes: dict[str, Any], **base: Any) -> Iterator[Comparison]:
    """Each change of options, against `mine` with the base options on the same file."""
    plain = warm(jobs.search, "mine", path, **base)
    for change in changes:
        options = base | change
        command = options.pop("command", "mine")
        changed = warm(jobs.search, command, path, **options)
        case = f"{path.stem}: `{command}{flags(options)}`"
        yield Comparison(case, changed, f"`mine{flags(base)}`", plain)


def flags(options: dict[str, Any]) -> str:
    return "".join(f" --{name.replace('_', '-')} {value}" for name, value in options.items())


def cliffs() -> Iterator[Comparison]:
    """Searches whose bounds are weak or whose data is awkward."""
    rankings = [{"by": by} for by in ("lift", "confidence", "p")]
    for path in (inputs.survey(8000, 22), inputs.bundles(100_000, 10_000)):
        yield from variations(path, *rankings, {"maxx": 6}, {"top": "all"})
    yield from variations(inputs.noise(2000, 5000, 3), {"maxx": 2}, rhs="v0", maxx=1)
    usual, awkward = inputs.bundles(100_000, 10_000), inputs.bundles(100_000, 10_000, 5000)
    few, many = inputs.duplicated(10_000, 2), inputs.duplicated(10_000, 50)
    for options in ({}, {"by": "lift", "filter": "productive"}, {"filter": "none"}):
        for case, path, against, plain in (
            ("one basket of 5,000 items", awkward, "without it", usual),
            ("50 copies of a column", many, "2 copies", few),
        ):
            ours, theirs = (warm(jobs.search, "mine", each, **options) for each in (path, plain))
            yield Comparison(f"{case}: `mine{flags(options)}`", ours, against, theirs)


def features() -> Iterator[Comparison]:
    """The other commands and options, against plain `mine`."""
    baskets = inputs.bundles(100_000, 10_000)
    for path in (inputs.survey(8000, 22), baskets):
        yield from variations(path, {"command": "itemsets"}, {"negate": "rhs"}, {"negate": "lhs"})
        yield from variations(path, {"m_estimate": 2}, by="confidence")
        yield from variations(path, {"command": "holdout"}, top=1000, filter="productive")
    for job, top, against, other_job in (
        (jobs.evaluate, 100_000, "finding them", partial(jobs.search, "mine")),
        (jobs.apply, 10_000, "reading and writing", jobs.read_and_write_scores),
    ):
        ours, theirs = (warm(j, baskets, top=top, filter="productive") for j in (job, other_job))
        yield Comparison(f"`{job.__name__}`, {top:,} rules", ours, against, theirs)


def ctarone() -> Iterator[Comparison]:
    rows, size, shuffles = 208, 60, 999
    options = {"target": "class", "correction": "permutation"}
    ours = warm(jobs.search, "ctarone", inputs.measurements(rows, size), **options)
    product = warm(jobs.multiply, sum(math.comb(size, k) for k in (1, 2, 3)), rows, shuffles)
    yield Comparison(f"{shuffles} permutations, {rows} x {size}", ours, "NumPy's product", product)
    path = inputs.measurements(5000, 24)
    two, one = (warm(jobs.search, "ctarone", path, target="class", threads=n) for n in (2, 1))
    yield Comparison("Tarone, 5,000 x 24, two threads", two, "one thread", one)


def io() -> Iterator[Comparison]:
    """Starting, reading and writing, against what the libraries alone need."""
    ours = whole_process(*SIGMINE, "mine", inputs.survey(8000, 22), "--quiet")
    imports = whole_process("-c", "import click, numpy, pyarrow.csv")
    yield Comparison("a whole run on 8,000 x 22", ours, "importing click, NumPy, pyarrow", imports)
    for path in (
        inputs.records(580_000, 55),
        inputs.measurements(580_000, 54),
        inputs.noise(2000, 20_000, 3),
        inputs.orders(10**6, 50_000),
    ):
        ours, theirs = warm(jobs.encode, path), warm(jobs.parse_with_pyarrow, path)
        yield Comparison(f"reading {path.stem}", ours, "pyarrow's parse", theirs)
    path, options = inputs.bundles(100_000, 10_000), {"top": 1_600_000, "filter": "none", "maxx": 2}
    for format in ("csv", "parquet"):
        ours = warm(jobs.write, path, format, **options)
        theirs = warm(jobs.write_with_pyarrow, path, format, **options)
        yield Comparison(f"writing 1.6 million rules, {format}", ours, "pyarrow's writer", theirs)


def hardware() -> Iterator[Comparison]:
    """Threads and instruction sets, on searches that cannot prune."""
    for path in (inputs.noise(10_000, 100, 2), inputs.noise(3000, 60, 4)):
        words = (*SIGMINE, "mine", path, "--quiet", "--threads")
        two, one = whole_process(*words, 2), whole_process(*words, 1)
        yield Comparison(f"{path.stem}, two threads", two, "one thread", one)
        avx2 = whole_process(*words, 2, SIGMINE_KERNELS="avx2")
        yield Comparison(f"{path.stem}, AVX2", avx2, "the best instruction set", two)
