"""Bounds as users write them, and rules with bounds on their way through every command."""

import numpy as np
import pyarrow as pa
import pytest

import sigmine


def patients(seed=0, rows=2000):
    """Illness is common for ages in (40, 60]."""
    rng = np.random.default_rng(seed)
    age = rng.integers(18, 90, rows)
    ill = rng.random(rows) < np.where((age > 40) & (age <= 60), 0.6, 0.1)
    visits = rng.poisson(np.where(ill, 12, 7))
    return pa.table({"age": age, "visits": visits, "ill": ill, "ward": rng.choice([*"abc"], rows)})


def texts(result):
    return list(map(str, result))


@pytest.mark.parametrize("bound", ["visits>10", "visits > 10.0", "visits>=11", "not visits<=10"])
def test_a_written_bound_is_counted_exactly(bound):
    table = patients()
    found = sigmine.mine(table, lhs="ill", rhs=bound, negate="rhs" if "not" in bound else None)
    assert found[0].antecedent == ("ill=true",)
    assert found[0].consequent_count == np.count_nonzero(np.asarray(table["visits"]) > 10)
    assert found.search["rule_space"] == 2


def test_the_rule_space_counts_both_bounds_and_no_negations_of_them():
    options = {"lhs": "age", "rhs": "ill=true", "cuts": 5, "maxx": 3}
    assert sigmine.mine(patients(), **options).search["rule_space"] == 5 + 5 + 5 * 5
    assert sigmine.mine(patients(), negate="lhs", **options).search["rule_space"] == 35


def test_an_interval_is_found_saved_evaluated_and_applied(tmp_path):
    found = sigmine.mine(patients(), lhs="age", rhs="ill=True", cuts=71)
    assert texts(found)[0] == "age<=60 & age>40 -> ill=true"
    found[:1].save(tmp_path / "rules.json")
    [again] = sigmine.evaluate(tmp_path / "rules.json", patients(seed=1))
    ages = np.asarray(patients(seed=1)["age"])
    assert again.antecedent_count == np.count_nonzero((ages > 40) & (ages <= 60))
    scored = sigmine.apply(tmp_path / "rules.json", {"age": [40, 40.5, 60, 61, None]})
    assert [bool(row.recommended) for row in scored] == [False, True, True, False, False]


def test_holdout_takes_cuts_and_written_bounds():
    found = sigmine.holdout(patients(), lhs="age", rhs="visits>10", cuts=15, adjust_for="ward")
    assert (len(found[0].antecedent), found[0].consequent) == (2, "visits>10")


def test_explain_adds_the_cut_points_of_its_rule_and_says_so():
    why = sigmine.explain(patients(), "age > 40 & age<=60 -> ill=TRUE")
    assert (str(why.rule), why.listed) == ("age<=60 & age>40 -> ill=true", True)
    assert "these options and cut points for 'age > 40', 'age<=60'" in why.verdict
    with pytest.raises(sigmine.OptionError, match="cannot be in one rule"):
        sigmine.explain(patients(), "age>40 & age>50 -> ill=true")
    with pytest.raises(sigmine.OptionError, match="cannot be in one rule"):
        sigmine.explain(patients(), "age>40 -> age<=60")


@pytest.mark.parametrize("top", [1, "all"])
def test_explain_names_the_better_rule_of_the_same_shape(top):
    options = {"lhs": "age", "rhs": "ill=true", "cuts": 71, "top": top}
    why = sigmine.explain(patients(), "age>38 & age<=60 -> ill=true", **options)
    assert not why.listed
    assert "best rule of its shape: age<=60 & age>40 -> ill=true" in why.verdict


def test_a_bound_on_text_is_refused():
    with pytest.raises(sigmine.OptionError, match="needs numbers, dates or a scale"):
        sigmine.mine(patients(), rhs="ward>a")


def test_patterns_honour_ignore_case():
    baskets = [["Tea", "Milk"], ["Beer"]] * 20
    with pytest.raises(sigmine.OptionError, match="Did you mean 'Milk'"):
        sigmine.mine(baskets, rhs="milk")
    for pattern in ("milk", "MI*"):
        assert texts(sigmine.mine(baskets, rhs=pattern, ignore_case=True)) == ["Tea -> Milk"]
    assert sigmine.explain(baskets, "tea -> MILK", ignore_case=True).listed
