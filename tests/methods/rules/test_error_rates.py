"""A small run of the benchmarks that measure false finds."""

import numpy as np
import pytest
from scipy.stats import binom

import sigmine
from benchmarks import allowing, cut_points, error_rates, paper_experiments

DATA_SETS = 30
CHANCE = 0.001  # of a sound method's failing one of these checks, had the seeds been others


@pytest.mark.parametrize(("name", "make_data", "method"), error_rates.GUARANTEED)
def test_the_risk_stays_within_alpha(name, make_data, method):
    rates = error_rates.error_rates(make_data, method, DATA_SETS)
    risk = rates.false_share if name.endswith("--correction by") else rates.any_false
    assert risk * DATA_SETS <= binom.isf(CHANCE, DATA_SETS, error_rates.ALPHA)
    is_all_noise = make_data.__name__ in ("purchases", "customers", "noise", "trips")
    assert (rates.true_finds >= 3) != is_all_noise


@pytest.mark.parametrize(("name", "make_data", "method"), error_rates.UNGUARANTEED)
def test_the_same_harness_catches_methods_without_a_guarantee(name, make_data, method):
    assert error_rates.error_rates(make_data, method, DATA_SETS).any_false > 0.3


@pytest.mark.parametrize("antecedent", [("b=y",), ("a=y", "b=y")])
def test_the_p_value_of_a_false_rule_is_close_to_uniform(antecedent):
    p_values = error_rates.null_p_values(antecedent, 150)
    assert len(p_values) == 150
    for threshold in error_rates.THRESHOLDS:
        low, high = binom.interval(1 - CHANCE, len(p_values), threshold)
        assert low <= (p_values <= threshold).sum() <= high


def test_bonferroni_finds_the_forty_true_rules_of_the_papers_second_experiment():
    rules = sigmine.mine(paper_experiments.pairs(seed=0), layout="table", top=1000)
    levels = [paper_experiments.true_level(rule) for rule in rules]
    assert levels == sorted([*paper_experiments.LEVELS] * 4, reverse=True)


@pytest.mark.parametrize(
    "name", ["a category", "400 customers, uneven, common", "400 customers, 2 to a stratum"]
)
def test_allowing_removes_the_false_rules_and_keeps_the_planted_one(name):
    rates = allowing.measure(allowing.DESIGNS[name], DATA_SETS)
    assert rates.false * DATA_SETS <= binom.isf(CHANCE, DATA_SETS, error_rates.ALPHA)
    assert min(rates.plainly_false, rates.planted) > 0.8


def test_dealing_again_keeps_the_sizes_and_the_counts_and_nothing_else():
    rng = np.random.default_rng(0)
    held = rng.random((500, 20)) < 0.2
    held[:, 1] = held[:, 0]
    dealt = allowing.dealt_again(held, rng)
    assert all((dealt.sum(axis) == held.sum(axis)).all() for axis in (0, 1))
    assert np.corrcoef(dealt[:, 0], dealt[:, 1])[0, 1] < 0.2


def test_searched_cuts_find_an_effect_in_the_top_tenth():
    effect = cut_points.EFFECTS["35% in the top tenth"]
    with_bins, with_cuts = (cut_points.rates(effect, DATA_SETS, cuts=n, maxx=2)[0] for n in (0, 15))
    assert with_bins < 0.8 < with_cuts
