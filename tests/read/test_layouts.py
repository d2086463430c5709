"""Plain cases are recognised, and doubtful ones name the option that settles them."""

import random

import pytest

from sigmine.errors import DataError, OptionError
from tests.reading import as_text, basket_rows, table_rows

BASKETS = basket_rows()
PRODUCTS = sorted({item for basket in BASKETS for item in basket})
LINES = [[number, item] for number, basket in enumerate(BASKETS, 100) for item in basket]


def padded(baskets):
    width = max(map(len, baskets))
    return [[*basket, *[""] * (width - len(basket))] for basket in baskets]


def one_hot(yes, no):
    return [PRODUCTS] + [[yes if item in basket else no for item in PRODUCTS] for basket in BASKETS]


@pytest.mark.parametrize(
    ("rows", "name", "options"),
    [
        (BASKETS, "data.csv", {}),
        (BASKETS, "data.itl", {}),
        (padded(BASKETS), "data.csv", {}),
        ([[f"Item {n}" for n in range(1, 6)], *padded(BASKETS)], "data.csv", {}),
        ([basket + basket[:1] for basket in BASKETS], "data.csv", {}),
        (LINES, "data.idi", {}),
        (LINES, "data.csv", {"layout": "long"}),
        (LINES, "data.csv", {"id_column": 1, "item_column": "2", "no_header": True}),
        ([["Invoice No", "Product"], *LINES, *LINES], "data.csv", {}),
        ([["x", "what", "who"], *(["-", b, a] for a, b in LINES)], "data.csv",
         {"id_column": "who", "item_column": "what"}),
        (one_hot("True", "False"), "data.csv", {}),
        ([[n or "order", *row] for n, row in enumerate(one_hot(True, False))], "data.csv", {}),
        (one_hot(1, 0), "data.csv", {"layout": "onehot"}),
        (one_hot(2.0, ""), "data.csv", {"layout": "onehot"}),
        (one_hot("Yes", "no"), "data.csv", {"layout": "onehot"}),
        ([[n or "id", *row] for n, row in enumerate(one_hot(1, 0))], "d.csv", {"layout": "onehot"}),
    ],
)  # fmt: skip
def test_every_layout_gives_the_same_baskets(load, rows, name, options):
    assert load(as_text(rows), name, **options).rows == BASKETS


def test_order_lines_in_any_sequence(load):
    shuffled = random.Random(0).sample(LINES, len(LINES))
    assert sorted(load(as_text([["order", "item"], *shuffled])).rows) == sorted(BASKETS)


def test_spaces_separate_baskets_when_nothing_else_does(load):
    assert load('1  2 3 \n 2 "a b"\n').rows == [["1", "2", "3"], ["2", "a b"]]


def test_numbers_between_spaces_are_a_table_only_when_that_is_plain(load):
    assert load("1 2\n3 4\n").layout == "baskets"
    assert load("1 2\n3 4\n", no_header=True).rows == [["c1=1", "c2=2"], ["c1=3", "c2=4"]]
    assert load("x y\n1 2\n3 4\n").rows == [["x=1", "y=2"], ["x=3", "y=4"]]


def test_an_all_false_row_is_a_row(load):
    assert load("a,b\n1,0\n0,0\n", layout="onehot").rows == [["a"], []]


def test_zeros_and_ones_stay_a_table(load):
    assert load("a,b\n1,0\n0,0\n").rows == [["a=1", "b=0"], ["a=0", "b=0"]]
    assert "layout='onehot'" in load(as_text(one_hot(1, 0))).notes


def test_one_row_an_order_is_a_table(load):
    rows = [["order_id", "product", "region"], *([n, "tea", "north"] for n in range(50, 70))]
    assert load(as_text(rows)).items == ["product=tea", "region=north"]


@pytest.mark.parametrize("remark", ["ok", ""])
def test_an_unnamed_last_column_does_not_make_baskets(load, remark):
    loaded = load("a,b,\n" + f"x,y,late\nx,z,{remark}\n" * 5)
    assert loaded.rows[0] == ["a=x", "b=y", "c3=late"]


def test_a_column_is_found_in_any_letter_case(load):
    assert load("WHO,WHAT\n1,a\n1,b\n", id_column="who", item_column="what").rows == [["a", "b"]]


@pytest.mark.parametrize("header", ["0,1,2", "name,2023,2024"])
def test_numbered_columns_are_a_header(load, header):
    assert len(load(f"{header}\n1,0,2\n0,2,1\n").rows) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_text(table_rows()[1:]), "line 1: .* looks like data.*no_header=True"),
        ("a,b\nb,c\nc,a\na,c\n", "looks like data.*layout='baskets'"),
        (as_text(table_rows()) + "Oslo,3\n", "line 62: expected 6 fields but found 2"),
        (as_text([["who", "what"], *LINES]), "table or order lines.*id_column='who'"),
        ("order,sku,description\n1,a,x\n1,b,y\n", "item_column='sku'.*also be in 'description'"),
        ("".join(f"{n // 2} p{n % 3}\n" for n in range(20)), "order lines, or baskets"),
        ("Till 4, May\n\n" + as_text(BASKETS), "line 1: .* may be a title"),
    ],
)
def test_doubts_are_named(load, text, message):
    with pytest.raises(DataError, match=message):
        load(text)


def test_layout_table_settles_a_header_that_looks_like_data(load):
    assert load("a,b\nb,c\nc,a\n", layout="table").rows == [["a=b", "b=c"], ["a=c", "b=a"]]


def test_order_lines_need_their_columns(load):
    with pytest.raises(OptionError, match="id_column= and a different item_column="):
        load("a,b,c\nx,y,z\n", layout="long")
    with pytest.raises(OptionError, match=r"no column 'ordre'. Did you mean 'order'"):
        load("order,item\n1,x\n", id_column="ordre", item_column="item")


def test_order_lines_without_an_item_or_an_order(load):
    loaded = load("order,item\n1,x\n1,\n2,NONE\n", missing=["NONE"])
    assert loaded.rows == [["x"], []]
    assert "No item is named on 1 order line" in loaded.notes
    with pytest.raises(DataError, match="line 3: column 'order' names no order"):
        load("order,item\n1,x\n,y\n")


def test_a_one_hot_cell_must_be_true_or_false(load):
    with pytest.raises(DataError, match="line 3, column 'b': 'maybe' is not true"):
        load("a,b\n1,0\n0,maybe\n", layout="onehot")


def test_outsized_baskets_are_pointed_out_and_can_be_dropped(load):
    text = "1 2\n" * 200 + " ".join(map(str, range(80)))
    assert "1 basket of more than 50 items" in load(text).notes
    trimmed = load(text, max_basket_size=50)
    assert (len(trimmed.rows), trimmed.items) == (200, ["1", "2"])
    assert "Left out 1 basket" in trimmed.notes


def random_baskets(rng):
    names = [f"{rng.choice(['', 'p'])}{n}" for n in range(rng.choice([6, 30, 3000]))]
    weights = [1 / rank for rank in range(1, len(names) + 1)]
    largest = rng.choice([3, 6, 15])
    baskets = [
        list(dict.fromkeys(rng.choices(names, weights, k=rng.randint(1, largest))))
        for _ in range(rng.choice([30, 300]))
    ]
    baskets = list(map(sorted, baskets)) if rng.random() < 0.5 else baskets
    return padded(baskets) if rng.random() < 0.5 else baskets


def random_table(rng):
    kinds = [["yes", "no"], list("abcdef"), range(5), range(1000), ["x"], ["north", "south"]]
    columns = rng.choices(rng.sample(kinds, rng.randint(1, 4)), k=rng.randint(2, 8))
    blank = rng.choice([0, 0, 0.05, 0.4])
    sparse = rng.choice([range(1, len(columns)), [len(columns) - 1]])
    return [[f"q{n}" for n in range(len(columns))]] + [
        ["" if n in sparse and rng.random() < blank else rng.choice(values)
         for n, values in enumerate(columns)]
        for _ in range(rng.choice([4, 30, 300]))
    ]  # fmt: skip


@pytest.mark.parametrize(("make", "layout"), [(random_baskets, "baskets"), (random_table, "table")])
def test_random_files_are_recognised_or_doubted(load, make, layout):
    doubted = 0
    for seed in range(200):
        try:
            assert load(as_text(make(random.Random(seed)))).layout == layout, seed
        except DataError as error:
            assert "layout=" in str(error), seed  # noqa: PT017
            doubted += 1
    assert doubted <= 4


def test_a_title_right_above_baskets_is_pointed_out(load):
    baskets = as_text(basket_rows())
    assert "'Sales report' shares no item" in load("Sales report\n" + baskets).notes
    assert not load(baskets).notes
