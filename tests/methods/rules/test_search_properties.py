"""The search against brute force, with what a plain table lacks: cut points, list columns,
columns beside baskets, strata and groups."""

import math
import os
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from sigmine.engine.index import Index
from sigmine.engine.query import RuleQuery
from sigmine.items.dataset import FIRST_VALUE, MISSING, NO_ITEM, Baskets, CodedColumn, Dataset
from sigmine.methods.rules.search import find_rules, rule_tests
from sigmine.parallel.runner import ThreadRunner
from sigmine.stats.space import count_rules
from tests import oracle
from tests.cases import FILTERS, LIMITS, MEASURES, noisy

SEEDS = int(os.environ.get("SIGMINE_TEST_SEEDS", 240))


def random_data(rng):
    """Columns that follow a few hidden factors, one of which may also set the strata."""
    rows = rng.choice((12, 40, 65, 130, 200))
    hidden = [[rng.random() for _ in range(rows)] for _ in range(3)]

    def levels(count):
        one, other = rng.choices(hidden, k=2)
        mixed = list(map(rng.choice((min, max, lambda a, b: a)), one, other))
        return [int(count * at) for at in noisy(rng, mixed, rng.choice((0, 0.1, 0.4)), rng.random)]

    def options(names):
        held = zip(*(levels(2) for _ in names), strict=True)
        return [
            frozenset(n for n, is_held in zip(names, row, strict=True) if is_held) for row in held
        ]

    table, cuts, kinds = {}, {}, rng.choice(("v", "vc", "vc", "c", "vvl", "vcl"))
    baskets = options("pqr") if rng.random() < 0.25 else None
    for name in "abmz"[: rng.randint(1, 2) if baskets else rng.randint(2, 4)]:
        kind = rng.choice(kinds)
        if kind == "c":
            cells, cuts[name] = levels(6), sorted(rng.sample(range(5), rng.randint(1, 3)))
        elif kind == "l":
            cells, kinds = [cell or None for cell in options("stu")], kinds.replace("l", "")
        else:
            cells = levels(rng.randint(2, 3))
        table[name] = noisy(rng, cells, rng.choice((0, 0, 0.05, 0.4)), lambda: None)
    strata = levels(rng.choice((2, 5, 30))) if rng.random() < 0.4 else None
    groups = levels(rows // rng.choice((1, 2, 6))) if rng.random() < 0.3 else None
    data = oracle.Data(baskets or table, cuts, table, strata, groups)
    return data, as_dataset(data, strata, groups)


def as_dataset(data, strata, groups):
    def flags(rows):
        return np.array([rows >> row & 1 for row in range(data.n)], bool)

    def labels(cells):
        return cells and np.unique(cells, return_inverse=True)[1].astype(np.int32)

    in_baskets = [item for item in data.items if item.question == "baskets"]
    names, baskets, columns = [item.name for item in in_baskets], None, []
    if in_baskets:
        held = np.array([flags(item.rows) for item in in_baskets]).T
        baskets = Baskets(np.append(0, held.sum(1).cumsum()), held.nonzero()[1].astype(np.int32))
    for name in dict.fromkeys(item.column for item in data.items if item not in in_baskets):
        items = [item for item in data.items if item.column == name]
        if is_cut := bool(items[0].bound):
            codes = FIRST_VALUE + sum(flags(item.rows) for item in items if item.bound == ">")
        else:
            codes = NO_ITEM + sum(at * flags(item.rows) for at, item in enumerate(items, 1))
        codes = np.where(flags(items[0].known), codes, MISSING).astype(np.uint8)
        span = range(len(names), len(names) + len(items))
        columns.append(CodedColumn(name, span, codes, is_cut, items[0].question))
        names += [item.name for item in items]
    return Dataset(data.n, names, baskets, tuple(columns), labels(strata), labels(groups))


def random_options(rng, data):
    negate = rng.choice((None, None, None, "lhs", "rhs", "both"))
    literals = len(data.side((), (), negate))
    options = {
        "maxx": min(rng.randint(1, 4), 4 if literals <= 10 else 3 if literals <= 15 else 2),
        "by": rng.choice((*MEASURES, "leverage", "lift")),
        "filter": rng.choice((*FILTERS, "significant", "significant")),
        "alpha": rng.choice((0.4, 0.04, 0.001)),
        "negate": negate,
        "rhs": [rng.choice(data.items).column] * (rng.random() < 0.3),
    }
    if options["by"] in ("lift", "confidence"):
        options["m_estimate"] = rng.choice((0, 2))
    limits = ("min_count", "min_confidence", "min_lift", "min_leverage")
    return options | {name: rng.choice(LIMITS[name]) for name in limits if rng.random() < 0.1}


def as_query(data, names, top, maxx, by, filter, alpha, negate, rhs, min_count=1, **fractions):
    def side(chosen, which):
        allowed = {literal.name for literal in data.side(chosen, (), negate in (which, "both"))}
        return np.array([name in allowed for name in names])

    ranks = np.argsort(np.argsort(names)).astype(np.int32)
    critical = (math.log(alpha) + 1e-9,) * maxx
    fractions = {name: oracle.exact(value) for name, value in fractions.items()}
    sides = side((), "lhs"), side(rhs, "rhs")
    return RuleQuery(*sides, ranks, critical, top, by, filter, min_count, **fractions)


@pytest.mark.usefixtures("any_layout")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_agrees_with_brute_force(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr("sigmine.engine.sweeps.SMALLEST_TASK", rng.choice([1, 10**6]))
    data, dataset = random_data(rng)
    options, top = random_options(rng, data), rng.choice((1, 3, 10, 30, None))
    names = [*dataset.item_names, *(f"not {name}" for name in dataset.item_names)]
    index, query = Index(dataset), as_query(data, names, top, **options)
    with ThreadRunner(rng.choice((1, 3))) as runner:
        found, _ = find_rules(index, query, runner)
    kept, space = oracle.mine(data, correction="none", **options)
    kept = kept[:top]

    assert found.log_p == pytest.approx([oracle.ln(rule.p) for rule in kept], rel=1e-7, abs=1e-7)
    assert sum(rule_space(dataset, query)) == space
    if options["by"] == "p" and (data.groups or data.strata):
        return  # p-values that differ only by rounding may come in either order
    for at, rule in enumerate(kept):
        antecedent = [literal for literal in found.antecedents[at].tolist() if literal >= 0]
        assert tuple(names[literal] for literal in antecedent) == rule.antecedent, options
        assert names[found.consequents[at]] == rule.consequent
        assert_measures(found, at, data, rule)
        tests = rule_tests(index, antecedent, found.consequents[at])
        assert max(test[6] for test in tests) == pytest.approx(found.log_p[at], rel=1e-7, abs=1e-7)


def rule_space(dataset, query):
    slots = np.tile(2 * dataset.item_columns + dataset.item_sides, 2)
    sides = [
        np.bincount(slots[mask], minlength=2 * dataset.item_columns[-1] + 2).reshape(-1, 2)
        for mask in (query.in_antecedent, query.in_consequent)
    ]
    return count_rules(sides[0], sides[1].sum(axis=1), query.maxx)


def assert_measures(found, at, data, rule):
    x, y = list(map(data.literal, rule.antecedent)), data.literal(rule.consequent)
    complete, cover = data.rounds([*x, y], y.known)[1], data.cover(x)
    expected = {
        name: getattr(rule, name) for name in ("count", "antecedent_count", "consequent_count")
    }
    if any(item.known != data.all for item in data.items):
        expected["known_count"], expected["complete_count"] = rule.known_count, complete.bit_count()
        expected["complete_consequent_count"] = (complete & y.rows).bit_count()
    if data.groups:
        holding = Counter(g for row, g in enumerate(data.groups) if (cover & y.rows) >> row & 1)
        expected["group_count"] = len(holding)
    if data.strata:
        expected["expected_count"] = float(data.expected(x, y))
        tables = [
            oracle.table_within(complete & s, cover, y.rows) for s in data.strata if complete & s
        ]
        if opposing := sum(Fraction(b * c, a + b + c + d) for a, b, c, d in tables):
            agreeing = sum(Fraction(a * d, a + b + c + d) for a, b, c, d in tables)
            expected["adjusted_odds_ratio"] = float(agreeing / opposing)
    assert {name: getattr(found, name)[at] for name in expected} == pytest.approx(expected)
