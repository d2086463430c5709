"""Ranks, statistics and p-values that are the same on every instruction set."""

import numpy as np

from libc.math cimport M_PI, NAN, erfc, isnan, log, log1p, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from sigmine.methods.ctarone.kernels cimport (
    COMPLETE, FILLED, KNOWN, MOST_PARTS, SM_CHUNK_ROWS, SM_MAX_SET_SIZE, SM_ROW_BLOCK, ZEROED,
    Classes, Round, all_rows, classes_of, known_rows, sm_choose_extension_sums,
    sm_choose_own_sums, sm_choose_subset_sums, sm_extension_sums, sm_subset_sums,
)
from sigmine.methods.ctarone.statistics cimport g_statistic, weaker_statistic
from sigmine.methods.ctarone.subsets cimport Batch, SubsetMemory, memory_for, own_sums
from sigmine.parallel.stop cimport is_set

MAX_SET_SIZE = SM_MAX_SET_SIZE
ROW_BLOCK = SM_ROW_BLOCK
CHUNK_ROWS = SM_CHUNK_ROWS
PART_NUMBERS = COMPLETE, FILLED, ZEROED, KNOWN, MOST_PARTS


def rank_feature(
    const double[::1] values, const int64_t[::1] order, double[::1] ranks, uint64_t[::1] keys
):
    """Write mean ranks from 0 to 1, or NaN, and stir them into each row's key.

    `order` sorts the values, with NaN last. At least two are known.
    """
    cdef Py_ssize_t known = values.shape[0], start = 0, stop, at
    cdef uint64_t key
    with nogil:
        while isnan(values[order[known - 1]]):
            known -= 1
            ranks[order[known]] = NAN
        while start < known:
            stop = start + 1
            while stop < known and values[order[stop]] == values[order[start]]:
                stop += 1
            for at in range(start, stop):
                ranks[order[at]] = (start + stop - 1) / (2.0 * (known - 1))
                keys[order[at]] += start + stop
            start = stop
        for at in range(keys.shape[0]):
            key = keys[at] * 0x9E3779B97F4A7C15ULL
            keys[at] = key ^ (key >> 29)


cpdef double log_tail(double statistic) noexcept nogil:
    """The natural log of the chance that chi-square on one degree of freedom is this large."""
    cdef double x = 1 / statistic
    if statistic < 1000:
        return log(erfc(sqrt(statistic / 2)))
    # The asymptotic series, where erfc would soon underflow. The next term is below 1e-12.
    return (
        log1p(x * (-1 + x * (3 + x * (-15 + x * 105))))
        - statistic / 2 - log(M_PI * statistic / 2) / 2
    )


def log_tails(const double[::1] statistics):
    result = np.empty(statistics.shape[0])
    cdef double[::1] tails = result
    cdef Py_ssize_t at
    with nogil:
        for at in range(statistics.shape[0]):
            tails[at] = log_tail(statistics[at])
    return result


def log_psi(double support, double rare, double rows):
    """The log of the smallest p-value of any set with at most this copula support."""
    cdef Round extreme
    extreme.sums[0], extreme.sums[1] = min(support * rows, rare), 0
    extreme.rows[0], extreme.rows[1] = rare, rows - rare
    return log_tail(g_statistic(extreme, 0).value)


def extension_supports(table, const int32_t[:, ::1] sets):
    """The rough copula support of each set with each feature added: sets x features."""
    cdef const float[:, ::1] ranks = table.rough
    cdef int64_t features = table.features, rows = table.padded_rows
    result = np.zeros((sets.shape[0], features))
    cdef double[:, ::1] sums = result
    cdef sm_extension_sums extension_sums = sm_choose_extension_sums()
    cdef Py_ssize_t start = 0, at
    with nogil:
        while start < rows:
            for at in range(sets.shape[0]):
                extension_sums(
                    &ranks[0, start], ranks.shape[1], min(rows - start, <int64_t> SM_CHUNK_ROWS),
                    features, &sets[at, 0], sets.shape[1], &sums[at, 0],
                )
            start += SM_CHUNK_ROWS
    return result / table.rows


def measure(table, const int32_t[:, ::1] sets, bint correlate, const uint8_t[::1] stop):
    """The fields of `MeasuredSets` after `features`. Those not reached before a stop are 0."""
    cdef Classes classes = classes_of(table)
    cdef const double[:, ::1] ranks = table.exact
    cdef Py_ssize_t count = sets.shape[0], parts = classes.layout.parts, at, size, k
    fields = *np.zeros((3, count)), np.full(count, -1, np.int32), np.zeros(count, np.uint8)
    cdef double[::1] support = fields[0], statistic = fields[1], best_subset = fields[2]
    cdef int32_t[::1] dropped = fields[3]
    cdef uint8_t[::1] higher_in = fields[4]
    cdef double sums[(SM_MAX_SET_SIZE + 1) * MOST_PARTS]
    cdef double squares[(SM_MAX_SET_SIZE + 1) * MOST_PARTS]
    cdef double values[SM_MAX_SET_SIZE + 1]  # the subsets' statistics, and then the set's own
    cdef Round seen
    cdef sm_subset_sums subset_sums = sm_choose_subset_sums()
    cdef SubsetMemory memory = None if correlate else memory_for(table, sets, stop)
    cdef const double *own = NULL
    cdef const int32_t *members
    cdef Batch batch
    batch.kernel = sm_choose_own_sums()
    with nogil:
        for at in range(count):
            if is_set(&stop[0]):
                break
            if memory is not None:
                own = own_sums(&batch, &classes, ranks, sets, at)
            members, size = &sets[at, 0], sets.shape[1]
            while members[size - 1] < 0:
                size -= 1
            if memory is not None and size == memory.size:
                for k in range(size):
                    values[k] = memory.cells[memory.cell(members, k)]
                values[size] = weaker_statistic(&classes, own, NULL)
            else:
                own = sums + size * parts
                subset_sums(&classes.layout, &ranks[0, 0], ranks.shape[1], members, size, 0, sums)
                if correlate:
                    subset_sums(
                        &classes.layout, &ranks[0, 0], ranks.shape[1], members, size, 1, squares
                    )
                for k in range(size == 1, size + 1):
                    values[k] = weaker_statistic(
                        &classes, sums + k * parts, squares + k * parts if correlate else NULL
                    )
            statistic[at] = values[size]
            for k in range(size == 1, size):  # the empty subset's statistic is 0
                if values[k] >= best_subset[at]:
                    best_subset[at], dropped[at] = values[k], members[k]
            seen = all_rows(&classes, own)
            support[at] = (seen.sums[0] + seen.sums[1]) / (seen.rows[0] + seen.rows[1])
            seen = known_rows(&classes, own)
            higher_in[at] = seen.sums[1] * seen.rows[0] > seen.sums[0] * seen.rows[1]
    return fields
