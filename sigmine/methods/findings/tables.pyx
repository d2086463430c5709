# cython: infer_types=True
"""Mantel and Haenszel's sums, for every pair of values of two variables."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from sigmine.columns.rows cimport Code


def pool(
    const uint8_t[::1] cells, int height, int width,
    const Py_ssize_t[::1] strata, const Code[::1] codes, Py_ssize_t stratum_count, int code_count,
):
    """Each cell's rows beyond those expected and their variance, summed over the tables of each
    stratum and code; and the number of tables with any rows. Code 0, missing, is left out."""
    cdef int32_t[:, ::1] tables = np.zeros((stratum_count * code_count, height * width), np.int32)
    cdef double[:, :, ::1] sums = np.zeros((2, height, width))
    cdef double[::1] x = np.empty(height), y = np.empty(width)
    cdef double rows, expected, scale
    cdef Py_ssize_t filled = 0
    with nogil:
        for row in range(cells.shape[0]):
            tables[strata[row] * code_count + codes[row], cells[row]] += 1
        for at in range(tables.shape[0]):
            if at % code_count == 0:
                continue
            x[:], y[:], rows = 0, 0, 0
            for i in range(height):
                for j in range(width):
                    x[i] += tables[at, i * width + j]
                    y[j] += tables[at, i * width + j]
                rows += x[i]
            filled += rows > 0
            if rows < 2:
                continue
            for i in range(height):
                scale = (rows - x[i]) / (rows * (rows - 1))
                for j in range(width if x[i] else 0):
                    expected = x[i] * y[j] / rows
                    sums[0, i, j] += tables[at, i * width + j] - expected
                    sums[1, i, j] += expected * (rows - y[j]) * scale
    return *np.asarray(sums), filled
