"""An outcome that nobody recorded is not a no."""

import pyarrow as pa
import pytest

import sigmine

CELLS = {
    ("yes", "yes"): 60,
    ("yes", "no"): 140,
    ("yes", None): 300,
    ("no", "yes"): 30,
    ("no", "no"): 270,
    (None, "yes"): 10,
    (None, "no"): 190,
}
TABLE = pa.Table.from_pylist(
    [{"smokes": x, "ill": y} for (x, y), times in CELLS.items() for _ in range(times)]
)
RULE = "smokes=yes -> ill=yes"
EXPECTED = {
    "known_count": 700,
    "support": 60 / 1000,
    "coverage": 200 / 1000,
    "confidence": 0.3,
    "lift": 0.3 / (100 / 700),
    "leverage": (60 - 200 * 100 / 700) / 1000,
    "conviction": (600 / 700) / 0.7,
    "risk_ratio": 0.3 / 0.1,
    "odds_ratio": 60 * 270 / (140 * 30),
}


def measures(rule):
    return {name: getattr(rule, name) for name in EXPECTED}


def test_every_command_measures_on_the_known_rows(tmp_path):
    mined = sigmine.mine(TABLE, rhs="ill=yes")
    mined.save(tmp_path / "rules.json", columns="lift")
    others = sigmine.load(tmp_path / "rules.json"), sigmine.evaluate(mined, TABLE)
    held = sigmine.holdout(TABLE.slice(1), holdout_file=TABLE, rhs="ill=yes")
    for rule in (
        mined[0],
        *(each[0] for each in others),
        held[0],
        sigmine.explain(TABLE, RULE).rule,
    ):
        assert (str(rule), measures(rule)) == (RULE, pytest.approx(EXPECTED))


def test_the_m_estimate_shrinks_to_the_rate_among_the_known():
    [rule] = sigmine.mine(TABLE, rhs="ill=yes", by="lift", m_estimate=70)
    assert (rule.m_confidence, rule.m_lift) == pytest.approx((70 / 270, 70 / 270 * 7))


def test_explain_says_which_rows_it_counts():
    page = " ".join(repr(sigmine.explain(TABLE, RULE, min_lift=2.2)).split())
    assert "200 of 700 rows with a known consequent" in page
    assert "Its lift is 2.1," in page
