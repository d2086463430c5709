"""Weka's files give the rows of the CSV file that says the same."""

import gzip

import pytest

from sigmine.errors import DataError
from sigmine.items.dataset import MISSING

CSV = "outlook,wind speed,day,note,play\n" + (
    'très chaud,2.5,2024-01-05,"it\'s, so",1\nrain,0,2024-02-01,,0\n,7,2024-02-01,dull,1\n'
)
HEADER = """% The weather
@RELATION\t'the weather'

@attribute outlook{rain, 'très chaud'}  % or snow
@Attribute\t'wind speed' INTEGER [0, 12]
@attribute day date "yyyy-MM-dd"
@attribute note string
@attribute play {0,1}
@DATA
"""
DENSE = (
    "'très chaud',2.5,2024-01-05,'it\\'s, so',1\n% a remark\n\n"
    "rain, 0, 2024-02-01, ?, 0\n?,7,2024-02-01,dull,1"
)
SPARSE = (
    "{0 'très chaud', 1 2.5, 2 2024-01-05, 3 \"it's, so\", 4 1}\n"
    "{2 2024-02-01}\n{0 ?,1 7,2 2024-02-01,3 dull,4 1}\n"
)


def baskets(values, rows, more=""):
    declared = "".join(f"@attribute {name} {values}\n" for name in ("tea", "'oat milk'", "figs"))
    return f"@relation shop\n{declared}{more}@data\n{rows}\n"


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("rows", [DENSE, SPARSE], ids=["dense", "sparse"])
@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("data", str.encode),
        ("data.txt", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("data.arff", lambda text: text.replace("\n", "\r").encode("cp1252")),
        ("data.arff", lambda text: text.encode("utf-16")),
        ("data.arff.gz", lambda text: gzip.compress(text.encode())),
    ],
)
def test_a_table(load, rows, name, save):
    assert load(save(HEADER + rows), name).rows == load(CSV).rows


@pytest.mark.parametrize(
    ("values", "rows"),
    [
        ("{ t}", "t,t,?\n?,?,?\n?,?,t"),
        ("{bought}", "bought,bought,?\n?,?,?\n?,?,bought"),
        ("{t}", "{2 ?}\n{0 ?,1 ?,2 ?}\n{0 ?,1 ?}"),
        ("{t}", "{0 t,1 t}\n{}\n{2 t}"),
        ("{0,1}", "{0 1,1 1}\n{}\n{2 1}"),
        ("{F,T}", "{0 T,1 T}\n{}\n{2 T}"),
    ],
)
def test_baskets(load, values, rows):
    assert load(baskets(values, rows)).rows == [["oat milk", "tea"], [], ["figs"]]


def test_beside_other_columns_no_tick_still_means_no(load):
    loaded = load(baskets("{t}", "t,t,?,low\n?,?,?,?\n?,?,t,high", "@attribute total {low,high}\n"))
    assert loaded.rows == [["oat milk=t", "tea=t", "total=low"], [], ["figs=t", "total=high"]]
    missing = [(column.codes == MISSING).sum() for column in loaded.dataset.columns]
    assert missing == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (baskets("{t}", "t,t,t\n\nt,t"), r"line 8: .*t,t"),
        (baskets("{t}", "t,t,t\nt,100%,t"), r"line 7: .*100% not found"),
        (baskets("real", "1,2,x"), r"line 6: .*numerical"),
        (baskets("real", "{7 1}"), r"line 6: "),
        (baskets("real", "1,2,3,{5}"), r"line 6: "),
        (baskets("relational", "1,2,3"), r"line 2: .*nominal"),
        (baskets("{" + "'a b'," * 99 + "c d}", "1,2,3"), r"line 2: "),
        (baskets("real", ""), "no rows"),
        ("@relation alone\n", "not valid ARFF"),
    ],
)
def test_faults_are_placed(load, text, complaint):
    with pytest.raises(DataError, match=complaint):
        load(text)
