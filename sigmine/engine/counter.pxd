cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.index cimport MOST_LITERALS, Index
from sigmine.engine.kernels cimport lowest_bit
from sigmine.parallel.buffer cimport Buffer

cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"

cdef enum Round:
    FIRST_ROWS  # for a rule, those where its consequent's column is known; else all
    KNOWN_ROWS
    NONEMPTY_ROWS

cdef struct Remembered:
    uint128_t key  # the literals plus one, as digits
    int64_t count

cdef struct SetAside:
    # The rows whose options in one list are just the items at the places in `held`.
    uint64_t held, holds  # `holds` has the places of that list's literals that are true there
    int64_t rows


@cython.final
cdef class Counter:
    cdef Index index
    cdef Buffer scratch, memory, aside_memory
    cdef Remembered *slots
    cdef int32_t literals[MOST_LITERALS]
    cdef int size, used, digit_bits
    cdef Round round
    cdef uint64_t required  # the places, after the literals, of row sets that the round requires
    cdef uint64_t options, tested_options  # the places of this round's list, and of those before
    cdef const uint64_t *within  # the only rows that count; NULL for all
    cdef SetAside *aside
    cdef size_t aside_size

    cdef void focus(self, const int32_t *literals, int size) noexcept nogil
    cdef void focus_on_rule(self, const int32_t *literals, int size) noexcept nogil
    cdef bint require_known(self, int place) noexcept nogil
    cdef int next_round(self) except -1 nogil
    cdef int set_aside(self, uint64_t held, uint64_t holds, int start) except -1 nogil
    cdef int choose(self, uint64_t subset, int32_t *out) noexcept nogil
    cdef int choose_aside(self, uint64_t held, uint64_t subset, int32_t *out) noexcept nogil
    cdef int64_t count(self, uint64_t subset) except -1 nogil
    cdef int64_t count_afresh(self, const int32_t *literals, uint64_t subset) except -1 nogil
    cdef int64_t count_within(self, const int32_t *literals, int size) except -1 nogil


cdef inline uint64_t only(int place) noexcept nogil:
    return <uint64_t>1 << place


cdef inline bint is_aside(Counter counter, size_t at, uint64_t subset) noexcept nogil:
    """Whether some rows that the round sets aside may hold the subset."""
    return subset & counter.options & ~counter.aside[at].holds == 0


cdef inline uint64_t make_key(Counter counter, const int32_t *literals, uint64_t subset,
                              uint128_t *key) noexcept nogil:
    """Returns a hash of the subset's literals. `key` gets them exactly, or 0 if they do not fit."""
    cdef uint128_t digits = 0
    cdef uint64_t mixed = 0, digit
    cdef int key_bits = 0
    while subset:
        digit = literals[lowest_bit(subset)] + 1
        digits = digits << (counter.digit_bits & 63) | digit
        mixed = (mixed + digit) * 0x9E3779B97F4A7C15ULL
        key_bits += counter.digit_bits
        subset &= subset - 1
    key[0] = digits if key_bits <= 128 else 0
    return mixed
