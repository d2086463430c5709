import numpy as np

from sigmine.stats.sampling import Groups, choose


def test_a_choice_has_the_size_asked_for_and_favours_no_row():
    masks = np.array([choose(10, 3, seed) for seed in range(1000)])
    assert (masks.sum(axis=1) == 3).all()
    assert np.abs(masks.mean(axis=0) - 0.3).max() < 0.05


def test_every_row_of_a_group_is_as_likely_to_stand_for_it():
    groups = np.array([2, 1, 2, 2, 1, 0, 2])
    picks = np.array([Groups(groups, "abc", seed).one_row_of_each() for seed in range(1000)])
    assert (np.sort(groups[picks]) == [0, 1, 2]).all()
    assert np.abs(np.bincount(picks.ravel()) / 1000 - 1 / np.bincount(groups)[groups]).max() < 0.05


def test_a_new_group_moves_no_other():
    names, labels = [f"c{number}" for number in range(1, 2001)], np.arange(2000).repeat(3)
    before, after = Groups(labels, names, 5), Groups(np.append(labels + 1, 0), ["c0", *names], 5)
    assert (before.choose(0.3) == after.choose(0.3)[:-1]).all()
    assert (before.one_row_of_each() == after.one_row_of_each()[:-1]).all()
    assert abs(before.choose(0.3).mean() - 0.3) < 0.04
    assert abs((before.choose(0.5) == Groups(labels, names, 6).choose(0.5)).mean() - 0.5) < 0.04


def test_a_row_with_no_group_is_one_by_itself():
    assert len(Groups(np.array([0, -1, 0, -1]), ["a"], 0).one_row_of_each()) == 3
