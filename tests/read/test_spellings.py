"""Every ordinary way of saving a file gives the items of the clean one."""

import bz2
import csv
import gzip
import lzma
import unicodedata
from datetime import date

import pytest

from tests.reading import as_text, basket_rows, table_rows

ORDER_LINES = [["order", "item"]] + [
    [number, item] for number, basket in enumerate(basket_rows(), 100) for item in basket
]
SAMPLES = {"table": table_rows(), "baskets": basket_rows(), "long": ORDER_LINES}


def with_line(rows, line):
    return as_text(rows[:9]) + line + as_text(rows[9:])


SAVED = {
    "semicolons": lambda rows: as_text(rows, delimiter=";"),
    "tabs": lambda rows: as_text(rows, delimiter="\t"),
    "pipes": lambda rows: as_text(rows, delimiter="|"),
    "separator hint": lambda rows: "sep=;\n" + as_text(rows, delimiter=";"),
    "quoted": lambda rows: as_text(rows, quoting=csv.QUOTE_ALL),
    "spaced quotes": lambda rows: as_text(rows, quoting=csv.QUOTE_ALL).replace(",", " , "),
    "spaces": lambda rows: as_text([f" {cell} " for cell in row] for row in rows),
    "no-break spaces": lambda rows: as_text(rows).replace(" ", "\xa0").replace(",", "\xa0,"),
    "crlf": lambda rows: as_text(rows, lineterminator="\r\n"),
    "cr": lambda rows: as_text(rows, lineterminator="\r"),
    "no last line end": lambda rows: as_text(rows).rstrip(),
    "bom": lambda rows: as_text(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: as_text(rows).encode("utf-16"),
    "utf-16 without bom": lambda rows: as_text(rows).encode("utf-16-le"),
    "cp1252": lambda rows: as_text(rows).encode("cp1252"),
    "decomposed": lambda rows: unicodedata.normalize("NFD", as_text(rows)),
    "blank rows": lambda rows: "\n" + with_line(rows, '\n  \n,,,\n"",""\n') + "\n\n",
    "nul": lambda rows: with_line(rows, "\0"),
    "trailing separator": lambda rows: as_text([*row, ""] for row in rows),
    "gzip": lambda rows: gzip.compress(as_text(rows).encode()),
    "bzip2": lambda rows: bz2.compress(as_text(rows).encode()),
    "xz": lambda rows: lzma.compress(as_text(rows).encode()),
}


@pytest.mark.parametrize("layout", SAMPLES)
@pytest.mark.parametrize("form", SAVED)
def test_saved_forms(load, layout, form):
    clean, saved = load(as_text(SAMPLES[layout])), load(SAVED[form](SAMPLES[layout]))
    assert saved.layout == layout
    assert saved.rows == clean.rows


@pytest.mark.parametrize("layout", SAMPLES)
@pytest.mark.parametrize("form", ["crlf", "cr", "spaced quotes", "utf-16", "bom", "blank rows"])
def test_blocks_parts_and_the_disk_change_nothing(load, request, layout, form):
    clean = load(as_text(SAMPLES[layout] + SAMPLES[layout][1:] * 4))
    request.getfixturevalue("small_parts")
    assert load(SAVED[form](SAMPLES[layout] + SAMPLES[layout][1:] * 4)).rows == clean.rows


@pytest.mark.parametrize(
    ("above", "skipped"),
    [
        ("Sales report\n\n", "1 title row"),
        ("Sales report,,,,,\n,,,,,\n", "1 title row"),
        ("Exported by,Ann\nOn,2024-05-01\n", "2 title rows"),
        ("Person,,,Account,,\n", "1 title row"),
    ],
)
def test_titles_are_skipped_with_a_note(load, above, skipped):
    titled = load(above + as_text(table_rows()))
    assert titled.rows == load(as_text(table_rows())).rows
    assert skipped in titled.notes


def test_an_unnamed_index_is_left_out(load):
    header, *rows = table_rows()
    indexed = load(as_text([["", *header], *([n * 3, *row] for n, row in enumerate(rows))]))
    assert indexed.rows == load(as_text(table_rows())).rows
    assert "identifier column" in indexed.notes


def test_a_totals_row_is_left_out_with_a_note(load):
    totalled = load(as_text(table_rows()) + "Total,,,,91234.5,88\n")
    assert totalled.rows == load(as_text(table_rows())).rows
    assert "line 62 ('Total')" in totalled.notes


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("cover,n\ntotal,1\npartial,2\nnone,3\ntotal,4\n", 4),
        ("brand,litres\nShell,1\nBP,2\nEsso,4\nTotal,3\n", 4),
        ("brand,litres\nShell,1\nBP,2\nEsso,4\nTotal,7\n", 3),
    ],
)
def test_a_totals_row_needs_more_than_its_word(load, text, rows):
    assert len(load(text).rows) == rows


def swap_marks(text):
    return text.translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    ("column", "spell", "delimiter"),
    [
        (1, lambda n: f"{n}.0", ","),
        (5, lambda n: f"{n}.00", ","),
        (4, lambda n: f"{n:.8E}", ","),
        (4, lambda n: f"{n:,}", ","),
        (4, lambda n: f"${n:,.2f}", ","),
        (4, lambda n: f"{n}%", ","),
        (4, lambda n: f"{n:,}".replace(",", "\u2019"), ","),
        (4, lambda n: swap_marks(f"{n}"), ","),
        (4, lambda n: swap_marks(f"{n}"), ";"),
        (4, lambda n: swap_marks(f"{n:,} €"), ";"),
        (4, lambda n: swap_marks(f"{n:,}").replace(".", "\u202f"), "\t"),
        (1, lambda n: "".join(chr(ord(digit) + 0xFEE0) for digit in str(n)), ","),
        (3, str.upper, ","),
        (3, str.title, ","),
        (2, lambda day: f"{date.fromisoformat(day):%d/%m/%Y}", ","),
        (2, lambda day: f"{date.fromisoformat(day):%m/%d/%y}", ","),
        (2, lambda day: f"{date.fromisoformat(day):%d.%m.%Y}", ";"),
        (2, lambda day: f"{date.fromisoformat(day):%Y/%m/%d}", ","),
        (2, lambda day: f"{date.fromisoformat(day):%d %b %Y}", ","),
        (2, lambda day: f"{date.fromisoformat(day):%B %d, %Y} 12:00 AM", ","),
        (2, lambda day: f"{day}T02:00:00+02:00", ","),
    ],
)
def test_spellings_of_values(load, column, spell, delimiter):
    rows = table_rows()
    for row in rows[1:]:
        row[column] = spell(row[column])
    assert load(as_text(rows, delimiter=delimiter)).rows == load(as_text(table_rows())).rows


def test_whole_numbers_padded_by_a_data_frame_are_one_item(load):
    assert load("1,2.0,3.0\n2,3.0,\n3,,\n1,,\n").rows == [["1", "2", "3"], ["2", "3"], ["3"], ["1"]]


def test_quotes(load):
    text = 'a,b\n"x, ""y""",12" pizza\n"two\r\nlines","Weird" Al\n'
    assert load(text).rows == [['a=x, "y"', 'b=12" pizza'], ["a=two\nlines", 'b="Weird" Al']]


def test_an_accent_late_in_a_file_decides_its_encoding(load):
    text = "a,b\n" + "x,y\n" * 70_000 + "café,y\n"
    assert "a=café" in load(text.encode("cp1252")).items
    assert "a=café" in load(text).items


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_encoding_does_not_depend_on_where_a_block_ends(load, small_parts, encoding):
    for shift in range(85, 97):
        text = f"a,b\n{'x' * shift},Zürich\nx,y\n"
        assert "b=Zürich" in load(text.encode(encoding)).items, shift


def test_a_named_encoding(load):
    assert "a=щи" in load("a,b\nщи,y\n".encode("cp1251"), encoding="cp1251").items
