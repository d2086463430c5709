"""The search under Tarone's and Bonferroni's corrections, against brute force."""

import math

import numpy as np
import pytest

from sigmine.methods.ctarone import g_test, planning, tasks
from sigmine.methods.ctarone import search as find
from sigmine.methods.ctarone.measuring import log_tail
from tests.methods.ctarone import brute_force
from tests.methods.ctarone.cases import SEEDS, answer, random_table, search, wide_table


def check(columns, labels, **options):
    family, expected = brute_force.Table(columns, labels).significant(**options)
    result = search(columns, labels, **options)
    assert (result.search["testable"], result.search["significant"]) == (family, len(expected))
    assert sorted(found.features for found in result) == sorted(expected)
    for found in result:
        right = expected[found.features]
        figures = found.copula_support, found.statistic, found.best_subset_statistic
        assert figures == pytest.approx(right[:3], rel=1e-9, abs=1e-9)
        assert found.higher_in == str(right.higher_in_true).lower()
        assert found.log10_p == pytest.approx(right.log_p / math.log(10), rel=1e-9)
        assert found.p_adjusted == pytest.approx(found.p_value * family, rel=1e-6, abs=1e-300)
    order = [(-found.statistic, len(found.features), found.features) for found in result]
    assert order == sorted(order)
    return result


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr(tasks, "MOST_SETS", 5)


@pytest.mark.parametrize("seed", SEEDS)
def test_matches_brute_force(seed, monkeypatch):
    monkeypatch.setattr(tasks, "MOST_SETS", [3, 10**6][seed % 2])
    rng = np.random.default_rng(seed)
    check(
        *random_table(seed),
        alpha=rng.choice([0.001, 0.05, 0.4]),
        max_size=[None, None, 1, 2, 4][rng.integers(5)],
        correction=["tarone", "tarone", "bonferroni"][rng.integers(3)],
    )


def test_a_family_that_ends_among_many_sets_matches_brute_force():
    result = check(*wide_table(rows=170, features=11))
    assert 10 < len(result) < result.search["testable"] < 2**11 - 1


@pytest.mark.parametrize("rows", [10, 16, 24, 40, 60])
def test_equal_supports_are_in_or_out_together(rows):
    values = np.arange(rows) / 7
    result = check(dict.fromkeys("abcdefgh", values), values >= np.median(values))
    assert result.search["testable"] in np.cumsum([0] + [math.comb(8, k) for k in range(1, 9)])


@pytest.mark.parametrize(("cut", "count"), [(0.5, 1), (0.97, 1), (1.03, 1), (2, 1), (1, 9), (1, 0)])
def test_a_wrong_plan_changes_nothing(cut, count, monkeypatch):
    table = wide_table(rows=200)
    expected = answer(search(*table))

    def wrong_plan(*arguments, **keywords):
        right = planning.make_plan(*arguments, **keywords)
        return right._replace(cut=right.cut * cut, testable=right.testable * count)

    monkeypatch.setattr(find, "make_plan", wrong_plan)
    assert answer(search(*table)) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_a_census_gives_what_a_guess_does(seed, monkeypatch):
    table = random_table(seed, most_features=12)
    expected = answer(search(*table))
    monkeypatch.setattr(g_test, "MOST_SETS_TO_GUESS", -1)
    assert answer(search(*table)) == expected


def test_sets_too_close_to_the_critical_value_for_float32_are_decided_exactly():
    table = wide_table(features=6)
    for place, found in list(enumerate(search(*table, correction="bonferroni")))[-8:]:
        for nudge, listed in ((1 + 1e-8, place + 1), (1 - 1e-8, place)):
            result = search(*table, correction="bonferroni", alpha=found.p_adjusted * nudge)
            assert len(result) == result.search["significant"] == listed


def test_sets_too_close_to_the_cut_for_float32_are_decided_exactly():
    columns, labels = wide_table(rows=120, features=9)
    table = brute_force.Table(columns, labels)
    family = table.testable(0.05, None)
    for count in range(len(family) - 8, len(family)):
        alpha = count * math.exp(table.log_psi(table.product(family[count - 1])[0].mean()))
        for nudge, testable in ((1 + 1e-9, count), (1 - 1e-9, count - 1)):
            assert search(columns, labels, alpha=alpha * nudge).search["testable"] == testable


@pytest.mark.usefixtures("small_tasks")
@pytest.mark.parametrize("correction", ["tarone", "bonferroni", "permutation"])
@pytest.mark.parametrize("top", [1, 7, 200])
def test_top_and_improving_select_from_the_whole_list(top, correction):
    columns, labels = wide_table(features=8)
    columns["twin"] = columns["f03"]
    everything = search(columns, labels, correction=correction)
    improving = [each for each in everything if each.statistic > each.best_subset_statistic]
    assert 7 < len(improving) < len(everything)
    for flag, expected in ((False, everything), (True, improving)):
        result = search(columns, labels, correction=correction, top=top, improving=flag, threads=2)
        assert list(result) == list(expected)[:top]
        assert result.search["significant"] == len(everything)


def test_a_task_with_thousands_of_sets_measures_enough_of_them():
    everything = search(*wide_table())
    improving = [each for each in everything if each.statistic > each.best_subset_statistic]
    assert len(everything) > 2000
    assert list(search(*wide_table(), top=5)) == list(everything)[:5]
    assert list(search(*wide_table(), top=150, improving=True)) == improving[:150]


def test_the_best_subset_is_the_one_with_that_statistic():
    result = search(*wide_table(features=7))
    statistics = {found.features: found.statistic for found in result} | {(): 0}
    listed = [found for found in result if found.best_subset in statistics]
    assert len(listed) > 50
    for found in listed:
        assert len(set(found.features) - set(found.best_subset)) == 1
        assert found.best_subset_statistic == pytest.approx(statistics[found.best_subset])


@pytest.mark.parametrize("statistic", [0, 1e-9, 3.84, 100, 999.9, 1000, 1500, 1e7])
def test_the_tail_is_right_far_past_the_smallest_float(statistic):
    assert log_tail(statistic) == pytest.approx(brute_force.log_tail(statistic), rel=1e-11)
