import pytest

from sigmine.errors import DataError

NAMES = """Id: ignore
Dept: bakery, dairy
Shop: categorical
Till: discrete
Size: numeric 2
Spend < 10 <= 100
"""
DATA = "1,bakery,1,01,1,9.99\n2,dairy,2,01,2,10\n3,dairy,2,02,3,100\n4,?,2,02,4,100.01\n"


@pytest.mark.parametrize("names", [NAMES, NAMES.replace("Spend <", "Spend: <")])
def test_declarations(load, write, names):
    assert load(DATA, names=write(names, "shop.nam")).rows == [
        ["Dept=bakery", "Shop=1", "Size<=2", "Spend<10", "Till=01"],
        ["Dept=dairy", "Shop=2", "Size<=2", "Spend=[10,100]", "Till=01"],
        ["Dept=dairy", "Shop=2", "Size>2", "Spend=[10,100]", "Till=02"],
        ["Shop=2", "Size>2", "Spend>100", "Till=02"],
    ]


def test_a_missing_token_is_allowed_among_listed_values(load, write):
    names = write("a: x, y\nb: discrete", "shop.nam")
    assert load("x,1\n-,2\n", names=names, missing=["-"]).rows == [["a=x", "b=1"], ["b=2"]]


@pytest.mark.parametrize(
    ("names", "data", "message"),
    [
        (NAMES, DATA.replace("dairy", "deli"), "line 2, column 'Dept': 'deli' is not one of"),
        (NAMES, DATA.replace("9.99", "lots"), "line 1, column 'Spend': 'lots' is not a number"),
        (NAMES + "More: ignore", DATA, "line 1: expected 7 fields but found 6"),
        ("a: x\nb", "", "shop.nam, line 2: expected 'Name: values'"),
        ("a: x\na: y", "", "line 2: 'a' is declared twice"),
        ("a: numeric 0", "", "'numeric' takes a number"),
        ("a < 10 < 5", "", "must rise"),
        ("a < ten", "", "expected cut points"),
        ("\n", "", "declares no columns"),
    ],
)
def test_faults(load, write, names, data, message):
    with pytest.raises(DataError, match=message):
        load(data or "x,y\n", names=write(names, "shop.nam"))
