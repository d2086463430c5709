"""sigmine beside pyfim and mlxtend, which are handed the best minimum support."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean

from benchmarks.speed import jobs, peers
from benchmarks.speed.report import Comparison, draw, print_comparisons
from benchmarks.speed.timing import Measured, warm

MLXTEND_SECONDS = 20


def run(files: Sequence[Path], chart: Path) -> None:
    defaults: list[Comparison] = []
    rows = print_comparisons(row for path in files for row in compare(path, defaults))
    for peer in ("pyfim", "mlxtend"):
        ratios = [row.speed_up for row in rows if row.against == peer]
        if ratios:
            print(f"\nAgainst {peer}: {geometric_mean(ratios):.1f}x on {len(ratios)} files.")
    print("\nThe default significant top 100, against the same pyfim runs:\n")
    print_comparisons(defaults)
    draw(rows, chart)


def compare(path: Path, defaults: list[Comparison]) -> Iterator[Comparison]:
    name = path.name.partition(".")[0]
    ours = warm(peers.sigmine_rules, path)
    scores, min_count = ours.value

    def agreed(peer: str, theirs: Measured) -> Comparison:
        if theirs.value != scores:
            raise SystemExit(f"{peer} and sigmine find different rules in {path}.")
        return Comparison(name, ours, peer, theirs)

    runs = [warm(peers.with_pyfim, path, min_count, function) for function in ("arules", "eclat")]
    pyfim = min((agreed("pyfim", run) for run in runs), key=lambda row: row.theirs.seconds)
    yield pyfim
    defaults.append(pyfim._replace(ours=warm(jobs.search, "mine", path, bins=0)))
    try:
        yield agreed("mlxtend", warm(peers.with_mlxtend, path, min_count, MLXTEND_SECONDS))
    except TimeoutError:
        print(f"| {name} | | | mlxtend | over {1000 * MLXTEND_SECONDS:,} | | |")
