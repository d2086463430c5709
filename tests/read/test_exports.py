"""The shapes in which baskets and surveys are exported. Each is read, or asks with options."""

import csv
import json
import random
import re
import shlex

import pandas as pd
import pytest
from click.testing import CliRunner

import sigmine
from sigmine.cli.group import cli
from sigmine.errors import DataError, OptionError
from sigmine.items.codebook import Codebook
from sigmine.items.dataset import MISSING, NO_ITEM
from sigmine.items.encoder import encode
from sigmine.options.reading import ReadOptions
from sigmine.read.reader import read
from tests.read.test_layouts import BASKETS, PRODUCTS, padded
from tests.read.test_spellings import SAVED
from tests.reading import Loaded, as_text, item_rows

NUMBERED = list(enumerate(BASKETS, 100))
IDS = {name: number for number, name in enumerate(PRODUCTS, 1)}
IN_IDS = [sorted(str(IDS[item]) for item in basket) for basket in BASKETS]
LINES = [[n, item] for n, basket in NUMBERED for item in basket]
SLOTS = [f"Item {n}" for n in range(1, 6)]


def in_cells(join):
    return [["id", "goods"], *([n, join(basket)] for n, basket in NUMBERED)]


def continued():
    """Three slots to a line, and further lines for a longer basket."""
    rows = [["REPORT_ID", "SIGN1", "CODE1", "SIGN2", "CODE2", "SIGN3", "CODE3"]]
    for n, basket in NUMBERED:
        for start in range(0, len(basket), 3):
            cells = [cell for item in basket[start : start + 3] for cell in (item, 9.1)]
            rows.append([n, *cells, *[""] * (6 - len(cells))])
    return rows


PLAIN = {
    "pipes": in_cells("|".join),
    "semicolons": in_cells("; ".join),
    "commas": in_cells(", ".join),
    "python": in_cells(repr),
    "json": in_cells(json.dumps),
    "numpy": in_cells(lambda basket: repr(basket).replace(",", "")),
    "postgres": in_cells(lambda basket: "{" + ",".join(basket) + "}"),
    "titled": [["film", "genres"], *([f"Film {n}", "|".join(b)] for n, b in NUMBERED)],
    "slots": [["Count", *SLOTS], *padded([[len(basket), *basket] for basket in BASKETS])],
    "short slots": [["Receipt", *SLOTS], *([n, *basket] for n, basket in NUMBERED)],
    "slots backwards": [row[::-1] for row in [SLOTS, *padded(BASKETS)]],
    "numbered slots": [range(5), *padded(BASKETS)],
    "slots from R": [[f"V{n}" for n in range(1, 6)], *([*b, *["NA"] * 4][:5] for b in BASKETS)],
    "returns": [
        ["InvoiceNo", "Description", "Quantity"],
        *([*line, 2] for line in LINES),
        ["C7", "tea", -1],
        [100, "caviar", 0],
        ["C8", "jam", "(1)"],
    ],
}  # fmt: skip
DOUBTFUL = {
    "continued slots": (continued(), BASKETS),
    "receipt numbers": ([[n - 99, *map(IDS.get, basket)] for n, basket in NUMBERED], IN_IDS),
    "member and date": (
        [["Member_number", "Date", "itemDescription"]]
        + [[n // 4, f"{13 + n % 4}-03-2021", item] for n, item in LINES],
        BASKETS,
    ),
    "shop": (
        [["Name", "Lineitem quantity", "Lineitem sku", "Lineitem name", "Total", "Status"]]
        + [[f"#{n}", 1, f"S{IDS[item]}", item, 9, "paid"] for n, item in LINES],
        BASKETS,
    ),
    "dated lines": ([[f"2024-01-{n // 9}", *basket] for n, basket in NUMBERED], BASKETS),
    "spaced ids": (in_cells(lambda basket: " ".join(str(IDS[item]) for item in basket)), IN_IDS),
    "ratings": (
        [["userId", "movieId", "rating"], *([n, IDS[item], n % 5] for n, item in LINES)],
        IN_IDS,
    ),
    "pivot": (
        [["InvoiceNo", *PRODUCTS], *([n, *(2 * (p in b) for p in PRODUCTS)] for n, b in NUMBERED)],
        BASKETS,
    ),
}  # fmt: skip
ODD_TEXTS = {
    "dollars": ("key$case$pt\n" + "".join(f"{n}${n}${item}\n" for n, item in LINES), BASKETS),
    "double colons": ("".join(f"{n}::Film {n}::{'|'.join(b)}\n" for n, b in NUMBERED), BASKETS),
    "utilities": ("".join(f"{' '.join(b)}:9:{' '.join('4' * len(b))}\n" for b in IN_IDS), IN_IDS),
    "sequences": ("".join(f"{' -1 '.join(b)} -1 -2\n" for b in IN_IDS), IN_IDS),
}  # fmt: skip
FORMS = [
    "tabs",
    "quoted",
    "crlf",
    "utf-16",
    "cp1252",
    "decomposed",
    "blank rows",
    "trailing separator",
]


@pytest.mark.parametrize("shape", PLAIN)
def test_plain_shapes_however_they_are_saved(load, shape):
    assert load(as_text(PLAIN[shape])).rows == BASKETS
    for form in FORMS:
        assert load(SAVED[form](PLAIN[shape])).rows == BASKETS, form


@pytest.mark.parametrize("shape", PLAIN)
def test_plain_shapes_in_many_parts(load, small_parts, shape):
    assert load(as_text(PLAIN[shape])).rows == BASKETS


@pytest.mark.parametrize(
    "text",
    [
        as_text(([",".join(basket)] for basket in BASKETS), quoting=csv.QUOTE_ALL),
        as_text([["Products"], *([",".join(basket)] for basket in BASKETS)]),
        "Items\n" + as_text(BASKETS, delimiter="|"),
        "".join(f"{basket}\n" for basket in BASKETS),
        "@CONVERTED_FROM_TEXT\n"
        + "".join(f"@ITEM={number}={name}\n" for name, number in IDS.items())
        + as_text(IN_IDS, delimiter=" "),
    ],
    ids=["quoted", "with a header", "pipes with a header", "python", "spmf"],
)
def test_a_basket_a_line(load, small_parts, text):
    assert load(text).rows == BASKETS


@pytest.mark.parametrize("shape", ["pipes", "slots", "numbered slots"])
def test_naming_the_layout_gives_the_same_baskets(load, shape):
    assert load(as_text(PLAIN[shape]), layout="baskets").rows == BASKETS


def test_padded_baskets_in_a_frame_or_an_array(write):
    frame = pd.read_csv(write(as_text(padded(BASKETS))), header=None)
    assert Loaded(frame).rows == Loaded(frame.to_numpy()).rows == BASKETS


def suggested(path):
    """The options that the error offers, but for the reading as a plain table or lines."""
    done = CliRunner().invoke(cli, ["inspect", str(path)])
    assert done.exit_code == 1, done.output
    value = r"(?: (?:'[^']*'|(?!if |for |--)[^ ]+?(?=\.?(?: |$))))?"
    offers = re.findall(rf"(?:--[a-z-]+{value} ?)+", " ".join(done.stderr.split()))
    return [
        shlex.split(o) for o in offers if o.strip() not in ("--layout table", "--layout baskets")
    ]


@pytest.mark.parametrize("shape", DOUBTFUL | ODD_TEXTS)
def test_a_doubt_offers_options_that_work_when_pasted(write, tmp_path, shape):
    rows, expected = (DOUBTFUL | ODD_TEXTS)[shape]
    path = write(rows if isinstance(rows, str) else as_text(rows))
    [options] = suggested(path)
    rules = tmp_path / "rules.json"
    arguments = ["mine", str(path), *options, "--filter", "none", "--maxx", "1", "-o", str(rules)]
    assert CliRunner().invoke(cli, [*arguments, "--group-by", "none"]).exit_code == 0
    found, clean = sigmine.load(rules), sigmine.mine(expected, filter="none", maxx=1)
    assert found.data["rows"] == len(expected)
    assert [(str(r), r.count) for r in found] == [(str(r), r.count) for r in clean]


@pytest.mark.parametrize("shape", PLAIN | DOUBTFUL)
def test_saved_rules_read_new_files_of_the_same_shape(load, write, shape):
    rows, expected = DOUBTFUL.get(shape) or (PLAIN[shape], BASKETS)
    options = {
        "continued slots": {"item_column": "SIGN?"},
        "receipt numbers": {"id_column": 1},
        "member and date": {"id_column": ["Member_number", "Date"]},
        "shop": {"id_column": "Name", "item_column": "Lineitem name"},
        "ratings": {"id_column": 1, "item_column": 2},
        "dated lines": {"id_column": 1},
        "spaced ids": {"item_column": "goods", "item_separator": "space"},
        "pivot": {"layout": "onehot"},
    }.get(shape, {})
    saved = Codebook.from_json(
        json.loads(json.dumps(load(as_text(rows), **options).encoding.to_json()))
    )
    new = read(write(as_text(rows[:2]), "new.csv"), ReadOptions(), like=saved)
    first = item_rows(encode(new, saved))[0]
    assert first
    assert set(first) <= set(expected[0])


@pytest.mark.parametrize(
    "cells",
    [
        ["Smith, John", "John, Ann", "Ann, Lee", "Lee, Smith"],
        ["Austin, TX", "Reno, NV", "Austin", "Paris, TX, US"],
        ["Yes, always", "No, never", "Yes", "No"],
        ["[0, 5]", "[5, 10]", "[10, inf]"],
        ["Home|Kitchen", "Home|Garden|Tools", "Toys"],
        ["[deleted]", "[removed]"],
    ],
)
def test_what_only_looks_like_a_list_stays_whole(load, cells):
    loaded = load(as_text([["x", "k"], *([cell, n % 2] for n in range(2) for cell in cells)]))
    assert loaded.items[: len(cells)] == sorted(f"x={cell}" for cell in cells)


def test_a_list_column_has_an_item_for_each_option(load):
    loaded = load("pets,sex\ncat;dog,f\ndog;fish,m\nfish,f\n,m\ndog,f\n")
    assert loaded.rows[0] == ["pets=cat", "pets=dog", "sex=f"]
    cat = loaded.dataset.columns[0]
    assert (cat.question, cat.codes[2], cat.codes[3]) == ("pets", NO_ITEM, MISSING)


def test_options_settle_what_is_a_list(load):
    text = "who,tags\nx,a / b\ny,a / b\nx,a\n"
    assert load(text, item_separator=" / ").rows[0] == ["tags=a", "tags=b", "who=x"]
    assert load(text.replace(" / ", ";"), list_column="tags").rows[0][:2] == ["tags=a", "tags=b"]
    assert "goods=bread|tea" in load("goods,k\nbread|tea,1\n", categorical="goods").items


def test_long_sorted_lists(load):
    rng = random.Random(0)
    baskets = [[f"{letter}{rng.randrange(2)}" for letter in "abcdefghijkl"] for _ in range(30)]
    assert load(as_text([",".join(basket)] for basket in baskets)).rows == baskets


def test_one_stray_cell_does_not_hide_the_lists(load):
    assert load(as_text([*PLAIN["python"], [1, "sold out"]])).rows == [*BASKETS, ["sold out"]]


def test_quotes_and_escapes_within_a_list(load):
    names = ['it\'s, "so"', "a\\b", "é😀"]
    for spell in (repr, json.dumps):
        assert load(as_text([["id", "x"], [1, spell(names)], [2, "[]"]])).rows == [
            sorted(names),
            [],
        ]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("city, state\tg\n" + "Austin, TX\tx\nReno, NV\ty\n" * 9, ["city, state", "g"]),
        ("customer,tags\n" + "x,a;b;c\ny,a;b;c\n" * 9, ["customer", "tags"]),
        ("Report\nage,Response\n" + "30,yes\n40,no\n" * 9, ["age", "Response"]),
        ("a,b,a\n1,2,3\n", ["a", "b", "a (2)"]),
        ("ID,Tea?,Age\n,Response,Response\n" + "1,No,30\n2,Yes,30\n" * 9, ["ID", "Tea?", "Age"]),
        ("ID,Rate,,\n,tea,jam,rice\n" + "1,a,b,a\n2,b,b,a\n" * 9,
         ["ID", "Rate: tea", "Rate: jam", "Rate: rice"]),
        ('Q1,Q2\nTea?,Jam?\n"{""ImportId"":1}","{""ImportId"":2}"\n' + "a,b\n" * 18,
         ["Q1: Tea?", "Q2: Jam?"]),
    ],
)  # fmt: skip
def test_column_names(load, text, columns):
    loaded = load(text)
    assert loaded.source.column_names == columns
    assert loaded.source.rows in (1, 18)


def test_header_rows_can_be_given(load):
    assert load("size,\nmin,max\n1,2\n", header_rows=2).items == ["size: min=1", "size: max=2"]


def test_a_line_may_lack_its_empty_last_field(load):
    text = "a,b,c\n" + "x,u,p\ny,v,q\n" * 9
    loaded = load(text + "x,v\nx,u,p\n")
    assert loaded.rows[18] == ["a=x", "b=v"]
    assert "line 20" in loaded.notes
    for broken in ("x,p\nx,u,p\n", "x,v"):  # a field lost from the middle, and a file cut short
        with pytest.raises(DataError, match="line 20: expected 3 fields but found 2"):
            load(text + broken)


def test_returns_can_be_counted_as_purchases(load):
    text = as_text(PLAIN["returns"])
    assert "Left out 3 lines" in load(text).notes
    assert len(load(text, quantity_column="none").rows) == len(BASKETS) + 2


COUNTED = "ill,sex,Freq\nyes,f,3\nyes,m,0\nno,f,2\nno,m,1\n"


def test_counted_lines_are_their_rows(load, write):
    assert suggested(write(COUNTED)) == [["--count-column", "Freq"]]
    expanded = load("ill,sex\n" + "yes,f\n" * 3 + "no,f\n" * 2 + "no,m\n")
    assert load(COUNTED, count_column="Freq").rows == expanded.rows
    baskets = load('goods,n\n"a,b",2\nb,1\n', count_column="n", list_column="goods")
    assert baskets.rows == [["a", "b"], ["a", "b"], ["b"]]


@pytest.mark.parametrize(
    ("count", "message"),
    [
        ("2.5", "line 2.*Survey weights"),
        ("-1", "not a count"),
        ("", "not a count"),
        ("1e13", "limit"),
    ],
)
def test_what_is_no_count(load, count, message):
    with pytest.raises(DataError, match=message):
        load(COUNTED.replace("3", count), count_column="Freq")


ORDERS = "order,sku,store,day\n1,10,12,Sat\n1,11,12,\n1,20,12,Sat\n2,99,7,Mon\n"
SHELF = "name,sku,aisle\nale,10,beer\nlager,11,beer\ncrisps,20,snacks\n"


def test_a_product_table_names_and_merges_items(load, write):
    loaded = load(ORDERS, items=write(SHELF, "shelf.csv"), item_label="aisle")
    assert loaded.rows == [["beer", "snacks"], ["99"]]
    assert "no name for 1 item" in loaded.notes
    saved = Codebook.from_json(json.loads(json.dumps(loaded.encoding.to_json())))
    new = read(write("order,sku\n5,11\n", "new.csv"), ReadOptions(), like=saved)
    assert item_rows(encode(new, saved)) == [["beer"]]
    assert load("10 20\n11\n", items={"id": [10.0, 11], "n": ["a", "b"]}).rows == [
        ["20", "a"],
        ["b"],
    ]


@pytest.mark.parametrize(
    ("shelf", "label", "error", "message"),
    [
        (SHELF, None, OptionError, "item_label="),
        (SHELF + "stout,10,wine\n", "aisle", DataError, "line 5: '10' is named both"),
        ("sku,aisle\n1,beer\n", "aisle", DataError, "No item of"),
    ],
)
def test_faults_of_a_product_table(load, write, shelf, label, error, message):
    with pytest.raises(error, match=message):
        load(ORDERS, items=write(shelf, "shelf.csv"), item_label=label)


def test_an_orders_own_columns_are_mined_beside_its_items(load):
    assert load(ORDERS, with_=["store", "day"]).rows[0] == ["10", "11", "20", "day=Sat", "store=12"]
    stores = as_text([["order", "item", "store"], *([n, item, n % 20] for n, item in LINES)])
    assert "store=12" in load(stores, with_="store").items
    with pytest.raises(OptionError, match=r"line 4: column 'day' varies within an order"):
        load(ORDERS.replace("20,12,Sat", "20,12,Sun"), with_="day")
    with pytest.raises(OptionError, match="is for baskets"):
        load("a,b\nx,y\n", with_="a")


def test_strings_that_are_no_paths():
    with pytest.raises(DataError, match="a list of lists"):
        Loaded(["tea,milk", "beer", "beer"])


@pytest.mark.parametrize("seed", range(20))
def test_repeated_measurements_stay_a_table(load, seed):
    rng = random.Random(seed)
    values = rng.choice([range(100), ["low", "mid", "high"], [0, 1]])
    weeks = padded(
        [rng.choices(values, k=rng.randint(1, 4)) for _ in range(80)] + [[values[0]] * 4]
    )
    rows = [
        ["patient_id", "week1", "week2", "week3", "week4"],
        *([n, *w] for n, w in enumerate(weeks)),
    ]
    assert load(as_text(rows)).layout == "table"
