"""Ordinary jobs that lie just beside the tuned ones, each with its goal."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.speed import against_peers, frame_peers, inputs, jobs
from benchmarks.speed.report import (
    OTHER,
    CheckError,
    Comparison,
    command_line,
    faster,
    name_of,
    print_comparisons,
    print_mean,
    value_of,
    within,
)
from benchmarks.speed.timing import Bench, measure
from benchmarks.speed.worker import Job, Measured

ORDER_FILES = ("retail", "T10I4D100K", "bms-webview-1")


def run(bench: Bench) -> list[Comparison]:
    rows = print_comparisons(cases(bench), goals=True)
    print_mean(rows, "fastapriori")
    return rows


def cases(bench: Bench) -> Iterator[Comparison]:
    def search(path: Path, command: str, **options: Any) -> tuple[str, Measured]:
        measured = bench.alone(jobs.search, command, path, **options)
        return command_line([command, path], options), measured

    flags = inputs.flags(5000, 60)
    yield Comparison(*search(flags, "itemsets"), *search(flags, "itemsets", max_size=4), within(10))
    wide = inputs.genotypes(2000, 20_000)
    ours = search(wide, "mine", rhs="y=case", maxx=1)
    yield Comparison(*ours, "reading it", bench.alone(jobs.encode, wide), within(1.3))
    shop = bench.files.get("retail") or inputs.bundles(100_000, 10_000)
    yield Comparison(*search(shop, "mine", negate="lhs"), *search(shop, "mine"), within(100))
    floats = inputs.measurements(580_000, 54)
    ours, theirs = (bench.alone(job, floats) for job in (jobs.encode, jobs.parse_with_pyarrow))
    yield Comparison(f"reading {name_of(floats)}", ours, "pyarrow's parse", theirs, within(2))

    yield against_peers.with_pyfim(bench, inputs.documents(4600, 50, 16))
    shops = [bench.files[name] for name in ORDER_FILES if name in bench.files]
    for path in shops or [inputs.bundles(100_000, 10_000), inputs.bundles(60_000, 500)]:
        yield pairs(bench, path)

    yield gain(bench, 3, "mine", inputs.genotypes(2000, 200), rhs="y", threads=1)
    for path in (inputs.documents(10_000, 20_000, 200), inputs.ratings(5000, 100)):
        for by in ("lift", "confidence"):
            yield gain(bench, 10, "mine", path, by=by)
    yield gain(bench, 30, "mine", inputs.wholesale(1000, 3000), filter="none", by="lift")
    words = inputs.mostly_zero(4600, 57)
    yield gain(bench, 2.1, "ctarone", words, target="class", max_size=4, top="all")


def gain(bench: Bench, times: float, command: str, path: Path, **options: Any) -> Comparison:
    """A case whose goal is to be so many times as fast as the first release."""
    job, case = Job(jobs.search, (command, path), options), command_line([command, path], options)
    ours = measure(job, bench.pace)
    if bench.other is None:
        return Comparison(case, ours, "reading it", bench.alone(jobs.encode, path))
    theirs = measure(job, bench.patient(times * ours.seconds), bench.other)
    return Comparison(case, ours, OTHER, theirs, faster(times))


def pairs(bench: Bench, path: Path) -> Comparison:
    ours = bench.alone(frame_peers.sigmine_pairs, path)
    leverages, min_support = value_of(ours, path)
    theirs = bench.alone(frame_peers.with_fastapriori, path, min_support)
    if theirs.finished and not (
        len(theirs.value) == len(leverages)
        and np.allclose(theirs.value, leverages, rtol=1e-9, atol=0)
    ):
        raise CheckError(f"fastapriori and sigmine find different pairs in {path}.")
    return Comparison(
        f"{name_of(path)}: pairs from a frame", ours, "fastapriori", theirs, faster(2)
    )
