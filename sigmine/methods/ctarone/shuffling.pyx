"""The largest correlation that any of some sets has with each shuffle of the class."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from sigmine.methods.ctarone.kernels cimport (
    SM_ROW_BLOCK, SM_SET_BLOCK, SM_SHUFFLE_BLOCK, sm_choose_shuffled_peaks, sm_shuffled_peaks,
)
from sigmine.methods.ctarone.statistics cimport correlation_scale
from sigmine.parallel.stop cimport is_set

from sigmine.methods.ctarone.rank_table import aligned_zeros

SET_BLOCK = SM_SET_BLOCK


cdef void multiply_out(
    const double[:, ::1] ranks, const int32_t[:, ::1] sets, double[:, ::1] products
) noexcept nogil:
    """Give each set a column of products."""
    cdef double block[SM_ROW_BLOCK]
    cdef const double *feature
    cdef double *target
    cdef Py_ssize_t number, start, column, k, row
    for number in range(products.shape[0] // SM_ROW_BLOCK):
        start = number * SM_ROW_BLOCK
        target = &products[start, 0]
        for column in range(sets.shape[0]):
            for row in range(SM_ROW_BLOCK):
                block[row] = 1
            for k in range(sets.shape[1]):
                feature = &ranks[sets[column, k], start]
                for row in range(SM_ROW_BLOCK):
                    block[row] *= feature[row]
            for row in range(SM_ROW_BLOCK):
                target[row * SM_SET_BLOCK + column] = block[row]


cdef void standardise(
    const double[:, ::1] products, double rare, double rows, double *centre, double *scale
) noexcept nogil:
    """Each column's expected sum in the rare class, and its factor to a correlation."""
    cdef double totals[SM_SET_BLOCK]
    cdef double squares[SM_SET_BLOCK]
    cdef Py_ssize_t row, column
    for column in range(SM_SET_BLOCK):
        totals[column] = squares[column] = 0
    for row in range(products.shape[0]):
        for column in range(SM_SET_BLOCK):
            totals[column] += products[row, column]
            squares[column] += products[row, column] * products[row, column]
    for column in range(SM_SET_BLOCK):
        centre[column] = totals[column] * rare / rows
        scale[column] = correlation_scale(totals[column], squares[column], rare, rows)


def largest_correlations(
    table, const int32_t[:, ::1] sets, const uint32_t[:, ::1] marks, const uint8_t[::1] stop
):
    """`sets` are of one size. `marks`, row blocks x shuffles, is set for the rare class."""
    cdef const double[:, ::1] ranks = table.exact
    cdef double rare = table.class_rows[0], rows = table.rows
    cdef int64_t shuffles = marks.shape[1], first = 0, first_shuffle
    result = np.zeros(shuffles)
    cdef double[::1] peaks = result
    # In a last, short block, the spare columns hold zeros or earlier sets: neither raises a peak.
    cdef double[:, ::1] products = aligned_zeros(table.padded_rows, SM_SET_BLOCK, np.float64)
    cdef double[:, ::1] sums = aligned_zeros(SM_SHUFFLE_BLOCK, SM_SET_BLOCK, np.float64)
    cdef double centre[SM_SET_BLOCK]
    cdef double scale[SM_SET_BLOCK]
    cdef sm_shuffled_peaks shuffled_peaks = sm_choose_shuffled_peaks()
    with nogil:
        while first < sets.shape[0] and not is_set(&stop[0]):
            multiply_out(ranks, sets[first : first + SM_SET_BLOCK], products)
            standardise(products, rare, rows, centre, scale)
            first_shuffle = 0
            while first_shuffle < shuffles and not is_set(&stop[0]):
                shuffled_peaks(
                    &products[0, 0], products.shape[0], &marks[0, first_shuffle], shuffles,
                    min(<int64_t> SM_SHUFFLE_BLOCK, shuffles - first_shuffle), centre, scale,
                    &sums[0, 0], &peaks[first_shuffle],
                )
                first_shuffle += SM_SHUFFLE_BLOCK
            first += SM_SET_BLOCK
    return result
