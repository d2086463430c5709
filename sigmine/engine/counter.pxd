cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.index cimport MOST_LITERALS, Index
from sigmine.parallel.buffer cimport Buffer

cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"

cdef enum Round:
    ALL_ROWS
    KNOWN_ROWS
    NONEMPTY_ROWS

cdef struct Remembered:
    uint128_t key  # the literals plus one, as digits
    int64_t count

cdef struct SetAside:
    uint64_t holds  # the literals that these rows hold
    int64_t rows


@cython.final
cdef class Counter:
    cdef Index index
    cdef Buffer scratch, memory, aside_memory
    cdef Remembered *slots
    cdef int32_t literals[MOST_LITERALS]
    cdef int size, digit_bits
    cdef Round round
    cdef uint64_t required  # the places, after the literals, of row sets that the round requires
    cdef const uint64_t *within  # the only rows that count; NULL for all
    cdef SetAside *aside
    cdef size_t aside_size

    cdef void focus(self, const int32_t *literals, int size) noexcept nogil
    cdef int next_round(self) except -1 nogil
    cdef int set_aside(self, int32_t *held, int size, int start, uint64_t holds) except -1 nogil
    cdef int64_t count(self, uint64_t subset) except -1 nogil
    cdef int64_t count_afresh(self, const int32_t *literals, uint64_t subset) except -1 nogil
    cdef int64_t count_within(self, const int32_t *literals, int size) except -1 nogil


cdef inline uint64_t only(int place) noexcept nogil:
    return <uint64_t>1 << place
