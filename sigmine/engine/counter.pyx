# cython: infer_types=True
"""Counts the subsets of one rule or itemset at a time, on the rows of each round of its tests."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t
from libc.string cimport memmove, memset

from sigmine.engine.index cimport (
    MOST_LITERALS, NO_LITERAL, Index, is_negation, item_of, known_set, size_class, total_of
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
        self.digit_bits = int(len(index.totals)).bit_length()
        self.scratch, self.memory, self.aside_memory = Buffer(), Buffer(), Buffer()
        self.slots = <Remembered *>reserve(self.memory, sizeof(Remembered) << SLOT_BITS)

    cdef void focus(self, const int32_t *literals, int size) noexcept nogil:
        """Turn to these literals, on all rows."""
        memmove(self.literals, literals, 4 * size)
        self.size, self.used, self.round = size, size, FIRST_ROWS
        self.required = self.options = self.tested_options = self.aside_size = 0

    cdef void focus_on_rule(self, const int32_t *literals, int size) noexcept nogil:
        """Turn to a rule, consequent last. An outcome that nobody recorded is not a "no"."""
        self.focus(literals, size)
        if self.index.has_missing:
            self.require_known(size - 1)

    cdef bint require_known(self, int place) noexcept nogil:
        """Keep to the rows where one literal's column is known. Returns whether that is news."""
        cdef int32_t known = known_set(self.index, self.literals[place])
        for at in range(self.size, self.used):
            if self.literals[at] == known:
                return False
        if known != NO_LITERAL:
            self.literals[self.used] = known
            self.required |= only(self.used)
            self.used += 1
        return known != NO_LITERAL

    cdef int next_round(self) except -1 nogil:
        """Turn to the next rows on which the literals must be tested; 0 if there are none."""
        if self.round == FIRST_ROWS and self.index.has_missing:
            for at in range(self.size):
                if self.require_known(at):
                    self.round = KNOWN_ROWS
            if self.round == KNOWN_ROWS:
                return 1
        # Purchase logs hold no empty basket, which alone makes items look like substitutes.
        cdef uint64_t negations = 0
        cdef int32_t first = INT32_MAX
        for at in range(self.size):
            if (is_negation(self.index, self.literals[at]) and option_list(self, at) >= 0
                    and not self.tested_options & only(at)):
                negations, first = negations | only(at), min(first, option_list(self, at))
        if not negations:
            return 0
        self.round, self.options, self.aside_size = NONEMPTY_ROWS, 0, 0
        for at in range(self.size):
            if option_list(self, at) == first:
                self.options |= only(at)
        self.tested_options |= self.options
        self.set_aside(0, negations & self.options, 0)
        return 1

    cdef int set_aside(self, uint64_t held, uint64_t holds, int start) except -1 nogil:
        """Note the rows of just the `held` options, or those and later options of the rule."""
        cdef int32_t chosen[MOST_LITERALS]
        cdef int size = self.choose_aside(held, 0, chosen)
        cdef int64_t rows = recall(self, chosen, only(size) - 1)
        if rows:
            self.aside_size += 1
            self.aside = <SetAside *>reserve(self.aside_memory, self.aside_size * sizeof(SetAside))
            self.aside[self.aside_size - 1] = SetAside(held, holds, rows)
        for at in range(start, self.size):
            chosen[size - 1] = item_of(self.index, self.literals[at])  # in the size class's place
            if self.options & only(at) and recall(self, chosen, only(size) - 1):
                self.set_aside(held | only(at), holds ^ only(at), at + 1)
        return 0

    cdef int choose(self, uint64_t subset, int32_t *out) noexcept nogil:
        """List a subset's literals and the round's row sets; returns their number."""
        return gather(self.literals, subset | self.required, out)

    cdef int choose_aside(self, uint64_t held, uint64_t subset, int32_t *out) noexcept nogil:
        """As `choose`, for those rows of the subset that have just the `held` options."""
        cdef int size = self.choose(subset & ~self.options, out)
        cdef int options = gather(self.literals, held, out + size)
        for at in range(size, size + options):
            out[at] = item_of(self.index, out[at])
        out[size + options] = size_class(
            self.index, option_list(self, lowest_bit(self.options)), options
        )
        return size + options + 1

    cdef int64_t count(self, uint64_t subset) except -1 nogil:
        """The rows of this round that hold the literals whose places are the bits of `subset`."""
        cdef int64_t count = recall(self, self.literals, subset | self.required)
        cdef int32_t chosen[MOST_LITERALS]
        for at in range(self.aside_size):
            if not is_aside(self, at, subset):
                continue
            if subset & ~self.options:
                size = self.choose_aside(self.aside[at].held, subset, chosen)
                count -= recall(self, chosen, only(size) - 1)
            else:
                count -= self.aside[at].rows
        return count

    cdef int64_t count_afresh(self, const int32_t *literals, uint64_t subset) except -1 nogil:
        cdef int32_t chosen[MOST_LITERALS]
        cdef int size = gather(literals, subset, chosen)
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


cdef inline int32_t option_list(Counter counter, int place) noexcept nogil:
    return counter.index.option_lists[item_of(counter.index, counter.literals[place])]


cdef inline int gather(const int32_t *literals, uint64_t subset, int32_t *out) noexcept nogil:
    cdef int size = 0
    while subset:
        out[size] = literals[lowest_bit(subset)]
        subset &= subset - 1
        size += 1
    return size


cdef inline int64_t recall(Counter counter, const int32_t *literals,
                           uint64_t subset) except -1 nogil:
    if counter.within != NULL:
        return counter.count_afresh(literals, subset)
    if subset == 0:
        return counter.index.rows
    if subset & (subset - 1) == 0:
        return total_of(counter.index, literals[lowest_bit(subset)])
    cdef uint128_t key
    cdef uint64_t mixed = make_key(counter, literals, subset, &key)
    if not key:
        return counter.count_afresh(literals, subset)
    cdef Remembered *slot = counter.slots + (mixed >> (64 - SLOT_BITS))
    if slot.key != key:
        slot[0] = Remembered(key, counter.count_afresh(literals, subset))
    return slot.count
