"""Workbooks, Parquet, several files and Python objects give the items that a CSV file does."""

import io
import subprocess
import sys
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse
from xopen import xopen

from sigmine.errors import DataError, OptionError
from sigmine.options.reading import ReadOptions
from sigmine.read.reader import read
from tests.reading import Loaded, as_text, basket_rows, table_rows

HEADER, *TYPED = table_rows()
for row in TYPED:
    row[2], row[3] = date.fromisoformat(row[2]), row[3] == "true"
for place in range(len(HEADER)):
    TYPED[place][place] = None
COLUMNS = {name: [row[place] for row in TYPED] for place, name in enumerate(HEADER)}


@pytest.fixture
def clean(load):
    return load(as_text([HEADER, *TYPED])).rows


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pa.table,
        pd.DataFrame,
        pl.DataFrame,
        pl.LazyFrame,
        lambda columns: pa.table(columns).to_reader(max_chunksize=7),
        lambda columns: pd.DataFrame(columns).convert_dtypes(),
        lambda columns: pd.DataFrame(columns, dtype=object),
        lambda columns: pd.DataFrame(columns).astype(
            {"city": "category", "spend": "float32", "joined": "datetime64[ns]"}
        ),
        lambda columns: pl.DataFrame(columns).cast({"city": pl.Categorical}),
    ],
)
def test_frames(clean, make):
    assert Loaded(make(COLUMNS)).rows == clean


def test_odd_columns_of_a_frame():
    frame = pd.DataFrame({"mixed": [1, "a"], "cut": pd.cut([1, 9], [0, 5, 10])}, index=["p", "q"])
    loaded = Loaded(frame)
    assert loaded.rows == [["cut=(0, 5]", "mixed=1"], ["cut=(5, 10]", "mixed=a"]]
    assert loaded.source.row_ids() == ["p", "q"]
    with pytest.raises(DataError, match="column 'a': values of type 'struct"):
        Loaded(pa.table({"a": [{"b": 1}]}))


def test_a_blank_row_of_a_frame_is_a_row_only_on_request():
    frame = {"a": ["x", None, "y"], "b": [1.0, np.nan, 2.0]}
    assert read(frame, ReadOptions()).rows == 2
    assert read(frame, ReadOptions(), keep_blank_rows=True).rows == 3


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        pd.Series,
        pl.Series,
        pa.array,
        lambda baskets: [set(basket) for basket in baskets],
        lambda baskets: pa.table({"items": baskets}),
    ],
)
def test_lists_of_baskets(make):
    assert Loaded(make([*basket_rows(), []])).rows == [*basket_rows(), []]


@pytest.mark.parametrize("make", [np.array, scipy.sparse.csr_array, scipy.sparse.coo_matrix])
def test_one_hot_matrices(make):
    ticks = np.array([[True, False, True], [False, False, False]])
    assert Loaded(make(ticks)).rows == [["c1", "c3"], []]


@pytest.mark.parametrize("dtype", [float, np.float32, int, object, str])
def test_arrays(dtype):
    assert Loaded(np.array([[1, 2], [3, 2]], dtype)).rows == [["c1=1", "c2=2"], ["c1=3", "c2=2"]]


@pytest.mark.parametrize(
    "data", [5, None, b"ab", [], [["a"], "b"], [[["a"]]], np.zeros((0, 2)), {}]
)
def test_other_objects_are_refused(data):
    with pytest.raises(DataError):
        Loaded(data)


def test_workbooks(load, clean):
    content = workbook(Notes=[["a", "b"], [1, 2]], Sales=[["Report"], [], HEADER, *TYPED])
    assert load(content, "a.xlsx", sheet="Sales").rows == clean
    assert load(content, "a.xlsx", sheet=2).rows == clean
    assert "sheet= chooses another: 'Sales'" in load(content, "a.xlsx").notes
    assert load(workbook(Till=basket_rows()), "a.xlsx").rows == basket_rows()
    with pytest.raises(OptionError, match=r"no sheet 'Sale'. It has 'Notes', 'Sales'"):
        load(content, "a.xlsx", sheet="Sale")


def test_a_message_gives_the_row_of_the_sheet(load):
    rows = [[], [], ["x", "y"], *([n * 2, "k"] for n in range(12)), ["oops", "k"]]
    with pytest.raises(DataError, match="line 16, column 'x'"):
        load(workbook(Sheet=rows), "a.xlsx")


def test_workbooks_past_the_limits(load, monkeypatch):
    with pytest.raises(DataError, match="spans 5,001 rows and 16,000 columns"):
        load(workbook(Sheet=[["a"], *[[]] * 4999, {16000: "far"}]), "a.xlsx")
    monkeypatch.setattr("sigmine.read.stores.workbook.MAX_WORKBOOK_BYTES", 10_000)
    with pytest.raises(DataError, match="unpacks to more than the limit"):
        load(workbook(Sheet=[["a" * 20_000]]), "a.xlsx")


def test_parquet_files_and_folders(tmp_path, clean):
    table = pa.table(COLUMNS)
    pq.write_table(table, tmp_path / "whole")
    assert Loaded(tmp_path / "whole").rows == clean
    (folder := tmp_path / "parts").mkdir()
    (folder / "_SUCCESS").touch()
    pq.write_table(table[:25], folder / "0.parquet")
    pq.write_table(table[25:].select(HEADER[::-1]), folder / "1.parquet")
    assert Loaded(folder).rows == clean
    pq.write_to_dataset(table, tmp_path / "by_city", partition_cols=["city"])
    assert sorted(Loaded(tmp_path / "by_city").rows) == sorted(clean)


def test_several_files(write, clean):
    first = write(as_text([HEADER, *TYPED[:20]]), "1.csv")
    second = write(as_text((row[::-1] for row in [HEADER, *TYPED[20:]]), delimiter="\t"), "2.tsv")
    assert Loaded([first, second]).rows == clean
    with pytest.raises(DataError, match=r"3\.csv does not have the same columns.*'age'"):
        Loaded([first, write("city,town\nOslo,x\n", "3.csv")])
    assert Loaded([write("a b\nc\n", "1"), write("c,d\n", "2")]).rows == [
        ["a", "b"],
        ["c"],
        ["c", "d"],
    ]


def test_zstd(tmp_path, clean):
    with xopen(tmp_path / "data.csv.zst", "wt", threads=0) as file:
        file.write(as_text([HEADER, *TYPED]))
    assert Loaded(tmp_path / "data.csv.zst").rows == clean


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_standard_input_imports_only_what_it_needs(environment, kind):
    sink = io.BytesIO()
    pq.write_table(pa.table({"a": ["x", None], "b": [1.5, 2.0]}), sink)
    script = (
        "import sys, sigmine; rows = sigmine.inspect('-').rows\n"
        "print(rows, *sorted({'pandas', 'pyarrow', 'chardet', 'clevercsv'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=b"a,b\nx,1.5\n,2\n" if kind == "csv" else sink.getvalue(),
        capture_output=True,
        env=environment,
    )
    assert done.stdout.split() == [b"2"] + [b"pyarrow"] * (kind == "parquet"), done.stderr
