"""Measures how often `ctarone` finds something in noise, and how often it finds a planted pair.

python benchmarks/ctarone_power.py --data-sets 1000
"""

from functools import partial

import click
import numpy as np

import sigmine

CORRECTIONS = ("tarone", "bonferroni", "permutation")
FEATURES = 10
PAIR = ("c1", "c2")


def uniform_noise(rng, rows=500):
    return rng.random((rows, FEATURES)), rng.random(rows) < 0.4


def tied_noise(rng, rows=500):
    """Correlated features with a few values each, in rows sorted by class."""
    values = rng.normal(size=(rows, 1)) + rng.normal(size=(rows, FEATURES))
    return np.round(values / 2), np.arange(rows) < 0.2 * rows


def unevenly_missing_noise(rng, rows=500):
    """Correlated features, half of which one class skips far more often."""
    labels = rng.random(rows) < 0.4
    values = rng.normal(size=(rows, 1)) + 0.5 * rng.normal(size=(rows, FEATURES))
    values[rng.random(rows) < np.where(labels, 0.5, 0.05), : FEATURES // 2] = np.nan
    return values, labels


def planted_pair(rng, rows):
    values = rng.random((rows, FEATURES))
    return values, rng.random(rows) < 0.4 + 0.5 * (values[:, 0] * values[:, 1] - 0.25)


def false_find_rate(make_data, correction, data_sets):
    runs = (make_data(np.random.default_rng(seed)) for seed in range(data_sets))
    return np.mean(
        [bool(sigmine.ctarone(*data, correction=correction, threads=1)) for data in runs]
    )


def power(rows, correction, data_sets, improving=False):
    """The share of data sets in which the planted pair itself is listed."""
    options = {"correction": correction, "improving": improving, "top": "all", "threads": 1}
    runs = (planted_pair(np.random.default_rng(seed), rows) for seed in range(data_sets))
    results = (sigmine.ctarone(*data, **options) for data in runs)
    return np.mean([any(found.features == PAIR for found in result) for result in results])


def print_table(title, lines):
    print(f"| {title} |", " | ".join(f"`{name}`" for name in CORRECTIONS), "|")
    print("| --- " * (len(CORRECTIONS) + 1) + "|")
    for name, measure in lines:
        shares = " | ".join(f"{measure(correction):.1%}" for correction in CORRECTIONS)
        print(f"| {name} | {shares} |", flush=True)
    print()


@click.command(help=__doc__)
@click.option("--data-sets", default=1000, show_default=True)
def main(data_sets):
    noise = [
        (make.__name__.replace("_", " "), partial(false_find_rate, make, data_sets=data_sets))
        for make in (uniform_noise, tied_noise, unevenly_missing_noise)
    ]
    print_table("runs with any find", noise)
    planted = [
        (f"{rows:,} rows", partial(power, rows, data_sets=data_sets)) for rows in (500, 1000, 2000)
    ]
    improving = partial(power, 2000, data_sets=data_sets, improving=True)
    print_table("runs that list the pair", [*planted, ("2,000 rows, `--improving`", improving)])


if __name__ == "__main__":
    main()
