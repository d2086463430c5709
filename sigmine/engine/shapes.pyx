# cython: infer_types=True
"""Finds a ranking's entry by its *shape*: the rule, apart from where its cut points lie."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from sigmine.parallel.buffer cimport Buffer, reserve


@cython.final
cdef class Shapes:
    """A hash table. A literal's *kind* is the first of those that bound the same side."""

    def __init__(self, dataset):
        kinds = np.arange(len(dataset.item_names), dtype=np.int32)
        for items in (column.items for column in dataset.columns if column.is_cut):
            lowers = items[len(items) // 2]
            kinds[items.start:lowers], kinds[lowers:items.stop] = items.start, lowers
        self.kinds, self.memory = np.append(kinds, kinds + len(kinds)), Buffer()

    cdef int clear(self, size_t entries, const char *literals, size_t stride) except -1 nogil:
        """Make room for more than so many entries, whose literals lie `stride` bytes apart."""
        self.room = 64
        while self.room < 2 * entries:
            self.room *= 2
        self.mask, self.literals, self.stride = 2 * self.room - 1, literals, stride
        self.places = <Place *>reserve(self.memory, 2 * self.room * sizeof(Place))
        memset(self.places, 0, 2 * self.room * sizeof(Place))
        return 0

    cdef int32_t *find(self, const int32_t *literals, int size) noexcept nogil:
        """Where the number of the entry with this shape is, or is to be written."""
        cdef uint64_t key = 3 * mix(self.kinds[literals[size - 1]])
        for at in range(size - 1):  # a sum, for the antecedent may come in any order
            key += mix(self.kinds[literals[at]])
        cdef size_t number = key >> 32 & self.mask
        cdef Place *place = self.places + number
        while place.entry and not (
            place.key == key and place.size == size
            and is_same(self, literals, self.literals + (place.entry - 1) * self.stride, size)
        ):
            number = (number + 1) & self.mask
            place = self.places + number
        place.key, place.size = key, size
        return &place.entry


cdef inline uint64_t mix(uint64_t kind) noexcept nogil:
    kind = (kind + 1) * 0x9E3779B97F4A7C15ULL
    return (kind ^ kind >> 32) * 0xD6E8FEB86659FD93ULL


cdef inline bint is_same(Shapes shapes, const int32_t *one, const char *stored,
                         int size) noexcept nogil:
    cdef const int32_t *other = <const int32_t *>stored
    cdef int shared = 0
    for at in range(size - 1):
        for there in range(size - 1):
            shared += shapes.kinds[one[at]] == shapes.kinds[other[there]]
    return shared == size - 1 and shapes.kinds[one[size - 1]] == shapes.kinds[other[size - 1]]
