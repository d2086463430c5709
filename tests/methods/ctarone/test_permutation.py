"""Max-T, against the same shuffles put through plain NumPy."""

import itertools
import math

import numpy as np
import pytest

from sigmine.errors import OptionError
from sigmine.methods.ctarone import permutation, tasks
from sigmine.methods.ctarone.rank_table import RankTable
from sigmine.parallel.runner import ThreadRunner
from tests.methods.ctarone import brute_force
from tests.methods.ctarone.cases import SEEDS, random_table, search, wide_table


def shuffles_of(table, count, seed):
    with ThreadRunner(1) as runner:
        marks = permutation._draw_shuffles(table, count, seed, runner)
    bits = np.unpackbits(marks.T.copy().view(np.uint8), axis=1, bitorder="little")
    return bits[:, table.row_places()]


def largest_z(table, shuffles, max_size):
    ranks = table.exact[:-1, : table.padded_rows][:, table.row_places()]
    sets = [s for k in range(max_size) for s in itertools.combinations(range(len(ranks)), k + 1)]
    products = np.array([ranks[list(each)].prod(axis=0) for each in sets])
    products = products[np.ptp(products, axis=1) > 1e-12]

    def standard(lines):
        centred = lines - lines.mean(axis=1, keepdims=True)
        return centred / np.linalg.norm(centred, axis=1, keepdims=True)

    correlations = np.einsum("sr,br->sb", standard(products), standard(shuffles))
    return np.abs(correlations).max(axis=0) * math.sqrt(table.rows - 1)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_matches_brute_force(seed, monkeypatch):
    monkeypatch.setattr(tasks, "MOST_SETS", [3, 10**6][seed % 2])
    columns, labels = random_table(seed)
    count, size = (1100 if seed % 10 == 4 else 59), seed % 4 + 1
    oracle = brute_force.Table(columns, labels)
    table = RankTable([columns[name] for name in oracle.ranks], labels)
    peaks = largest_z(table, shuffles_of(table, count, seed), size)
    adjusted = {
        names: (1 + (peaks >= oracle.weaker(names, brute_force.z_test) - 1e-9).sum()) / (count + 1)
        for names in oracle.sets(size)
    }

    options = {"max_size": size, "permutations": count, "seed": seed, "alpha": 0.25}
    result = search(columns, labels, correction="permutation", **options)
    assert result.search["testable"] == len(adjusted)
    expected = {names: p for names, p in adjusted.items() if p <= 0.25}
    assert {found.features: found.p_adjusted for found in result} == pytest.approx(expected)
    for found in result:
        right = oracle.describe(found.features, brute_force.z_test)
        z = np.array([found.statistic, found.best_subset_statistic]) * math.sqrt(len(labels) - 1)
        assert z == pytest.approx(right[1:3], abs=1e-8)
        assert found.log10_p == pytest.approx(right.log_p / math.log(10))
        assert found.higher_in == str(right.higher_in_true).lower()


def test_shuffles_keep_the_class_sizes_and_favour_no_row():
    columns, labels = wide_table(rows=200, features=2)
    table = RankTable(list(columns.values()), labels)
    shuffles = shuffles_of(table, 2000, seed=0)
    share = table.class_rows[0] / 200
    assert (shuffles.sum(axis=1) == table.class_rows[0]).all()
    assert len(np.unique(shuffles, axis=0)) == 2000
    assert np.abs(shuffles.mean(axis=0) - share).max() < 4.5 * math.sqrt(0.25 / 2000)
    assert (shuffles != shuffles_of(table, 2000, seed=1)).any()


def test_a_shuffle_that_ties_counts_against_a_set():
    # The one rare row is flagged, as are 3 in 10 of all rows, so that many shuffles tie.
    flag = (np.arange(100) < 30).astype(float)
    found = search({"flag": flag}, np.arange(100) == 0, correction="permutation", alpha=0.45)[0]
    assert found.p_adjusted == pytest.approx(0.3, abs=0.05)


def test_a_constant_product_is_no_find():
    flag = np.arange(90) % 3 == 0
    result = search({"a": flag * 1.0, "b": ~flag * 1.0}, np.roll(flag, 1), correction="permutation")
    assert result.search["testable"] == 3
    half = np.arange(90) % 2 == 0
    result = search({"a": half * 1.0, "b": ~half * 1.0}, half, correction="permutation")
    assert [found.features for found in result] == [("a",), ("b",)]


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_spans_number_every_set_once(size):
    total = math.comb(9, size)
    spans = permutation.Span(size, 0, total // 3), permutation.Span(size, total // 3, total)
    sets = [tuple(each) for span in spans for each in span.sets(9).tolist()]
    assert sorted(sets) == list(itertools.combinations(range(9), size))


def test_too_many_sets_are_refused_at_once():
    with pytest.raises(OptionError, match="smaller max_size"):
        search(*wide_table(rows=20, features=60), correction="permutation", max_size="all")
