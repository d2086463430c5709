import pandas as pd
import polars as pl
import pytest

import sigmine
from sigmine.errors import OptionError


def by_lift(rules):
    return rules.to_pandas().sort_values("lift", kind="stable")


@pytest.mark.parametrize(
    "choose",
    [
        lambda rules: rules.filter(lambda rule: rule.lift > 2),
        lambda rules: rules[[rule.lift > 2 for rule in rules]],
        lambda rules: rules[by_lift(rules).lift > 2],
        lambda rules: rules[by_lift(rules).query("lift > 2").reset_index(drop=True)],
        lambda rules: rules[rules.to_polars().filter(pl.col("lift") > 2)],
        lambda rules: rules[rules.to_polars()["lift"] > 2],
    ],
)
def test_a_choice_of_rules_is_a_rule_set(rules, samples, tmp_path, choose):
    chosen, data = choose(rules), samples / "customers.csv"
    wanted = {rule for rule in rules if rule.lift > 2}
    assert set(chosen) == wanted
    assert 0 < len(chosen) < len(rules)
    chosen.save(tmp_path / "some.json")
    assert list(sigmine.load(tmp_path / "some.json")) == list(chosen)
    assert sigmine.evaluate(chosen, data).search["candidates"] == len(wanted)
    fired = {number for row in sigmine.apply(chosen, data) for number in row.fired}
    assert fired == set(range(1, len(wanted) + 1))


def test_a_frame_gives_its_order_even_by_way_of_csv(rules, tmp_path):
    rules[::-3].save(tmp_path / "some.csv")
    assert list(rules[pd.read_csv(tmp_path / "some.csv")]) == list(rules)[::-3]
    assert len(rules[rules.to_pandas().query("lift > 99")]) == 0


def test_a_frame_of_other_rules_is_refused(rules):
    with pytest.raises(OptionError, match="not in this result"):
        rules[:3][rules.to_pandas()]
    with pytest.raises(OptionError, match="'antecedent'"):
        rules[rules.to_pandas("consequent,lift")]
    with pytest.raises(TypeError, match="mask"):
        rules["lift"]


def test_a_plot_has_a_point_for_each_result(samples, awkward_rules):
    tested = sigmine.holdout(samples / "customers.csv", show_rejected=True, top=200)
    rejected, accepted = tested.plot(y="p_value").data
    assert list(accepted.x) == [rule.support for rule in tested if rule.accepted]
    assert list(rejected.y) == [rule.log10_p for rule in tested if not rule.accepted]
    assert not any("<" in text for text in awkward_rules.plot().data[0].text)
    assert tested[:0].plot().data == ()
    with pytest.raises(OptionError, match="no column 'lfit'"):
        tested.plot(color="lfit")
