"""Data with known structure, and what a list of findings says of it."""

import re

import numpy as np
import pandas as pd


def trips(seed, count, items=200, mean=5, skew=0.5, rate=0.03, kept=1.0, grows=False):
    """Baskets of very uneven size, and their bundles. Each item of a bundle is `kept` by chance."""
    rng = np.random.default_rng(seed)
    size = rng.lognormal(-0.5, 1, count)
    popularity = 1 / np.arange(1, items + 1) ** skew
    held = rng.random((count, items)) > np.exp(
        -np.outer(size, mean * popularity / popularity.sum())
    )
    bundles = np.split(rng.permutation(np.arange(4, items))[:18], np.cumsum([2, 3, 4, 2, 3]))
    for bundle in bundles:
        wanted = rng.random(count) < (rate * size if grows else rate)
        held[:, bundle] |= wanted[:, None] & (rng.random((count, len(bundle))) < kept)
    names = np.array([f"i{item}" for item in range(items)], object)
    return [list(names[row]) for row in held if row.any()], [{*names[each]} for each in bundles]


def copied(rng, values, noise):
    """The values, a share of them drawn afresh."""
    return np.where(rng.random(len(values)) < noise, rng.permutation(values), values)


def letters(rng, rows, choices="xyz"):
    return rng.choice(list(choices), rows)


def with_noise(rng, **columns):
    rows = len(next(iter(columns.values())))
    noise = {"n1": letters(rng, rows), "n2": letters(rng, rows, "pq"), "n3": rng.normal(size=rows)}
    return pd.DataFrame(columns | noise)


def chain(seed, rows=4000, numeric=False):
    rng = np.random.default_rng(seed)
    if numeric:
        a, b, c = rng.normal(size=(3, rows)).cumsum(axis=0)
    else:
        a = letters(rng, rows)
        c = copied(rng, b := copied(rng, a, 0.3), 0.4)
    return with_noise(rng, a=a, b=b, c=c)


def survey(seed, factors, each, rows=3000):
    """Five-point answers, some worded the other way round. `f1_2` is the third of factor 1."""
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(factors, rows)) + 0.5 * rng.normal(size=rows)
    answers = {}
    for factor, number in np.ndindex(factors, each):
        leaning = rng.choice([-1, 1]) * rng.uniform(0.7, 1.3) * hidden[factor]
        answers[f"f{factor}_{number}"] = np.rint(leaning + rng.normal(3, 1, rows)).clip(1, 5)
    return with_noise(rng, **answers)


def columns_of(rule):
    items = (item.removeprefix("not ") for item in (*rule.antecedent, rule.consequent))
    return sorted({re.split("[<=>]", item)[0] for item in items})


def lines(findings):
    """The columns of each finding, such as `ab`, in sorted order."""
    return sorted("".join(columns_of(rule)) for rule in findings)
