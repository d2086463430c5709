import random
from itertools import accumulate, combinations, pairwise

import numpy as np

from sigmine.items.binning import best_cuts


def brute_force(below, bins):
    def cost(cuts):
        return sum((below[b] - below[a]) ** 2 for a, b in pairwise([0, *cuts, len(below) - 1]))

    return list(min(combinations(range(1, len(below) - 1), bins - 1), key=cost))


def test_cuts_are_the_best_and_the_lowest_of_equals():
    for seed in range(1500):
        rng = random.Random(seed)
        sizes = rng.choice([[1], [1, 2], [1, 2, 3, 4], [1, 1, 1, 30], range(1, 100)])
        below = [0, *accumulate(rng.choices(sizes, k=rng.randint(2, 14)))]
        bins = rng.randint(2, min(6, len(below) - 1))
        assert best_cuts(np.array(below), bins) == brute_force(below, bins), seed


def test_many_values_beside_a_dominant_one():
    below = np.append(0, 10**9 + np.arange(300_001))
    assert best_cuts(below, 4) == [1, 100_001, 200_001]
