"""What Parquet files, folders, frames, workbooks and archives hold beyond plain cells."""

import bz2
import contextlib
import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import uuid
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.chart import BarChart

import sigmine
from sigmine.errors import DataError, ResourceError
from sigmine.items.dataset import MISSING
from tests.reading import Loaded

PLAIN = pd.DataFrame({"g": list("xyxy") * 6, "h": list("ppqq") * 6})
FRAMES = {
    "repeated index": pd.concat([PLAIN[:3], PLAIN[:5]]),
    "named index": PLAIN.set_index("g"),
    "two levels": PLAIN.assign(k=range(24)).set_index(["k", "g"]),
    "grouped": PLAIN.groupby("g")["h"].agg(list).to_frame(),
    "categorical digits": PLAIN.assign(zip=pd.Categorical(map(str, range(100, 124)))),
    "categorical numbers": PLAIN.assign(zip=pd.Categorical(range(100, 124))),
}


@pytest.fixture
def parquet(tmp_path):
    def write(table, name="data.parquet", **options):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(table), path, **options)
        return path

    return write


def link(path, target):
    with contextlib.suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("links cannot be made here")


@pytest.mark.parametrize("name", FRAMES)
def test_a_parquet_file_gives_what_its_frame_gives(parquet, name):
    frame = FRAMES[name]
    stored, held = Loaded(parquet(frame)), Loaded(frame)
    assert stored.rows == held.rows == Loaded(frame.reset_index(drop=True)).rows
    assert "zip" not in frame or "zip=117" in stored.items
    if not isinstance(frame.index, pd.RangeIndex):
        assert list(stored.source.row_ids()) == list(held.source.row_ids())


def test_an_option_can_name_a_stored_index(parquet):
    lines = pd.DataFrame({"item": list("abac")}, pd.Index([7, 7, 8, 8], name="visit"))
    assert "stored index 'visit'" in Loaded(parquet(lines)).notes
    for data in (lines, parquet(lines)):
        assert Loaded(data, id_column="visit", item_column="item").rows == [["a", "b"], ["a", "c"]]


def test_an_ordered_categorical_keeps_its_order(parquet):
    frame = PLAIN.assign(size=pd.Categorical(list("LSM") * 8, list("SML"), ordered=True))
    for data in (frame, parquet(frame)):
        assert Loaded(data).source.column("size").declared.order == ("S", "M", "L")


def test_int96_dates_may_lie_far_ahead(parquet):
    days = pa.array([datetime(9999, 12, 31), datetime(1500, 1, 1)], pa.timestamp("us"))
    path = parquet({"to": days}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert Loaded(path).items == ["to=1500-01-01", "to=9999-12-31"]


@pytest.mark.parametrize(
    "odd",
    [
        [{"k": 1}] * 24,
        [[[1]]] * 24,
        [[0.5, 0.25]] * 24,
        pa.array([[("k", 1)]] * 24, pa.map_(pa.string(), pa.int8())),
        pa.array([uuid.UUID(int=2**127 + n).bytes for n in range(24)], pa.uuid()),
        [bytes([255, n]) for n in range(24)],
        pa.array(pd.period_range("2024-01", periods=24, freq="M")),
    ],
)
def test_a_column_that_cannot_be_items_is_left_out(parquet, odd):
    path = parquet({"odd": odd, **PLAIN})
    assert Loaded(path).rows == Loaded(PLAIN).rows
    assert "'odd'" in Loaded(path).notes
    assert list(sigmine.mine(path, exclude="odd")) == list(sigmine.mine(PLAIN))


@pytest.mark.parametrize(
    "array",
    [
        pa.array([1, None, 2], pa.uint8()),
        pa.array(np.array([1, 0, 2], np.float16), mask=np.array([False, True, False])),
        pa.array([b"1", None, b"2"], pa.binary_view()),
        pa.array([9, 1, None, 2])[1:],
        pa.RunEndEncodedArray.from_arrays([1, 2, 3], [1, None, 2]),
    ],
)
def test_arrow_types_spell_values_alike(array):
    loaded = Loaded(pa.table({"n": array, "g": list("xyx")}))
    assert loaded.rows == [["g=x", "n=1"], ["g=y"], ["g=x", "n=2"]]


@pytest.mark.parametrize("step", [1, 10**9, 10**13, 10**15])
@pytest.mark.usefixtures("small_parts")
def test_whole_numbers_give_what_their_text_gives(load, step):
    rng = np.random.default_rng(0)
    lines = pd.DataFrame(
        {name: rng.integers(-12, 99, 3000) * step for name in ("order_id", "item")}
    )
    held, written = Loaded(lines), load(lines.to_csv(index=False))
    assert (held.layout, held.rows) == ("long", written.rows)
    assert held.source.row_ids() == written.source.row_ids()
    assert (
        Loaded(lines, layout="table").rows == load(lines.to_csv(index=False), layout="table").rows
    )


def test_long_whole_numbers_stay_apart():
    assert Loaded({"n": [2**60, 2**60 + 1]}).items == [f"n={2**60}", f"n={2**60 + 1}"]


@pytest.mark.parametrize("kind", [pa.list_, pa.large_list, pa.list_view])
def test_lists_beside_other_columns_are_a_list_column(kind):
    tags = pa.array([["z"], ["a, b", None, "c"], [], None, ["c"]], kind(pa.string()))[1:]
    loaded = Loaded(pa.table({"g": list("xyxy"), "tags": tags}))
    assert loaded.rows == [["g=x", "tags=a, b", "tags=c"], ["g=y"], ["g=x"], ["g=y", "tags=c"]]


def test_a_column_of_dates_keeps_later_times():
    moments = [date(2024, 1, 1), datetime(2024, 1, 1, 9), datetime(2024, 1, 1, 17)]
    assert len(Loaded(pd.DataFrame({"at": moments})).items) == 3


@pytest.mark.parametrize("hold", [list, pd.Series, lambda rows: pd.DataFrame({"items": rows})])
@pytest.mark.parametrize("basket", [list, frozenset, np.array])
@pytest.mark.parametrize("nothing", [None, np.nan, pd.NA])
def test_baskets_of_any_kind_and_missing_ones(hold, basket, nothing):
    rows = [basket(["a", "b"]), nothing, basket(["b"])]
    assert Loaded(hold(rows)).rows == [["a", "b"], [], ["b"]]


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ("_delta_log/00000000000000000000.json", "Delta Lake"),
        ("metadata/v1.metadata.json", "Iceberg"),
        (".hoodie/hoodie.properties", "Hudi"),
    ],
)
def test_a_table_with_a_log_is_refused_by_name(parquet, tmp_path, log, name):
    part = parquet(PLAIN, "table/data/year=2024/0.parquet")
    (path := tmp_path / "table" / log).parent.mkdir()
    path.touch()
    for data in (part, *part.parents[:4]):
        with pytest.raises(DataError, match=name):
            Loaded(data)


def test_linked_and_extensionless_parts_are_read(parquet, tmp_path):
    folder = parquet(PLAIN[:4], "table/000000_0").parent
    (folder / "empty_$folder$").touch()
    link(folder / "000001_0", parquet(PLAIN[4:9], "elsewhere"))
    link(folder / "more", parquet(PLAIN[9:], "other/000002_0").parent)
    assert Loaded(folder).rows == Loaded(PLAIN).rows
    for target, complaint in ((folder / "more", "count twice"), (tmp_path / "gone", "Cannot read")):
        link(folder / "next", target)
        with pytest.raises(DataError, match=complaint):
            Loaded(folder)
        (folder / "next").unlink()


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in [["segment", "g"], ["gold", "x"], ["#N/A", "y"], ["#REF!", "x"], ["#DIV/0!", "y"]]:
        book.active.append(row)
    return book


def saved(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_workbook_has_missing_cells_for_errors(load, book):
    assert book.active["A4"].data_type == "e"
    report = load(saved(book), "a.xlsx")
    assert report.source.labels("segment")[0].tolist() == [0, -1, -1, -1]
    assert report.dataset.columns[0].codes[1:].tolist() == [MISSING] * 3


def test_a_workbook_opens_at_its_first_visible_worksheet(load, book):
    expected = load(saved(book), "a.xlsx").rows
    hidden = book.create_sheet("Lookups", 0)
    hidden.sheet_state, hidden["A1"], hidden["A2"], hidden["XFD9999"] = "hidden", "k", "v", "far"
    book.create_chartsheet("Chart", 0).add_chart(BarChart())
    book.active = 2
    loaded = load(saved(book), "a.xlsx")
    assert (loaded.rows, "Lookups" in loaded.notes) == (expected, False)


def test_a_workbook_with_a_stray_far_cell_is_refused(load, book):
    book.active["AU1048576"] = "stray"
    with pytest.raises(DataError, match="spans 1,048,576 rows and 47 columns, but has only 11"):
        load(saved(book), "a.xlsx")


def test_a_workbook_must_fit_in_memory(load, book, monkeypatch):
    monkeypatch.setattr("sigmine.parallel.memory.free_memory", lambda: 2**25)
    book.active["B900000"] = "far"
    with pytest.raises(ResourceError, match="needs about 58 MB"):
        load(saved(book), "a.xlsx")


HALVES = b"a,b\n" + b"x,p\n" * 300, b"y,q\n" * 200


@pytest.mark.parametrize("packer", [lzma, bz2, gzip])
@pytest.mark.usefixtures("small_parts")
class TestStreams:
    @pytest.mark.parametrize("padding", [0, 4, 400])
    def test_all_are_read(self, load, packer, padding):
        pieces = [b"", HALVES[0][:2], HALVES[0][2:], HALVES[1]]
        content = b"".join(packer.compress(piece) + bytes(padding) for piece in pieces)
        assert load(content, "packed").rows == load(b"".join(HALVES)).rows

    def test_damage_in_a_later_one_is_an_error(self, load, packer):
        first, second = map(packer.compress, HALVES)
        for damaged in (b"?" + second[1:], second[:3], second[:-3], second[:20] + second[21:]):
            with pytest.raises(DataError, match="damaged or cut short"):
                load(first + damaged, "packed")


@pytest.mark.parametrize("format", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_a_tar_archive_is_refused(write, tmp_path, format, mode):
    with tarfile.open(tmp_path / "archive", mode, format=format) as archive:
        archive.add(write(HALVES[0]), "data.csv")
    with pytest.raises(DataError, match="is a tar archive"):
        Loaded(tmp_path / "archive")


@pytest.mark.parametrize("pack", [bytes, lzma.compress, bz2.compress, gzip.compress])
def test_standard_input_loses_no_rows(environment, pack):
    script = "import sigmine; print(sigmine.inspect('-').rows)"
    content = pack(HALVES[0]) + pack(HALVES[1] * 100)
    done = subprocess.run(
        [sys.executable, "-c", script], input=content, capture_output=True, env=environment
    )
    assert int(done.stdout) == 20_300
