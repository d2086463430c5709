"""When an empty cell means no, and when a row of them is a row."""

import pytest

from sigmine.errors import DataError
from sigmine.items.dataset import FIRST_VALUE, MISSING, NO_ITEM
from tests.reading import Loaded, as_text


@pytest.fixture
def codes(load):
    def codes(name, cells, **options):
        loaded = load(as_text([[name, "k"], *([cell, "v"] for cell in cells)]), **options)
        return loaded.dataset.columns[0].codes.tolist(), loaded.notes

    return codes


@pytest.mark.parametrize(
    ("name", "tick"),
    [
        ("q", "x"),
        ("q", "Yes"),
        ("q", "TRUE"),
        ("q", "1.0"),
        ("q", "✓"),
        ("Pets: big dog", "Big Dog"),
    ],
)
def test_only_an_empty_cell_of_a_tick_box_means_no(codes, name, tick):
    found, notes = codes(name, [tick, "", "NA", "?", "SKIP"], missing="SKIP")
    assert found == [FIRST_VALUE, NO_ITEM, MISSING, MISSING, MISSING]
    assert "1 tick box" in notes


@pytest.mark.parametrize(
    ("name", "value"), [("hiv", "negative"), ("no_show", "no"), ("cats", "cat")]
)
def test_any_other_single_value_is_a_constant_with_gaps(codes, name, value):
    found, notes = codes(name, [value, ""])
    assert found == [FIRST_VALUE, MISSING]
    assert f"tick_box=['{name}']" in notes


def test_a_tick_may_be_in_either_case(codes):
    assert codes("q", ["x", "X", ""])[0] == [FIRST_VALUE, FIRST_VALUE, NO_ITEM]


def test_a_named_tick_box(codes):
    assert codes("q", ["ill", "", "no"], tick_box="q")[0] == [FIRST_VALUE, NO_ITEM, NO_ITEM]
    with pytest.raises(DataError, match=r"line 4, column 'q': 'odd' does not fit a tick box"):
        codes("q", ["ill", "ill", "odd"], tick_box="q")


TICKS = "a,b\n,\nx,\n\n,\n,\nx,x\n,x\n"


@pytest.mark.parametrize("is_large", [False, True])
def test_a_row_with_nothing_ticked_is_a_row(load, request, is_large):
    if is_large:
        request.getfixturevalue("small_parts")
    loaded = load(TICKS + TICKS[4:] * 99 + ",\n")
    assert (len(loaded.rows), loaded.rows.count([])) == (601, 301)
    assert "Left out" not in loaded.notes


def test_a_frame_has_the_rows_of_its_file(load):
    frame = {"a": [None, "x", None, None, "x", None], "b": [None, None, None, None, 1.0, 1.0]}
    assert Loaded(frame).rows == load(TICKS.replace(",x", ",1")).rows


def test_a_long_final_run_is_padding_unless_the_layout_is_named(load):
    padded = load(TICKS + ",\n" * 50)
    assert len(padded.rows) == 6
    assert "last 50 rows" in padded.notes
    assert len(load(TICKS + ",\n" * 50, layout="onehot").rows) == 56


def test_other_blank_rows_are_counted_in_a_note(load):
    for text in ("a,b\nx,f\n,\n,m\n,\n", "tea,jam\n,\ntea\n,\njam\n"):
        assert "Left out 2 rows of blank cells" in load(text).notes


def test_a_missing_marker_is_no_false_cell_of_a_one_hot_table(load):
    with pytest.raises(DataError, match=r"line 3, column 'a'.*not_missing='\?'"):
        load("a,b\nt,t\n?,t\n", layout="onehot")
    assert load("a,b\nt,t\n?,t\n", layout="onehot", not_missing="?").rows == [["a", "b"], ["b"]]
