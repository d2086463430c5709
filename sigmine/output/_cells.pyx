"""Spells columns as text and joins them into lines, with no Python object per cell.

A column of text is a pair (starts, text), laid out like Arrow's large strings.
"""

import numpy as np

from libc.math cimport floor, isfinite, isnan, llround, pow
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memchr, memcpy

cpdef enum Hazard:
    QUOTE = 1  # a CSV cell that holds this name must be quoted
    FORMULA = 2  # a spreadsheet would run a cell that starts with this name
    NUMBER = 4  # ... unless the name is the whole cell, for it is a plain number

cdef enum:
    LONGEST_P = 40


cdef uint8_t* address(uint8_t[::1] array):
    return &array[0]


cdef inline int64_t put(
    uint8_t* out, int64_t at, const uint8_t* text, int64_t size
) noexcept nogil:
    memcpy(&out[at], text, size)
    return at + size


def join_names(
    const int64_t[::1] starts,
    const int32_t[::1] ids,
    const int64_t[::1] name_starts,
    const uint8_t[::1] name_text,
    const uint8_t[::1] hazards,
    const uint8_t[::1] separator,
):
    """Join each row's names, and guard the cell as their hazards ask."""
    cdef Py_ssize_t rows = starts.shape[0] - 1, row
    cdef int64_t k, first, size = 3 * rows, at = 0, gap = separator.shape[0]
    cdef int32_t name
    cdef uint8_t found
    for k in range(ids.shape[0]):
        size += name_starts[ids[k] + 1] - name_starts[ids[k]] + gap
    cell_starts, text = np.zeros(rows + 1, np.int64), np.empty(size, np.uint8)
    cdef int64_t[::1] ends = cell_starts[1:]
    cdef uint8_t* out = address(text)
    with nogil:
        for row in range(rows):
            first, found = starts[row], 0
            for k in range(first, starts[row + 1]):
                found |= hazards[ids[k]]
            if found & QUOTE:
                at = put(out, at, b'"', 1)
            if found & FORMULA and hazards[ids[first]] & FORMULA:
                if starts[row + 1] - first > 1 or not found & NUMBER:
                    at = put(out, at, b"'", 1)
            for k in range(first, starts[row + 1]):
                if k > first:
                    at = put(out, at, &separator[0], gap)
                name = ids[k]
                size = name_starts[name + 1] - name_starts[name]
                at = put(out, at, &name_text[name_starts[name]], size)
            if found & QUOTE:
                at = put(out, at, b'"', 1)
            ends[row] = at
    return cell_starts, text[:at]


cdef int put_digits(uint8_t* out, int64_t value) noexcept nogil:
    cdef int size = 1, k
    cdef int64_t rest = value
    while rest >= 10:
        rest //= 10
        size += 1
    for k in range(size - 1, -1, -1):
        out[k] = 48 + value % 10
        value //= 10
    return size


cdef int put_p(uint8_t* out, double log10, int64_t unit) noexcept nogil:
    """Write 10^log10 <= 1, with a mantissa rounded to multiples of 1 / unit."""
    if not isfinite(log10):
        out[0] = b"0"
        return log10 < 0  # NaN gives an empty cell
    cdef int64_t exponent = <int64_t>floor(log10)
    cdef int64_t mantissa = llround(pow(10, log10 - exponent) * unit)
    cdef int size
    if mantissa >= 10 * unit:
        exponent += 1
        mantissa = unit
    while mantissa % 10 == 0:
        mantissa //= 10
    if -4 <= exponent < 0:
        memcpy(out, b"0.000", 5)
        return 1 - exponent + put_digits(out + 1 - exponent, mantissa)
    size = put_digits(out + 1, mantissa)
    out[0] = out[1]
    out[1] = b"."
    size += size > 1
    if exponent == 0:
        return size
    memcpy(out + size, b"e-", 2)
    return size + 2 + put_digits(out + size + 2, -exponent)


def spell_p(const double[::1] log10, int digits):
    """P-values from their logarithms, to at most 15 significant digits, however small."""
    cdef Py_ssize_t rows = log10.shape[0], row
    cdef int64_t at = 0, unit = <int64_t>pow(10, digits - 1)
    cell_starts, text = np.zeros(rows + 1, np.int64), np.empty(rows * LONGEST_P, np.uint8)
    cdef int64_t[::1] ends = cell_starts[1:]
    cdef uint8_t* out = address(text)
    with nogil:
        for row in range(rows):
            at += put_p(&out[at], log10[row], unit)
            ends[row] = at
    return cell_starts, text[:at]


def split_numbers(
    bytes array, Py_ssize_t rows, const double[::1] reals, bytes infinity, bytes undefined
):
    """The cells of a JSON array of numbers. Where it has null, `reals` says what that stood for."""
    cdef Py_ssize_t row
    cdef int64_t at = 0, infinity_size = len(infinity), undefined_size = len(undefined)
    cdef const uint8_t* infinity_text = infinity
    cdef const uint8_t* undefined_text = undefined
    cdef const uint8_t* start = <const uint8_t*>array + 1
    cdef const uint8_t* closing = start + len(array) - 2
    cdef const uint8_t* end
    cell_starts = np.zeros(rows + 1, np.int64)
    text = np.empty(len(array) + rows * max(infinity_size, undefined_size), np.uint8)
    cdef int64_t[::1] ends = cell_starts[1:]
    cdef uint8_t* out = address(text)
    with nogil:
        for row in range(rows):
            end = closing
            if row + 1 < rows:
                end = <uint8_t*>memchr(start, b",", closing - start)
            if start[0] != b"n":
                at = put(out, at, start, end - start)
            elif isnan(reals[row]):
                at = put(out, at, undefined_text, undefined_size)
            else:
                at = put(out, at, infinity_text, infinity_size)
            ends[row], start = at, end + 1
    return cell_starts, text[:at]


def join_lines(list cells, list glue):
    """For each row: glue[0], its first cell, glue[1], ..., its last cell, glue[-1]."""
    cdef Py_ssize_t rows = len(cells[0][0]) - 1, row
    cdef const int64_t[::1] starts
    cdef const uint8_t[::1] text, after
    # Where each line goes on, as the columns are copied in one at a time.
    line_starts = sum(column[0] for column in cells)
    line_starts += np.arange(rows + 1) * sum(map(len, glue))
    lines = np.empty(line_starts[rows], np.uint8)
    cdef int64_t[::1] at = line_starts
    cdef uint8_t* out = address(lines)
    nothing = (np.zeros(rows + 1, np.int64), b"")
    for (starts, text), after in zip([nothing, *cells], glue, strict=True):
        with nogil:
            for row in range(rows):
                at[row] = put(out, at[row], &text[starts[row]], starts[row + 1] - starts[row])
                at[row] = put(out, at[row], &after[0], after.shape[0])
    return lines
