"""A small run of the benchmarks that measure false finds."""

import pytest
from scipy.stats import binom

import sigmine
from benchmarks import error_rates, paper_experiments

DATA_SETS = 30
CHANCE = 0.001  # of a sound method's failing one of these checks, had the seeds been others


@pytest.mark.parametrize(("name", "make_data", "method"), error_rates.GUARANTEED)
def test_the_risk_stays_within_alpha(name, make_data, method):
    rates = error_rates.error_rates(make_data, method, DATA_SETS)
    risk = rates.false_share if name.endswith("--correction by") else rates.any_false
    assert risk * DATA_SETS <= binom.isf(CHANCE, DATA_SETS, error_rates.ALPHA)
    assert (rates.true_finds >= 3) == (make_data is error_rates.survey)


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
