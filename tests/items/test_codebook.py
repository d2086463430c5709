"""Items learnt from some rows are applied to others."""

import json
import random

import numpy as np
import pytest

import sigmine
from sample_data import generate
from sigmine.errors import DataError
from sigmine.items.codebook import Codebook
from sigmine.items.codebook import upgrade_version_1 as upgrade
from sigmine.items.dataset import FIRST_VALUE, MISSING, NO_ITEM
from sigmine.items.encoder import encode, fingerprint
from sigmine.items.learning import learn
from sigmine.options.reading import ReadOptions
from sigmine.read.reader import read, read_batches, read_labels
from tests.reading import as_text, basket_rows, item_rows, table_rows

DEFAULTS = ReadOptions()


@pytest.fixture
def recode(write):
    def recode(text, encoding, needed=None):
        return encode(read(write(text, "new.csv"), DEFAULTS, like=encoding), encoding, needed)

    return recode


@pytest.mark.parametrize("rows", [table_rows(), basket_rows(), [["x", "y"], ["inf", "-inf"]]])
def test_an_encoding_survives_strict_json(load, rows):
    loaded = load(as_text(rows))
    saved = json.loads(json.dumps(loaded.encoding.to_json(), allow_nan=False))
    assert item_rows(encode(loaded.source, Codebook.from_json(saved))) == loaded.rows


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved.pop("columns"),
        lambda saved: saved.update(layout="wide"),
        lambda saved: saved.update(columns=[5]),
        lambda saved: saved["columns"][0]["items"].append(5),
        lambda saved: saved["columns"][1]["bounds"].reverse(),
        lambda saved: saved["columns"][1]["bounds"].pop(),
        lambda saved: saved["columns"].append(saved["columns"][0]),
    ],
)
def test_a_damaged_encoding_is_refused(load, damage):
    saved = json.loads(json.dumps(load(as_text(table_rows())).encoding.to_json()))
    damage(saved)
    with pytest.raises(DataError, match="damaged"):
        Codebook.from_json(saved)


@pytest.mark.parametrize("rows", [table_rows(), basket_rows()])
def test_learning_sees_only_the_rows_taken(load, rows):
    whole = load(as_text(rows))
    alone = load(as_text(rows[: 14 + (whole.layout == "table")]))
    taken = whole.source.take(np.arange(30)).take(np.arange(14))
    encoding = learn(taken, DEFAULTS)
    assert encoding.to_json() == alone.encoding.to_json()
    assert item_rows(encode(taken, encoding)) == alone.rows


def test_a_range_holds_exactly_what_its_name_says(load, recode):
    hours = [*range(30, 50), *[40] * 30]
    encoding = load(as_text([["hours", "k"], *([n, "v"] for n in hours)])).encoding
    rows = item_rows(recode("hours,k\n-5,w\n39,w\n39.5,w\n40.0,w\n40.01,w\n", encoding))
    assert rows == [["hours<=39"], ["hours<=39"], [], ["hours=40"], ["hours>40"]]


def test_unseen_values_are_known_and_a_blank_tick_box_is_no(load, recode):
    encoding = load("a,n,box\nx,1,yes\ny,2,\n").encoding
    columns = recode("a,n,box\nz,3,\n,,no\nx,1,X\nx,1,NA\n", encoding).columns
    assert [column.codes.tolist() for column in columns] == [
        [NO_ITEM, MISSING, FIRST_VALUE, FIRST_VALUE],
        [NO_ITEM, MISSING, FIRST_VALUE, FIRST_VALUE],
        [NO_ITEM, NO_ITEM, FIRST_VALUE, MISSING],
    ]


@pytest.mark.parametrize(
    ("old", "options", "new", "message"),
    [
        ("x;k\n2020,79;a\n3,5;b\n", {}, "x;k\n2.900;a\n2.800;a\n1.5;a\n", "line 4.*decimal=','"),
        ("x;k\n2.75;a\n3.5;b\n", {}, "x;k\n2,900;a\n1,5;a\n", "line 3.*decimal='.'"),
        ("x,k\n13/01/2024,a\n02/01/2024,b\n", {}, "x,k\n01/13/2024,a\n", "line 2.*'dmy'"),
        ("x,k\n2024-01-02,a\n2024-01-03,b\n", {"date_order": "dmy"}, "x,k\n01/13/2024,a\n", "dmy"),
        ("x,k\nyes,a\n,b\n", {}, "x,k\nyes,a\nmaybe,a\n", "line 3.*does not fit a tick box"),
        ("x,k\nS,a\nM,b\nL,b\n", {"order": "x=S,M,L", "cuts": 2}, "x,k\nXL,a\n", "line 2.*order"),
    ],
)  # fmt: skip
def test_what_was_saved_is_not_guessed_again(load, recode, old, options, new, message):
    saved = json.loads(json.dumps(load(old, **options).encoding.to_json()))
    with pytest.raises(DataError, match=message):
        recode(new, Codebook.from_json(saved))


def test_version_1_encodes_as_it_did(recode):
    columns = [
        {"name": "land", "kind": "text", "items": ["land=DE", "land=NA"], "tick_box": False},
        {"name": "test", "kind": "text", "items": ["test=negative"], "tick_box": True},
    ]
    saved = {"layout": "table", "missing": [], "ignore_case": False, "columns": columns}
    land, test = recode("land,test\nNA,?\n?,odd\n", Codebook.from_json(upgrade(saved))).columns
    assert land.codes.tolist() == [FIRST_VALUE + 1, MISSING]
    assert test.codes.tolist() == [NO_ITEM, NO_ITEM]
    saved |= {"layout": "long", "items": ["NA", "tea"], "order_columns": ["a", "b"]}
    lines = recode("a,b,quantity\n1,NA,1\n1,tea,-1\n", Codebook.from_json(upgrade(saved)))
    assert item_rows(lines) == [["NA", "tea"]]


def test_batches_have_a_row_for_each_row(load, write):
    like = load("brand,litres\nBP,1\nTotal,2\nBP,3\n").encoding
    rows = [["BP", 1], ["", ""], ["BP", 1], ["BP", 1], ["Total", 3]]
    path = write(as_text([["brand", "litres"], *rows]))
    [batch] = read_batches(path, DEFAULTS, like)
    assert [row[:1] for row in item_rows(encode(batch, like))] == [
        [f"brand={brand}"] * bool(brand) for brand, _ in rows
    ]
    assert batch.place(4).endswith("line 6")
    baskets = load(as_text(basket_rows())).encoding
    [batch] = read_batches(write("tea,jam\n,\ntea,\n"), DEFAULTS, baskets)
    assert item_rows(encode(batch, baskets)) == [["jam", "tea"], [], ["tea"]]


def test_only_needed_columns_must_be_there(load, recode):
    encoding = load("size,class\nbig,p\nsmall,q\n").encoding
    assert item_rows(recode("size\nbig\n", encoding, needed=[0])) == [["size=big"]]
    with pytest.raises(DataError, match=r"no column 'class'. Did you mean 'Class'"):
        recode("size,Class\nbig,p\n", encoding)


def test_new_rows_are_read_like_the_old(load, recode):
    baskets = load(as_text(basket_rows())).encoding
    assert item_rows(recode("olive oil\n", baskets)) == [["olive oil"]]
    assert item_rows(recode("tea,jam\nrice,caviar\n", baskets)) == [["jam", "tea"], ["rice"]]
    assert item_rows(recode("tea,jam\n1,0\n0,1\n", baskets)) == [["tea"], ["jam"]]
    lines = load("who,what,n\n1,a,1\n", id_column="who", item_column="what").encoding
    assert item_rows(recode("n,what,who\n1,a,7\n", lines)) == [["a"]]
    table = load("a,b\n1,x\n2,y\n-,x\n", missing=["-"]).encoding
    assert recode("a,b\n-,x\n", table).columns[0].codes.tolist() == [MISSING]


def test_an_excluded_column_is_not_interpreted(write):
    source = read(write(as_text(table_rows()) + "Oslo,old,,,,\n"), DEFAULTS)
    encoding = learn(source, DEFAULTS, exclude=["ag*"])
    assert encoding.excluded == ["age"]
    assert not any(name.startswith("age") for name in encode(source, encoding).item_names)


def test_many_numbers_encode_alike_when_parsed_once_or_twice(load, recode, small_parts):
    rng = random.Random(0)
    text = as_text(
        [["x", "k"], *([rng.choice([rng.random(), rng.random(), "NA"]), "v"] for _ in range(2000))]
    )
    loaded = load(text)
    assert loaded.source.column("x").parsed
    assert item_rows(recode(text, loaded.encoding)) == loaded.rows


@pytest.mark.parametrize("rows", [table_rows(), basket_rows()])
def test_fingerprints_follow_the_rows_but_not_their_order(load, rows):
    loaded = load(as_text(rows))

    def of(*parts):
        return fingerprint(*(encode(loaded.source.take(part), loaded.encoding) for part in parts))

    assert of(range(60)) == of(range(59, 19, -1), range(20))
    assert of(range(60)) != of([*range(59), 0])


def test_batches_keep_rows_and_identifiers(load, write, small_parts):
    header, *rows = table_rows(100)
    text = as_text([["who", *header], *([f"C{n}", *row] for n, row in enumerate(rows))])
    for content, ids in [
        (text, [f"C{n}" for n in range(100)]),
        (as_text(basket_rows(100)), range(1, 101)),
    ]:
        whole = load(content)
        batches = list(read_batches(write(content), DEFAULTS, like=whole.encoding))
        assert len(batches) > 2
        assert [row for b in batches for row in item_rows(encode(b, whole.encoding))] == whole.rows
        assert [name for batch in batches for name in batch.row_ids()] == list(ids)


def test_orders_keep_their_identifier_and_group(load):
    source = load("order,item,who\n7,a,p\n8,a,q\n7,b,p\n9,c,p\n5,c,\n").source
    assert source.row_ids() == ["7", "8", "9", "5"]
    assert source.groups("who").tolist() == [0, 1, 0, 2]
    assert source.take([3, 1]).row_ids() == ["5", "8"]


def test_labels(load, write):
    source = load("x,class\n1.5,1\nNA,1.0\n3,\n4,0\n").source
    codes, names = source.labels("class")
    assert (codes.tolist(), names) == ([1, 1, -1, 0], ["0", "1"])
    for labels in (write("ill, badly\nwell\nwell\n"), ["ill, badly", "well", "well"]):
        codes, names = read_labels(labels, DEFAULTS)
        assert (codes.tolist(), names) == ([0, 1, 1], ["ill, badly", "well"])


def test_inspect(write):
    rows = [["id", "age", "sex"], *([f"P{n}", 20 + n, "ffm?"[n % 4]] for n in range(12))]
    found = sigmine.inspect(write(as_text(rows)))
    assert (found.layout, found.rows, found.items) == ("table", 12, 5)
    assert [
        (column.kind, column.missing, {item.item: item.count for item in column.commonest})
        for column in found.columns
    ] == [
        ("identifier", 0, {}),
        ("number", 0, {"age<=23": 4, "age=(23,27]": 4, "age>27": 4}),
        ("text", 3, {"sex=f": 6, "sex=m": 3}),
    ]
    baskets = sigmine.inspect([["a", "b"], ["b"], []])
    assert [(item.item, item.count) for item in baskets.commonest] == [("b", 2), ("a", 1)]
    assert (baskets.basket_sizes.smallest, baskets.basket_sizes.largest) == (0, 2)


def test_the_samples_are_what_their_script_writes(samples):
    for seed, sample in enumerate(generate.SAMPLES):
        written = as_text(sample(random.Random(seed)))
        assert written == (samples / f"{sample.__name__}.csv").read_text()
