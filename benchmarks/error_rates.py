"""Measures how often sigmine reports a false rule, on seeded data whose true rules are known.

python benchmarks/error_rates.py --data-sets 1000
"""

from functools import partial
from typing import NamedTuple

import click
import numpy as np
import pyarrow as pa

import sigmine

ALPHA = 0.05
THRESHOLDS = (0.01, 0.05, 0.25, 0.5)


def yes_or_no(truths, missing=None):
    return pa.array(np.where(truths, "y", "n"), mask=missing)


def survey(rng, rows=1000):
    """Two related pairs of columns and four of noise, two of which the same people skip."""
    columns = {}
    for pair, agreement in (("strong", 0.7), ("weak", 0.57)):
        cause = rng.random(rows) < 0.5
        columns[f"{pair}_cause"] = yes_or_no(cause)
        columns[f"{pair}_effect"] = yes_or_no(cause ^ (rng.random(rows) >= agreement))
    skipped = rng.random(rows) < 0.4
    for number, rate in enumerate((0.5, 0.3, 0.5, 0.1)):
        columns[f"noise{number}_"] = yes_or_no(rng.random(rows) < rate, skipped & (number < 2))
    return pa.table(columns)


def purchases(rng):
    """Eight independent items, each in a tenth of the visits; empty baskets leave no record."""
    held = rng.random((3000, 8)) < 0.1
    return [[f"item{i}" for i in np.flatnonzero(row)] for row in held if row.any()]


def customers(rng, count=200, visits=20):
    """Each customer has habits of their own, and no habit says anything about another."""
    habits = np.repeat(rng.beta(0.5, 0.5, (6, count)), visits, axis=1)
    columns = {f"noise{i}_": yes_or_no(rng.random(len(h)) < h) for i, h in enumerate(habits)}
    return pa.table(columns | {"customer": np.repeat(np.arange(count), visits)})


def with_a_pair(rng, columns):
    """Noise, and beside it one related pair of columns, which makes four true rules."""
    rows = len(next(iter(columns.values())))
    cause = rng.random(rows) < 0.5
    effect = cause ^ (rng.random(rows) < 0.3)
    return pa.table(
        columns | {"strong_cause": yes_or_no(cause), "strong_effect": yes_or_no(effect)}
    )


def untested(rng, rows=1000):
    """Three tests that the same people took, and that were negative for all of them."""
    results = pa.array(["negative"] * rows, mask=rng.random(rows) < 0.5)
    return with_a_pair(rng, {f"noise{i}_": results for i in range(3)})


def shared_na(rng, rows=1000):
    """As R writes it: NA in three unrelated columns of the same rows."""
    answers = np.where(
        rng.random(rows) < 0.3, "NA", np.where(rng.random((3, rows)) < 0.5, "y", "n")
    )
    return with_a_pair(rng, {f"noise{i}_": column for i, column in enumerate(answers)})


def skipped_ticks(rng, rows=1000):
    """Three unrelated tick boxes of a question that some people were not asked."""
    ticks = np.where(rng.random(rows) < 0.4, "?", np.where(rng.random((3, rows)) < 0.4, "x", ""))
    return with_a_pair(rng, {f"noise{i}_": column for i, column in enumerate(ticks)})


def lost_by_exposure(rng, by=0, rows=1000):
    """An outcome, unrelated to an exposure, is lost for 60% of the exposed and 10% of the rest."""
    exposed, ill = truths = rng.random((2, rows)) < 0.4
    lost = rng.random(rows) < np.where(truths[by], 0.6, 0.1)
    return with_a_pair(rng, {"exposed_": yes_or_no(exposed), "ill_": yes_or_no(ill, lost)})


def lost_by_outcome(rng):
    return lost_by_exposure(rng, by=1)


def noise(rng, rows=500):
    """Two numbers, a seven-point scale and two categories, all unrelated."""
    columns = *rng.random((2, rows)), rng.integers(1, 8, rows), *rng.choice(list("abc"), (2, rows))
    return pa.table({f"noise{i}_": column for i, column in enumerate(columns)})


def trips(rng):
    """Thirty items that go together only in that a large trip holds more of each."""
    held = rng.random((1000, 30)) < rng.lognormal(0, 1, (1000, 1)) * np.linspace(0.01, 0.15, 30)
    return [[f"item{i}" for i in np.flatnonzero(row)] for row in held if row.any()]


def is_true(found):
    """Only the two columns of a pair, with the same value, go together."""
    items = found.items if hasattr(found, "items") else (*found.antecedent, found.consequent)
    pairs = {(item.partition("_")[0], item[-1]) for item in items}
    return len(items) == 2 and len(pairs) == 1 and items[0].startswith(("strong", "weak"))


mine = partial(sigmine.mine, maxx=3, top="all")
holdout = partial(sigmine.holdout, maxx=3)

# What is measured: a name, the data and the method.
GUARANTEED = [
    ("mine --correction bonferroni", survey, mine),
    ("mine --correction layered", survey, partial(mine, correction="layered")),
    ("holdout --correction holm", survey, holdout),
    ("holdout --correction bonferroni", survey, partial(holdout, correction="bonferroni")),
    ("holdout --correction by", survey, partial(holdout, correction="by")),
    ("itemsets", survey, sigmine.itemsets),
    ("mine --negate both", purchases, partial(mine, negate="both")),
    (
        "mine --negate both --correction layered",
        purchases,
        partial(mine, negate="both", correction="layered"),
    ),
    ("holdout --negate both", purchases, partial(holdout, negate="both")),
    ("mine --by lift --m-estimate 10", survey, partial(mine, by="lift", m_estimate=10)),
    ("itemsets", purchases, sigmine.itemsets),
    ("holdout --split-by customer", customers, partial(holdout, split_by="customer")),
    *(
        ("mine --correction layered", gaps, partial(mine, correction="layered"))
        for gaps in (untested, shared_na, skipped_ticks, lost_by_exposure, lost_by_outcome)
    ),
    ("findings", noise, sigmine.findings),
    ("findings", trips, sigmine.findings),
]
UNGUARANTEED = [
    ("mine --correction none", survey, partial(mine, correction="none")),
    ("holdout --exclude customer", customers, partial(holdout, exclude="customer")),
    ("mine --not-missing NA", shared_na, partial(mine, not_missing="NA")),
    ("mine", trips, mine),
]


class Rates(NamedTuple):
    any_false: float  # the share of data sets with a false find
    false_share: float  # the mean share of finds that are false: the false discovery rate
    true_finds: float  # the mean number


def error_rates(make_data, method, data_sets):
    outcomes = []
    for seed in range(data_sets):
        result = method(make_data(np.random.default_rng(seed)), alpha=ALPHA, threads=1)
        true = sum(map(is_true, result))
        false = len(result) - true
        outcomes.append((false > 0, false / max(len(result), 1), true))
    return Rates(*np.mean(outcomes, axis=0))


def null_p_values(antecedent, data_sets, rows=4000):
    """The p-values of `antecedent -> y=y`, where y depends on column a and never on column b."""
    p_values = []
    for seed in range(data_sets):
        a, b, chance = np.random.default_rng(seed).random((3, rows))
        cells = {"a": a < 0.5, "b": b < 0.4, "y": chance < np.where(a < 0.5, 0.7, 0.3)}
        table = pa.table({name: yes_or_no(truths) for name, truths in cells.items()})
        rules = sigmine.mine(table, lhs=antecedent, rhs="y=y", filter="none", threads=1)
        p_values += [rule.p_value for rule in rules if rule.antecedent == antecedent]
    return np.array(p_values)


@click.command(help=__doc__)
@click.option("--data-sets", default=1000, show_default=True)
def main(data_sets):
    print("| data | command | any false find | false discovery rate | true finds |")
    print("| --- " * 5 + "|")
    for name, make_data, method in GUARANTEED + UNGUARANTEED:
        rates = error_rates(make_data, method, data_sets)
        figures = f"{rates.any_false:.1%} | {rates.false_share:.1%} | {rates.true_finds:.2f}"
        print(f"| {make_data.__name__} | `{name}` | {figures} |", flush=True)
    print("\n| false rule |", " | ".join(f"p <= {threshold}" for threshold in THRESHOLDS), "|")
    print("| --- " * (len(THRESHOLDS) + 1) + "|")
    for antecedent in (("b=y",), ("a=y", "b=y")):
        p_values = null_p_values(antecedent, data_sets)
        shares = " | ".join(f"{np.mean(p_values <= threshold):.1%}" for threshold in THRESHOLDS)
        print(f"| `{' & '.join(antecedent)} -> y=y` | {shares} |")


if __name__ == "__main__":
    main()
