import csv
import io
import json
import math
from decimal import Decimal

import numpy as np
import pytest

from sigmine.output import delimited, text
from sigmine.output.arrow import to_table
from sigmine.output.columns import LN10, Lists, Names, PValues, take_rows
from sigmine.output.spelling import p_text


def written(write, *batches, **options):
    stream = io.BytesIO()
    write(batches, stream, **options)
    return stream.getvalue().decode()


def csv_rows(*batches, delimiter=","):
    content = written(delimited.write_delimited, *batches, delimiter=delimiter)
    return list(csv.DictReader(io.StringIO(content, newline=""), delimiter=delimiter))


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


@pytest.mark.parametrize(
    ("value", "digits", "expected"),
    [
        ("1", 2, "1"),
        ("0.999", 2, "1"),
        ("0.05", 2, "0.05"),
        ("0.0312", 2, "0.031"),
        ("0.000123", 2, "0.00012"),
        ("0.0000996", 2, "0.0001"),
        ("0.00002", 3, "2e-5"),
        ("3.14e-1204", 2, "3.1e-1204"),
        ("9.96e-400", 2, "1e-399"),
        ("1.05e-9", 3, "1.05e-9"),
    ],
)
def test_p_values_are_spelt_in_full(value, digits, expected):
    assert p_text(float(Decimal(value).log10()), digits) == expected


@pytest.mark.parametrize("seed", range(5))
def test_every_format_reads_back_as_the_columns(seed, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_ROWS", 7)
    monkeypatch.setattr(text, "FEW_ROWS", 5)
    monkeypatch.setattr(delimited, "BLOCK_ROWS", 7)
    random, rows = np.random.default_rng(seed), 60
    names = ["".join(random.choice(list('ab,;"é \t\n寿'), 4)).join("<>") for _ in range(30)]
    matrix = random.integers(0, 30, (rows, 3), np.int32)
    matrix[np.arange(3) >= random.integers(0, 4, (rows, 1))] = -1
    columns = {
        "items": Lists.from_padded(matrix, names),
        "name": Names(random.integers(0, 30, rows), names),
        "whole": random.integers(-(2**62), 2**62, rows),
        "real": random.standard_normal(rows) * 10.0 ** random.integers(-30, 30, rows),
        "flag": random.random(rows) < 0.5,
        "p": PValues(-random.exponential(1000, rows)),
    }
    batches = [take_rows(columns, start, start + 25) for start in range(0, rows, 25)]
    expected = [
        dict(zip(columns, row, strict=True))
        for row in zip(*(column.tolist() for column in columns.values()), strict=True)
    ]
    expected = [row | {"items": list(row["items"])} for row in expected]

    assert to_table(batches).to_pylist() == expected
    assert [*map(json.loads, written(text.write_jsonl, *batches).splitlines())] == expected
    stream = io.BytesIO()
    text.write_json({"a": 1}, "rows", batches, stream)
    assert json.loads(stream.getvalue()) == {"a": 1, "rows": expected}
    for delimiter in ",\t":
        found = csv_rows(*batches, delimiter=delimiter)
        for row, wanted, log in zip(found, expected, columns["p"].log, strict=True):
            assert row["items"] == " & ".join(wanted["items"])
            assert (row["name"], row["flag"]) == (wanted["name"], str(wanted["flag"]).lower())
            assert (int(row["whole"]), float(row["real"])) == (wanted["whole"], wanted["real"])
            assert float(Decimal(row["p"]).ln()) == pytest.approx(log, abs=1e-9)


@pytest.mark.parametrize("few_rows", [0, 10])
def test_json_has_null_where_csv_has_inf_or_nothing(few_rows, monkeypatch):
    monkeypatch.setattr(text, "FEW_ROWS", few_rows)
    columns = {"ratio": np.array([math.inf, math.nan, 2.0]), "n": np.arange(3)}
    lines = written(text.write_jsonl, columns).splitlines()
    assert [json.loads(line, parse_constant=refuse)["ratio"] for line in lines] == [None, None, 2]
    assert [row["ratio"] for row in csv_rows(columns)] == ["inf", "", "2"]


def test_no_rows_still_give_a_header_and_valid_json():
    columns = {"items": Lists.from_padded(np.zeros((0, 0), np.int32), []), "n": np.arange(0)}
    assert written(delimited.write_delimited, columns, delimiter=",") == "items,n\n"
    assert written(text.write_plain, columns) == ""
    assert to_table([columns]).column_names == ["items", "n"]
    stream = io.BytesIO()
    text.write_json({}, "rows", [columns], stream)
    assert json.loads(stream.getvalue()) == {"rows": []}


@pytest.mark.parametrize(
    ("items", "cell"),
    [
        (["=1+1"], "'=1+1"),
        (["@x", "b"], "'@x & b"),
        (["+cmd|x,y"], "'+cmd|x,y"),
        ([" =A1"], "' =A1"),
        (["a", "=b"], "a & =b"),
        (["-5"], "-5"),
        (["-5", "A1"], "'-5 & A1"),
        (["\x1b[2J"], "\\x1b[2J"),
    ],
)
def test_csv_holds_no_formula_and_no_escape(items, cell):
    column = Lists.from_padded(np.arange(len(items), dtype=np.int32)[None], items)
    assert csv_rows({"items": column}) == [{"items": cell}]


def test_a_plain_line_is_short_in_digits_and_whole_in_names():
    names = ["x" * 300, "b\nc", "y"]
    columns = {
        "antecedent": Lists.from_padded(np.array([[0, 1]], np.int32), names),
        "consequent": Names(np.array([2]), names),
        "count": np.array([1234567]),
        "lift": np.array([2 / 3]),
        "p_value": PValues(np.array([-1203.5 * LN10])),
    }
    line = f"{'x' * 300} & b\\nc -> y\tcount 1234567\tlift 0.6667\tp_value 3.2e-1204\n"
    assert written(text.write_plain, columns) == line


def test_each_name_is_looked_up_once_however_many_rows_hold_it():
    asked = []

    class Watched(list):
        def __getitem__(self, at):
            asked.append(at)
            return super().__getitem__(at)

    column = Names(np.tile([5, 2], 3 * delimited.BLOCK_ROWS), Watched("abcdefg"))
    written(delimited.write_delimited, {"name": column}, delimiter=",")
    assert sorted(asked) == [2, 5]


def test_a_list_may_hold_numbers():
    ids = np.array([1, 0], np.int32)
    columns = {"shares": Lists(np.array([0, 2, 2]), ids, np.array([0.25, 2 / 3]), " ")}
    expected = [{"shares": [2 / 3, 0.25]}, {"shares": []}]
    assert to_table([columns]).to_pylist() == expected
    assert [*map(json.loads, written(text.write_jsonl, columns).splitlines())] == expected
    assert csv_rows(columns)[0] == {"shares": f"{2 / 3} 0.25"}
    assert written(text.write_plain, columns) == "0.667 0.25\n\n"


@pytest.mark.parametrize("format", ["table", "csv", "jsonl"])
def test_an_interval_never_comes_without_its_level(tested, format):
    stream = io.BytesIO()
    tested[:1].write(stream, format, "risk_ratio_low")
    assert b"interval_level" in stream.getvalue()
    assert f"{tested.search['interval_level']:.8f}"[:7].encode() in stream.getvalue()
