"""Saved rules meet rows that are spelled or stored in another way."""

import numpy as np
import pyarrow as pa
import pytest

import sigmine
from sigmine.errors import DataError, OptionError

SMOKERS = {"smoker": ["yes", "no"] * 40, "ill": ["yes", "no"] * 40}


def fired(rules, data, **options):
    return [bool(row.fired) for row in sigmine.apply(rules, data, **options)]


@pytest.fixture
def dose_rules(tmp_path):
    rows = "".join(f"{n // 10},{n % 10}\t{'yes' if n >= 60 else 'no'}\n" for n in range(90))
    (tmp_path / "old.tsv").write_text("dose\till\n" + rows)
    sigmine.mine(tmp_path / "old.tsv", rhs="ill=yes").save(tmp_path / "rules.json")
    return tmp_path / "rules.json"


@pytest.mark.parametrize("delimiter", ["\t", ";"])
def test_the_saved_decimal_mark_settles_a_doubtful_number(dose_rules, tmp_path, delimiter):
    (tmp_path / "new.csv").write_text("dose|ill\n1,500|no\n7,500|no\n".replace("|", delimiter))
    assert fired(dose_rules, tmp_path / "new.csv") == [False, True]


def test_a_saved_decimal_comma_leaves_a_comma_separated_file_in_doubt(dose_rules, tmp_path):
    (tmp_path / "new.csv").write_text('dose,ill\n"1,500",no\n')
    with pytest.raises(DataError, match="decimal="):
        fired(dose_rules, tmp_path / "new.csv")


def test_a_rules_file_may_start_with_a_byte_order_mark(dose_rules):
    dose_rules.write_text(dose_rules.read_text(), "utf-8-sig")
    assert len(sigmine.load(dose_rules)) == 1


def test_ignore_case_matches_new_rows_to_the_saved_items():
    rules = sigmine.mine(SMOKERS, rhs="ill=yes")
    assert fired(rules, {"smoker": ["YES", "NO"]}, ignore_case=True) == [True, False]
    rules = sigmine.mine([["Aa", "b"]] * 30 + [["AA"]] * 30, rhs="b")
    assert fired(rules, [["Aa"], ["AA"]], ignore_case=True) == [True, False]


def test_a_recoded_column_is_pointed_out():
    rules = sigmine.mine(SMOKERS, rhs="ill=yes")
    for smoker, is_recoded in ((["Y", "N"] * 40, True), (["yes", "ex"] * 40, False)):
        new = SMOKERS | {"smoker": smoker}
        applied = sigmine.apply(rules, new)
        list(applied)
        for result in (applied, sigmine.evaluate(rules, new)):
            assert ("No value in column 'smoker'" in " ".join(result.summary())) == is_recoded


def test_durations_do_not_depend_on_their_unit():
    days = np.arange(90).repeat(2).astype("m8[D]")
    old = {"stay": pa.array(days.astype("m8[s]")), "ill": ["no"] * 120 + ["yes"] * 60}
    rules = sigmine.mine(old, rhs="ill=yes", layout="table")
    assert rules[0].antecedent == ("stay>59",)
    assert fired(rules, {"stay": pa.array(days[119:121].astype("m8[ns]"))}) == [False, True]


def test_rules_of_the_wrong_type_are_refused():
    with pytest.raises(OptionError, match="not a list"):
        sigmine.evaluate(list(sigmine.mine(SMOKERS)), SMOKERS)
