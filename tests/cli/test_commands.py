import csv
import inspect
import io
import json
from pathlib import Path

import pytest

import sigmine
from sigmine.cli.group import COMMANDS, cli


@pytest.fixture
def customers(samples):
    return samples / "customers.csv"


def test_a_pipe_gets_one_line_a_rule_and_the_summary_goes_elsewhere(command, customers, rules):
    done = command("mine", customers)
    assert [line.split("\t")[0] for line in done.stdout.splitlines()] == list(map(str, rules))
    read, note, *rest = done.stderr.splitlines()
    assert [read, *rest] == [line for line in rules.summary() if not line.startswith("Note")]
    assert "--categorical" in note
    assert command("mine", customers, "-q").stderr == ""


def test_options_reach_the_library(command, customers):
    words = "--maxx 2 -k all --by lift --m-estimate 5 --negate lhs --rhs churned --rhs autopay"
    document = json.loads(command("mine", customers, *words.split(), "--format", "json").stdout)
    options = {"by": "lift", "m_estimate": 5, "negate": "lhs", "rhs": ["churned", "autopay"]}
    expected = sigmine.mine(customers, maxx=2, top="all", **options)
    assert document["settings"] == expected.settings
    assert [rule["m_lift"] for rule in document["rules"]] == [rule.m_lift for rule in expected]


def test_a_zero_is_an_option_given(command, customers):
    done = command("mine", customers, "--bins", 0, "--maxx", 1, "--format", "json")
    assert json.loads(done.stdout)["settings"]["bins"] == 0


@pytest.mark.parametrize("name", ["mine", "explain", "holdout", "itemsets", "ctarone"])
def test_every_keyword_has_an_option(name):
    options = {option.name for option in cli.get_command(None, name).params}
    assert set(inspect.signature(getattr(sigmine, name)).parameters) - options == {"progress"}


def test_several_files_are_read_as_one(command, customers, rules):
    header, *lines = customers.read_text().splitlines(keepends=True)
    Path("a.csv").write_text("".join([header, *lines[:700]]))
    Path("b.csv").write_text("".join([header, *lines[700:]]))
    assert command("mine", "a.csv", "b.csv").stdout == command("mine", customers).stdout


def test_columns_chooses_and_orders(command, customers, rules):
    done = command("mine", customers, "--format", "csv", "--columns", "odds_ratio, rule")
    header, first, *_ = csv.reader(io.StringIO(done.stdout))
    assert header == ["odds_ratio", "antecedent", "consequent"]
    assert float(first[0]) == rules[0].odds_ratio
    line = command("mine", customers, "--columns", "count").stdout.splitlines()[0]
    assert line == f"{rules[0]}\tcount {rules[0].count}"


def test_saved_rules_are_evaluated_and_applied(command, samples):
    command("mine", samples / "baskets.csv", "-o", "rules.json")
    tested = command("evaluate", "rules.json", samples / "orders.csv", "--format", "jsonl")
    assert {json.loads(line)["accepted"] for line in tested.stdout.splitlines()} == {True}
    Path("new.csv").write_text("order,item\nA7,pasta\nA7,beer\nB2,unheard of\n")
    words = ["--id-column", "order", "--item-column", "item", "--format", "csv"]
    rows = list(
        csv.DictReader(io.StringIO(command("apply", "rules.json", "new.csv", *words).stdout))
    )
    assert [row["row"] for row in rows] == ["A7", "B2"]
    assert "tomato sauce" in rows[0]["recommended"].split("; ")
    assert rows[1]["fired"] == ""


def test_explain_shows_the_verdict_and_the_tables(command, customers, rules):
    rank, rule = next((k, rule) for k, rule in enumerate(rules, 1) if len(rule.antecedent) == 2)
    page = command("explain", customers, rule).stdout
    assert f"rank {rank} by leverage" in page
    assert all(f"with {item}" in page for item in rule.antecedent)
    document = json.loads(command("explain", customers, rule, "--format", "json").stdout)
    assert max(test["log10_p"] for test in document["tests"]) == pytest.approx(rule.log10_p)
    assert "not significant" in command("explain", customers, "region=east -> churned=yes").stdout


def test_inspect_shows_columns_or_items(command, samples, customers):
    page = command("inspect", customers).stdout
    assert all(part in page for part in ("2,000 rows", "identifier", "monthly ("))
    assert "commonest items" in command("inspect", samples / "baskets.csv").stdout
    assert json.loads(command("inspect", customers, "--format", "json").stdout)["rows"] == 2000


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("mine absent.csv", 1, "absent.csv"),
        ("mine DATA -o nowhere/out.csv", 1, "no directory"),
        ("mine DATA --config absent.toml", 1, "absent.toml"),
        ("evaluate DATA DATA", 1, "not a JSON result"),
        ("mine DATA --alpha 0.7", 2, "--alpha"),
        ("mine DATA --top some", 2, "neither a whole number nor 'all'"),
        ("mine DATA --rhs churnd", 2, "churned"),
        ("mine absent.csv --columns accepted", 2, "no column 'accepted'"),
        ("mine absent.csv -o out.ods", 2, "--format"),
        ("mine old.csv -o ./old.csv", 2, "overwrite an input"),
        ("mine DATA --maxx 1 --maxx=2", 2, "--maxx was given more than once"),
        ("mine DATA -k1 --top 2", 2, "--top was given more than once"),
        ("holdout DATA --split-by region --split-by plan", 2, "--split-by was given more"),
        ("ctarone DATA --target age --target churned", 2, "--target was given more"),
        ("mien DATA", 2, "No such command"),
    ],
)
def test_a_failure_has_a_message_a_status_and_no_effect(command, customers, words, status, message):
    Path("old.csv").write_text("old")
    name, *rest = (customers if word == "DATA" else word for word in words.split())
    done = command(name, "-o", "old.csv", *rest, status=status)
    assert message in done.stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("old.csv", "old")]


def test_a_time_limit_gives_status_3_and_a_result_marked_incomplete(command, customers):
    done = command("mine", customers, "--time-limit", 1e-9, "-o", "out.json", status=3)
    assert "Incomplete" in done.stderr
    assert "--rhs for the outcome" in done.stderr.splitlines()[-1]
    assert not sigmine.load("out.json").complete


def test_every_command_is_a_function_of_the_library():
    assert all(callable(getattr(sigmine, name)) for name in COMMANDS)


def test_one_run_writes_several_files(command, customers, rules):
    words = ["-o", "a.json", "-o", "b.html", "-o", "-", "--format", "csv", "--title", "Q3 <churn>"]
    done = command("mine", customers, *words)
    assert list(sigmine.load("a.json")) == list(rules)
    assert "<title>Q3 &lt;churn&gt;</title>" in Path("b.html").read_text("utf-8")
    assert done.stdout.startswith("antecedent,consequent,")
    assert done.stderr.endswith("Wrote a.json.\nWrote b.html.\n")


def test_a_name_may_start_with_a_tilde(command, customers):
    Path("~$data.csv").write_bytes(customers.read_bytes())
    command("mine", "~$data.csv", "-o", "~$rules.csv")
    assert Path("~$rules.csv").exists()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_short_help_fits_a_screen(command, name):
    brief, whole = (command(name, flag).stdout for flag in ("-h", "--help"))
    assert len(brief.splitlines()) <= 35
    assert max(map(len, brief.splitlines())) <= 80
    assert "--output" in brief
    assert "--encoding" in whole
    assert "--encoding" not in brief
