"""The estimate of the work, the budget, and the division into tasks."""

import itertools
import math

import numpy as np
import pytest

from sigmine.methods.ctarone import permutation, planning, testability
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.methods.ctarone.tasks import split_tree
from tests.methods.ctarone.cases import search, wide_table


def plan_for(columns, labels, budgeted=True):
    table = RankTable(list(columns.values()), labels)
    rule = testability.Testability(table.class_rows[0], table.rows, 0.05)
    return planning.make_plan(table, rule, table.features, budgeted=budgeted, bonferroni=False)


@pytest.mark.parametrize(("rows", "features"), [(100, 40), (300, 18), (1000, 14)])
def test_the_estimate_is_near_the_count(rows, features):
    table = wide_table(rows, features)
    counted = search(*table, top=1).search["testable"]
    assert plan_for(*table).testable == pytest.approx(counted, rel=0.25)


@pytest.mark.parametrize("seed", range(3))
def test_the_estimate_sees_a_few_near_copies_among_many_features(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(500, 400))
    values[rng.choice(500, 20, replace=False)] += 10 * rng.normal(size=400)
    # Any 12 of the copies have a support near 1 / 13. No 6 of the others come close to that.
    assert len(plan_for(dict(enumerate(values)), np.arange(400) < 200, False).tried) > 10


def test_the_estimate_does_not_look_at_who_is_in_which_class():
    columns, labels = wide_table(200, 40)
    shuffled = np.random.default_rng(0).permutation(labels)
    assert plan_for(columns, shuffled) == plan_for(columns, labels)


def test_a_huge_family_is_cut_to_the_largest_size_that_fits():
    chosen = plan_for(*wide_table(20_000, 50))
    sets = [sum(math.comb(50, k + 1) for k in range(size)) for size in (6, 7)]
    assert sets[0] * 20_000 < planning.WORK_BUDGET < sets[1] * 20_000
    assert chosen.max_size == 6


@pytest.mark.parametrize("correction", ["tarone", "bonferroni", "permutation"])
def test_the_budget_limits_the_size_unless_one_is_given(correction, monkeypatch):
    table = wide_table(rows=1000, features=10)  # 55 sets of up to two features, 175 of up to three
    monkeypatch.setattr(planning, "WORK_BUDGET", 100 * 1200)
    monkeypatch.setattr(permutation, "WORK_BUDGET", 100 * 1000 * 250)
    limited = search(*table, correction=correction)
    assert (limited.search["max_size"], limited.search["limited_by_budget"]) == (2, True)
    assert "work budget" in " ".join(limited.summary())
    assert list(limited) == list(search(*table, correction=correction, max_size=2))
    for size, reported in ((4, 4), ("all", None)):
        result = search(*table, correction=correction, max_size=size)
        assert (result.search["max_size"], result.search["limited_by_budget"]) == (reported, False)
        assert result.search["testable"] > 175


@pytest.mark.parametrize("pieces", [1, 2, 9, 60, 10_000])
@pytest.mark.parametrize("tried", [[8], [8, 28, 20], [8, 28, 56, 70, 56, 28, 8, 1], [8, 0]])
def test_branches_hold_every_set_once(tried, pieces):
    sets = [s for size in range(1, 9) for s in itertools.combinations(range(8), size)]

    def holds(subtree, members):
        depth = len(subtree.prefix)
        if members == subtree.prefix:
            return subtree.end == 8
        return members[:depth] == subtree.prefix and subtree.first <= members[depth] < subtree.end

    subtrees = split_tree(8, tried, pieces)
    assert [sum(holds(subtree, each) for subtree in subtrees) for each in sets] == [1] * 255
    assert len(subtrees) <= 3 * pieces
