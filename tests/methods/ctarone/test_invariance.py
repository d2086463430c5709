"""What must not change a result, to the last bit, and what must not make a find."""

import pickle

import numpy as np
import pytest
from scipy.stats import rankdata

from sigmine.methods.ctarone import subsets, tasks
from sigmine.parallel.runner import ThreadRunner
from tests.methods.ctarone.cases import answer, search, wide_table

pytestmark = pytest.mark.parametrize("correction", ["tarone", "bonferroni", "permutation"])


@pytest.fixture(params=["plain", "messy"])
def table(request):
    if request.param == "plain":
        return wide_table(rows=200, features=10)
    columns, _ = wide_table(rows=2400, features=7)
    total = sum(columns.values())
    columns["f01"] = columns["f01"].round()
    columns["f02"][::7] = np.nan
    columns["twin"] = columns["f03"]
    return columns, total > np.median(total)  # classes of one size


@pytest.fixture
def expected(table, correction):
    result = search(*table, correction=correction)
    assert len(result) > 20
    return answer(result)


def test_row_order(table, correction, expected):
    columns, labels = table
    order = np.random.default_rng(0).permutation(len(labels))
    shuffled = {name: values[order] for name, values in columns.items()}
    assert answer(search(shuffled, labels[order], correction=correction)) == expected


def test_column_order(table, correction, expected):
    columns, labels = table
    assert (
        answer(search(dict(reversed(columns.items())), labels, correction=correction)) == expected
    )


def test_increasing_transforms(table, correction, expected):
    columns, labels = table
    changed = columns | {"f00": rankdata(columns["f00"]), "f02": np.exp(columns["f02"])}
    assert answer(search(changed, labels, correction=correction)) == expected


def test_swapped_labels(table, correction):
    columns, labels = table
    plain = search(columns, np.where(labels, "a", "b"), correction=correction)
    swapped = search(columns, np.where(labels, "b", "a"), correction=correction)
    for one, other in zip(plain, swapped, strict=True):
        assert one.higher_in != other.higher_in
        assert vars(one) | {"higher_in": other.higher_in} == vars(other)


def test_threads(table, correction, expected, monkeypatch):
    monkeypatch.setattr(tasks, "FEWEST_OPERATIONS", 1)
    assert answer(search(*table, correction=correction, threads=5)) == expected


@pytest.mark.parametrize("kernels", ["portable", "popcnt", "avx2"])
def test_instruction_set(table, correction, expected, kernels, monkeypatch):
    monkeypatch.setenv("SIGMINE_KERNELS", kernels)
    assert answer(search(*table, correction=correction)) == expected


@pytest.mark.parametrize("kernels", ["portable", "avx2"])
@pytest.mark.parametrize("size", [3, 4])
def test_remembered_subsets(table, correction, size, kernels, monkeypatch):
    options = {"correction": correction, "max_size": size}
    monkeypatch.setattr(subsets, "MOST_REMEMBERED", 0)
    expected = answer(search(*table, **options))
    assert sum(len(found.features) == size for found in expected[0]) > 5
    monkeypatch.undo()
    monkeypatch.setenv("SIGMINE_KERNELS", kernels)
    monkeypatch.setattr(subsets, "FEWEST_TO_REMEMBER", 1)
    monkeypatch.setattr(tasks, "FEWEST_OPERATIONS", 1)
    assert answer(search(*table, threads=3, **options)) == expected


def test_workers_that_share_no_memory(table, correction, expected, monkeypatch):
    def copied(value):
        return pickle.loads(pickle.dumps(value))

    def run(self, job, tasks, collect, *, hint, stage):
        job = copied(job)
        for task in reversed(tasks):
            collect(copied(job.run(copied(task), copied(hint()), bytearray(1))))
        return True

    monkeypatch.setattr(tasks, "FEWEST_OPERATIONS", 1)
    monkeypatch.setattr(ThreadRunner, "run", run)
    assert answer(search(*table, correction=correction)) == expected


def test_tied_noise_sorted_by_class_gives_no_find(correction):
    rng = np.random.default_rng(0)
    columns = {
        "constant": np.ones(2000),
        "flag": (rng.random(2000) < 0.02) * 1.0,
        "three": rng.integers(3, size=2000) * 1.0,
        "uniform": rng.random(2000),
    }
    result = search(columns, np.arange(2000) < 800, correction=correction)
    assert (result.search["testable"], len(result)) == (7, 0)


def test_missing_more_often_in_one_class_gives_no_find(correction):
    rng = np.random.default_rng(0)
    labels = rng.random(20_000) < 0.4
    values = rng.normal(size=20_000) + 0.2 * rng.normal(size=(4, 20_000))
    values[:, rng.random(20_000) < np.where(labels, 0.7, 0.05)] = np.nan
    assert not search(dict(zip("abcd", values, strict=True)), labels, correction=correction)
    # With the median in place of each missing value, the same rows do mislead.
    filled = np.nan_to_num(values)
    assert search(dict(zip("abcd", filled, strict=True)), labels, correction=correction)
