import random

import pyarrow as pa
import pytest

import sigmine
from sigmine.methods.rules import matching as scoring
from tests import oracle
from tests.cases import as_input, mine_case, shuffled


def naive_scores(rules, data, top):
    def holds(name, row):
        return data.literal(name).rows >> row & 1

    for row in range(data.n):
        fired = [n for n, r in enumerate(rules, 1) if all(holds(i, row) for i in r.antecedent)]
        best = {}
        for number in fired:
            if not holds(consequent := rules[number - 1].consequent, row):
                best.setdefault(consequent, number)
        yield row + 1, tuple(fired), tuple(best)[:top], tuple(best.values())[:top]


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_a_naive_matcher(seed, monkeypatch):
    cells, data, options, _ = mine_case(seed)
    rules = sigmine.mine(as_input(cells), **options | {"filter": "none"}, top=40)
    rng = random.Random(seed)
    if data.n > 700:
        cells = [basket for basket in cells if basket]
    cells, top = shuffled(cells, rng), rng.choice((1, 2, 3, None))
    monkeypatch.setattr(scoring, "_PAIRS_PER_CHUNK", rng.choice((1, 4000, 1 << 24)))

    scored = sigmine.apply(rules, as_input(cells), top=top)
    assert [(s.row, s.fired, s.recommended, s.best_rule_numbers) for s in scored] == list(
        naive_scores(list(rules), oracle.Data(cells), top)
    )


def test_rejected_rules_never_fire():
    baskets = [["tea", "milk"], ["beer"]] * 40
    found = sigmine.holdout([*baskets, ["ink", "pen"]], holdout_file=baskets, show_rejected=True)
    assert [rule.accepted for rule in found] == [True, True, False, False]
    scored = sigmine.apply(found, [["ink"], ["tea", "never seen"], []])
    assert [row.recommended for row in scored] == [(), ("milk",), ()]


@pytest.fixture
def saved_rules(tmp_path):
    ages = list(range(1, 91)) * 2
    table = {"age": ages, "group": ["young" if age <= 30 else "old" for age in ages]}
    sigmine.mine(pa.table(table), rhs="group=young", layout="table").save(tmp_path / "rules.json")
    return tmp_path / "rules.json"


def test_uses_the_saved_cut_points_keeps_identifiers_and_needs_no_consequent(saved_rules, tmp_path):
    (tmp_path / "new.csv").write_text("name,age\nann,30\nbo,30.5\ncy,-4\ndee,?\n")
    scored = sigmine.apply(saved_rules, tmp_path / "new.csv", id_column="name")
    young = ("group=young",)
    expected = [("ann", young), ("bo", ()), ("cy", young), ("dee", ())]
    assert [(row.row, row.recommended) for row in scored] == expected


def test_a_missing_antecedent_column_is_named(saved_rules):
    with pytest.raises(sigmine.DataError, match="age"):
        list(sigmine.apply(saved_rules, pa.table({"group": ["old"], "size": ["big"]})))


def test_no_rules_score_every_row_with_nothing():
    scored = sigmine.apply(sigmine.mine([["a"], ["b"]]), [["a"], ["c"]])
    assert [(row.row, row.fired) for row in scored] == [(1, ()), (2, ())]


def test_each_recommendation_has_the_confidence_of_its_rule(rules, samples):
    scored = sigmine.apply(rules, samples / "customers.csv")
    rows = [row for row in scored if row.recommended][:50]
    assert len(rows) == 50
    for row in rows:
        assert row.confidences == tuple(rules[n - 1].confidence for n in row.best_rule_numbers)
    assert scored.to_pandas().set_index("row").confidences[rows[0].row] == rows[0].confidences


def test_a_selection_is_applied_evaluated_and_saved_like_the_whole(rules, samples, tmp_path):
    frame = rules.to_pandas()
    strong, data = rules[frame[frame.lift > 2]], samples / "customers.csv"
    assert list(strong) == list(rules.filter(lambda rule: rule.lift > 2)) != []
    strong.save(tmp_path / "strong.json")
    loaded = sigmine.load(tmp_path / "strong.json")
    assert f"a selection of {len(strong)} of them" in " ".join(loaded.summary())
    used = {text for row in sigmine.apply(loaded, data) for text in row.best_rules}
    assert set() < used <= set(map(str, strong))
    assert sigmine.evaluate(strong, data).search["candidates"] == len(strong)
    with pytest.raises(sigmine.OptionError, match=r"rules\[frame\]"):
        sigmine.apply(frame, data)


def test_what_the_reader_notes_is_shown():
    rules = sigmine.mine([["a", "b"], ["c"]] * 20)
    scored = sigmine.apply(rules, [["a"], ["a", "c", "d"]], max_basket_size=2)
    assert len(list(scored)) == 1
    assert "1 basket" in scored.summary()[1]
