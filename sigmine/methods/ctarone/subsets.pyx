"""Measures once the subsets that the sets of a long list share."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from sigmine.methods.ctarone.kernels cimport Classes, classes_of, sm_choose_own_sums
from sigmine.methods.ctarone.statistics cimport weaker_statistic
from sigmine.parallel.stop cimport is_set

FEWEST_TO_REMEMBER = 500  # sets in one call
MOST_REMEMBERED = 2**22  # statistics


@cython.final
cdef class SubsetMemory:
    """The G of the subsets of sets of three or four.

    A cell is a subset in the order that `subset_sums` multiplies it in, which decides the last bit.
    Threads share the cells with no lock: all would write the same number.
    """

    def __init__(self, features, size):
        self.features, self.size, self.cells = features, size, np.zeros(features ** (size - 1))

    cdef Py_ssize_t cell(self, const int32_t *members, Py_ssize_t dropped) noexcept nogil:
        cdef Py_ssize_t cell = 0, k, place
        for k in range(self.size):
            place = self.size - 1 - k if dropped < self.size - 2 else k
            if place != dropped:
                cell = cell * self.features + members[place]
        return cell

    cdef int64_t[::1] unknown(self, const int32_t[:, ::1] sets):
        """The cells that these sets need and lack, in order."""
        cdef int64_t[::1] needed = np.empty(sets.size, np.int64)
        cdef Py_ssize_t count = 0, at, k
        with nogil:
            for at in range(sets.shape[0]):
                for k in range(self.size if sets[at, self.size - 1] >= 0 else 0):
                    needed[count] = self.cell(&sets[at, 0], k)
                    count += self.cells[needed[count]] == 0
        cells = np.sort(needed[:count])
        return cells[np.diff(cells, prepend=-1) > 0]

    cdef learn(self, table, const int32_t[:, ::1] sets, const uint8_t[::1] stop):
        cdef Classes classes = classes_of(table)
        cdef const double[:, ::1] ranks = table.exact
        cdef int64_t[::1] cells = self.unknown(sets)
        subsets = np.unravel_index(cells, [self.features] * (self.size - 1))
        cdef const int32_t[:, ::1] members = np.column_stack(subsets).astype(np.int32)
        cdef Batch batch
        batch.kernel = sm_choose_own_sums()
        cdef Py_ssize_t at
        with nogil:
            for at in range(cells.shape[0]):
                if is_set(&stop[0]):
                    break
                self.cells[cells[at]] = weaker_statistic(
                    &classes, own_sums(&batch, &classes, ranks, members, at), NULL
                )


cdef SubsetMemory memory_for(table, const int32_t[:, ::1] sets, const uint8_t[::1] stop):
    """The table's memory, with the subsets of the longest sets in it; None if that does not pay."""
    size = sets.shape[1]
    if (len(sets) < FEWEST_TO_REMEMBER or size not in (3, 4)
            or table.features ** (size - 1) > MOST_REMEMBERED):
        return None
    if size not in table.memories:
        table.memories[size] = SubsetMemory(table.features, size)
    cdef SubsetMemory memory = table.memories[size]
    memory.learn(table, sets, stop)
    return memory
