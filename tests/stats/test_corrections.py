import math

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from sigmine.stats.corrections import AFTER_SEARCH, FOR_ITEMSETS, WITHIN_SEARCH, log_level

METHODS = {"holm": "holm", "by": "fdr_by", "bonferroni": "bonferroni"}


@pytest.mark.parametrize("correction", METHODS)
@pytest.mark.parametrize("tests", [1, 2, 300])
def test_adjusted_p_values_equal_those_of_statsmodels(correction, tests):
    p = np.random.default_rng(tests).random(tests) ** 8
    expected = multipletests(p, method=METHODS[correction])[1]
    np.testing.assert_allclose(
        np.exp(AFTER_SEARCH[correction].adjust(np.log(p))), expected, rtol=1e-12
    )


@pytest.mark.parametrize("correction", METHODS)
def test_tied_p_values_get_the_same_adjustment(correction):
    p = np.random.default_rng(0).choice([1e-9, 1e-4, 0.001, 0.02, 1.0], 60)
    adjusted = AFTER_SEARCH[correction].adjust(np.log(p))
    expected = multipletests(p, method=METHODS[correction])[1]
    np.testing.assert_allclose(np.exp(adjusted), expected, rtol=1e-12)
    assert len(set(zip(p, adjusted, strict=True))) == 5


@pytest.mark.parametrize("correction", METHODS)
def test_p_values_below_the_range_of_floats_are_adjusted_like_any_others(correction):
    p = np.random.default_rng(1).random(50) * 1e-6  # small enough that none is capped at 1
    expected = np.log(multipletests(p, method=METHODS[correction])[1]) - 5000
    np.testing.assert_allclose(
        AFTER_SEARCH[correction].adjust(np.log(p) - 5000), expected, rtol=1e-14
    )


@pytest.mark.parametrize("correction", METHODS)
def test_an_empty_family(correction):
    assert len(AFTER_SEARCH[correction].adjust(np.empty(0))) == 0


def test_layers_without_rules_get_no_share_of_alpha():
    assert np.exp(WITHIN_SEARCH["layered"].penalties([6, 3, 0])[:2]) == pytest.approx([12, 6])


def test_a_rule_space_may_be_too_large_for_a_float():
    assert WITHIN_SEARCH["bonferroni"].penalties([10**400]) == pytest.approx([400 * math.log(10)])


def test_larger_itemsets_are_never_tested_more_leniently():
    assert np.exp(FOR_ITEMSETS.penalties([10, 10, 5, 1])) == pytest.approx([20, 40, 40, 40])


def test_a_p_value_equal_to_alpha_passes():
    assert math.lgamma(4) * 2 - math.lgamma(7) <= log_level(0.05) < math.log(0.050001)
