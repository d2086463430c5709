"""Options of `mine` that the property tests do not reach, and its messages."""

import doctest
import importlib
import itertools
import math
import pydoc

import numpy as np
import pytest

import sigmine
from tests.cases import as_input, key

TABLE = as_input(
    {
        "colour": ["red", "blue", "green"] * 20,
        "size": ["*", "big", "small"] * 20,
        "class": ["edible", "poisonous", "poisonous"] * 20,
    }
)


def consequents(data=TABLE, **options):
    return {rule.consequent for rule in sigmine.mine(data, filter="none", top="all", **options)}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"rhs": "class"}, {"class=edible", "class=poisonous"}),
        ({"rhs": ["colour=red", "*=b*"]}, {"colour=red", "colour=blue", "size=big"}),
        ({"rhs": "c*s"}, {"class=edible", "class=poisonous"}),
        ({"rhs": "size=*"}, {"size=*"}),
        ({"exclude": ["c*", "size=big"]}, set()),
        ({"rhs": "colour=red", "negate": "rhs"}, {"colour=red", "not colour=red"}),
        ({"rhs": "not colour=red", "negate": "both"}, {"not colour=red"}),
        ({"rhs": "not class=edible", "negate": "rhs"}, {"class=poisonous"}),
        ({"rhs": "colour=red", "negate": "rhs", "exclude": "not colour"}, {"colour=red"}),
    ],
)
def test_patterns(options, expected):
    assert consequents(**options) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rhs": "color"}, "rhs='color' matches no column or item. Did you mean 'colour'"),
        ({"exclude": "zz*"}, r"exclude='zz\*' matches no column or item\.$"),
        ({"lhs": "edible"}, "Did you mean 'class=edible'"),
        ({"rhs": "class", "exclude": "class"}, "Every item that rhs names is excluded"),
        ({"rhs": "not colour=red"}, "needs negate='rhs'"),
        ({"max_x": 3}, "no option 'max_x'. Did you mean 'maxx'"),
        ({"maxx": 0}, "maxx must be a whole number from 1 to 20, not 0"),
        ({"maxx": True}, "maxx must be"),
        ({"top": 2.5}, "top must be .* or 'all'"),
        ({"alpha": 0.5}, "alpha must be a number above 0 and below 0.5"),
        ({"min_support": 5}, "min_support must be a number from 0 to 1"),
        ({"min_lift": math.nan}, "min_lift must be"),
        ({"by": "gain"}, "by must be one of leverage, lift"),
        ({"lhs": [1]}, "lhs must be a string or a list of strings"),
        ({"m_estimate": 2}, "needs by='confidence' or by='lift'"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_impossible_options(options, message):
    with pytest.raises(sigmine.OptionError, match=message):
        sigmine.mine(TABLE, **options)


@pytest.mark.parametrize(
    ("hits", "rows", "limit"),
    [(7, 25, {"min_support": 0.28}), (5, 6, {"min_confidence": 5 / 6})],
)
def test_a_rule_exactly_on_a_limit_meets_it(hits, rows, limit):
    baskets = [["a", "b"]] * hits + [["a"]] * (rows - hits)
    assert consequents(baskets, rhs="b", **limit) == {"b"}
    above = {name: value + 1e-12 for name, value in limit.items()}
    assert consequents(baskets, rhs="b", **above) == set()


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ({"min_lift": 1e300}, set()),
        ({"min_count": 10**30}, set()),
        ({"min_leverage": 1e-300}, {"b"}),
    ],
)
def test_extreme_limits(limit, expected):
    assert consequents([["a", "b"], ["c"]], rhs="b", **limit) == expected


def test_a_p_value_equal_to_alpha_is_significant():
    assert len(sigmine.mine([["a", "b"], ["c"]] * 3, correction="none")) == 2  # p = 1/20


def test_a_negation_never_takes_the_name_of_an_item(tmp_path):
    baskets = [["milk", "tea"], ["not milk", "beer"], ["beer"]] * 5
    sigmine.mine(baskets, lhs="beer", negate="rhs", filter="none").save(tmp_path / "rules.json")
    found = {rule.consequent: rule.count for rule in sigmine.load(tmp_path / "rules.json")}
    assert (found["not milk"], found["NOT milk"]) == (5, 10)


def test_a_one_hot_purchase_log_invents_no_substitutes_either():
    held = np.random.default_rng(0).random((3000, 8)) < 0.1
    result = sigmine.mine(held[held.any(axis=1)], layout="onehot", negate="both", maxx=2)
    assert len(result) == 0


def test_the_m_estimate_demotes_rules_from_a_handful_of_rows():
    baskets = [["rare", "y"]] + [["common", "y"]] * 45 + [["common"]] * 5 + [["other"]] * 150

    def best(**options):
        return key(sigmine.mine(baskets, rhs="y", by="confidence", filter="none", **options)[0])

    assert (best(), best(m_estimate=2)) == ((("rare",), "y"), (("common",), "y"))


def test_an_empty_result_names_its_nearest_miss_only_when_asked(monkeypatch):
    module, searches = importlib.import_module("sigmine.methods.rules.mine"), []
    search = module.find_rules
    monkeypatch.setattr(module, "find_rules", lambda *given: searches.append(1) or search(*given))
    result = sigmine.mine([["a", "b"], ["c"], ["d"]] * 3, rhs="b")
    assert (len(result), len(searches)) == (0, 1)
    summary = " ".join(result.summary())
    assert "up to 2 antecedent items was a -> b, with p = 0.012 where 0.0071 was needed" in summary


def test_a_time_limit_marks_the_result_incomplete():
    assert not sigmine.mine(TABLE, time_limit=1e-9).complete


def test_help_shows_each_keyword_with_its_default():
    page = pydoc.render_doc(sigmine.holdout, renderer=pydoc.plaintext)
    assert "maxx: int = 4" in page
    assert "top: How many candidates to keep." in page


def test_every_exported_name_resolves():
    assert set(sigmine._MODULES) < set(dir(sigmine))
    assert all(hasattr(sigmine, name) for name in sigmine.__all__)


@pytest.mark.parametrize("name", ["mine", "holdout", "evaluate", "explain", "apply", "itemsets"])
def test_the_examples_in_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module(getattr(sigmine, name).__module__))
    assert failed == 0 < attempted


def test_a_spent_root_is_searched_again_when_twins_change_the_order():
    times = [217, 13, 337, 27, 389, 12, 537, 23, 361, 21, 513, 19, 576, 36, 50, 869]
    cells = np.repeat(list(itertools.product("ny", repeat=4)), times, axis=0)
    table = dict(zip("abct", cells.T.tolist(), strict=True))
    [best] = sigmine.mine(table, rhs="t", top=1, threads=1)
    assert best.antecedent == ("a=y", "b=y", "c=y")


def test_rounding_loses_no_rule_that_just_meets_a_limit():
    baskets = [["x", "z", "y"]] * 9 + [["x", "z"]] + [["x"], ["z"]] * 4549
    [rule] = sigmine.mine(baskets, maxx=2, rhs="y", min_confidence=0.9)
    assert (rule.count, rule.antecedent_count) == (9, 10)
