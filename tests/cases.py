"""Seeded random data and options for the property tests."""

import math
import random

import pyarrow as pa
import pytest

from tests import oracle

ROWS = (5, 8, 12, 20, 33, 64, 65, 100, 130, 200, 300, 520)
MEASURES = ("leverage", "lift", "confidence", "support", "coverage", "p")
FILTERS = ("significant", "productive", "nonredundant", "none")
LIMITS = {
    "min_count": (2, 3, 5, 20),
    "min_support": (0.05, 0.2, 0.25),
    "min_coverage": (0.1, 0.25, 0.5),
    "min_confidence": (0.25, 0.5, 0.75, 1),
    "min_lift": (0.5, 1, 1.25, 2),
    "min_leverage": (-0.02, 0, 0.01, 0.04),
}


def noisy(rng, cells, noise, draw):
    return [draw() if rng.random() < noise else cell for cell in cells]


def random_baskets(rng):
    """Independent items, and items that follow, copy or oppose others."""
    rows, density = rng.choice(ROWS), rng.choice((0.03, 0.1, 0.3, 0.6, 0.9))
    columns = []
    for _ in range(rng.randint(2, 8)):
        rate = density * rng.uniform(0.4, 1.1)

        def draw(rate=rate):
            return rng.random() < rate

        cells = [draw() for _ in range(rows)]
        if columns and rng.random() < 0.6:
            parents = rng.choices(columns, k=rng.randint(1, 3))
            join = rng.choice((all, all, any, lambda held: not any(held)))
            cells = [join(held) for held in zip(*parents, strict=True)]
            cells = noisy(rng, cells, rng.choice((0, 0.1, 0.4)), draw)
        columns.append([True] * rows if rng.random() < 0.04 else cells)
    names = rng.sample("abcdemnopqxyZ", len(columns))  # some sort before "not", some after
    baskets = [[n for n, c in zip(names, columns, strict=True) if c[r]] for r in range(rows)]
    if rng.random() < 0.5:
        baskets = [basket for basket in baskets if basket]
    return [*baskets, names[:1], names[1:2]]


def random_table(rng):
    """Dependent, duplicate and constant columns, tick boxes, and cells missing alone or jointly."""
    rows = rng.choice(ROWS)
    skipped = [rng.random() < 0.3 for _ in range(rows)]
    columns = []
    for _ in range(rng.randint(2, 5)):
        values = "uvwx"[: rng.choice((1, 2, 2, 2, 3, 3, 4))]
        weights = [rng.random() ** rng.choice((0, 3)) + 0.01 for _ in values]

        def draw(values=values, weights=weights):
            return rng.choices(values, weights)[0]

        cells = [draw() for _ in range(rows)]
        kind = rng.random() if columns else 1
        if kind < 0.1:
            cells = list(rng.choice(columns))
        elif kind < 0.65:
            parents, effect = rng.choices(columns, k=rng.randint(1, 2)), {}
            cells = [effect.setdefault(key, draw()) for key in zip(*parents, strict=True)]
            cells = noisy(rng, cells, rng.choice((0, 0.1, 0.4)), draw)
        gaps = rng.random()
        if gaps < 0.2:
            cells = [None if skip else cell for cell, skip in zip(cells, skipped, strict=True)]
        elif gaps < 0.4:
            cells = noisy(rng, cells, rng.choice((0.05, 0.6)), lambda: None)
        columns.append(cells)
    filled = [row for row in zip(*columns, strict=True) if any(row)] + [("u",) * len(columns)]
    names = rng.sample(["a", "a1", "b", "m", "o", "p", "Z"], len(columns))
    return {name: [row[i] for row in filled] for i, name in enumerate(names)}


def random_interaction(rng):
    """Effects of two to four independent causes, which only long rules and itemsets describe."""
    rows, causes = rng.choice((100, 257, 400, 700)), rng.randint(3, 5)
    rate, idle = rng.choice((0.4, 0.5, 0.7)), rng.choice((0, 0, 0, 20))
    columns = [[rng.random() < rate for _ in range(rows)] for _ in range(causes)]
    for _ in range(rng.randint(1, 2)):
        parents = rng.sample(columns[:causes], rng.randint(2, min(causes, 4)))
        join = rng.choice((all, all, lambda held: sum(held) % 2, lambda held: held[0] > held[1]))
        cells = [join(held) for held in zip(*parents, strict=True)]
        columns.append(noisy(rng, cells, rng.choice((0, 0.1, 0.3)), lambda: rng.random() < 0.3))
    names = rng.sample("abcmopZ", len(columns))
    if rng.random() < 0.5:
        baskets = [[n for n, c in zip(names, columns, strict=True) if c[r]] for r in range(rows)]
        return baskets + [[]] * (idle * rows)  # idle rows make every item rare
    table = {n: ["uv"[cell] for cell in c] for n, c in zip(names, columns, strict=True)}
    for name in names[1:]:
        stray = rng.choice((None, "w"))
        table[name] = noisy(rng, table[name], rng.choice((0, 0, 0.1)), lambda stray=stray: stray)
    return table


def random_sales(rng):
    """Many items, a few common and most rare, with bundles that sell together."""
    names = [f"{rng.choice('az')}{i}" for i in range(rng.randint(10, 14))]
    weights = [1 / rank**2 for rank in range(1, len(names) + 1)]
    bundles = [rng.sample(names, rng.randint(2, 4)) for _ in range(3)]
    baskets = [rng.choices(names, weights, k=rng.randint(1, 3)) for _ in range(rng.choice(ROWS))]
    for basket in rng.sample(baskets, len(baskets) // 5):
        basket.extend(name for name in rng.choice(bundles) if rng.random() < 0.8)
    return baskets


def wide_table(rng):
    """More literals than one block of lanes holds, and an effect of four causes."""
    rows = rng.choice((300, 520))
    columns = [[rng.random() < 0.6 for _ in range(rows)] for _ in range(8)]
    effect = map(all, zip(*rng.sample(columns, 4), strict=True))
    columns.append(noisy(rng, list(effect), 0.05, lambda: rng.random() < 0.5))
    table = {f"c{at}": ["uv"[cell] for cell in cells] for at, cells in enumerate(columns)}
    for name in rng.sample(sorted(table), rng.choice((0, 3))):
        table[name] = noisy(rng, table[name], 0.1, lambda: None)
    return table


def random_data(rng):
    kinds = (random_baskets, random_table, random_interaction, random_sales)
    return rng.choices(kinds, (3, 3, 4, 1))[0](rng)


def random_options(rng, data):
    """Search options that `mine`, `holdout` and the oracle all take."""
    options = {
        "maxx": rng.choice((1, 2, 3, 3, 4, 4, 5)),
        "by": rng.choice(MEASURES),
        "filter": rng.choice((*FILTERS, "significant", "significant")),
        "alpha": rng.choice((0.05, 0.05, 0.01, 0.4)),
    }
    options |= {name: rng.choice(values) for name, values in LIMITS.items() if rng.random() < 0.07}
    names = sorted({name for item in data.items for name in (item.name, item.column)})
    for name in ("lhs", "rhs", "exclude"):
        if rng.random() < 0.15:
            options[name] = rng.sample(names, rng.randint(1, 1 if name != "lhs" else len(names)))
    if not all(
        data.side(options.get(s), options.get("exclude", ()), False) for s in ("lhs", "rhs")
    ):
        del options["exclude"]
    if rng.random() < 0.35:
        options["negate"] = rng.choice(("lhs", "rhs", "both"))
    literals = len(data.items) * (1 + ("negate" in options))
    options["maxx"] = min(options["maxx"], 5 if literals <= 12 else 3 if literals <= 20 else 2)
    if options["by"] in ("lift", "confidence") and rng.random() < 0.5:
        options["m_estimate"] = rng.choice((0.5, 2, 10, 1000))
    return options


def mine_case(seed):
    """Data, the oracle's view of it, options and a top k."""
    rng = random.Random(seed)
    cells = random_data(rng)
    data = oracle.Data(cells)
    options = random_options(rng, data)
    options["correction"] = rng.choice(("bonferroni", "layered", "none", "none"))
    return cells, data, options, rng.choice((1, 2, 3, 5, 10, 30, None))


def as_input(cells):
    return cells if isinstance(cells, list) else pa.table(cells)


def shuffled(cells, rng):
    """The same data with its rows, and its columns or each basket's items, in another order."""
    if isinstance(cells, list):
        return [rng.sample(basket, len(basket)) for basket in rng.sample(cells, len(cells))]
    rows = len(next(iter(cells.values())))
    order = rng.sample(range(rows), rows)
    return {name: [cells[name][r] for r in order] for name in rng.sample(list(cells), len(cells))}


def key(rule):
    return tuple(rule.antecedent), rule.consequent


def counts(rule):
    return rule.count, rule.antecedent_count, rule.consequent_count, rule.known_count


def assert_same_p(found, expected):
    assert found.log10_p * math.log(10) == pytest.approx(oracle.ln(expected.p), rel=1e-9, abs=1e-9)
    assert found.p_adjusted == pytest.approx(float(expected.p_adjusted), rel=1e-6, abs=1e-300)
