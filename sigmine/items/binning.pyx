"""Cuts ordered values into the ranges whose sizes have the smallest sum of squares."""

from libc.stdint cimport INT64_MAX, int32_t, int64_t

from sigmine.columns.rows cimport Code

import numpy as np

from sigmine.items.dataset import FIRST_VALUE, NO_ITEM


cdef struct Layer:
    const int64_t* below  # the rows below each place where a cut can fall
    const int64_t* previous  # the least cost up to each place, with one range fewer
    int64_t* cost
    int32_t* choice  # the cut before, for each place from `first`
    int64_t first


def code_ranges(
    const double[::1] numbers, const double[::1] lows, const double[::1] highs, int64_t blank,
    Code[::1] codes,
):
    """Write the cell code of each number's range, or `blank` for NaN."""
    cdef int64_t i, item, left, half, first_value = FIRST_VALUE, no_item = NO_ITEM
    cdef double number
    cdef bint is_within
    with nogil:
        for i in range(numbers.shape[0]):
            number, item, left = numbers[i], 0, lows.shape[0]
            while left > 1:  # a search with no branch to mispredict
                half = left // 2
                item += half * (lows[item + half] <= number)
                left -= half
            is_within = (lows[item] <= number) & (number <= highs[item])
            codes[i] = first_value + item if is_within else no_item if number == number else blank


def best_cuts(below, int64_t bins):
    """How many values lie below each cut. Ties go to the lowest cuts.

    `below[i]` counts the rows under the i-th distinct value, and its last entry all rows.
    There must be at least `bins` values.
    """
    cdef const int64_t[::1] rows_below = below
    cdef int64_t[::1] previous = np.zeros(len(below), np.int64), cost = np.empty_like(below)
    cdef int32_t[::1] choice
    cdef int64_t low = 0, high = 0, first, last, place
    cdef Layer layer
    choices = []
    for first, last in _windows(below, bins):
        choice = np.empty(last - first + 1, np.int32)
        layer = Layer(&rows_below[0], &previous[0], &cost[0], &choice[0], first)
        first = max(first, low + 1)
        with nogil:
            _fill(&layer, first, last, low, high)
        choices.append((layer.first, choice))
        previous, cost, low, high = cost, previous, first, last
    cuts, place = [], high
    for first, choice in reversed(choices[1:]):
        place = choice[place - first]
        cuts.append(place)
    return cuts[::-1]


def _windows(below, bins):
    """The first and last place at which each range can end in a best solution.

    Neighbouring ranges differ by at most the largest count w, or moving one value across would
    lower the cost. So the j-th cut is within w j (bins - j) / 2 rows of its even share.
    """
    values, rows, heaviest = len(below) - 1, int(below[len(below) - 1]), int(np.diff(below).max())
    for j in range(1, bins + 1):
        share, slack = rows * j // bins, heaviest * j * (bins - j) // 2
        first = below.searchsorted(share - slack)
        last = below.searchsorted(share + slack + 1, "right") - 1
        yield max(first, j), min(last, values - (bins - j))


cdef void _fill(
    const Layer* layer, int64_t first, int64_t last, int64_t low, int64_t high
) noexcept nogil:
    """Solve places `first` to `last`, whose best cut before lies from `low` to `high`.

    The cost is convex, so that cut never moves down as the place moves up.
    """
    if first > last:
        return
    cdef int64_t middle = (first + last) // 2, best = INT64_MAX, chosen = low, cut, size, cost
    for cut in range(low, min(high, middle - 1) + 1):
        size = layer.below[middle] - layer.below[cut]
        cost = layer.previous[cut] + size * size
        if cost < best:
            best, chosen = cost, cut
    layer.cost[middle], layer.choice[middle - layer.first] = best, chosen
    _fill(layer, first, middle - 1, low, chosen)
    _fill(layer, middle + 1, last, chosen, high)
