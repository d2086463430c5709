"""`mine` against brute force. SIGMINE_TEST_SEEDS raises the number of cases."""

import math
import os
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import sigmine
from tests import oracle
from tests.cases import as_input, assert_same_p, counts, key, mine_case, shuffled, wide_table

SEEDS = int(os.environ.get("SIGMINE_TEST_SEEDS", 240))


@pytest.mark.usefixtures("any_layout")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_agrees_with_brute_force(seed):
    cells, data, options, top = mine_case(seed)
    kept, space = oracle.mine(data, **options)
    result = sigmine.mine(as_input(cells), top=top, **options)

    assert result.search["rule_space"] == space
    assert [key(rule) for rule in result] == [key(rule) for rule in kept[:top]], options
    for found, expected in zip(result, kept, strict=False):
        assert counts(found) == counts(expected)
        assert_same_p(found, expected)


@pytest.mark.usefixtures("any_layout")
@pytest.mark.parametrize("seed", range(SEEDS // 40))
def test_agrees_with_brute_force_at_the_default_length_on_wide_data(seed):
    cells = wide_table(random.Random(seed))
    kept, _ = oracle.mine(oracle.Data(cells))
    assert any(len(rule.antecedent) == 4 for rule in kept)
    for top in (len(kept) // 3, None):
        found = sigmine.mine(as_input(cells), top=top)
        assert [(key(r), counts(r)) for r in found] == [(key(r), counts(r)) for r in kept[:top]]


def outcome(cells, **options):
    return [(*key(r), *counts(r), r.log10_p) for r in sigmine.mine(as_input(cells), **options)]


@pytest.mark.parametrize("seed", range(SEEDS // 8))
def test_threads_and_the_order_of_rows_and_columns_change_nothing(seed):
    cells, _, options, top = mine_case(seed)
    expected = outcome(cells, top=top, threads=1, **options)
    for threads in (2, 8):
        other = shuffled(cells, random.Random(threads))
        assert outcome(other, top=top, threads=threads, **options) == expected


def outcomes():
    cases = map(mine_case, range(SEEDS // 4))
    return [outcome(cells, top=top, **options) for cells, _, options, top in cases]


@pytest.fixture(scope="module")
def default_outcomes():
    return repr(outcomes())


@pytest.mark.parametrize("kernels", ["portable", "popcnt", "avx2", "avx512"])
def test_every_instruction_set_gives_the_same_bits(kernels, default_outcomes):
    script = (
        "from tests.methods.rules.test_mine_properties import outcomes; print(outcomes(), end='')"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        env={**os.environ, "SIGMINE_KERNELS": kernels},
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert done.stdout == default_outcomes, done.stderr


def rule_of_table(a, b, c, d):
    baskets = [["x", "y"]] * a + [["x"]] * b + [["y"]] * c + [[]] * d
    (rule,) = sigmine.mine(baskets, filter="none", rhs="y")
    return rule


@pytest.mark.parametrize("seed", range(40))
def test_p_values_agree_with_scipy(seed):
    from scipy.stats import fisher_exact

    rng = random.Random(seed)
    a, b, c, d = (rng.randint(1, rng.choice((3, 30, 400))) for _ in range(4))
    expected = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    assert rule_of_table(a, b, c, d).p_value == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize("cells", [(600, 0, 0, 600), (2000, 150, 90, 3000), (900, 5, 2000, 9000)])
def test_p_values_below_the_range_of_floats_agree_with_exact_arithmetic(cells):
    p = oracle.fisher(*cells)
    assert p < Fraction(1, 10**308)
    assert rule_of_table(*cells).log10_p == pytest.approx(oracle.ln(p) / math.log(10), rel=1e-10)
