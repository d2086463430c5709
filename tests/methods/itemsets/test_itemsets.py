import os
import random

import pytest

import sigmine
from tests import oracle
from tests.cases import as_input, assert_same_p, random_data, shuffled

SEEDS = int(os.environ.get("SIGMINE_TEST_SEEDS", 100))


def itemset_case(seed):
    rng = random.Random(seed)
    cells = random_data(rng)
    data = oracle.Data(cells)
    options = {
        "top": rng.choice((1, 2, 3, 5, 10, None, None)),
        "by": rng.choice(("leverage", "lift")),
        "alpha": rng.choice((0.05, 0.4, 0.4)),
        "max_size": rng.choice((None, None, None, 2, 3)),
        "min_count": rng.choice((1, 1, 1, 10)),
        "exclude": [rng.choice(data.items).name] if rng.random() < 0.15 else [],
    }
    return cells, data, options


def wide_case(seed):
    """More items than a block has lanes: flags of uneven counts, most of which follow one of two
    hidden causes. As a table they are twins, which are not searched in order of their counts."""
    rng = random.Random(seed)
    is_table, rows = seed % 3 > 0, rng.choice((150, 260, 400))
    causes = [[rng.gauss() for _ in range(rows)] for _ in range(2)]
    flags = {}
    for name in "abcdefghijklmnopqr"[: 9 if is_table else 18]:
        cause, cut = rng.choices(causes, (3, 1))[0], rng.gauss(0, 0.5)
        noise = rng.choice((0.3, 0.5, 0.8) if is_table else (0.3, 0.5, 3, 3))
        flags[name] = [rng.gauss(value, noise) > cut for value in cause]
    if is_table:
        cells = {name: ["uv"[cell] for cell in column] for name, column in flags.items()}
    else:
        cells = [[name for name in flags if flags[name][row]] for row in range(rows)]
    options = {
        "top": rng.choice((3, 20, 60, 150)),
        "by": rng.choice(("leverage", "leverage", "lift")),
        "max_size": 5 if is_table else 4,
    }
    return cells, oracle.Data(cells), options


def assert_agrees(cells, data, options):
    listed, space = oracle.itemsets(data, **options)
    result = sigmine.itemsets(as_input(cells), **options)

    assert result.search["rule_space"] == space
    assert [(tuple(found.items), found.count, found.self_sufficient) for found in result] == [
        (itemset.items, itemset.count, sufficient) for itemset, sufficient in listed
    ], options
    for found, (expected, _) in zip(result, listed, strict=True):
        assert (found.leverage, found.lift) == pytest.approx((expected.leverage, expected.lift))
        assert_same_p(found, expected)


@pytest.mark.usefixtures("any_layout")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_agrees_with_brute_force(seed):
    assert_agrees(*itemset_case(seed))


@pytest.mark.usefixtures("any_layout")
@pytest.mark.parametrize("seed", range(SEEDS // 16))
def test_agrees_with_brute_force_on_wide_data(seed):
    assert_agrees(*wide_case(seed))


@pytest.mark.parametrize("seed", range(SEEDS // 8))
def test_threads_and_the_order_of_rows_and_columns_change_nothing(seed):
    cells, _, options = itemset_case(seed)
    other = shuffled(cells, random.Random(seed))
    expected = list(sigmine.itemsets(as_input(cells), threads=1, **options))
    assert list(sigmine.itemsets(as_input(other), threads=8, **options)) == expected


def test_a_pair_that_its_triple_explains_is_marked_or_hidden():
    independent = [["a", "b"], ["a"], ["b"], []] * 100
    baskets = independent + [["a", "b", "c"], ["c"]] * 150 + [["a", "c"], ["b", "c"]] * 10
    marks = {str(found): found.self_sufficient for found in sigmine.itemsets(baskets)}
    assert marks == {"a & b": False, "a & b & c": True}
    assert [str(found) for found in sigmine.itemsets(baskets, hide_explained=True)] == ["a & b & c"]


def test_a_search_that_runs_out_of_time_lists_nothing():
    result = sigmine.itemsets([["a", "b"], ["c"]] * 50, time_limit=1e-9)
    assert (len(result), result.complete) == (0, False)


def test_a_single_column_has_no_itemsets():
    result = sigmine.itemsets(as_input({"a": ["u", "v"]}))
    assert (len(result), result.search["rule_space"]) == (0, 0)
    assert "no itemset" in " ".join(result.summary())
