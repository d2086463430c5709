"""What is listed, on data whose structure is known."""

import numpy as np
import pytest

import sigmine
from tests.methods.findings.cases import (
    chain,
    columns_of,
    copied,
    letters,
    lines,
    survey,
    trips,
    with_noise,
)

seeds = pytest.mark.parametrize("seed", range(4))


@pytest.mark.parametrize(
    "design",
    [
        {"count": 5000},
        {"count": 5000, "grows": True},
        {"count": 5000, "rate": 0.1, "kept": 0.7},
        {"count": 8000, "rate": 0.05, "kept": 0.7, "grows": True},
        {"count": 5000, "items": 40, "mean": 8, "skew": 1, "rate": 0.1},
        {"count": 100_000, "items": 400, "rate": 0.005},
    ],
    ids=str,
)
def test_each_bundle_gives_one_or_two_lines_and_trip_size_none(design):
    baskets, bundles = trips(0, **design)
    found = [{*rule.antecedent, rule.consequent} for rule in sigmine.findings(baskets)]
    counts = [sum(items <= bundle for items in found) for bundle in bundles]
    assert set(counts) <= {1, 2}
    assert sum(counts) == len(found)


def test_a_bundle_is_named_whole():
    baskets, bundles = trips(0, 5000)
    said = [
        set(rule.sentence.replace(",", "").replace(".", "").split())
        for rule in sigmine.findings(baskets)
    ]
    assert all(any(bundle <= words for words in said) for bundle in bundles)


def test_items_that_only_share_the_room_that_bundles_leave_are_no_finding():
    baskets, bundles = trips(0, 60_000, items=40, mean=8, skew=1, rate=0.15)
    planted = set().union(*bundles)
    options = {"maxx": 1, "adjust_for": "basket-size", "correction": "layered"}
    significant = sigmine.mine(baskets, **options)
    idle = [r for r in significant if planted.isdisjoint([*r.antecedent, r.consequent])]
    assert idle
    assert all(rule.consequent in planted for rule in sigmine.findings(baskets, maxx=1))
    assert "room" in sigmine.explain(baskets, idle[0], findings=True, maxx=1).verdict


def test_a_chain_of_purchases_is_no_bundle():
    rng = np.random.default_rng(0)
    held = rng.random((20_000, 30)) < 0.1
    for step in (1, 2):
        held[:, step] |= held[:, step - 1] & (rng.random(len(held)) < 0.6)
    baskets = [["abc"[at] if at < 3 else f"i{at}" for at in np.flatnonzero(row)] for row in held]
    assert lines(sigmine.findings(baskets, adjust_for="none")) == ["ab", "bc"]


@seeds
@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("rows", [2000, 30_000])
def test_a_chain_gives_its_links_and_not_the_shortcut(seed, numeric, rows):
    assert lines(sigmine.findings(chain(seed, rows, numeric))) == ["ab", "bc"]


@seeds
@pytest.mark.parametrize("noise", [0, 0.3])
@pytest.mark.parametrize("rhs", [(), "y", "y=yes"])
def test_causes_that_act_only_together_give_one_line(seed, noise, rhs):
    rng = np.random.default_rng(seed)
    a, b = letters(rng, 3000, "pq"), letters(rng, 3000, "pq")
    table = with_noise(rng, a=a, b=b, y=copied(rng, np.where(a == b, "yes", "no"), noise))
    assert lines(sigmine.findings(table, rhs=rhs)) == ["aby"]


@seeds
@pytest.mark.parametrize("rhs", [(), "y"])
@pytest.mark.parametrize("numeric", [False, True])
def test_a_duplicate_column_is_named_once_and_keeps_its_link(seed, rhs, numeric):
    rng = np.random.default_rng(seed)
    a = rng.normal(size=3000) if numeric else letters(rng, 3000)
    y = copied(rng, np.where(a > (0 if numeric else "x"), "yes", "no"), 0.4)
    found = sigmine.findings(
        with_noise(rng, a=a, b=2 * a if numeric else np.char.upper(a), y=y), rhs=rhs
    )
    assert found.restatements == [["a", "b"]]
    assert lines(found) in (["ay"], ["by"])


@seeds
@pytest.mark.parametrize("rhs", [(), "c"])
def test_two_pairs_of_duplicates_do_not_explain_their_link_away(seed, rhs):
    rng = np.random.default_rng(seed)
    c = copied(rng, a := letters(rng, 3000), 0.5)
    table = with_noise(rng, a=a, b=np.char.upper(a), c=c, d=np.char.upper(c))
    found = sigmine.findings(table, rhs=rhs)
    assert found.restatements == [["a", "b"], ["c", "d"]]
    assert lines(found) in (["ac"], ["ad"], ["bc"], ["bd"])


def test_a_definition_is_set_apart_and_takes_no_place():
    rng = np.random.default_rng(0)
    sex = letters(rng, 3000, "fm")
    role = np.where(rng.random(3000) < 0.5, "single", np.where(sex == "m", "husband", "other"))
    role[(role == "other") & (rng.random(3000) < 0.8)] = "single"
    table = with_noise(rng, sex=sex, role=role, t=(t := letters(rng, 3000)), u=copied(rng, t, 0.7))
    found = sigmine.findings(table, top=1)
    assert lines(found) == ["tu"]
    assert found.search["definitions"] == ["role=husband -> sex=m"]


@seeds
@pytest.mark.parametrize(("factors", "each"), [(1, 40), (4, 6)])
def test_a_hidden_factor_gives_one_line(seed, factors, each):
    found = sigmine.findings(survey(seed, factors, each))
    own = [{name[:2] for name in columns_of(rule)} for rule in found]
    assert sorted(min(names) for names in own if len(names) == 1) == [
        f"f{k}" for k in range(factors)
    ]
    assert len(found) <= factors * (factors + 1) // 2  # with a line for each pair of factors
    assert "With them go f" in found[0].sentence


def test_a_large_factor_does_not_crowd_out_a_weak_link():
    rng = np.random.default_rng(1)
    table = survey(0, 1, 70).assign(a=(a := letters(rng, 3000)), b=copied(rng, a, 0.8))
    found = sigmine.findings(table, maxx=1)
    assert not found.search["exhaustive"]
    assert lines(found[1:]) == ["ab"]


@seeds
def test_a_common_cause_that_is_a_column_keeps_its_links(seed):
    rng = np.random.default_rng(seed)
    hub = letters(rng, 4000)
    effects = {name: copied(rng, hub, 0.35) for name in "abcdefg"}
    assert lines(sigmine.findings(with_noise(rng, h=hub, **effects))) == [f"{e}h" for e in effects]


@seeds
def test_an_outcome_gets_its_causes_and_not_their_proxies(seed):
    rng = np.random.default_rng(seed)
    a, b = letters(rng, 6000), rng.normal(size=6000)
    chance = 1 / (1 + np.exp(2 - 2 * (a == "x") - 1.5 * (b > 0)))
    y = np.where(rng.random(6000) < chance, "yes", "no")
    found = sigmine.findings(with_noise(rng, a=a, b=b, p=copied(rng, a, 0.3), y=y), rhs="y=yes")
    assert set("".join(lines(found))) == set("aby")
    assert len(found) <= 3


def test_an_item_that_hardly_changes_a_rule_is_not_added():
    rng = np.random.default_rng(0)
    a, is_usual = letters(rng, 8000), rng.random(8000) < 0.95
    y = np.where(rng.random(8000) < np.where((a == "x") & is_usual, 0.9, 0.1), "yes", "no")
    table = with_noise(rng, a=a, b=np.where(is_usual, "usual", "odd"), y=y)
    assert sigmine.explain(table, "a=x & b=usual -> y=yes").listed
    assert str(sigmine.findings(table, rhs="y=yes")[0]) == "a=x -> y=yes"


def test_each_value_of_an_outcome_gets_its_own_cause():
    rng = np.random.default_rng(0)
    causes = dict(zip("abc", rng.random((3, 6000)) < 0.2, strict=True))
    y = letters(rng, 6000, "ABCDE")
    for name, holds in causes.items():
        y[holds & (rng.random(6000) < 0.6)] = name.upper()
    found = sigmine.findings(with_noise(rng, **causes, y=y), rhs="y")
    assert {*map(str, found[:3])} == {f"{name}=true -> y={name.upper()}" for name in causes}


def test_an_outcome_in_baskets_gets_its_bundle():
    baskets, bundles = trips(0, 8000)
    wanted, *rest = sorted(bundles[2])
    found = sigmine.findings(baskets, rhs=wanted)
    assert {rule.consequent for rule in found} == {wanted}
    assert {item for rule in found for item in rule.antecedent} <= {*rest}
    assert len(found) <= 2
