import numpy as np
import pytest

import sigmine
from sigmine.wording import huge


def said(result):
    return " ".join(result.summary())


def test_it_gives_the_reading_the_space_the_critical_value_and_the_guarantee():
    summary = said(sigmine.mine([["a", "b"]] * 20 + [["c"]] * 20, alpha=0.09))
    # Three items make 6 rules with one antecedent item and 3 with two.
    for part in ("40 rows, 3 items", "9 possible rules", "critical value 0.01", "at most 9%"):
        assert part in summary


@pytest.mark.parametrize("options", [{"correction": "none"}, {"filter": "productive"}])
def test_an_untested_list_promises_nothing(samples, options):
    found = sigmine.mine(samples / "baskets.csv", maxx=1, **options)
    assert "false rules are to be expected" in found.guarantee
    assert found.guarantee in found.summary()


def test_each_kind_of_test_has_its_own_guarantee(samples):
    orders = samples / "orders.csv"
    assert "even one" in sigmine.holdout(orders).guarantee
    assert "expected share" in sigmine.holdout(orders, correction="by").guarantee
    assert "groups are independent" in sigmine.holdout(orders, split_by="customer").guarantee
    assert "means nothing" in said(sigmine.evaluate(sigmine.mine(orders), orders))


def test_an_empty_result_explains_itself_without_coaching():
    noise = np.random.default_rng(1).integers(0, 2, (300, 12))
    summary = said(sigmine.mine(noise, layout="table"))
    for part in (
        "critical value",
        "The nearest",
        "smaller maxx",
        "rhs for",
        "layered",
        "holdout",
        "voids",
    ):
        assert part in summary
    assert "alpha=" not in summary
    assert "layered'," not in said(sigmine.mine(noise, layout="table", correction="layered"))


def test_a_rule_space_may_be_too_large_for_a_float():
    assert [huge(1234), huge(166 * 10**21), huge(10**400)] == ["1,234", "1.66e23", "1.00e400"]


def test_nothing_is_promised_of_an_empty_list():
    noise = np.random.default_rng(1).integers(0, 2, (300, 6))
    for result in (
        sigmine.mine(noise, layout="table"),
        sigmine.itemsets(noise, layout="table"),
        sigmine.holdout(noise, layout="table", show_rejected=True),
    ):
        assert result.guarantee == ""
        assert "at most 5%" not in said(result)


def test_ctarone_speaks_of_products(samples):
    assert (
        "product, not about each" in sigmine.ctarone(samples / "machines.csv", "status").guarantee
    )


def test_the_items_read_are_those_of_the_file(samples):
    assert sigmine.holdout(samples / "orders.csv", with_="date").data["items"] == 30 + 3
    old = [["a", "b"], ["c"]] * 20
    new = [["a", "b"], *([f"new {k}"] for k in range(9))]
    assert "10 rows, 11 items" in said(sigmine.evaluate(sigmine.mine(old), new))
    assert "50 rows, 12 items" in said(sigmine.holdout(old + new))
    assert "40 rows, 3 items" in said(sigmine.holdout(old, holdout_file=new))
