# cython: infer_types=True
"""A data set as a list of items for each row."""

import numpy as np

from sigmine.items.dataset import FIRST_VALUE, MISSING, NO_ITEM, Baskets

from libc.stdint cimport int32_t, int64_t

from sigmine.columns.rows cimport Code


def row_lists(dataset, markers):
    """The items of the baskets and of the columns in `markers`, which has for each column's number
    what stands for a missing cell."""
    if dataset.baskets and not markers:
        return dataset.baskets
    starts = np.zeros(dataset.rows + 1, np.int64)
    for number in markers:
        starts[1:] += dataset.columns[number].codes != NO_ITEM
    np.cumsum(starts, out=starts)
    items, ends = np.empty(starts[dataset.rows], np.int32), starts[:dataset.rows].copy()
    for number, marker in markers.items():
        column = dataset.columns[number]
        item_of_code = np.arange(-FIRST_VALUE, len(column.items), dtype=np.int32)
        item_of_code += column.items.start
        item_of_code[MISSING], item_of_code[NO_ITEM] = marker, -1
        append_column(column.codes, item_of_code, ends, items)
    return Baskets(starts, items)


def append_column(const Code[::1] codes, const int32_t[::1] item_of_code, int64_t[::1] ends,
                  int32_t[::1] items):
    for row in range(codes.shape[0]):
        if item_of_code[codes[row]] >= 0:
            items[ends[row]] = item_of_code[codes[row]]
            ends[row] += 1
