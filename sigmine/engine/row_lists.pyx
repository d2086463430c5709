# cython: infer_types=True
"""A data set as a list of items for each row."""

import numpy as np

from sigmine.items.dataset import FIRST_VALUE, MISSING, Baskets

from libc.stdint cimport int32_t, int64_t

from sigmine.columns.rows cimport Code


def row_lists(dataset, markers):
    """The items of the baskets and of the columns in `markers`, which has for each column's number
    what stands for a missing cell, or -1 for nothing."""
    baskets = dataset.baskets
    if baskets and not markers:
        return baskets
    starts = baskets.starts.copy() if baskets else np.zeros(dataset.rows + 1, np.int64)
    columns = [dataset.columns[number] for number in markers]
    tables = list(map(items_by_code, columns, markers.values()))
    sizes = np.zeros(dataset.rows, np.int32)
    for column, table in zip(columns, tables):
        sizes += np.count_nonzero(table >= 0, axis=1).astype(np.int32)[column.codes]
    starts[1:] += sizes.cumsum()
    items, ends = np.empty(starts[dataset.rows], np.int32), starts[:dataset.rows].copy()
    if baskets:
        append_baskets(baskets.starts, baskets.items, ends, items)
    for column, table in zip(columns, tables):
        append_column(column.codes, table, ends, items)
    return Baskets(starts, items)


def items_by_code(column, marker):
    """A row for each code, padded with -1."""
    items = np.array(column.items, np.int32)[:, None]
    if column.is_cut:
        (firsts, ends), codes = column.code_spans(), np.arange(FIRST_VALUE, column.code_count)
        holds = (firsts <= codes[:, None]) & (codes[:, None] < ends)
        items = items[holds.nonzero()[1]].reshape(len(codes), -1)
    table = np.full((column.code_count, items.shape[1]), -1, np.int32)
    table[FIRST_VALUE:], table[MISSING, 0] = items, marker
    return table


cdef void append_baskets(const int64_t[::1] starts, const int32_t[::1] held, int64_t[::1] ends,
                         int32_t[::1] items) noexcept:
    for row in range(ends.shape[0]):
        for at in range(starts[row], starts[row + 1]):
            items[ends[row]] = held[at]
            ends[row] += 1


def append_column(const Code[::1] codes, const int32_t[:, ::1] table, int64_t[::1] ends,
                  int32_t[::1] items):
    for row in range(codes.shape[0]):
        for at in range(table.shape[1]):
            if table[codes[row], at] >= 0:
                items[ends[row]] = table[codes[row], at]
                ends[row] += 1
