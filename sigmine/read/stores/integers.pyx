"""Codes whole numbers by a table, which is several times as fast as hashing them."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np


def code_integers(const int64_t[::1] numbers, int64_t least, int64_t span):
    """The distinct numbers in order of appearance, and each row's position among them."""
    cdef uint32_t[::1] places = np.zeros(span, np.uint32)  # from 1, once a number has been seen
    values, codes = np.empty(min(span, len(numbers))), np.empty(len(numbers), np.uint32)
    cdef double[::1] seen = values
    cdef uint32_t[::1] out = codes
    cdef int64_t row, slot, count = 0
    with nogil:
        for row in range(numbers.shape[0]):
            slot = numbers[row] - least
            if not places[slot]:
                seen[count] = numbers[row]
                count += 1
                places[slot] = count
            out[row] = places[slot] - 1
    return values[:count].copy(), codes
