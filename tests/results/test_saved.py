"""The JSON result as a saved rule set."""

import csv
import json
import math
import random
from decimal import Decimal
from pathlib import Path

import pytest

import sigmine
from sigmine.errors import DataError

VERSION_1 = Path(__file__).with_name("rules_v1.json")


@pytest.fixture
def reloaded(tmp_path):
    def reload(result, **options):
        result.save(tmp_path / "result.json", **options)
        return sigmine.load(tmp_path / "result.json")

    return reload


@pytest.mark.parametrize(
    ("function", "sample", "options"),
    [
        ("mine", "customers", {}),
        ("mine", "baskets", {"negate": "both", "maxx": 2, "by": "lift", "m_estimate": 2}),
        ("mine", "baskets", {"min_lift": 1000, "filter": "none"}),
        ("holdout", "customers", {"show_rejected": True}),
        ("itemsets", "baskets", {}),
        ("ctarone", "machines", {"target": "status"}),
    ],
)
def test_a_loaded_result_equals_the_saved_one(reloaded, samples, function, sample, options):
    result = getattr(sigmine, function)(samples / f"{sample}.csv", **options)
    loaded = reloaded(result)
    assert type(loaded) is type(result)
    assert repr(list(loaded)) == repr(list(result))
    assert (loaded.settings, loaded.summary()) == (result.settings, result.summary())


def test_awkward_names_survive(reloaded, awkward_rules, awkward_names):
    assert {rule.consequent for rule in reloaded(awkward_rules)} >= set(awkward_names)


def test_a_p_value_too_small_for_a_float_survives(reloaded, tmp_path):
    reloaded(sigmine.mine([["a", "b"]] * 2000 + [["c"]] * 2000)).save(tmp_path / "out.csv")
    first = next(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert float(Decimal(first["p_value"]) * math.comb(4000, 2000)) == pytest.approx(1)
    assert float(Decimal(first["p_adjusted"]) * math.comb(4000, 2000)) == pytest.approx(9)


def test_choosing_columns_keeps_the_file_loadable(reloaded, rules):
    assert list(reloaded(rules, columns=["lift"])) == list(rules)


def test_a_file_of_version_1_still_loads_and_applies(tmp_path):
    saved = sigmine.load(VERSION_1)
    written = json.loads(VERSION_1.read_text())["rules"]
    assert [rule.lift for rule in saved] == [rule["lift"] for rule in written]
    header = "age,contract,internet,monthly_fee,support_calls,autopay\n"
    rows = [f"30,monthly,fibre,{fee},0,yes\n" for fee in ("66.59", "66.591")]
    (tmp_path / "new.csv").write_text("".join([header, *rows]))
    on_the_cut, above = (set(row.fired) for row in sigmine.apply(saved, tmp_path / "new.csv"))
    assert "contract=monthly & monthly_fee>66.59 -> churned=yes" in {
        str(saved[number - 1]) for number in above - on_the_cut
    }


@pytest.mark.parametrize(
    "path", sorted(VERSION_1.parent.glob("*_v[0-9].json")), ids=lambda p: p.stem
)
def test_a_file_of_any_version_keeps_every_figure(path, reloaded):
    written, loaded = json.loads(path.read_text()), sigmine.load(path)
    entries = written[loaded.key]
    for result in (loaded, reloaded(loaded)):
        assert len(result) == len(entries) > 0
        for record, entry in zip(result, entries, strict=True):
            for name in entry.keys() & vars(record).keys():
                value = getattr(record, name)
                if entry[name] is None:
                    assert not math.isfinite(value)
                elif isinstance(value, float):
                    assert value == pytest.approx(entry[name], rel=1e-12)
                else:
                    assert (list(value) if isinstance(value, tuple) else value) == entry[name]
        for member in ("settings", "data", "search"):
            kept = getattr(result, member)
            assert {name: kept[name] for name in written[member]} == written[member]


@pytest.mark.parametrize("level", ["95%", 7, None])
def test_an_impossible_interval_level_is_damage(tmp_path, level):
    document = json.loads(VERSION_1.with_name("holdout_v1.json").read_text())
    document["search"]["interval_level"] = level
    (tmp_path / "rules.json").write_text(json.dumps(document))
    with pytest.raises(DataError, match=r"damaged.*interval_level"):
        sigmine.load(tmp_path / "rules.json")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d.update(format_version=3), "format version 3.*Upgrade"),
        (lambda d: d.pop("format_version"), "not a JSON result"),
        (lambda d: d.update(command="apply"), "not a result that can be loaded"),
        (lambda d: d.pop("encoding"), "lacks 'encoding'"),
        (lambda d: d["settings"].pop("alpha"), "lacks 'alpha'"),
        (lambda d: d["rules"][1].pop("count"), "entry 2 has no count"),
        (lambda d: d["rules"][0].update(count="many"), "Expected `int"),
        (lambda d: d["rules"][0].update(count=10**6), "contradict"),
        (lambda d: d["rules"][0].update(consequent="nothing"), "'nothing' is not in its encoding"),
        (lambda d: d["rules"][0].update(antecedent=[]), "empty"),
        (lambda d: d["rules"][0].update(antecedent=["age>0"] * 99), "too long"),
        (lambda d: d["rules"][0].update(antecedent=["autopay=no"] * 2), "twice"),
        (lambda d: d["rules"][0].update(log10_p=1), "probability"),
    ],
)
def test_damage_is_refused_by_name(tmp_path, damage, message):
    document = json.loads(VERSION_1.read_text())
    damage(document)
    (tmp_path / "rules.json").write_text(json.dumps(document))
    with pytest.raises(DataError, match=f"rules.json.*{message}"):
        sigmine.load(tmp_path / "rules.json")


def test_a_truncated_file_is_refused(tmp_path):
    (tmp_path / "rules.json").write_bytes(VERSION_1.read_bytes()[:-40])
    with pytest.raises(DataError, match="damaged"):
        sigmine.load(tmp_path / "rules.json")


def test_any_wrong_value_gives_a_result_or_a_clear_error(tmp_path):
    chance, refused = random.Random(0), 0
    for _ in range(400):
        holder = document = json.loads(VERSION_1.read_text())
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key]) or chance.random() < 0.1:
                break
            holder = holder[key]
        holder[key] = chance.choice([None, -1, 10**30, 0.5, "x", [], {}, [[]], True])
        (tmp_path / "rules.json").write_text(json.dumps(document))
        try:
            sigmine.load(tmp_path / "rules.json").save(tmp_path / "rules.csv")
        except DataError:
            refused += 1
    assert 100 < refused < 400
