import math

import numpy as np
import pytest
from scipy.stats import binomtest
from scipy.stats.contingency import odds_ratio, relative_risk

from sigmine.stats.effects import Tables


def table(a, b, c, d):
    return Tables([a], [a + b], [a + c], a + b + c + d)


def ends(interval):
    return tuple(end.item() for end in interval)


@pytest.mark.parametrize("level", [0.95, 0.99995])
@pytest.mark.parametrize("seed", range(20))
def test_effects_and_intervals_agree_with_scipy(seed, level):
    a, b, c, d = np.random.default_rng(seed).integers(1, 10 ** (1 + seed % 8), 4).tolist()
    ours = table(a, b, c, d)
    odds, risk = odds_ratio([[a, b], [c, d]], kind="sample"), relative_risk(a, a + b, c, c + d)
    share = binomtest(a, a + b).proportion_ci(level, method="wilson")

    assert ours.odds_ratio().item() == pytest.approx(odds.statistic)
    assert ours.risk_ratio().item() == pytest.approx(risk.relative_risk)
    assert ends(ours.confidence_interval(level)) == pytest.approx(share)
    assert ends(ours.odds_ratio_interval(level)) == pytest.approx(odds.confidence_interval(level))
    assert ends(ours.risk_ratio_interval(level)) == pytest.approx(risk.confidence_interval(level))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ((6, 2, 3, 9), (9, 3, 2.2)),
        ((5, 0, 5, 10), (math.inf, 3, math.inf)),
        ((5, 5, 0, 10), (math.inf, math.inf, 1.5)),
        ((0, 5, 5, 10), (0, 0, 0.75)),
        ((5, 5, 10, 0), (0, 0.5, 0.5)),
        ((5, 0, 15, 0), (math.nan, 1, math.nan)),
        ((0, 0, 5, 15), (math.nan, math.nan, math.nan)),
    ],
)
def test_odds_ratio_risk_ratio_and_conviction_with_empty_cells(cells, expected):
    ours = table(*cells)
    found = [ours.odds_ratio().item(), ours.risk_ratio().item(), ours.conviction().item()]
    assert found == pytest.approx(expected, nan_ok=True)


def test_an_empty_cell_leaves_the_other_end_of_an_interval_informative():
    padded = odds_ratio([[101, 1], [41, 161]], kind="sample")  # twice the cells plus a half
    spread = padded.statistic / padded.confidence_interval(0.95).low
    low, high = ends(table(50, 0, 20, 80).odds_ratio_interval(0.95))
    assert (low, high) == pytest.approx((padded.statistic / spread ** math.sqrt(2), math.inf))

    low, high = ends(table(0, 50, 20, 80).risk_ratio_interval(0.95))
    assert low == 0 < high < 1
    assert ends(table(50, 0, 20, 80).confidence_interval(0.95)) == pytest.approx(
        binomtest(50, 50).proportion_ci(0.95, method="wilson")
    )


def test_an_antecedent_in_no_row_has_no_intervals():
    ours = table(0, 0, 5, 15)
    for interval in (ours.confidence_interval, ours.odds_ratio_interval, ours.risk_ratio_interval):
        assert np.isnan(interval(0.95)).all()


def test_the_m_estimate_pulls_confidence_towards_the_base_rate():
    ours = table(2, 0, 8, 90)
    assert ours.measure("confidence", 8).item() == pytest.approx(0.28)
    assert ours.measure("lift", 8).item() == pytest.approx(2.8)
