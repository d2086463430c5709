import random

import pytest

import sigmine
from tests import oracle
from tests.cases import as_input, key, mine_case

BASKETS = [["tea", "milk", "bag"]] * 30 + [["tea", "bag"]] * 10 + [["beer", "bag"]] * 40


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_mine_on_membership_rank_and_p_value(seed):
    cells, data, options, top = mine_case(seed)
    listed = list(sigmine.mine(as_input(cells), top=top, **options))
    ranks = {key(rule): rank for rank, rule in enumerate(listed, start=1)}
    kept = [key(rule) for rule in oracle.mine(data, **options)[0]]
    possible = [
        (tuple(i.name for i in x), y.name)
        for x, y in oracle.every_rule(data, 2, negate=options.get("negate"))
    ]
    rng = random.Random(seed)
    pools = (list(ranks), kept, possible)
    for x, y in (rule for pool in pools for rule in rng.sample(pool, min(len(pool), 2))):
        text = f"{' & '.join(rng.sample(x, len(x)))} -> {y}"
        told = sigmine.explain(as_input(cells), text, top=top, **options)

        assert told.rank == ranks.get((x, y))
        assert bool(told.failures) == (told.rank is None)
        if told.rank:
            assert repr(told.rule) == repr(listed[told.rank - 1])  # a ratio may be NaN
        elif (x, y) in kept:
            assert f"number {kept.index((x, y)) + 1:,} by" in told.verdict
        else:
            assert "passes every test" not in told.verdict
        p = data.p_value([data.literal(name) for name in x], data.literal(y))
        assert told.rule.p_value == pytest.approx(float(p), rel=1e-7, abs=1e-300)


@pytest.mark.parametrize(
    ("rule", "options", "reason"),
    [
        ("beer -> milk", {}, "It holds in no row."),
        ("tea & bag -> milk", {"maxx": 1}, "It has 2 antecedent items, and maxx is 1."),
        ("tea & bag -> milk", {}, "not significant: against the same rule without bag, p is 1"),
        ("tea & bag -> milk", {"filter": "nonredundant"}, "without bag, it covers the same rows"),
        ("tea & bag -> milk", {"filter": "productive"}, "0.75 does not beat the 0.75 of tea"),
        ("tea -> milk", {"min_confidence": 0.8}, "confidence is 0.75, and min_confidence is 0.8"),
        ("tea -> milk", {"min_count": 31}, "It holds in 30 rows, and min_count is 31."),
        ("tea -> milk", {"rhs": "tea"}, "rhs does not admit milk."),
        ("tea -> milk", {"exclude": "tea"}, "exclude leaves out tea."),
        ("beer -> not milk", {"negate": "lhs"}, "not milk needs negate='rhs'"),
        ("tea -> milk", {"top": 1}, "is number 2 by leverage, and top is 1"),
    ],
)
def test_says_what_keeps_a_rule_out(rule, options, reason):
    (failure,) = sigmine.explain(BASKETS, rule, **options).failures
    assert reason in failure


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("tea -> mlik", "no item 'mlik'. Did you mean 'milk'"),
        ("not Tea -> milk", "Did you mean 'tea'"),
        ("tea, milk", "Write the rule as"),
        ("-> milk", "Write the rule as"),
        ("tea -> not tea", "cannot be in one rule"),
        (([], "milk"), "1 to 20 antecedent items"),
    ],
)
def test_a_rule_that_cannot_be_read(rule, message):
    with pytest.raises(sigmine.OptionError, match=message):
        sigmine.explain(BASKETS, rule)


def test_names_may_hold_ampersands_and_arrows():
    baskets = [["fish & chips", "a->b", "salt"]] * 5 + [["fish"]] * 5
    rule = sigmine.explain(baskets, "salt & fish & chips -> a->b").rule
    assert key(rule) == (("fish & chips", "salt"), "a->b")
    assert sigmine.explain(baskets, rule).rule.count == 5


def test_in_a_two_valued_column_a_negation_is_the_other_value():
    table = as_input({"a": ["u", "v"] * 5, "b": ["u", "v"] * 5})
    assert key(sigmine.explain(table, "not a=u -> b=v").rule) == (("a=v",), "b=v")
