"""Seeded tables for the property tests."""

import os

import numpy as np
import pyarrow as pa

import sigmine

SEEDS = range(int(os.environ.get("SIGMINE_TEST_SEEDS", 60)))


def random_table(seed, most_features=7):
    """Correlated features with ties, duplicates, constants and missing values, and a class."""
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([12, 25, 60, 150, 400, 2500]))
    common, columns = rng.normal(size=rows), {}
    for number in range(rng.integers(1, most_features + 1)):
        values = rng.normal(size=rows) + common * rng.choice([-2, 0, 1, 3])
        kind = rng.integers(8) if number else 0
        if kind == 1:
            values = np.round(values)
        elif kind == 2:
            values = (values > 0.5).astype(float)
        elif kind == 3:
            values = columns[f"f{rng.integers(number)}"].copy()
        elif kind == 4 and seed % 5 == 0:
            values = np.ones(rows)
        if seed % 3 == 0 and rng.random() < 0.5:
            values[2:][rng.random(rows - 2) < rng.choice([0.05, 0.5])] = np.nan
        columns[f"f{number}"] = values
    score = common * rng.choice([-1, 1]) + rng.normal(size=rows) * rng.choice([0.1, 0.5, 3])
    return columns, score >= np.quantile(score, rng.choice([0.1, 0.5, 0.5, 0.7, 0.9]))


def wide_table(rows=600, features=13, seed=1):
    """Thousands of testable sets, of which many are significant."""
    rng = np.random.default_rng(seed)
    common = rng.normal(size=rows)
    values = rng.normal(size=(features, rows)) + common * rng.uniform(0.5, 1.5, (features, 1))
    labels = common + rng.normal(size=rows) * 0.3 > 0.3
    return {f"f{number:02}": column for number, column in enumerate(values)}, labels


def search(columns, labels, **options):
    return sigmine.ctarone(pa.table(columns), labels, **{"top": "all", "threads": 1} | options)


def answer(result):
    """Everything that a search decides, to the last bit."""
    return list(result), {name: value for name, value in result.search.items() if name != "seconds"}
