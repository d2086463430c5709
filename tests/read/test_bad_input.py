"""A fault is an error that says where it is. No input gives a traceback."""

import contextlib
import csv
import gzip
import io
import random
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sigmine.columns.records import Records
from sigmine.errors import DataError, OptionError, ResourceError, SigmineError
from sigmine.options.reading import MAX_COLUMNS, MAX_FIELD_BYTES, ReadOptions
from sigmine.parallel import memory
from tests.read.test_exports import PLAIN
from tests.read.test_formats import COLUMNS, workbook
from tests.read.test_names_file import DATA, NAMES
from tests.reading import Loaded, as_text, basket_rows, table_rows

TABLE = as_text(table_rows())
FAULTS = {
    "is empty": "\n \n",
    "has no rows of data": "a,b\n",
    "line 3: expected 2 fields but found 3": "a,b\n1,2\n3,4,5\n6,7\n",
    "line 5: expected 2 fields but found 1": 'a,b\r\n"x\r\ny",2\r\n\r\n3\r\n6,7\r\n',
    "line 2: expected 2 fields but found 3": "a,b\n1,2,3\n4,5,6\n",
    "line 3: a quote opens here and is not closed": 'a,b\n1,2\n3,"x\n4,y\n',
    "line 2: a quote opens here": 'a,b\n3,"x\n4,"y"\n',
    "line 62: the header is repeated": TABLE + TABLE,
    "damaged or cut short": gzip.compress(TABLE.encode())[:-20],
    "line 70062: the text is not valid utf-8": TABLE.encode() + b",,,,,\n" * 70_000 + b"\xe9,\n",
    "line 2: a field is longer than the limit": "a,b\n1," + "x" * (MAX_FIELD_BYTES + 1),
    "line 1: the line has more than the limit": "1," * (MAX_COLUMNS + 1),
    "as Parquet": b"PAR1\x15 and no more",
    "as a workbook": b"PK\x03\x04 and no more",
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults(load, message):
    with pytest.raises(DataError, match=message):
        load(FAULTS[message])


def test_lines_are_counted_across_blocks(load, small_parts):
    text = as_text(table_rows(300), lineterminator="\r\n") + "\r\nOslo,old,,,,\r\n"
    with pytest.raises(DataError, match="line 303, column 'age'"):
        load(text)


def test_missing_paths(tmp_path):
    with pytest.raises(DataError, match=r"Cannot read .*absent\.csv: No such file"):
        Loaded(tmp_path / "absent.csv")
    with pytest.raises(DataError, match="folder with no Parquet files"):
        Loaded(tmp_path)


@pytest.mark.parametrize(
    "options",
    [
        {"bins": 1},
        {"bins": 2.5},
        {"bins": 101},
        {"cuts": 101},
        {"cut": "bmi"},
        {"order": "size=S,M,S"},
        {"layout": "wide"},
        {"delimiter": "ab"},
        {"item_label": "name"},
        {"item_separator": ""},
        {"delimiter": "\udcff"},
        {"encoding": "rot13"},
        {"max_basket_size": 0},
        {"max_basket_size": "3"},
        {"layout": "table", "item_column": "a"},
    ],
)
def test_impossible_options(options):
    with pytest.raises(OptionError):
        ReadOptions(**options)


def test_data_too_large_for_memory_is_refused_while_it_is_read(load, monkeypatch, small_parts):
    monkeypatch.setattr(memory, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(memory, "free_memory", lambda: 1200)
    with pytest.raises(ResourceError, match=r"first 1\d\d rows.*About 100 such rows would fit"):
        load(as_text(table_rows(1000)))


def test_fields_are_those_that_the_csv_module_wrote():
    for seed in range(300):
        rng = random.Random(seed)
        rows = [
            ["x" + "".join(rng.choices('ab,"\n é', k=rng.randrange(40))) + "x" for _ in range(size)]
            for size in rng.choices(range(1, 5), k=5)
        ]
        text = as_text(rows, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).encode()
        cut = rng.randrange(len(text))
        first = Records(text[:cut], ",", 1, False)
        second = Records(first.rest + text[cut:], ",", first.next_line, True)
        assert [part.cells(n) for part in (first, second) for n in range(len(part))] == rows, seed
        assert second.next_line == text.count(b"\n") + 2, seed


def mutate(content, rng):
    content = bytearray(content)
    insertions = [*(bytes([byte]) for byte in b',;"\n\r\t \0\xff<=:.-e0'), b"Total", b"inf", b""]
    for _ in range(rng.choice([1, 2, 8, 40])):
        at = rng.randrange(len(content) + 1)
        content[at : at + rng.choice([0, 0, 1, 5, 200])] = rng.choice(insertions)
    return bytes(content)


def parquet():
    sink = io.BytesIO()
    pq.write_table(pa.table(COLUMNS), sink)
    return sink.getvalue()


SEEDS = {
    "table": lambda: as_text(table_rows(14)).encode(),
    "baskets": lambda: as_text(basket_rows(8)).encode(),
    "long": lambda: b"order,item\n1,a\n1,b\n2,a\n",
    "onehot": lambda: b",a,b\n0,True,False\n1,True,True\n",
    "lists": lambda: as_text(PLAIN["python"][:14]).encode(),
    "pipes": lambda: as_text(PLAIN["titled"][:14]).encode(),
    "slots": lambda: as_text(PLAIN["short slots"][:14]).encode(),
    "returns": lambda: as_text(PLAIN["returns"][:14]).encode(),
    "survey": lambda: b"ID,Rate,,n\n,tea,jam,\n" + b"1,a,x,2\n2,b,,1\n,,,\n" * 4,
    "spmf": lambda: b"@ITEM=1=a\n@ITEM=2=b\n1 2\n2\n",
    "utf-16": lambda: as_text(table_rows(5)).encode("utf-16"),
    "gzip": lambda: gzip.compress(TABLE.encode(), mtime=0),
    "parquet": parquet,
    "xlsx": lambda: workbook(Sheet=table_rows(5)),
}
OPTIONS = [{}] * 4 + [{"no_header": True}, {"bins": 0}, {"ignore_case": True}, {"delimiter": " "}]
OPTIONS += [{"layout": layout} for layout in ("table", "baskets", "long", "onehot")]
OPTIONS += [{"id_column": 1}, {"item_column": 2}, {"header_rows": 2}, {"list_column": "*"}]
OPTIONS += [{"count_column": 4}, {"tick_box": "*"}, {"id_column": [1, 2]}, {"with_": 1}]
ROUNDS = 120


@pytest.mark.parametrize("kind", SEEDS)
def test_mutated_files_give_items_or_a_clear_error(load, kind):
    content = SEEDS[kind]()
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        with contextlib.suppress(SigmineError):
            loaded = load(mutate(content, rng), **rng.choice(OPTIONS))
            assert {item for row in loaded.rows for item in row} == set(loaded.items), seed


def test_mutated_sheets_give_items_or_a_clear_error(load):
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet=table_rows(3)))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for seed in range(ROUNDS):
        rng, content = random.Random(seed), io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, member in members.items():
                archive.writestr(name, mutate(member, rng) if "sheet1" in name else member)
        with contextlib.suppress(SigmineError):
            loaded = load(content.getvalue())
            assert {item for row in loaded.rows for item in row} == set(loaded.items), seed


def test_mutated_names_files_give_items_or_a_clear_error(load, write):
    for seed in range(3 * ROUNDS):
        names = write(mutate(NAMES.encode(), random.Random(seed)), "shop.nam")
        with contextlib.suppress(SigmineError):
            loaded = load(DATA, names=names)
            assert {item for row in loaded.rows for item in row} == set(loaded.items), seed


def test_a_file_named_twice_is_refused(write):
    path = write("a,b\nx,y\n")
    with pytest.raises(OptionError, match="count twice"):
        Loaded([path, f"{path.parent}/./{path.name}"])


def test_json_is_not_mined_as_text(load):
    with pytest.raises(DataError, match="is JSON"):
        load('{"a": 1,\n"b": 2}', "rules.json")
