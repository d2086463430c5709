from pathlib import Path

import click

from benchmarks.speed import against_peers, cluster, inputs, scale, suites
from benchmarks.speed.report import print_comparisons

COMPARISONS = {
    "cliffs": suites.cliffs,
    "features": suites.features,
    "ctarone": suites.ctarone,
    "io": suites.io,
    "hardware": suites.hardware,
    "scale": scale.scale,
}
SUITES = ("peers", *COMPARISONS, "cluster")
SUFFIXES = {".csv", ".dat", ".basket"}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
@click.option(
    "--data",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of tables (.csv) and baskets (.dat with spaces, .basket with commas), plain or "
    "gzipped, to compare the peers on. Repeatable.",
)
def main(names: tuple[str, ...], data: tuple[Path, ...]) -> None:
    """Run the named suites, or all of them, and print their figures as Markdown."""
    files = [path for folder in data for path in sorted(folder.iterdir())]
    files = [path for path in files if SUFFIXES.intersection(path.suffixes)]
    inputs.FOLDER.mkdir(parents=True, exist_ok=True)
    for name in names or SUITES:
        print(f"\n## {name}\n")
        if name == "peers":
            against_peers.run(files if data else inputs.everyday(), inputs.FOLDER / "peers.png")
        elif name == "cluster":
            cluster.run()
        else:
            print_comparisons(COMPARISONS[name]())


if __name__ == "__main__":
    main()
