import io
import re

import pytest
from rich.cells import cell_len

import sigmine
from sigmine.output import terminal


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    def draw(result, width, columns=None, colour=False):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("COLUMNS", str(width))
        monkeypatch.setenv("NO_COLOR", "" if colour else "1")
        stream = Terminal()
        result.write(stream, "table", columns)
        return stream.getvalue().decode()

    return draw


@pytest.mark.parametrize("width", [80, 160])
def test_the_table_fits_and_splits_no_item(drawn, rules, width):
    table = drawn(rules, width)
    assert max(map(cell_len, table.splitlines())) <= width
    assert table.count("->") == len(rules)
    assert all(item in table for rule in rules for item in (*rule.antecedent, rule.consequent))
    assert re.search(r"rule +support +conf\S* +lift +leverage +p-value", table)


def test_a_wide_terminal_gives_each_rule_one_line(drawn, rules):
    assert len(drawn(rules, 160).splitlines()) == 2 + len(rules)


def test_the_holdout_table_fits_too(drawn, samples):
    table = drawn(sigmine.holdout(samples / "customers.csv", show_rejected=True, top=50), 80)
    assert max(map(cell_len, table.splitlines())) <= 80
    assert "explore" in table


def test_columns_that_cannot_fit_give_plain_lines_rather_than_cut_figures(drawn, rules):
    lines = drawn(rules, 80, "all").splitlines()
    assert len(lines) == len(rules)
    assert all("\tconviction " in line for line in lines)


def test_names_are_neither_markup_nor_escapes(drawn, awkward_rules):
    table = drawn(awkward_rules, 200)
    assert "[red]markup[/red] :smile:" in table
    assert "\\x1b[31mescape\\x9b" in table
    assert table.replace("\n", "").isprintable()


def test_colour_is_used_unless_no_color_is_set(drawn, rules):
    assert "\x1b[" in drawn(rules, 80, colour=True)
    assert "\x1b" not in drawn(rules, 80)


def test_a_long_list_says_that_it_was_cut(drawn, rules, monkeypatch):
    monkeypatch.setattr(terminal, "MAX_ROWS", 5)
    table = drawn(rules, 160)
    assert table.count("->") == 5
    assert f"The first 5 of {len(rules)}." in table


def test_findings_are_a_numbered_list_of_whole_words(drawn, findings):
    lines = drawn(findings, 50).splitlines()
    assert max(map(cell_len, lines)) <= 50
    numbers = [line.split()[0] for line in lines if line[:3].strip()]
    assert numbers == [f"{k + 1}." for k in range(len(findings))]
    piped = io.BytesIO()
    findings.write(piped, "table")
    assert piped.getvalue().decode().split() == " ".join(lines).split()
    best = findings[0]
    first = f"1. {best.sentence} Stands for {best.related} more rules.\n"
    assert piped.getvalue().decode().startswith(first)
    assert "lift" in drawn(findings, 120, "lift")


def test_an_interval_stands_beside_its_estimate_under_its_level(drawn, samples):
    tested = sigmine.holdout(samples / "customers.csv", rhs="churned=yes")
    head, _, first, *_ = drawn(tested, 160, "risk_ratio_low").splitlines()
    level = float(re.search(r"risk ratio \(([\d.]+)% interval\)", head)[1])
    assert level == pytest.approx(100 * tested.search["interval_level"], abs=0.05)
    figures = tested[0].risk_ratio, tested[0].risk_ratio_low, tested[0].risk_ratio_high
    assert "{:.2f} ({:.2f} to {:.2f})".format(*figures) in first
