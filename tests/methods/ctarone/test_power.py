"""Short runs of the experiments in benchmarks/ctarone_power.py."""

import pytest
from scipy.stats import binom

from benchmarks import ctarone_power as experiments

RUNS = 60


@pytest.mark.parametrize("correction", experiments.CORRECTIONS)
@pytest.mark.parametrize("noise", [experiments.tied_noise, experiments.unevenly_missing_noise])
def test_noise_seldom_gives_a_find(noise, correction):
    assert (
        experiments.false_find_rate(noise, correction, RUNS) <= binom.ppf(0.999, RUNS, 0.05) / RUNS
    )


def test_permutation_finds_the_pair_that_the_g_test_misses():
    assert experiments.power(500, "permutation", RUNS) >= 0.85
    assert experiments.power(500, "tarone", RUNS) < 0.5


def test_improving_keeps_the_pair():
    assert experiments.power(2000, "permutation", RUNS // 3, improving=True) >= 0.9
