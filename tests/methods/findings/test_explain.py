"""`explain` with the verdict of `findings`."""

import json

import numpy as np
import pytest

import sigmine
from tests.methods.findings.cases import chain, survey, trips


@pytest.mark.parametrize("rhs", [(), "churned=yes"])
def test_it_agrees_with_the_list(samples, rhs):
    path = samples / "customers.csv"
    found = sigmine.findings(path, rhs=rhs)
    for number, (rule, related) in enumerate(zip(found, found.related_rules, strict=True), 1):
        explained = sigmine.explain(path, rule, findings=True, rhs=rhs)
        assert (explained.rank, explained.finding) == (number, number)
        assert explained.verdict.endswith(f"findings lists it as finding {number}.")
        for other in related[:: len(related) // 2 + 1]:
            explained = sigmine.explain(path, other, findings=True, rhs=rhs)
            assert (explained.listed, explained.finding) == (False, number)
            assert f"folded under finding {number}, {rule}." in explained.verdict


@pytest.mark.parametrize(
    ("rule", "options", "words"),
    [
        ("a=x -> c=x", {}, "among rows that are alike in b."),
        ("a=x -> d=X", {}, "folded under the restatement of a and d."),
        ("b=x -> c=x", {"top": 1}, "is below the 1 finding that top allows."),
        ("a=x -> n1=x", {}, "It is not significant"),
        ("a=x -> b=x", {"time_limit": 1e-9}, "time ran out"),
    ],
)
def test_it_says_why_a_rule_is_not_listed(rule, options, words):
    table = chain(0)
    explained = sigmine.explain(table.assign(d=table.a.str.upper()), rule, findings=True, **options)
    assert not explained.listed
    assert words in explained.verdict


def test_it_names_bundles_and_themes():
    baskets, _ = trips(0, 5000)
    for data, words in (baskets, "one bundle"), (survey(0, 1, 8), "all go together"):
        found = sigmine.findings(data)
        related = found.related_rules[np.argmax([rule.related for rule in found])]
        assert words in sigmine.explain(data, related[-1], findings=True).verdict


def test_on_the_command_line(command, samples):
    words = "explain", samples / "trips.csv", "bread -> milk", "--findings"
    assert "within the strata" in command(*words).stdout
    assert json.loads(command(*words, "--format", "json").stdout)["settings"]["findings"]
    assert "--findings does not go with --by" in command(*words, "--by", "lift", status=2).stderr


def test_a_rank_that_needs_a_long_search_is_left_open(monkeypatch):
    monkeypatch.setattr("sigmine.methods.rules.explain._BRIEF_SEARCH", 0)
    monkeypatch.setattr("sigmine.methods.rules.explain._QUICK_LOOK_SECONDS", 1e-9)
    explained = sigmine.explain(chain(0), "a=x -> b=x")
    assert (explained.listed, explained.complete) == (None, True)
    assert "which time_limit would allow" in explained.verdict
    assert sigmine.explain(chain(0), "a=x -> b=x", time_limit=60).listed


def test_mine_points_to_findings_where_it_lists_several_rules():
    long, short = (" ".join(sigmine.mine(chain(0), top=top).summary()) for top in (10, 2))
    assert "sigmine findings" in long
    assert "sigmine findings" not in short
