import random

import pyarrow as pa
import pytest

import sigmine
from tests.cases import as_input, counts, key, mine_case, shuffled
from tests.methods.rules.test_holdout import people


def figures(rules):
    return {key(rule): (*counts(rule), rule.log10_p) for rule in rules}


@pytest.mark.parametrize("seed", range(30))
def test_on_the_mined_rows_it_repeats_the_figures_and_says_that_they_mean_nothing(seed, tmp_path):
    cells, _, options, top = mine_case(seed)
    mined = sigmine.mine(as_input(cells), top=top, **options)
    mined.save(tmp_path / "rules.json")
    again = as_input(shuffled(cells, random.Random(seed)))
    result = sigmine.evaluate(tmp_path / "rules.json", again, show_rejected=True)
    assert figures(result) == figures(mined)
    assert "means nothing" in " ".join(result.summary())


def test_gives_what_the_holdout_step_gives():
    old, new = pa.table(people(seed=1)), pa.table(people(seed=2))
    candidates = sigmine.mine(old, filter="productive", top=1000)
    result = sigmine.evaluate(candidates, new, correction="by")
    held = sigmine.holdout(old, holdout_file=new, correction="by")
    assert len(result) > 0
    assert not result.data["same_data"]
    assert [(key(r), r.p_adjusted, r.confidence_low) for r in result] == [
        (key(r), r.p_adjusted, r.confidence_low) for r in held
    ]
    assert all(sigmine.evaluate(held, part).data["same_data"] for part in (old, new))


def test_of_a_holdout_result_only_the_accepted_rules_are_tested():
    held = sigmine.holdout(pa.table(people()), show_rejected=True)
    result = sigmine.evaluate(held, pa.table(people()))
    assert result.search["candidates"] == held.search["accepted"] < len(held)
    assert result.data["same_data"]


def test_only_the_columns_of_the_rules_are_needed_and_unseen_values_are_fine():
    rules = sigmine.mine(pa.table(people()), lhs="age", rhs="retired")
    new = people(seed=3)
    new["retired"][:5] = ["partly"] * 5
    assert len(sigmine.evaluate(rules, pa.table(new).drop_columns("job"))) > 0
    with pytest.raises(sigmine.DataError, match="retired"):
        sigmine.evaluate(rules, pa.table(new).drop_columns("retired"))


def test_rows_are_grouped_as_they_were_when_the_rules_were_found():
    def visits(seed):
        table = {name: cells * 3 for name, cells in people(seed=seed).items()}
        return pa.table(table | {"customer": [f"c{number}" for number in range(400)] * 3})

    held = sigmine.holdout(visits(1), split_by="customer")
    assert sigmine.evaluate(held, visits(2)).data["holdout_rows"] == 400
    assert sigmine.evaluate(held, visits(1)).data["same_data"]
    assert sigmine.evaluate(held, pa.table(people(50))).data["holdout_rows"] == 50


def test_the_saved_confidence_is_shown_and_a_clear_change_is_named():
    def shop(lemons, jams):
        teas = [["tea", "lemon"]] * lemons + [["tea"]] * (500 - lemons)
        return teas + [["bun", "jam"]] * jams + [["bun"]] * (500 - jams) + [["beer"]] * 3000

    saved = sigmine.mine(shop(120, 200), lhs=["tea", "bun"])
    result = sigmine.evaluate(saved, shop(40, 180))
    found = {r.consequent: (r.saved_confidence, r.confidence, r.changed) for r in result}
    assert found == {"lemon": (0.24, 0.08, True), "jam": (0.4, 0.36, False)}
    assert "1 rule clearly changed: tea -> lemon from 24.0% to 8.0%." in result.notes[-1]
    assert {"saved_confidence", "changed"} <= set(result.shown)


def test_rules_that_time_leaves_untested_still_count(samples):
    saved = sigmine.mine(samples / "baskets.csv", filter="none", top=20_000)
    options = {"correction": "bonferroni", "group_by": "none", "show_rejected": True}
    result = sigmine.evaluate(saved, samples / "orders.csv", time_limit=1e-9, **options)
    assert not result.complete
    assert len(result) + result.search["untested"] == result.search["candidates"] == 20_000
    assert result[0].p_adjusted == pytest.approx(20_000 * result[0].p_value)
