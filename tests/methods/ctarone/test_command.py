"""`sigmine ctarone` and `sigmine.ctarone` as their users meet them."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import sigmine
from sigmine.errors import DataError, OptionError
from tests.methods.ctarone.cases import search, wide_table

PLANTED = ("temperature", "vibration")


@pytest.fixture(scope="module")
def path(samples):
    return samples / "machines.csv"


@pytest.fixture(scope="module")
def frame(path):
    return pd.read_csv(path)


@pytest.fixture(scope="module")
def result(path):
    return sigmine.ctarone(path, "status")


def test_finds_the_planted_pair(command, path):
    done = command("ctarone", path, "--target", "status", "--format", "json", "--top", 3)
    document = json.loads(done.stdout)
    best = document["combinations"][0]
    assert (best["features"], best["higher_in"]) == (list(PLANTED), "failed")
    assert best["best_subset"] == ["vibration"]
    assert document["search"]["testable"] == 63
    assert document["search"]["significant"] > len(document["combinations"]) == 3
    assert "listed the top 3" in done.stderr


def test_improving_keeps_only_what_matters(path):
    found = sigmine.ctarone(path, "status", improving=True)
    assert {each.features for each in found} == {PLANTED, PLANTED[:1], PLANTED[1:]}
    assert "the 3 that beat their subsets" in " ".join(found.summary())


def test_numbers_with_a_class_file(command, frame, result, tmp_path):
    frame.drop(columns="status").to_csv(tmp_path / "x.dat", header=False, index=False)
    (tmp_path / "y.dat").write_text("".join(f"{int(s == 'failed')}\n" for s in frame.status))
    done = command("ctarone", "x.dat", "--no-header", "--class-file", "y.dat", "--format", "json")
    best = json.loads(done.stdout)["combinations"][0]
    assert (best["features"], best["higher_in"]) == (["c1", "c2"], "1")
    assert best["statistic"] == pytest.approx(result[0].statistic)

    done = command("ctarone", "x.dat", "--class-file", "y.dat", status=1)
    assert "1,500 labels" in done.stderr
    assert "1,499 rows" in done.stderr


def test_frames_arrays_and_labels(frame, result):
    features = frame.drop(columns="status")
    assert list(sigmine.ctarone(frame, "status")) == list(result)
    assert list(sigmine.ctarone(frame, 7)) == list(result)
    assert list(sigmine.ctarone(features, frame.status)) == list(result)
    assert list(sigmine.ctarone(features, frame.status.tolist())) == list(result)
    assert sigmine.ctarone(features.to_numpy(), frame.status)[0].features == ("c1", "c2")


def test_more_classes_need_a_positive_one(frame, result):
    three = frame.assign(status=frame.status.mask((frame.status == "working") & (frame.index < 99)))
    three = three.fillna("idle")
    with pytest.raises(OptionError, match=r"'failed', 'idle', 'working'.*positive="):
        sigmine.ctarone(three, "status")
    with pytest.raises(OptionError, match="no class 'broken'"):
        sigmine.ctarone(three, "status", positive="broken")
    found = sigmine.ctarone(three, "status", positive="failed")
    assert list(found) == list(result)
    assert list(found.data["classes"]) == ["failed", "not failed"]


@pytest.mark.parametrize("positive", [2, 2.0, "2", "2.0"])
def test_a_numeric_class_in_any_spelling(positive):
    columns, labels = wide_table(features=2)
    classes = np.where(labels, 2.0, np.arange(len(labels)) % 2)
    assert search(columns, classes, positive=positive)[0].higher_in == "2"


def test_what_is_left_out_is_counted(frame, result):
    extra = frame.head(5).assign(status=None)
    messy = pd.concat([frame, extra], ignore_index=True).assign(
        site=["north", "south", "east"] * 501 + ["west"] * 2,
        version=[3] * 1500 + [4] * 5,
        empty=np.nan,
        machine_id=np.arange(1505) + 700,
        leak=lambda rows: (rows.status == "failed") * 1,
    )
    found = sigmine.ctarone(messy, "status", exclude="le*")
    assert list(found) == list(result)
    assert found.data["rows_without_class"] == 5
    left_out = found.data["left_out"]
    assert sorted(left_out.pop("constant") + left_out.pop("not_numeric")) == [
        "empty",
        "site",
        "version",
    ]
    assert left_out == {"excluded": ["leak"], "identifier": ["machine_id"]}
    assert "Left out 5 rows with no class." in found.notes


@pytest.mark.parametrize("missing", [None, np.nan])
def test_a_missing_label_leaves_its_row_out(missing):
    columns, labels = wide_table(features=3)
    partial = [missing, *(labels[1:] * 1).tolist()]
    rest = {name: values[1:] for name, values in columns.items()}
    assert list(search(columns, partial)) == list(search(rest, labels[1:] * 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either target="),
        ({"target": "status", "class_file": "y.dat"}, "either target="),
        ({"target": "stauts"}, "Did you mean 'status'"),
        ({"target": "status", "exclude": "sped"}, "Did you mean 'speed'"),
        ({"target": "status", "max_size": 0}, "max_size must be"),
        ({"target": "status", "layout": "baskets"}, "reads tables"),
        ({"target": "status", "permutations": 99}, "needs correction='permutation'"),
        ({"target": "status", "correction": "permutation", "permutations": 18}, "can reach"),
    ],
)
def test_bad_options(path, options, message):
    with pytest.raises(OptionError, match=message):
        sigmine.ctarone(path, **options)


def test_bad_data(frame):
    with pytest.raises(DataError, match="needs two classes, and has 'x'"):
        sigmine.ctarone(frame.assign(status="x"), "status")
    with pytest.raises(DataError, match=r"no numeric feature.*constant"):
        sigmine.ctarone(frame[["status"]].assign(level=1.5), "status")


def test_an_empty_result_points_to_permutation(path):
    empty = sigmine.ctarone(path, "status", exclude=PLANTED)
    assert not empty
    assert "correction='permutation'" in empty.summary()[-1]
    tiny = search({"a": np.array([0.1, 0.2, 0.3])}, [0, 0, 1], alpha=0.01)
    assert "No set is testable" in " ".join(tiny.summary())


@pytest.mark.parametrize("correction", ["tarone", "permutation"])
def test_the_time_limit_lists_nothing(command, path, correction):
    words = "--correction", correction, "--time-limit", 1e-9, "--format", "json"
    done = command("ctarone", path, "--target", "status", *words, status=3)
    document = json.loads(done.stdout)
    assert (document["combinations"], document["search"]["complete"]) == ([], False)
    assert "Nothing is listed" in done.stderr


def test_a_search_that_could_never_end_can_be_stopped():
    stopped = search(*wide_table(3000, 70), max_size="all", top=5, time_limit=0.2)
    assert not stopped.complete


@pytest.mark.parametrize("exclude", [(), PLANTED])
def test_saved_and_pickled_results_are_equal(path, exclude, tmp_path):
    found = sigmine.ctarone(path, "status", exclude=exclude)
    for extension in ("json", "csv", "tsv", "jsonl", "parquet", "html"):
        found.save(tmp_path / f"sets.{extension}")
    for copy in (sigmine.load(tmp_path / "sets.json"), pickle.loads(pickle.dumps(found))):
        assert list(copy) == list(found)
        assert copy.summary() == found.summary()
    assert len(pd.read_csv(tmp_path / "sets.csv")) == len(found.to_pandas()) == len(found)


def test_the_report_shows_the_product_by_class_on_known_rows(frame):
    frame = frame.assign(temperature=frame.temperature.mask(frame.index % 10 == 0))
    found = sigmine.ctarone(frame, "status")
    ranks = (frame[list(PLANTED)].rank() - 1) / (frame[list(PLANTED)].count() - 1)
    products = ranks.prod(axis=1, skipna=False).groupby(frame.status)
    assert found[0].features == PLANTED
    boxes = found._detail(0)["boxes"]
    assert [box["name"] for box in boxes] == ["failed", "working"]
    for box in boxes:
        side = products.get_group(box["name"]).dropna()
        assert (box["rows"], box["mean"]) == pytest.approx((len(side), side.mean()))
        assert box["quantiles"] == pytest.approx(side.quantile([0, 0.25, 0.5, 0.75, 1]).tolist())
