import io
import math

import openpyxl
import pytest

import sigmine
from sigmine.errors import DataError
from sigmine.output import workbook
from sigmine.output.escape import inert


def read_back(result, path):
    result.save(path)
    book = openpyxl.load_workbook(path)
    headings, *rows = book.worksheets[0].iter_rows()
    return [{h.value: cell for h, cell in zip(headings, row, strict=True)} for row in rows], book


def test_numbers_are_numbers_unless_no_cell_could_hold_them(rules, tmp_path):
    rows, book = read_back(rules, tmp_path / "rules.xlsx")
    for row, rule in zip(rows, rules, strict=True):
        assert row["antecedent"].value == " & ".join(rule.antecedent)
        assert (row["count"].value, row["lift"].value) == pytest.approx((rule.count, rule.lift))
        assert (row["odds_ratio"].value == "inf") == math.isinf(rule.odds_ratio)
        if rule.log10_p < -308:
            assert row["p_value"].value.endswith(f"e{math.floor(rule.log10_p)}")
        else:
            assert row["p_value"].value == pytest.approx(rule.p_value, rel=1e-9, abs=0)
    assert [text for (text,) in book["summary"].values] == rules.summary()


def test_names_stay_text(awkward_names, tmp_path):
    names = [*awkward_names, "007", "1/2", "{=A1}", "https://example.org", "<r><t>x</t></r>"]
    found = sigmine.mine([[name, f"partner {k}"] for k, name in enumerate(names)] * 20)
    cells = [row["consequent"] for row in read_back(found, tmp_path / "rules.xlsx")[0]]
    assert {cell.value for cell in cells} >= set(map(inert, names))
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_CHARACTERS"])
def test_what_a_sheet_cannot_hold_is_refused(rules, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(workbook, limit, 10)
    with pytest.raises(DataError, match="holds only 10"):
        rules.save(tmp_path / "rules.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_is_an_error_like_any_other(rules):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(28, "No space left")

    with pytest.raises(OSError, match="No space"):
        rules.write(Full(), "xlsx")
