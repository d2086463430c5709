"""Third factors and repeat customers, from the options to the summary."""

import numpy as np
import pyarrow as pa
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

import sigmine

# Berkeley's admissions of 1973 (Bickel, Hammel and O'Connell, 1975): men in and out, then women.
BERKELEY = {
    "A": (512, 313, 89, 19),
    "B": (353, 207, 17, 8),
    "C": (120, 205, 202, 391),
    "D": (138, 279, 131, 244),
    "E": (53, 138, 94, 299),
    "F": (22, 351, 24, 317),
}
MEN_ADMITTED = "sex=m -> admitted=yes"


@pytest.fixture(scope="module")
def admissions():
    kinds = [("m", "yes"), ("m", "no"), ("f", "yes"), ("f", "no")]
    rows = [
        {"dept": dept, "sex": sex, "admitted": admitted}
        for dept, cells in BERKELEY.items()
        for (sex, admitted), times in zip(kinds, cells, strict=True)
        for _ in range(times)
    ]
    return pa.Table.from_pylist(rows)


def habits(customers=200, seed=0, name="customer_id"):
    """Unrelated habits x and y, and a true link from a to b, over 20 visits each."""
    rng = np.random.default_rng(seed)
    who = np.arange(customers).repeat(20)
    x, y = rng.random((2, customers))[:, who] < 0.5
    a = rng.random(len(who)) < 0.5
    b = rng.random(len(who)) < np.where(a, 0.8, 0.2)
    cells = {k: np.where(v, "yes", "no") for k, v in {"x": x, "y": y, "a": a, "b": b}.items()}
    return pa.table(cells | {name: [f"c{number}" for number in who]})


def linked(result):
    return {frozenset(item[0] for item in (*r.antecedent, r.consequent)) for r in result}


def said(result):
    return " ".join(result.summary())


def test_a_third_factor_removes_a_rule_and_the_summary_says_so(admissions):
    assert MEN_ADMITTED in map(str, sigmine.mine(admissions))
    adjusted = sigmine.mine(admissions, adjust_for="DEPT")
    assert len(adjusted) == 0
    assert (adjusted.settings["adjust_for"], adjusted.data["strata"]) == (["dept"], 6)
    assert "adjusting removed every rule" in said(adjusted)


def test_explain_gives_each_stratum_and_the_test_that_failed(admissions):
    why = sigmine.explain(admissions, MEN_ADMITTED, adjust_for="dept")
    assert why.strata == [(f"dept={dept}", *cells) for dept, cells in BERKELEY.items()]
    assert "within the strata, p is 0.899" in why.verdict
    assert "dept=F" in repr(why)
    tables = np.reshape(list(BERKELEY.values()), (6, 2, 2))
    assert why.rule.adjusted_odds_ratio == pytest.approx(
        StratifiedTable([*tables]).oddsratio_pooled
    )
    expected = sum(t[0].sum() * t[:, 0].sum() / t.sum() for t in tables)
    assert why.rule.adjusted_lift == pytest.approx(1198 / expected)
    assert why.rule.adjusted_leverage == pytest.approx((1198 - expected) / 4526)
    limited = sigmine.explain(admissions, MEN_ADMITTED, adjust_for="dept", min_lift=1.1)
    assert "Its adjusted lift is 0.98" in limited.verdict


def test_a_numeric_factor_has_the_root_of_the_rows_for_ranges_and_missing_for_a_value():
    rng = np.random.default_rng(0)
    age = rng.random(10_000)
    table = {name: np.where(rng.random(len(age)) < age, "yes", "no") for name in "xy"}
    table["age"] = pa.array(age, mask=rng.random(len(age)) < 0.01)
    assert len(sigmine.mine(pa.table(table), exclude="age")) > 0
    adjusted = sigmine.mine(pa.table(table), adjust_for="age")
    assert (len(adjusted), adjusted.data["strata"]) == (0, 101)


def test_numbered_stores_are_not_cut_into_ranges():
    table = habits(40, name="shop").append_column("store_id", pa.array(np.arange(800) // 10))
    assert sigmine.mine(table, adjust_for="store_id").data["strata"] == 80
    assert sigmine.mine(table, adjust_for=["store_id", "a"]).data["strata"] in range(150, 161)


def test_basket_size_leaves_the_bundle_and_counts_excluded_items():
    rng = np.random.default_rng(0)
    held = rng.random((4000, 30)) < rng.choice([0.03, 0.4], (4000, 1))
    held[:, 1] |= held[:, 0] & (rng.random(4000) < 0.5)
    baskets = [[f"i{item}" for item in np.flatnonzero(row)] for row in held]
    assert len(sigmine.mine(baskets)) == 100
    adjusted = sigmine.mine(baskets, adjust_for="basket-size")
    assert set(map(str, adjusted)) == {"i0 -> i1", "i1 -> i0"}
    fewer = sigmine.mine(baskets, adjust_for="basket-size", exclude="i2*")
    assert [rule.expected_count for rule in fewer] == [rule.expected_count for rule in adjusted]
    assert "chance or to 'basket-size'" in adjusted.guarantee


@pytest.mark.parametrize("name", ["customer_id", "Household Key", "PatientNo", "user"])
def test_repeat_customers_are_grouped_unasked(name):
    grouped = sigmine.mine(habits(name=name), maxx=1)
    assert linked(grouped) == {frozenset("ab")}
    assert (grouped.settings["group_by"], grouped.data["groups"]) == (name, 200)
    assert grouped[0].group_count == 200
    assert f"Grouped by '{name}'" in said(grouped)
    assert "large-sample" in grouped.guarantee


def test_grouping_can_be_turned_off_or_on():
    plain = sigmine.mine(habits(), maxx=1, group_by="none", exclude="customer_id")
    assert frozenset("xy") in linked(plain)
    assert plain[0].group_count is None
    assert "rows are independent" in plain.guarantee
    assert linked(sigmine.mine(habits(name="cow"), maxx=1, group_by="cow")) == {frozenset("ab")}


@pytest.mark.parametrize(
    ("table", "options"), [(habits(12), {}), (habits(), {"exclude": "customer_id"})]
)
def test_repeat_customers_who_are_not_grouped_void_the_guarantee(table, options):
    found = sigmine.mine(table, **options)
    assert "groups" not in found.data
    assert found.guarantee.startswith("Nothing is guaranteed: column 'customer_id' repeats")
    assert "adjust_for='customer_id'" in found.guarantee
    assert "at most 5%" in sigmine.mine(table, adjust_for="customer_id").guarantee


@pytest.mark.parametrize("values", [["yes", "no"], [0, 1], ["gold", "silver", "none"]])
def test_a_column_of_membership_is_no_group(values):
    table = habits(30, name="cow").append_column("member", pa.array((values * 300)[:600]))
    assert "rows are independent" in sigmine.mine(table).guarantee


def test_a_few_groups_point_to_adjusting():
    assert "adjust_for='cow' tests within" in said(
        sigmine.mine(habits(8, name="cow"), group_by="cow")
    )


def test_itemsets_and_ctarone_promise_nothing_of_repeat_customers():
    assert sigmine.itemsets(habits()).guarantee.startswith("Nothing is guaranteed")
    table = habits().append_column("f", pa.array(np.asarray(habits()["a"]) == "yes").cast("int8"))
    assert sigmine.ctarone(table, "a").guarantee.startswith("Nothing is guaranteed")


def test_holdout_keeps_each_customer_on_one_side_and_tests_all_their_rows():
    result = sigmine.holdout(habits(), maxx=1)
    assert linked(result) == {frozenset("ab")}
    assert result.data["holdout_rows"] == 20 * result.data["groups"]
    assert result.data["explore_rows"] == 20 * (200 - result.data["groups"])


def test_holdout_says_when_the_adjusting_removed_every_rule(admissions):
    assert "removed every rule: 4 would pass" in said(
        sigmine.holdout(admissions, adjust_for="dept")
    )


def test_a_holdout_file_of_the_same_customers_guarantees_nothing():
    same = sigmine.holdout(habits(), holdout_file=habits(seed=1), maxx=1)
    assert same.guarantee.startswith("Nothing is guaranteed: the two parts share 200 groups")
    others = sigmine.holdout(habits(), holdout_file=habits(400, seed=1).slice(4000), maxx=1)
    assert "at most 5%" in others.guarantee


def test_evaluate_allows_for_what_was_saved(admissions, tmp_path):
    candidates = sigmine.mine(admissions, adjust_for="dept", filter="productive")
    candidates.save(tmp_path / "rules.json")
    assert list(sigmine.load(tmp_path / "rules.json")) == list(candidates)
    assert len(sigmine.evaluate(tmp_path / "rules.json", admissions)) == 0
    assert len(sigmine.evaluate(candidates, admissions, adjust_for="none")) == 4
    with pytest.raises(sigmine.OptionError, match=r"no column 'dept'.*adjust_for='none'"):
        sigmine.evaluate(candidates, admissions.drop_columns("dept"))

    cows = sigmine.mine(habits(name="cow"), maxx=1, group_by="cow", filter="productive")
    assert linked(sigmine.evaluate(cows, habits(seed=1, name="cow"))) == {frozenset("ab")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"adjust_for": "xx"}, "no column 'xx'"),
        ({"group_by": "custmer_id"}, "Did you mean 'customer_id'"),
        ({"adjust_for": "basket-size"}, "is for baskets"),
        ({"adjust_for": "row_id"}, "stratum of its own"),
        ({"adjust_for": "a", "rhs": "a"}, "is allowed for"),
    ],
)
def test_what_cannot_be_allowed_for(options, message):
    table = habits(40).append_column("row_id", pa.array(range(800)))
    with pytest.raises(sigmine.SigmineError, match=message):
        sigmine.mine(table, **options)


def test_basket_size_refuses_negation():
    baskets = [["a", "b"], ["c"]] * 9
    with pytest.raises(sigmine.OptionError, match="negated"):
        sigmine.mine(baskets, adjust_for="basket-size", negate="rhs")
    with pytest.raises(sigmine.OptionError, match="negated"):
        sigmine.evaluate(
            sigmine.mine(baskets, negate="rhs", filter="none"), baskets, adjust_for="basket-size"
        )


@pytest.mark.parametrize("keyword", ["adjust_for", "group_by"])
def test_a_column_that_varies_within_an_order_is_refused(write, keyword):
    lines = write("order_id,item,till\n1,tea,a\n1,milk,b\n2,tea,a\n2,jam,a\n")
    with pytest.raises(sigmine.OptionError, match=r"line 3.*'till' varies within an order"):
        sigmine.mine(lines, layout="long", **{keyword: "till"})
