# cython: infer_types=True
"""The rows that antecedents cover, and sums over them."""

import numpy as np

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from sigmine.engine.index cimport MOST_LITERALS, NO_LITERAL, Index
from sigmine.parallel.buffer cimport Buffer


def rows_with(Index index, literals):
    """The rows that hold all these literals, of which there is at least one."""
    cdef const int32_t[::1] chosen = np.array(literals, np.int32)
    rows = np.empty(index.rows + 1, np.int32)
    cdef int32_t[::1] out = rows
    return rows[:index.fill_rows(&chosen[0], len(chosen), &out[0], Buffer())]


def sum_over(Index index, const int32_t[:, ::1] antecedents, const int32_t[:, ::1] values):
    """For each antecedent, the sum of its rows' pairs of `values`. Being whole numbers, they add up
    alike in any order."""
    cdef int64_t[:, ::1] sums = np.zeros((len(antecedents), 2), np.int64)
    cdef int32_t[::1] rows = np.empty(index.rows + 1, np.int32)
    cdef Buffer scratch = Buffer()
    cdef int64_t first, second
    cdef int size
    with nogil:
        for rule in range(antecedents.shape[0]):
            size, first, second = length(&antecedents[rule, 0], antecedents.shape[1]), 0, 0
            for at in range(index.fill_rows(&antecedents[rule, 0], size, &rows[0], scratch)):
                first, second = first + values[rows[at], 0], second + values[rows[at], 1]
            sums[rule, 0], sums[rule, 1] = first, second
    return np.asarray(sums)


def count_with(Index index, const int32_t[:, ::1] antecedents, literals):
    """For each antecedent, its rows that also hold the literals."""
    cdef int32_t both[MOST_LITERALS]
    cdef int64_t[::1] counts = np.empty(len(antecedents), np.int64)
    cdef Buffer scratch = Buffer()
    cdef int shared = len(literals), size
    for at in range(shared):
        both[at] = literals[at]
    with nogil:
        for rule in range(antecedents.shape[0]):
            size = length(&antecedents[rule, 0], antecedents.shape[1])
            memcpy(both + shared, &antecedents[rule, 0], 4 * size)
            counts[rule] = index.count(both, shared + size, scratch)
    return np.asarray(counts)


cdef inline int length(const int32_t *padded, int size) noexcept nogil:
    while padded[size - 1] == NO_LITERAL:
        size -= 1
    return size
