"""The promises of `findings`, its options, and its result."""

import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

import sigmine
from sigmine.output.files import FORMATS
from tests.methods.findings.cases import chain, copied, letters, lines, survey, trips


@pytest.fixture(scope="module")
def customers(samples):
    return pd.read_csv(samples / "customers.csv")


@pytest.fixture(scope="module")
def found(samples):
    return sigmine.findings(samples / "customers.csv")


def said(findings):
    return [(rule.sentence, rule.related) for rule in findings], findings.restatements


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("customers", {}),
        ("customers", {"rhs": "churned=yes"}),
        ("customers", {"negate": "both", "maxx": 2}),
        ("customers", {"adjust_for": "internet"}),
        ("trips", {"adjust_for": "basket-size"}),
        ("orders", {"adjust_for": "basket-size"}),
    ],
)
def test_every_finding_is_significant_under_mine(samples, name, options):
    path = samples / f"{name}.csv"
    found = sigmine.findings(path, **options)
    assert found
    for rule in found:
        tried = sigmine.explain(path, rule, correction="layered", cuts=15, top="all", **options)
        assert tried.listed or "best rule of its shape" in tried.verdict
        assert tried.rule.p_adjusted == pytest.approx(rule.p_adjusted)
        assert rule.p_adjusted <= 0.05


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("case", ["links", "outcome", "themes", "copies"])
def test_the_order_of_rows_and_columns_and_the_threads_change_nothing(customers, case, seed):
    table = survey(0, 3, 6) if case == "themes" else customers.drop(columns="customer_id")
    if case == "copies":
        table = table.assign(term=table.contract.str.upper(), cents=100 * table.monthly_fee)
    options = {"rhs": "churned"} if case in ("outcome", "copies") and seed else {}
    options = {"rhs": "churned=yes"} if case == "outcome" and not seed else options
    shuffled = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    expected = said(sigmine.findings(table, threads=1, **options))
    assert said(sigmine.findings(shuffled, threads=3, **options)) == expected


def test_the_order_of_baskets_and_their_items_changes_nothing():
    baskets, _ = trips(0, 5000, rate=0.05, kept=0.8)
    turned = [basket[::-1] for basket in baskets[::-1]]
    assert said(sigmine.findings(turned, threads=3)) == said(sigmine.findings(baskets, threads=1))


def test_a_sentence_gives_the_counts_of_the_rows_that_are_known():
    rows = [("on", "yes")] * 60 + [("on", "no")] * 20 + [("off", "yes")] * 30
    rows += [("off", "no")] * 120 + [("on", None)] * 25
    (finding,) = sigmine.findings(pd.DataFrame(rows, columns=["a", "y"]), rhs="y=yes")
    assert finding.sentence == "Of 80 rows with a=on, 75% have y=yes, against 20% of the others."


def test_an_adjusted_sentence_gives_the_expected_rate_and_the_summary_what_went(samples):
    found = sigmine.findings(samples / "trips.csv")
    share = found[0].expected_count / found[0].antecedent_count
    assert f"against {share:.0%} expected for their size." in found[0].sentence
    example = found.search["removed_example"]
    assert f"such as {example}." in " ".join(found.summary())
    assert sigmine.explain(samples / "trips.csv", example).listed


def test_related_rules_are_counted_once_each(found):
    related = [str(rule) for rules in found.related_rules for rule in rules]
    assert [len(rules) for rules in found.related_rules] == [rule.related for rule in found]
    assert len({*related, *map(str, found)}) == len(related) + len(found)
    assert 0 < len(related) <= found.search["candidates"] - len(found)


@pytest.mark.parametrize("rhs", [(), "churned=yes"])
def test_a_shorter_list_is_the_start_of_a_longer_one(customers, rhs):
    short, usual, whole = (sigmine.findings(customers, rhs=rhs, top=n) for n in (2, 20, "all"))
    assert [*map(str, short)] == [*map(str, usual)][:2] == [*map(str, whole)][:2]
    assert "top may list more" in " ".join(short.summary())
    assert "the others say nothing new" in " ".join(whole.summary())


def test_it_is_saved_loaded_pickled_and_sliced(customers, tmp_path):
    found = sigmine.findings(customers.assign(term=customers.contract.str.upper()))
    assert found.restatements == [["contract", "term"]]
    found.save(tmp_path / "found.json")
    for again in (sigmine.load(tmp_path / "found.json"), pickle.loads(pickle.dumps(found))):
        assert isinstance(again, sigmine.Findings)
        assert (said(again), again.summary()) == (said(found), found.summary())
        assert said(again[1:3])[0] == said(found)[0][1:3]
        again.save(tmp_path / "again.html")
    assert [len(rules) for rules in found[1:3].related_rules] == [r.related for r in found[1:3]]


def test_the_json_is_a_rule_set(command, samples, found):
    data = samples / "customers.csv"
    command("findings", data, "-o", "found.json")
    tested = json.loads(command("evaluate", "found.json", data, "--format", "json").stdout)
    assert sorted(rule["count"] for rule in tested["rules"]) == sorted(r.count for r in found)
    fired = [row.fired for row in sigmine.apply("found.json", data)]
    assert sum(map(len, fired)) >= sum(rule.antecedent_count for rule in found)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_has_the_sentences(command, samples, found, format, tmp_path):
    command("findings", samples / "customers.csv", "--format", format, "-o", "out")
    path, words = tmp_path / "out", f"Of {found[0].antecedent_count:,} rows with"
    if format == "parquet":
        assert list(pd.read_parquet(path).sentence) == found.sentences
    elif format == "xlsx":
        with zipfile.ZipFile(path) as book:
            assert any(words.encode() in book.read(part) for part in book.namelist())
    else:
        assert words in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("numeric", [False, True])
def test_missing_cells_make_no_links_and_hide_none(seed, numeric):
    table = chain(seed, 6000, numeric)
    gaps = np.random.default_rng(seed + 100).random(table.shape) < 0.15
    assert lines(sigmine.findings(table.mask(gaps))) == ["ab", "bc"]


def test_item_limits_and_negation():
    table = chain(0)
    assert lines(sigmine.findings(table, negate="both", maxx=2)) == ["ab", "bc"]
    assert lines(sigmine.findings(table, exclude="b")) == ["ac"]
    assert {rule.antecedent[0][0] for rule in sigmine.findings(table, lhs="c")} == {"c"}
    assert min(r.confidence for r in sigmine.findings(table, min_confidence=0.8)) >= 0.8


def test_negation_in_baskets_finds_rivals_and_does_not_adjust():
    rng = np.random.default_rng(0)
    baskets = [[str(rng.choice(["tea", "coffee", "none"])), "bag"] for _ in range(600)]
    found = sigmine.findings(baskets, negate="rhs", exclude="none")
    assert lines(found) == ["coffeetea"]
    assert "strata" not in found.data


def test_the_options_of_a_list_column_are_linked_one_by_one():
    rng = np.random.default_rng(0)
    ticks = rng.random((3000, 4)) < 0.4
    hobbies = [";".join(["tv", *np.array(["art", "golf", "jazz", "yoga"])[row]]) for row in ticks]
    y = copied(rng, np.where(ticks[:, 1], "yes", "no"), 0.5)
    table = pd.DataFrame({"hobbies": hobbies, "y": y, "n": letters(rng, 3000)})
    for rhs in ((), "y=yes"):
        (finding,) = sigmine.findings(table, list_column="hobbies", rhs=rhs)
        assert {*finding.antecedent, finding.consequent} == {"hobbies=golf", "y=yes"}


def test_an_orders_own_column_is_linked_to_its_items():
    baskets, bundles = trips(0, 5000)
    rng = np.random.default_rng(1)
    rows = []
    for order, basket in enumerate(baskets):
        day = str(rng.choice(["mon", "wed", "sun"]))
        extra = ["roast"] * ((day == "sun" and rng.random() < 0.3) or rng.random() < 0.03)
        rows += [(order, day, item) for item in basket + extra]
    orders = pd.DataFrame(rows, columns=["order_id", "day", "product"])
    found = sigmine.findings(orders, with_="day")
    assert len(found) == len(bundles) + 1
    assert {"day=sun", "roast"} in [{*rule.antecedent, rule.consequent} for rule in found]


@pytest.mark.parametrize(
    "text", ["a,b\nx,y\n", "a,b\nx,y\nx,y\n", "a,b\nx,1\ny,2\nx,\n", "tea\ntea,milk\nmilk\n", "a\n"]
)
@pytest.mark.parametrize("format", ["table", "json", "html"])
def test_tiny_data_has_no_findings(command, write, text, format):
    done = command("findings", write(text), "--format", format)
    assert "Found no significant rule" in done.stderr


def test_an_outcome_with_no_rules_and_an_empty_file(command, write):
    assert not sigmine.findings(chain(0, 500), rhs="n1")
    command("findings", write(""), status=1)


@pytest.mark.parametrize("rhs", [(), "f0_0"])
def test_the_time_limit_is_owned_up_to(rhs):
    found = sigmine.findings(survey(0, 3, 10), time_limit=1e-9, rhs=rhs)
    assert not found.complete
    assert "Incomplete" in " ".join(found.summary())


def test_the_budget_narrows_the_search_but_not_the_correction(monkeypatch):
    whole = sigmine.findings(chain(0))
    monkeypatch.setattr("sigmine.methods.findings.candidates.LONGER_BUDGET", 1e7)
    narrowed = sigmine.findings(chain(0))
    assert narrowed.search["searched_items"][1] > whole.search["searched_items"][1] == 0
    assert "The work budget narrowed antecedents of 2, 3 and 4 items" in " ".join(
        narrowed.summary()
    )
    assert [r.p_adjusted for r in narrowed] == [r.p_adjusted for r in whole]


@pytest.mark.parametrize("rhs", [(), "churned=yes"])
def test_a_cluster_gives_the_same_findings(customers, rhs):
    distributed = pytest.importorskip("distributed")
    local = {"n_workers": 1, "processes": False, "dashboard_address": None}
    with distributed.Client(**local) as client:
        found = sigmine.findings(customers, rhs=rhs, scheduler=client)
    assert said(found) == said(sigmine.findings(customers, rhs=rhs))
