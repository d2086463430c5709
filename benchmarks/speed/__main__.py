from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks.speed import (
    against_peers,
    cliffs,
    cluster,
    features,
    inputs,
    jobs,
    scale,
    suites,
    sweep,
)
from benchmarks.speed.report import (
    CheckError,
    Comparison,
    name_of,
    print_comparisons,
    print_installs,
)
from benchmarks.speed.timing import FULL, QUICK, Bench, measure
from benchmarks.speed.worker import Job, Pace

Suite = Callable[[Bench], list[Comparison]]


def table(cases: Callable[[Bench], Iterator[Comparison]], goals: bool = False) -> Suite:
    return lambda bench: print_comparisons(cases(bench), goals)


FEATURES = ("missing", "allowing", "cuts", "findings", "layouts")
SUITES: dict[str, Suite] = {
    "peers": against_peers.run,
    "cliffs": cliffs.run,
    **{name: table(getattr(features, name), goals=True) for name in FEATURES},
    "sweep": sweep.run,
    "hard": table(suites.hard),
    "options": table(suites.other_options),
    "ctarone": table(suites.ctarone),
    "start": table(suites.start),
    "io": table(suites.io),
    "hardware": table(suites.hardware),
    "scale": table(scale.scale),
    "cluster": cluster.run,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*SUITES, "features"]))
@click.option(
    "--data",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of tables (.csv) and baskets (.dat with spaces, .basket with commas), plain or "
    "gzipped, or of Complete Journey's Parquet files. Repeatable.",
)
@click.option(
    "--against",
    metavar="PYTHON",
    type=click.Path(exists=True, dir_okay=False, executable=True, path_type=Path),
    help="The Python of another install of sigmine, to run the same cases in.",
)
@click.option("--quick", is_flag=True, help="Fewer runs, a lower limit, and no slow peers.")
@click.option("--limit", type=click.FloatRange(1), help="Seconds after which a run is stopped.")
@click.option("--cpu", is_flag=True, help="Count processor time, for a machine that is busy.")
def main(
    names: tuple[str, ...],
    data: tuple[Path, ...],
    against: Path | None,
    quick: bool,
    limit: float | None,
    cpu: bool,
) -> None:
    """Run the named suites, or all of them, and print their figures as Markdown."""
    files = {name_of(path): path for folder in data for path in sorted(folder.iterdir())}
    pace = QUICK if quick else FULL
    bench = Bench(pace._replace(limit=limit or pace.limit, cpu=cpu), quick, files, against)
    inputs.FOLDER.mkdir(parents=True, exist_ok=True)
    for python in [None, against] if against else [None]:
        loaded = measure(Job(jobs.load, (), {}), Pace(0, 0, 0, limit=0), python)
        if loaded.error:
            raise SystemExit(f"{python or 'This Python'} cannot run sigmine: {loaded.error}")
        print("Against" if python else "Timing", loaded.value)
    chosen = [each for name in names for each in (FEATURES if name == "features" else [name])]
    if failed := [name for name in chosen or SUITES if not run(name, bench)]:
        raise SystemExit(f"A run failed or gave a wrong answer in: {', '.join(failed)}.")


def run(name: str, bench: Bench) -> bool:
    print(f"\n## {name}\n")
    before = len(bench.in_both)
    try:
        is_sound = not any(row.ours.error or row.theirs.error for row in SUITES[name](bench))
    except CheckError as error:
        print(f"\n**{error}**")
        is_sound = False
    if in_both := bench.in_both[before:]:
        print("\nThe same cases in the other install:\n")
        print_installs(in_both)
    return is_sound


if __name__ == "__main__":
    main()
