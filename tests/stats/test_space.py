import random
from itertools import combinations
from math import comb, prod

import numpy as np
import pytest

from sigmine.stats.space import count_rules, count_sets


@pytest.mark.parametrize(
    ("columns", "values", "maxx", "expected"),
    [
        (16_470, 1, 5, 166_232_780_343_090_573_700_410),
        (20, 2, 4, 2_819_600),
        (100, 2, 4, 12_300_882_000),
    ],
)
def test_known_rule_spaces(columns, values, maxx, expected):
    sizes = np.full(columns, values)
    assert sum(count_rules(sizes, sizes, maxx)) == expected


def test_the_count_stays_exact_far_beyond_floats():
    ones = np.ones(350_000, np.int64)
    assert count_rules(ones, ones, 20)[-1] == 350_000 * comb(349_999, 20)


@pytest.mark.parametrize("seed", range(30))
def test_counts_agree_with_enumeration(seed):
    rng = random.Random(seed)
    columns = rng.randint(1, 7)
    left, right = ([rng.randint(0, 4) for _ in range(columns)] for _ in range(2))

    def sets(sizes, size):
        return sum(map(prod, combinations(sizes, size)))

    assert count_sets(np.array(left), 5) == [sets(left, size) for size in range(6)]
    assert count_rules(np.array(left), np.array(right), 5) == [
        sum(right[c] * sets(left[:c] + left[c + 1 :], size) for c in range(columns))
        for size in range(1, 6)
    ]
