"""One-sided items, the user's own cut points, and scales."""

import json
import operator
import random
import re

import pytest

import sigmine
from sigmine.errors import DataError, OptionError
from sigmine.items.codebook import Codebook
from sigmine.items.encoder import encode
from sigmine.items.thresholds import shortest_number
from tests.reading import Loaded, item_rows

SIGNS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
TWELVE = list(range(10, 130, 10))
SIZES = ["M", "S", "L", "S"]


def items(cells, **options):
    return Loaded({"x": cells}, **options).items


@pytest.mark.parametrize("seed", range(30))
def test_a_bound_holds_in_exactly_the_rows_that_it_names(seed):
    rng = random.Random(seed)
    scale, digits = 10.0 ** rng.randint(-3, 6), rng.choice([0, 1, 3, 17])
    cells = [round(rng.gauss(0, 2), digits) * scale for _ in range(60)]
    loaded = Loaded({"x": cells}, cuts=rng.randint(1, 20), wanted=[f"x>={cells[0]!r}"])
    bounds = [re.fullmatch(r"x([<>]=?)(.*)", item) for item in loaded.items]
    assert loaded.rows == [
        sorted(bound[0] for bound in bounds if SIGNS[bound[1]](cell, float(bound[2])))
        for cell in cells
    ]
    saved = Codebook.from_json(json.loads(json.dumps(loaded.encoding.to_json())))
    assert item_rows(encode(loaded.source, saved)) == loaded.rows


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (30, 31, 30), (0.2849, 0.3012, 0.3), (0.291, 0.3, 0.291), (0.2849, 0.299, 0.29),
        (7262, 7298, 7270), (95, 105, 95), (-3.5, 2, 0), (-2.71, -2.65, -2.7), (-0.4, 0, -0.4),
        (1.5, float("inf"), 1.5), (1e-7 * 1.234, 1e-7 * 2.5, 2e-7), (1.23e308, 1.7e308, 1.3e308),
    ],
)  # fmt: skip
def test_the_shortest_decimal_in_a_gap(low, high, expected):
    assert shortest_number(float(low), float(high)) == expected


def test_cuts_are_those_of_one_more_range():
    assert items(TWELVE, cuts=2) == ["x<=40", "x<=80", "x>40", "x>80"]


def test_a_scale_is_cut_between_its_values_unless_it_has_two():
    assert items([1, 2, 3, 3], cuts=15) == ["x<=1", "x<=2", "x>1", "x>2"]
    assert items([1, 2, 2], cuts=15) == ["x=1", "x=2"]


def test_dates_and_times():
    days = ["2024-01-01", "2024-01-05", "2024-02-01"]
    assert items(days, cuts=2)[:2] == ["x<=2024-01-01", "x<=2024-01-05"]
    times = ["2024-01-01 17:03", "2024-01-02 09:10", "2024-01-02 11:30"]
    assert items(times, cuts=2)[:2] == ["x<=2024-01-02T00:00", "x<=2024-01-02T10:00:00"]
    assert items(days, cut="x=2024-01-31") == ["x<=2024-01-31", "x>2024-01-31"]


def test_own_cuts_give_ranges_alone_and_bounds_with_cuts():
    assert items(TWELVE, cut="x=30,25") == ["x<=25", "x=(25,30]", "x>30"]
    assert items(TWELVE, cut={"x": [25, 30]}, cuts=9) == ["x<=25", "x<=30", "x>25", "x>30"]


def test_ordered_text():
    loaded = Loaded({"x": SIZES}, order="x=S,M,L,XL", cuts=5)
    assert loaded.items == ["x<=S", "x<=M", "x>S", "x>M"]
    assert loaded.rows[0] == ["x<=M", "x>S"]
    assert items(SIZES, order="x=S,M,L", cut="x=M") == ["x<=M", "x>M"]
    assert items(SIZES, order="x=S,M,L") == ["x=L", "x=M", "x=S"]


def test_a_written_bound_adds_its_cut_unless_it_is_an_item():
    assert items(TWELVE, wanted=["x>80", "x", "x>*"]) == ["x<=40", "x=(40,80]", "x>80"]
    assert items(TWELVE, wanted=["not x>100"])[3:] == ["x>40", "x>80", "x>100"]
    loaded = Loaded({"x": TWELVE}, cuts=2, wanted=["x > 45.0"])
    assert loaded.items[2:] == ["x>45", "x>80"]
    assert loaded.encoding.aliases == {"x > 45.0": "x>45"}


@pytest.mark.parametrize(
    ("cells", "options", "error", "message"),
    [
        (SIZES, {"wanted": ["x>M"]}, OptionError, "'x>M' needs numbers.*text.*order='x=L,M,S'"),
        (SIZES, {"cut": "x=M"}, OptionError, "column 'x' is text"),
        (SIZES, {"order": "x=S,M"}, DataError, "row 3, column 'x': 'L' is not in the column"),
        (SIZES, {"order": "x=S,M,L", "cut": "x=XL"}, OptionError, "'XL', which is not one of"),
        (TWELVE, {"wanted": ["x>ten"]}, OptionError, "cut at 'ten', which is not a number"),
        (TWELVE, {"cut": "y=1"}, OptionError, "matches no column"),
        (TWELVE, {"cuts": 101}, OptionError, "from 0 to 100"),
    ],
)  # fmt: skip
def test_clear_errors(cells, options, error, message):
    with pytest.raises(error, match=message):
        items(cells, **options)


def test_inspect_counts_the_rows_up_to_each_cut():
    [column] = sigmine.inspect({"x": TWELVE}, cuts=2).columns
    assert [(each.item, each.count) for each in column.commonest] == [("x<=40", 4), ("x<=80", 8)]
