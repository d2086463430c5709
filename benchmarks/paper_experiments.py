"""The three experiments of Webb (2006), "Discovering significant rules", as Markdown tables.

python benchmarks/paper_experiments.py 1 --columns 20 --data-sets 100
python benchmarks/paper_experiments.py 2
python benchmarks/paper_experiments.py 3 FOLDER
"""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import click
import numpy as np
import pyarrow as pa

import sigmine

ROWS = 10_000
LEVELS = range(55, 101, 5)

TREATMENTS = {
    "non-redundant": (sigmine.mine, {"filter": "nonredundant"}),
    "productive": (sigmine.mine, {"filter": "productive"}),
    "significance 0.05": (sigmine.mine, {"correction": "none"}),
    "Bonferroni": (sigmine.mine, {"correction": "bonferroni"}),
    "non-redundant + holdout": (sigmine.holdout, {"filter": "nonredundant"}),
    "productive + holdout": (sigmine.holdout, {"filter": "productive"}),
}

# The start of each file's name, with the minimum count of the paper's Table 2.
MIN_COUNTS = {
    "bms-webview-1": 50,
    "letter": 1186,
    "mushroom": 1730,
    "retail": 28,
    "shuttle": 1418,
    "splice": 152,
    "ticdata": 5730,
}

data_sets_option = click.option("--data-sets", default=100, show_default=True)


def treat(data, **options):
    """Each treatment's name and result."""
    for name, (method, own) in TREATMENTS.items():
        yield name, method(data, threads=1, **own, **options)


def print_row(*cells):
    print("|", " | ".join(f"{c:,}" if isinstance(c, int) else c for c in cells), "|", flush=True)


def print_header(*names):
    print_row(*names)
    print_row(*["---"] * len(names))


def spread(values, spec):
    summaries = (min, fmean, max) if values else ()
    return " / ".join(format(summary(values), spec) for summary in summaries) or "-"


def noise(seed, columns):
    cells = np.random.default_rng(seed).integers(0, 2, (columns, ROWS))
    return pa.table({f"v{number}": column for number, column in enumerate(cells)})


def pairs(seed):
    """Ten pairs of columns, where Y agrees with X in 55%, 60%, ... 100% of the rows."""
    rng, columns = np.random.default_rng(seed), {}
    for level in LEVELS:
        columns[f"X{level}"] = x = rng.integers(0, 2, ROWS)
        columns[f"Y{level}"] = x ^ (rng.random(ROWS) >= level / 100)
    return pa.table(columns)


def true_level(rule):
    """The level of a true rule of `pairs`, such as 55 for X55=1 -> Y55=1; None for a false one."""
    first, *others = rule.antecedent
    is_true = not others and first[1:] == rule.consequent[1:]
    return int(first[1:].partition("=")[0]) if is_true else None


@click.group(help=__doc__)
def main():
    pass


@main.command("1")
@click.option("--columns", default=20, show_default=True)
@data_sets_option
def experiment_1(columns, data_sets):
    """Pure noise, where every rule is false."""
    rules, with_rules = defaultdict(list), defaultdict(int)
    for seed in range(data_sets):
        for name, result in treat(noise(seed, columns), layout="table", top=1000):
            rules[name] += result
            with_rules[name] += len(result) > 0
    print_header("treatment", "data sets with a rule", "count", "confidence", "leverage")
    for name, found in rules.items():
        print_row(
            name,
            with_rules[name],
            spread([rule.count for rule in found], ",.0f"),
            spread([rule.confidence for rule in found], ".3f"),
            spread([rule.leverage for rule in found], ".4f"),
        )


@main.command("2")
@data_sets_option
def experiment_2(data_sets):
    """Forty true rules of different strengths."""
    runs = defaultdict(list)
    for seed in range(data_sets):
        for name, result in treat(pairs(seed), layout="table", top=1000):
            runs[name].append([true_level(rule) for rule in result])
    print_header(
        "treatment", "true, level 65 up", "true, 55 and 60", "false", "data sets with false"
    )
    for name, levels in runs.items():
        print_row(
            name,
            spread([sum(at in LEVELS[2:] for at in run) for run in levels], ".4g"),
            spread([sum(at in LEVELS[:2] for at in run) for run in levels], ".4g"),
            spread([run.count(None) for run in levels], ".4g"),
            sum(None in run for run in levels),
        )


@main.command("3")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def experiment_3(folder):
    """Real data: whichever of the paper's files are in FOLDER or below it."""
    print_header("data", "maxx", "rule space", *TREATMENTS)
    for name, min_count in MIN_COUNTS.items():
        for path in folder.rglob(f"{name}.*"):
            for maxx in range(1, 6):
                limits = {"maxx": maxx, "min_count": min_count, "min_confidence": 0.75}
                results = dict(treat(path, top="all", **limits))
                space = results["Bonferroni"].search["rule_space"]
                print_row(name, maxx, f"{space:.2e}", *map(describe_count, results.values()))


def describe_count(result):
    candidates = result.search.get("candidates")
    return len(result) if candidates is None else f"{len(result):,} of {candidates:,}"


if __name__ == "__main__":
    main()
