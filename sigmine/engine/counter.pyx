# cython: infer_types=True
"""Counts the subsets of one rule or itemset at a time, on the rows of each round of its tests."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from sigmine.engine.index cimport (
    MOST_LITERALS, NO_LITERAL, Index, is_negation, item_of, known_set, total_of
)
from sigmine.engine.kernels cimport lowest_bit
from sigmine.parallel.buffer cimport Buffer, reserve

cdef enum:
    SLOT_BITS = 13


@cython.final
cdef class Counter:
    """For one thread. It remembers recent counts: nearby rules share most generalisations."""

    def __init__(self, Index index):
        self.index = index
        self.digit_bits = int(index.first_size_class + MOST_LITERALS + 1).bit_length()
        self.scratch, self.memory, self.aside_memory = Buffer(), Buffer(), Buffer()
        self.slots = <Remembered *>reserve(self.memory, sizeof(Remembered) << SLOT_BITS)

    cdef void focus(self, const int32_t *literals, int size) noexcept nogil:
        """Turn to these literals, on all rows."""
        memcpy(self.literals, literals, 4 * size)
        self.size, self.round, self.required, self.aside_size = size, ALL_ROWS, 0, 0

    cdef int next_round(self) except -1 nogil:
        """Turn to the next rows on which the literals must be tested; 0 if there are none."""
        cdef int used = self.size
        cdef uint64_t negations = 0
        cdef int32_t held[MOST_LITERALS]
        if self.round == ALL_ROWS and self.index.has_missing:
            for at in range(self.size):
                self.literals[used] = known_set(self.index, self.literals[at])
                used += self.literals[used] != NO_LITERAL
            if used > self.size:
                self.round, self.required = KNOWN_ROWS, only(used) - only(self.size)
                return 1
        # Purchase logs hold no empty basket, which alone makes items look like substitutes.
        if self.round == ALL_ROWS and self.index.is_baskets:
            for at in range(self.size):
                negations |= <uint64_t>is_negation(self.index, self.literals[at]) << at
            if negations:
                self.round = NONEMPTY_ROWS
                self.set_aside(held, 0, 0, negations)
                return 1
        return 0

    cdef int set_aside(self, int32_t *held, int size, int start, uint64_t holds) except -1 nogil:
        """Note the baskets of just the `held` items, or those and later items of the rule."""
        held[size] = self.index.first_size_class + size
        cdef int64_t rows = recall(self, held, only(size + 1) - 1)
        if rows:
            self.aside_size += 1
            self.aside = <SetAside *>reserve(self.aside_memory, self.aside_size * sizeof(SetAside))
            self.aside[self.aside_size - 1] = SetAside(holds, rows)
        for at in range(start, self.size):
            held[size] = item_of(self.index, self.literals[at])
            if recall(self, held, only(size + 1) - 1):
                self.set_aside(held, size + 1, at + 1, holds ^ only(at))
        return 0

    cdef int64_t count(self, uint64_t subset) except -1 nogil:
        """The rows of this round that hold the literals whose places are the bits of `subset`."""
        cdef int64_t count = recall(self, self.literals, subset | self.required)
        for at in range(self.aside_size):
            if self.aside[at].holds & subset == subset:
                count -= self.aside[at].rows
        return count

    cdef int64_t count_afresh(self, const int32_t *literals, uint64_t subset) except -1 nogil:
        cdef int32_t chosen[MOST_LITERALS]
        cdef int size = 0
        while subset:
            chosen[size] = literals[lowest_bit(subset)]
            subset &= subset - 1
            size += 1
        if self.within != NULL:
            return self.count_within(chosen, size)
        return self.index.count(chosen, size, self.scratch)

    cdef int64_t count_within(self, const int32_t *literals, int size) except -1 nogil:
        cdef size_t words = self.index.words
        cdef uint64_t *bits = <uint64_t *>reserve(self.scratch, 8 * words * size)
        cdef const uint64_t *sets[MOST_LITERALS + 1]
        cdef uint64_t flips[MOST_LITERALS + 1]
        memset(flips, 0, sizeof(flips))
        sets[size] = self.within
        for at in range(size):
            self.index.write_bits(literals[at], bits + at * words)
            sets[at] = bits + at * words
        return self.index.kernels.intersect(sets, flips, size + 1, words, NULL)


cdef inline int64_t recall(Counter counter, const int32_t *literals,
                           uint64_t subset) except -1 nogil:
    if counter.within != NULL:
        return counter.count_afresh(literals, subset)
    if subset == 0:
        return counter.index.rows
    if subset & (subset - 1) == 0:
        return total_of(counter.index, literals[lowest_bit(subset)])
    cdef uint128_t key = 0
    cdef uint64_t mixed = 0, rest = subset, digit
    cdef int key_bits = 0
    while rest:
        digit = literals[lowest_bit(rest)] + 1
        key = key << (counter.digit_bits & 63) | digit
        mixed = (mixed + digit) * 0x9E3779B97F4A7C15ULL
        key_bits += counter.digit_bits
        rest &= rest - 1
    if key_bits > 128:
        return counter.count_afresh(literals, subset)
    cdef Remembered *slot = counter.slots + (mixed >> (64 - SLOT_BITS))
    if slot.key != key:
        slot[0] = Remembered(key, counter.count_afresh(literals, subset))
    return slot.count
