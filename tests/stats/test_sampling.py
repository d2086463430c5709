import numpy as np

from sigmine.stats.sampling import choose, one_row_of_each


def test_a_choice_has_the_size_asked_for_and_favours_no_row():
    masks = np.array([choose(10, 3, seed) for seed in range(1000)])
    assert (masks.sum(axis=1) == 3).all()
    assert np.abs(masks.mean(axis=0) - 0.3).max() < 0.05


def test_every_row_of_a_group_is_as_likely_to_stand_for_it():
    groups = np.array([7, 2, 7, 7, 2, 0, 7])
    picks = np.array([one_row_of_each(groups, seed) for seed in range(1000)])
    assert (np.sort(groups[picks]) == [0, 2, 7]).all()
    assert np.abs(np.bincount(picks.ravel()) / 1000 - 1 / np.bincount(groups)[groups]).max() < 0.05
