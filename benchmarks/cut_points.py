"""Measures how often a planted threshold is found with fixed ranges and with searched cuts.

python benchmarks/cut_points.py --data-sets 200
"""

from typing import NamedTuple

import click
import numpy as np
import pyarrow as pa

import sigmine

ROWS, FEATURES, BASE_RATE = 1000, 10, 0.1
NOISE_TABLES = 1000
WAYS = {
    "default": {"correction": "bonferroni"},
    "layered": {},
    "layered, 15 cuts": {"cuts": 15},
}


class Effect(NamedTuple):
    """The outcome's rate where the first feature is in (low, high]."""

    rate: float
    low: float = 0
    high: float = 1
    points: int = 0  # of the scale that the features are on, if they are not continuous


EFFECTS = {
    "35% in the top tenth": Effect(0.35, low=0.9),
    "22% at points 1 to 3 of 7": Effect(0.22, high=3, points=7),
    "22% in the top third": Effect(0.22, low=2 / 3),
}


def table(rng, effect):
    features = rng.random((FEATURES, ROWS))
    if effect.points:
        features = np.ceil(features * effect.points).astype(int)
    is_affected = (features[0] > effect.low) & (features[0] <= effect.high)
    outcome = rng.random(ROWS) < np.where(is_affected, effect.rate, BASE_RATE)
    columns = {f"f{k}": feature for k, feature in enumerate(features)}
    return pa.table(columns | {"y": np.where(outcome, "yes", "no")})


def rates(effect, data_sets, correction="layered", **options):
    """The shares of data sets with a rule on the first feature alone, and with any rule."""
    outcomes = []
    for seed in range(data_sets):
        data = table(np.random.default_rng(seed), effect)
        rules = sigmine.mine(data, rhs="y=yes", correction=correction, threads=1, **options)
        is_found = any(all(item.startswith("f0") for item in rule.antecedent) for rule in rules)
        outcomes.append((is_found, len(rules) > 0))
    return np.mean(outcomes, axis=0)


@click.command(help=__doc__)
@click.option("--data-sets", default=200, show_default=True)
def main(data_sets):
    print("| rate of the outcome |", " | ".join(WAYS), "|")
    print("| --- " * (len(WAYS) + 1) + "|")
    for name, effect in EFFECTS.items():
        found = (f"{rates(effect, data_sets, **way)[0]:.1%}" for way in WAYS.values())
        print(f"| {name} |", " | ".join(found), "|", flush=True)
    false = (f"{rates(Effect(BASE_RATE), NOISE_TABLES, **way)[1]:.1%}" for way in WAYS.values())
    print("| 10% everywhere: any rule, all false |", " | ".join(false), "|")


if __name__ == "__main__":
    main()
