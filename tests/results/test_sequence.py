"""Results as Python objects."""

import dataclasses
import pickle

import pyarrow.parquet
import pytest

import sigmine
from sigmine.errors import OptionError

FIXED_ORDER = (
    "antecedent consequent count antecedent_count consequent_count support coverage confidence "
    "lift leverage p_value p_adjusted log10_p"
)


@pytest.fixture(scope="module", params=["mine", "holdout", "itemsets"])
def result(request, samples):
    return getattr(sigmine, request.param)(samples / "baskets.csv")


def test_indexing_agrees_with_a_list(result, monkeypatch):
    monkeypatch.setattr("sigmine.results.base.RECORD_BATCH_ROWS", 4)
    records = list(result)
    assert len(records) == len(result) > 8
    assert (result[0], result[-1]) == (records[0], records[-1])
    for at in (slice(2, 7), slice(None, None, -3), slice(5, 2), slice(-2, 10**6)):
        assert list(result[at]) == records[at]
    with pytest.raises(IndexError):
        result[len(result)]


def test_every_kind_of_table_holds_the_records(result, tmp_path, monkeypatch):
    monkeypatch.setattr("sigmine.results.base.BATCH_ROWS", 4)
    result.save(tmp_path / "out.parquet")
    arrow = result.to_arrow()
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").equals(arrow)
    assert result.to_polars().to_dicts() == arrow.to_pylist()
    records = [{name: getattr(each, name) for name in arrow.column_names} for each in result]
    assert result.to_pandas().to_dict("records") == records
    assert set(arrow.column_names) <= {field.name for field in dataclasses.fields(result[0])}


def test_pickling_keeps_the_records_and_the_summary(result):
    copy = pickle.loads(pickle.dumps(result))
    assert (list(copy), copy.summary()) == (list(result), result.summary())


def test_the_first_columns_are_fixed(rules, samples):
    assert rules.to_arrow().column_names[:13] == FIXED_ORDER.split()
    tested = sigmine.holdout(samples / "baskets.csv")
    assert tested.to_arrow().column_names[:14] == [*FIXED_ORDER.split(), "accepted"]


def test_the_columns_are_known_before_the_search(result):
    foretold = result.column_names()
    assert set(foretold) >= set(result.to_arrow().column_names)


def test_only_tested_rules_have_intervals(rules, samples):
    assert rules[0].confidence_low is None
    with pytest.raises(OptionError, match="no column 'confidence_low'"):
        rules.to_arrow("confidence_low")
    rule = sigmine.holdout(samples / "baskets.csv")[0]
    assert rule.confidence_low < rule.confidence < rule.confidence_high


def test_a_notebook_shows_names_as_text(awkward_rules):
    page = awkward_rules._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert page.count("<tr>") == 1 + len(awkward_rules)


def test_scored_rows_can_be_read_twice_and_pickled(samples):
    found = sigmine.mine([["tea", "milk"]] * 20 + [["beer"]] * 20, rhs="milk")
    scored = sigmine.apply(found, [["tea"], ["tea", "milk"], ["beer"]])
    expected = [
        (1, ("milk",), ("tea -> milk",), (1,), (1,), (1.0,)),
        (2, (), (), (), (1,), ()),
        (3, *[()] * 5),
    ]
    assert list(scored) == list(pickle.loads(pickle.dumps(scored))) == expected
    assert "tea -&gt; milk" in scored._repr_html_()
    assert scored.to_pandas()["recommended"].tolist() == [("milk",), (), ()]
    assert "3 rows: some rule fired for 2, and 1 got" in scored.summary()[0]
