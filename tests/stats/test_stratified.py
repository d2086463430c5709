"""The stratified test against exact arithmetic, from tiny strata to the saddlepoint's range."""

import random

import numpy as np
import pytest

from sigmine.engine.index import Index
from sigmine.items.dataset import FIRST_VALUE, CodedColumn, Dataset
from sigmine.methods.rules.search import rule_tests
from tests import oracle


def stratified_log_p(tables):
    cells = np.repeat(np.arange(4 * len(tables)), np.ravel(tables))
    x, y = (FIRST_VALUE + side.astype(np.uint8) for side in (cells // 2 % 2, cells % 2))
    columns = CodedColumn("x", range(2), x), CodedColumn("y", range(2, 4), y)
    dataset = Dataset(len(cells), list("abcd"), None, columns, (cells // 4).astype(np.int32))
    *_, log_p, kind = rule_tests(Index(dataset), [0], 2)[-1]
    assert kind == "strata"
    return log_p


def random_tables(seed, strata, rows, odds):
    rng, tables = np.random.default_rng(seed), []
    for size in rng.integers(1, rows + 1, strata):
        x, y = rng.uniform(0.05, 0.7, 2)
        chances = np.array([x * y * odds, x * (1 - y), (1 - x) * y, (1 - x) * (1 - y)])
        tables.append(tuple(rng.multinomial(size, chances / chances.sum()).tolist()))
    return tuple(tables)


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_exact_arithmetic(seed):
    rng = random.Random(seed)
    strata, rows = rng.choice([(2, 5), (200, 3), (40, 20), (6, 300), (3, 1200)])
    tables = random_tables(seed, strata, rows, rng.choice([0.3, 1, 1, 1.5, 5, 1000]))
    expected = oracle.ln(oracle.stratified(tables))
    assert stratified_log_p(tables) == pytest.approx(expected, rel=3e-4, abs=3e-4)


@pytest.mark.parametrize(
    "tables",
    [
        ((300, 0, 0, 300),) * 3,
        ((400, 9, 4, 380), (30, 1, 2, 500), (250, 20, 11, 300), (1, 1, 1, 1)),
    ],
)
def test_p_values_below_the_range_of_floats(tables):
    expected = oracle.ln(oracle.stratified(tables))
    assert expected < -710
    assert stratified_log_p(tables) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("odds", [0.97, 0.99, 0.995, 1, 1.005, 1.01, 1.03, 1.2])
def test_large_strata_near_their_expectation_agree_with_convolution(odds):
    from scipy.stats import hypergeom

    tables, chances = random_tables(1, 4, 16_000, odds), [1.0]
    for a, b, c, d in tables:
        terms = hypergeom.pmf(np.arange(a + b + 1), a + b + c + d, a + c, a + b)
        chances = np.convolve(chances, np.trim_zeros(terms, "b"))
    expected = np.log(chances[sum(table[0] for table in tables) :].sum())
    assert stratified_log_p(tables) == pytest.approx(expected, rel=3e-4, abs=3e-4)


BERKELEY = (
    *((512, 313, 89, 19), (353, 207, 17, 8), (120, 205, 202, 391)),
    *((138, 279, 131, 244), (53, 138, 94, 299), (22, 351, 24, 317)),
)


@pytest.mark.parametrize(
    ("tables", "p_value"),
    [
        (BERKELEY, 0.899007838763),
        (((3, 1, 1, 3), (2, 0, 1, 4), (1, 1, 0, 2)), 0.0224489795918),
        (((1, 0, 0, 1),) * 2 + ((0, 1, 1, 0), (2, 0, 0, 1), (1, 0, 0, 2), (1, 1, 0, 0)), 1 / 9),
        (((40, 10, 15, 35), (8, 30, 2, 60), (70, 5, 50, 25)), 7.46953529834e-13),
        (((260, 240, 235, 265), (130, 370, 110, 390)), 0.0171727522025),
    ],
)
def test_agrees_with_r(tables, p_value):
    """The figures are from R 4.2.2: mantelhaen.test(x, exact = TRUE, alternative = "greater")."""
    assert np.exp(stratified_log_p(tables)) == pytest.approx(p_value, rel=1e-6, abs=0)
