"""sigmine beside pyfim and mlxtend, which are handed the best minimum support."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import inputs, jobs, peers
from benchmarks.speed.report import (
    CheckError,
    Comparison,
    draw,
    faster,
    name_of,
    print_comparisons,
    print_mean,
    value_of,
)
from benchmarks.speed.timing import Bench, measure, seconds_of
from benchmarks.speed.worker import Job, Measured

MLXTEND_SECONDS, PYFIM_SECONDS = 20, 30


def run(bench: Bench) -> list[Comparison]:
    files = [inputs.filled(path) for path in inputs.tables_and_baskets(bench.files)]
    rows = print_comparisons((row for path in files for row in compare(bench, path)), goals=True)
    for peer in ("pyfim", "mlxtend"):
        print_mean(rows, peer)
    print("\nThe default significant top 100, against the same pyfim runs:\n")
    pyfim = [row for row in rows if row.against == "pyfim"]
    defaults = print_comparisons(
        row._replace(ours=bench.warm(jobs.search, "mine", path, bins=0))
        for path, row in zip(files, pyfim, strict=True)
    )
    draw(rows, inputs.FOLDER / "peers.png")
    return rows + defaults


def compare(bench: Bench, path: Path) -> Iterator[Comparison]:
    row = with_pyfim(bench, path)
    yield row
    if not bench.quick:
        job = Job(peers.with_mlxtend, (path, row.ours.value[1]), {})
        theirs = measure(job, bench.pace._replace(limit=MLXTEND_SECONDS))
        yield _agreed(path, row.ours, "mlxtend", theirs)


def with_pyfim(bench: Bench, path: Path) -> Comparison:
    ours = bench.warm(peers.sigmine_rules, path)
    _, min_count = value_of(ours, path)
    runs = [Job(peers.with_pyfim, (path, min_count, function), {}) for function in peers.PYFIM]
    rows = [_agreed(path, ours, "pyfim", measure(j, bench.patient(PYFIM_SECONDS))) for j in runs]
    return min(rows, key=lambda row: seconds_of(row.theirs))._replace(goal=faster(2))


def _agreed(path: Path, ours: Measured, peer: str, theirs: Measured) -> Comparison:
    if theirs.finished and theirs.value != ours.value[0]:
        raise CheckError(f"{peer} and sigmine find different rules in {path}.")
    return Comparison(name_of(path), ours, peer, theirs)
