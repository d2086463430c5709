import random

import numpy as np
import pyarrow as pa
import pytest
from statsmodels.stats.multitest import multipletests

import sigmine
from sigmine.stats.sampling import choose
from sigmine.wording import level_text
from tests import oracle
from tests.cases import as_input, counts, key, mine_case

METHODS = {"holm": "holm", "by": "fdr_by", "bonferroni": "bonferroni"}


def rows_of(cells, mask):
    def pick(values):
        return [value for value, kept in zip(values, mask, strict=True) if kept]

    return pick(cells) if isinstance(cells, list) else {k: pick(v) for k, v in cells.items()}


def alike_halves():
    """Seeds whose two parts have the same items, so that the oracle may read each by itself."""
    for seed in range(80):
        cells, data, options, top = mine_case(seed)
        held = choose(data.n, round(data.n / 2), seed)
        parts = [oracle.Data(rows_of(cells, mask)) for mask in (~held, held)]
        if all(len(part.items) == len(data.items) for part in parts):
            yield pytest.param(seed, cells, parts, options, top, id=str(seed))


@pytest.mark.parametrize(("seed", "cells", "parts", "options", "top"), list(alike_halves()))
def test_agrees_with_brute_force_on_each_part(seed, cells, parts, options, top):
    explore, held = parts
    correction = random.Random(seed).choice(list(METHODS))
    options = {name: value for name, value in options.items() if name != "min_count"}
    exploring = options | {"alpha": 0.01, "correction": "none"}
    candidates = oracle.mine(explore, **exploring)[0][:top]
    options |= {"correction": correction, "explore_alpha": 0.01, "seed": seed, "top": top}
    result = sigmine.holdout(as_input(cells), show_rejected=True, **options)

    found = {key(rule): rule for rule in result}
    assert found.keys() == {key(rule) for rule in candidates}
    p_values = []
    for candidate in candidates:
        x, y = (
            [held.literal(name) for name in candidate.antecedent],
            held.literal(candidate.consequent),
        )
        rule = found[key(candidate)]
        assert counts(rule) == held.counts(x, y)
        assert rule.explore_confidence == candidate.count / candidate.antecedent_count
        p_values.append(float(held.p_value(x, y)))
    adjusted = multipletests(p_values, method=METHODS[correction])[1] if candidates else []
    for candidate, expected in zip(candidates, adjusted, strict=True):
        assert found[key(candidate)].p_adjusted == pytest.approx(expected, rel=1e-6, abs=1e-300)
        assert found[key(candidate)].accepted == (expected <= options["alpha"] * (1 + 1e-12))
    accepted = sigmine.holdout(as_input(cells), **options)
    assert [key(rule) for rule in accepted] == [key(rule) for rule in result if rule.accepted]


def people(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    age = rng.integers(18, 80, rows)
    return {
        "age": age.tolist(),
        "job": rng.choice(["cook", "clerk", "nurse"], rows).tolist(),
        "retired": np.where(age + rng.normal(0, 8, rows) > 60, "y", "n").tolist(),
    }


def test_changing_holdout_rows_changes_no_candidate_and_no_cut_point():
    table, changed = people(), people()
    for row in np.flatnonzero(choose(400, 200, seed=0)):
        changed["age"][row], changed["job"][row] = 1000 + int(row), "pilot"
    before, after = (sigmine.holdout(pa.table(t), show_rejected=True) for t in (table, changed))

    assert before.codebook.to_json() == after.codebook.to_json()
    assert {(key(r), r.explore_confidence) for r in before} == {
        (key(r), r.explore_confidence) for r in after
    }
    assert before.search["accepted"] > after.search["accepted"]


def test_accepted_rules_are_ranked_by_their_holdout_measure_and_have_wider_intervals():
    result = sigmine.holdout(pa.table(people()), by="confidence", holdout_fraction=0.6)
    assert result.settings["filter"] == "significant"
    assert (result.data["explore_rows"], result.data["holdout_rows"]) == (160, 240)
    confidences = [rule.confidence for rule in result]
    assert len(confidences) > 2
    assert confidences == sorted(confidences, reverse=True)
    level = 1 - 0.05 * len(result) / result.search["candidates"]
    assert result.search["interval_level"] == pytest.approx(level) == result[0].interval_level
    assert f"Intervals are at the {level_text(level)} level" in " ".join(result.summary())


def test_the_seed_decides_the_split():
    first, again, other = (list(sigmine.holdout(pa.table(people()), seed=s)) for s in (1, 1, 2))
    assert [counts(r) for r in first] == [counts(r) for r in again] != [counts(r) for r in other]


def test_min_count_is_scaled_to_the_part_except_with_a_holdout_file():
    def candidates(min_count, **options):
        baskets = [["a", "b"]] * 100
        return sigmine.holdout(baskets, filter="none", min_count=min_count, **options).search[
            "candidates"
        ]

    assert [candidates(count) for count in (100, 102)] == [2, 0]
    assert [candidates(count, holdout_file=[["a"]]) for count in (100, 101)] == [2, 0]


def test_a_candidate_in_no_holdout_row_has_p_one_and_still_counts():
    held = [["a", "b"]] * 10 + [["e"]] * 10
    result = sigmine.holdout(
        [["a", "b"], ["c", "d"]], holdout_file=held, correction="bonferroni", show_rejected=True
    )
    assert [rule.p_value for rule in result[2:]] == [1, 1]
    assert result[0].p_adjusted == pytest.approx(4 * result[0].p_value)


def test_split_by_keeps_groups_together_tests_one_row_of_each_and_is_not_mined():
    table = {name: cells * 5 for name, cells in people(100).items()}
    table["customer"] = [f"c{number}" for number in range(100)] * 5
    result = sigmine.holdout(pa.table(table), split_by="customer", show_rejected=True)
    held = result.data["holdout_rows"]
    assert 35 < held < 65
    assert result.data["explore_rows"] == 5 * (100 - held)
    assert not any("customer" in name for name in result.codebook.item_names)
    assert max(rule.consequent_count for rule in result) <= held


def test_a_pattern_may_name_an_item_that_fell_into_the_holdout_part():
    baskets = [["a", "b"], ["c"]] * 20
    baskets[choose(40, 20, seed=0).argmax()] = ["rare"]
    assert len(sigmine.holdout(baskets, exclude="rare")) == 2
    with pytest.raises(sigmine.OptionError, match="matches no column or item"):
        sigmine.holdout(baskets, exclude="rarer")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"holdout_fraction": 0.01}, sigmine.DataError, "too few rows"),
        ({"holdout_file": [["b"], ["a"]]}, sigmine.DataError, "the same rows"),
        ({"holdout_file": [["a"]], "holdout_fraction": 0.3}, sigmine.OptionError, "combined"),
        ({"correction": "layered"}, sigmine.OptionError, "one of holm, by, bonferroni"),
    ],
)
def test_splits_that_cannot_work(options, error, message):
    with pytest.raises(error, match=message):
        sigmine.holdout([["a"], ["b"]], **options)
