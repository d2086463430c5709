"""The loops over every cell of coded rows."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

import numpy as np

ctypedef fused NewCode:
    uint8_t
    uint16_t
    uint32_t


def recode(codes, table, out=None):
    """`table[codes]`, without NumPy's copy of the codes in 64 bits."""
    recoded = np.empty(len(codes), table.dtype) if out is None else out
    _recode(codes, table, recoded)
    return recoded


def _recode(const Code[::1] codes, const NewCode[::1] table, NewCode[::1] out):
    cdef int64_t i
    with nogil:
        for i in range(codes.shape[0]):
            out[i] = table[codes[i]]


def count_codes(const Code[::1] codes, int64_t values):
    """How often each code below `values` occurs."""
    cdef int64_t i
    counts = np.zeros(values, np.int64)
    cdef int64_t[::1] out = counts
    with nogil:
        for i in range(codes.shape[0]):
            out[codes[i]] += 1
    return counts


def first_rows(const uint32_t[::1] codes, int64_t values):
    """The first row of each code below `values`, or the number of rows if it has none."""
    cdef int64_t row
    rows = np.full(values, codes.shape[0], np.int64)
    cdef int64_t[::1] out = rows
    with nogil:
        for row in range(codes.shape[0] - 1, -1, -1):
            out[codes[row]] = row
    return rows


def rename_items(int64_t[::1] starts, int32_t[::1] items, const int32_t[::1] table):
    """Put `table[item]` for each item, in place, dropping -1 and repeats within a basket."""
    cdef int32_t[::1] last_row = np.full(np.max(table, initial=0) + 2, -1, np.int32)
    cdef int64_t row, at, stop, start = 0, size = 0
    cdef int32_t item
    with nogil:
        for row in range(starts.shape[0] - 1):
            stop, last_row[0] = starts[row + 1], row
            for at in range(start, stop):
                item = table[items[at]]
                items[size] = item
                size += last_row[item + 1] != row
                last_row[item + 1] = row
            start, starts[row + 1] = stop, size


def place_items(
    int64_t[::1] free_places, const uint32_t[::1] rows, const uint32_t[::1] items, int32_t[::1] out
):
    """Put each item at the next free place of its row."""
    cdef int64_t i
    with nogil:
        for i in range(rows.shape[0]):
            out[free_places[rows[i]]] = items[i]
            free_places[rows[i]] += 1


def take_baskets(const int64_t[::1] starts, const int32_t[::1] items, const int64_t[::1] rows):
    """The starts and items of the chosen baskets."""
    cdef int64_t i, count = rows.shape[0]
    new_starts = np.zeros(count + 1, np.int64)
    cdef int64_t[::1] at = new_starts
    for i in range(count):
        at[i + 1] = at[i] + starts[rows[i] + 1] - starts[rows[i]]
    new_items = np.empty(at[count], np.int32)
    cdef int32_t[::1] out = new_items
    with nogil:
        for i in range(count):
            memcpy(&out[at[i]], &items[starts[rows[i]]], 4 * (at[i + 1] - at[i]))
    return new_starts, new_items


cdef inline uint64_t _mix(uint64_t state) noexcept nogil:
    """The SplitMix64 step."""
    state += <uint64_t>0x9E3779B97F4A7C15
    state = (state ^ (state >> 30)) * <uint64_t>0xBF58476D1CE4E5B9
    state = (state ^ (state >> 27)) * <uint64_t>0x94D049BB133111EB
    return state ^ (state >> 31)


def hash_baskets(const int64_t[::1] starts, const int32_t[::1] items, int64_t item_count):
    """The sum of the baskets' hashes, which the order of their items does not change."""
    cdef uint64_t[::1] hashes = np.empty(item_count, np.uint64)
    cdef uint64_t basket, total = 0
    cdef int64_t row, at
    with nogil:
        for at in range(item_count):
            hashes[at] = _mix(at)
        for row in range(starts.shape[0] - 1):
            basket = 0
            for at in range(starts[row], starts[row + 1]):
                basket += hashes[items[at]]
            total += _mix(basket)
    return total


def hash_columns(list columns, int64_t rows):
    """The sum of the rows' hashes, given each column's codes."""
    cdef uint32_t[::1] hashes = np.zeros(rows, np.uint32)
    cdef uint64_t total = 0
    cdef int64_t row, place
    for place, codes in enumerate(columns):
        _add_multiple(codes, (_mix(place) | 1) & 0xFFFFFFFF, hashes)
    for row in range(rows):
        total += _mix(hashes[row])
    return total


def _add_multiple(const Code[::1] codes, uint32_t factor, uint32_t[::1] sums):
    cdef int64_t row
    for row in range(codes.shape[0]):
        sums[row] += factor * codes[row]
