"""What a column's cells mean."""

import random
import struct

import numpy as np
import pytest

from sigmine.columns.decimals import parse_numbers
from sigmine.columns.texts import Texts
from sigmine.errors import DataError, OptionError
from tests.reading import as_text

TWELVE = list(range(10, 130, 10))


@pytest.fixture
def column(load):
    """Reads cells as column x, beside one that keeps their rows from being blank."""

    def column(cells, delimiter=",", **options):
        rows = [["x", "other"], *([cell, "y"] for cell in cells)]
        loaded = load(as_text(rows, delimiter=delimiter), **options)
        loaded.items.remove("other=y")
        return loaded

    return column


def test_numbers_are_the_nearest_floats():
    rng = random.Random(0)
    doubles = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(3000)]
    texts = [repr(number) for number in doubles if number == number]
    texts += [repr(rng.gauss(0, 1)) for _ in range(30000)]
    texts += [f"{rng.getrandbits(rng.randint(1, 80))}e{rng.randint(-30, 30)}" for _ in range(30000)]
    texts += [f"{rng.gauss(0, 1):.{places}f}" for places in range(1, 24) for _ in range(100)]
    texts += ["9007199254740993.0", "1e999", "-inf", ".5", "5.", "+1", "-0"]
    numbers, failed = parse_numbers(Texts.of(texts), ".", False)
    assert failed == 0
    assert numbers.tolist() == list(map(float, texts))


@pytest.mark.parametrize(
    "text", ["", "-", ".", "1e", "e5", "1,23", "1,2345", "0,123", "1.2.3", "1 2", "0x1", "1_000"]
)
def test_near_numbers_are_not_numbers(text):
    assert np.isnan(parse_numbers(Texts.of([text]), ".", True)[0][0])


@pytest.mark.parametrize("stray", "/:x\xff")
def test_a_stray_among_the_decimals_makes_no_number(stray):
    texts = [f"0.{'7' * place}{stray}{'7' * (9 - place)}" for place in range(10)]
    assert parse_numbers(Texts.of(texts), ".", True)[1] == len(texts)


def test_ten_values_stay_apart_and_eleven_are_cut(column):
    assert column(TWELVE[:10]).items == [f"x={n}" for n in TWELVE[:10]]
    assert column(TWELVE[:11]).items == ["x<=30", "x=(30,70]", "x>70"]


def test_a_dominant_value_has_a_range_to_itself(column):
    assert column(TWELVE + [60] * 30).items == ["x<=50", "x=60", "x>60"]


def test_without_bins_values_keep_their_one_spelling(column):
    assert column(["0.50", "2", "2.0", "1e1"], bins=0).items == ["x=0.50", "x=2", "x=1e1"]
    assert column(["0.50", "2", "2.0", "1e1"]).items == ["x=0.5", "x=2", "x=10"]


def test_markers_are_missing_in_any_column(column):
    assert column([1, 2, "NA", "N/A", "NaN", "null", "#DIV/0!", "?", ""]).items == ["x=1", "x=2"]
    assert column(["DE", "FR", "NA", "#REF!", "?"]).items == ["x=DE", "x=FR"]
    assert column(["DE", "NA"], not_missing=["NA"]).items == ["x=DE", "x=NA"]
    assert column([1, 2, "NA"], not_missing=["NA"]).items == ["x=1", "x=2"]
    assert column([1, 2, "-999.0"], missing=["-999"]).items == ["x=1", "x=2"]


def test_codes_stay_text(column):
    assert column(["007", "7", "12"]).items == ["x=007", "x=12", "x=7"]
    assert len(column(["12345678901234567", "12345678901234568"]).items) == 2
    postcodes = column(["01234", *range(20000, 20020)] * 2)
    assert len(postcodes.items) == 21
    assert "'01234' looks like a code" in postcodes.notes


def test_kinds_can_be_forced(column):
    assert column(["007", "7", "12"], numeric=["x"]).items == ["x=7", "x=12"]
    assert len(column(TWELVE, categorical=["x"]).items) == 12
    with pytest.raises(OptionError, match=r"numeric='othre' matches no column.*'other'"):
        column([1], numeric=["othre"])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([*TWELVE, "oops"], "line 14, column 'x': 'oops' is not a number"),
        (TWELVE + ["unknown"] * 20, "line 14.*'unknown' is not a number.*missing="),
        (["kg"] + [1, 2] * 10, "line 2.*'kg' is not a number. Remove the row if it holds units"),
        ([f"2024-01-{n}" for n in range(10, 25)] + ["soon"], "'soon' is not a date"),
        ([f"{n}/01/2024" for n in range(1, 13)], "line 3.*day or the month first.*date_order="),
    ],
)
def test_stray_and_doubtful_cells_are_named(column, cells, message):
    with pytest.raises(DataError, match=message):
        column(cells)


def test_a_few_values_with_a_stray_are_text_with_a_note(column):
    loaded = column([1, 2] * 10 + ["3+"])
    assert loaded.items == ["x=1", "x=2", "x=3+"]
    assert "'3+'" in loaded.notes


def test_the_date_order_can_be_given(column):
    cells = [f"{n}/01/2024" for n in range(1, 13)]
    assert column(cells, date_order="dmy").items[0] == "x<=2024-01-04"
    assert column(cells, date_order="mdy").items[0] == "x<=2024-04-01"


def test_a_doubtful_decimal_mark_must_be_given(column):
    with pytest.raises(DataError, match=r"'1\.234' may have a decimal mark.*decimal="):
        column(["1.234", "987"], ";")
    assert column(["1.234", "987"], ";", decimal=",").items == ["x=987", "x=1234"]
    assert column(["1.234", "987"]).items == ["x=1.234", "x=987"]


def test_other_columns_show_the_decimal_mark(load):
    assert "x=1234" in load("x;y\n1.234;0,5\n987;1,5\n").items


def test_letter_case_is_noted_and_can_be_merged(column, load):
    apart = column(["Aa", "AA", "Aa", "b"])
    assert apart.items == ["x=AA", "x=Aa", "x=b"]
    assert "'AA', 'Aa'. ignore_case=True" in apart.notes
    assert [row[1] for row in column(["Aa", "AA", "Aa"], ignore_case=True).rows] == ["x=Aa"] * 3
    assert "letter case" in load("tea \uff54ea\ntea\n").notes
    assert load("Tea tea\ntea\n", ignore_case=True).rows == [["tea"], ["tea"]]


@pytest.mark.parametrize(
    "cells", [[f"C{n}" for n in range(20)], range(1, 21), random.Random(0).sample(range(20), 20)]
)
def test_identifiers_are_left_out_with_a_note(column, cells):
    loaded = column(cells)
    assert loaded.items == []
    assert "identifier column: 'x'" in loaded.notes


def test_years_are_not_row_numbers(column):
    assert len(column(range(1990, 2020)).items) == 3


def test_items_of_two_columns_cannot_share_a_name(load):
    with pytest.raises(DataError, match="two columns give an item 'a=b=c'"):
        load("a,a=b\nb=c,c\n")


@pytest.mark.parametrize("distinct", [256, 257, 70_000])
def test_codes_widen_as_values_arrive(load, distinct):
    cells = [f"v{n}" for n in range(distinct) for _ in range(1 + (n == 0) * 70_000)]
    loaded = load(as_text([["x", "y"], *([cell, "k"] for cell in cells)]))
    assert [row[0] for row in loaded.rows] == [f"x={cell}" for cell in cells]


def test_a_marker_among_words_or_items_gets_a_note(column, load):
    assert "not_missing='NA'" in column(["yes", "no", "NA"]).notes
    baskets = load("tea jam NA\ntea\n")
    assert baskets.rows == [["jam", "tea"], ["tea"]]
    assert "not_missing=['NA']" in baskets.notes


def test_an_option_is_not_overruled_by_the_cells(column):
    days = ["01/02/2024", "01/03/2024", "01/13/2024"]
    with pytest.raises(DataError, match=r"line 4.*'01/13/2024' does not fit date_order='dmy'"):
        column(days, date_order="dmy")
    with pytest.raises(DataError, match=r"line 3.*'1.5' does not fit decimal=','"):
        column(["2,5", "1.5"], ";", decimal=",")
