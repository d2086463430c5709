"""Measures false and planted finds under a third factor, and with repeat customers.

python benchmarks/allowing.py designs --data-sets 1000
python benchmarks/allowing.py deal groceries.basket.gz
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import click
import numpy as np
import pyarrow as pa
from xopen import xopen

import sigmine

PLAIN_DATA_SETS = 100  # enough to show a test that fails
RATES = {"rare": [0.03] * 4, "common": [0.4] * 4, "rare and universal": [0.02, 0.03, 0.97, 0.98]}

# Layered critical values, and short rules, leave the least slack for a wrong test to hide in.
mine = partial(sigmine.mine, layout="table", maxx=2, top="all", correction="layered", threads=1)


class Design(NamedTuple):
    make: Callable
    allowing: dict


class Rates(NamedTuple):
    """Shares of the data sets."""

    plainly_false: float  # with a false rule, where nothing is allowed for
    false: float
    planted: float


def table(rng, chances, **labels):
    """A column of noise for each row of `chances`, and a pair that agrees in 80% of rows."""
    noise = rng.random(chances.shape) < chances
    cause = rng.random(chances.shape[1]) < 0.5
    pair = {"cause": cause, "effect": cause ^ (rng.random(len(cause)) < 0.2)}
    return pa.table({f"noise{k}": column for k, column in enumerate(noise)} | pair | labels)


def category(rng, rows=2000):
    level = rng.integers(0, 6, rows)
    return table(rng, np.tile(np.linspace(0.1, 0.7, 6)[level], (4, 1)), factor=level)


def continuous(rng, rows=100_000):
    factor = rng.standard_normal(rows)
    return table(rng, np.tile(1 / (1 + np.exp(-2 * factor)), (4, 1)), factor=factor.round(4))


def customers(rng, count, is_even, rates, per_stratum=None, guest=0):
    """Strong habits, of which none says anything about another.

    `guest` is the share of the rows that one customer has, as where strangers share a number.
    """
    visits = np.full(count, 10) if is_even else np.ceil(rng.lognormal(1.5, 1.2, count)).astype(int)
    visits[0] += round(visits.sum() * guest / (1 - guest))
    who, means = np.repeat(np.arange(count), visits), np.array(rates)[:, None]
    habits = rng.beta(means / 2, (1 - means) / 2, (len(rates), count))
    strata = {"store_id": who // per_stratum} if per_stratum else {}
    return table(rng, habits[:, who], customer=who, **strata)


DESIGNS = {
    "a category": Design(category, {"adjust_for": "factor"}),
    "a continuous factor": Design(continuous, {"adjust_for": "factor"}),
    **{
        f"{count:,} customers, {'even' if is_even else 'uneven'}, {items}": Design(
            partial(customers, count=count, is_even=is_even, rates=RATES[items]),
            {"group_by": "customer"},
        )
        for count, is_even, items in product((50, 400, 5000), (True, False), RATES)
    },
    **{
        f"{count:,} customers, {few} to a stratum": Design(
            partial(
                customers, count=count, is_even=False, rates=[0.4, 0.4, 0.03, 0.97], per_stratum=few
            ),
            {"group_by": "customer", "adjust_for": "store_id"},
        )
        for count, few in product((50, 400, 5000), (2, 3))
    },
    **{
        f"400 customers, one with {guest:.0%} of the rows": Design(
            partial(customers, count=400, is_even=True, rates=RATES["common"], guest=guest),
            {"group_by": "customer"},
        )
        for guest in (0.2, 0.5, 0.8)
    },
}


def is_planted(rule):
    return {item.partition("=")[0] for item in (*rule.antecedent, rule.consequent)} == {
        "cause",
        "effect",
    }


def measure(design, data_sets):
    plain, allowed = [], []
    for seed in range(data_sets):
        data = design.make(np.random.default_rng(seed))
        verdicts = list(map(is_planted, mine(data, **design.allowing)))
        allowed.append((not all(verdicts), any(verdicts)))
        if seed < PLAIN_DATA_SETS:
            without = data.drop_columns(list(design.allowing.values()))
            plain.append(not all(map(is_planted, mine(without))))
    return Rates(np.mean(plain), *np.mean(allowed, axis=0))


def dealt_again(held, rng, rounds=40):
    """In each round, random pairs of baskets deal out again the items that only one of them has."""
    held = held.copy()
    for _ in range(rounds):
        first, second = rng.permutation(len(held))[: len(held) // 2 * 2].reshape(2, -1)
        pair, item = np.nonzero(held[first] != held[second])
        to_first = held[first[pair], item][np.argsort(pair + rng.random(len(pair)))]
        held[first[pair], item], held[second[pair], item] = to_first, ~to_first
    return held


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.option("--data-sets", default=1000, show_default=True)
@click.option("--only", default="", help="Only the designs with this in their name.")
def designs(data_sets, only):
    print("| design | false, plain | false, allowed for | planted rule found |")
    print("| --- " * 4 + "|")
    for name, design in DESIGNS.items():
        if only in name:
            rates = measure(design, data_sets)
            print(f"| {name} | {rates[0]:.0%} | {rates[1]:.1%} | {rates[2]:.1%} |", flush=True)


@main.command()
@click.argument("path")
@click.option("--data-sets", default=100, show_default=True)
def deal(path, data_sets):
    """Deal the items of comma-separated baskets again, keeping the sizes and the items' counts."""
    with xopen(path, encoding="utf-8") as lines:
        baskets = [{item.strip() for item in line.split(",")} for line in lines]
    names = np.array(sorted(set().union(*baskets)))
    held = np.array([[name in basket for name in names.tolist()] for basket in baskets])
    search = partial(sigmine.mine, correction="layered", threads=1)
    listed = []
    for seed in range(data_sets):
        dealt = [names[row].tolist() for row in dealt_again(held, np.random.default_rng(seed))]
        listed.append([len(search(dealt, adjust_for=way)) > 0 for way in ("none", "basket-size")])
    plain, adjusted = np.sum(listed, axis=0)
    print(f"Of {data_sets} deals, {plain} list a rule, and {adjusted} do within basket size.")


if __name__ == "__main__":
    main()
