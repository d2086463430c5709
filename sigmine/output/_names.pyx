"""Joins each row's names. `apply` writes hundreds a row, too many for a Python object each."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy


def join_names(
    const int64_t[::1] starts,
    const int32_t[::1] ids,
    const int64_t[::1] name_starts,
    const uint8_t[::1] name_text,
    int64_t separator_size,
):
    """Where each row's text starts, and the text. Every name comes with a separator after it."""
    cdef int64_t row, k, size = 0, at = 0
    for k in range(ids.shape[0]):
        size += name_starts[ids[k] + 1] - name_starts[ids[k]]
    row_starts, text = np.zeros(starts.shape[0], np.int64), np.empty(size, np.uint8)
    cdef int64_t[::1] ends = row_starts[1:]
    cdef uint8_t[::1] out = text
    for row in range(ends.shape[0]):
        for k in range(starts[row], starts[row + 1]):
            size = name_starts[ids[k] + 1] - name_starts[ids[k]]
            memcpy(&out[at], &name_text[name_starts[ids[k]]], size)
            at += size
        at -= separator_size * (starts[row] < starts[row + 1])
        ends[row] = at
    return row_starts, text[:at]


def split_rows(const int64_t[::1] starts, const uint8_t[::1] text):
    cdef const char* first = <const char*>&text[0]
    return [first[starts[row] : starts[row + 1]] for row in range(starts.shape[0] - 1)]
