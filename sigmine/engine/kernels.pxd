"""The counting kernels. csrc/counting.h and csrc/counting_body.h describe them."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy


cdef extern from "counting.h" nogil:
    enum:
        BLOCK "SM_BLOCK"
        TILE "SM_TILE"
        TERMS "SM_TERMS"
        SLACK_SHIFT "SM_SLACK_SHIFT"
        SLACK_OFFSET "SM_SLACK_OFFSET"
        SLACK_CLASSES "SM_SLACK_CLASSES"

    enum:
        LITERAL "SM_LITERAL"
        SLOT "SM_SLOT"
        RATE "SM_RATE"
        COUNT "SM_COUNT"
        GAPS "SM_GAPS"
        SLACK "SM_SLACK"
        NEED "SM_NEED"
        EXTENDS "SM_EXTENDS"
        FIELDS "SM_FIELDS"

    ctypedef struct Matrix "sm_matrix":
        uint32_t *bits
        size_t words, stride

    ctypedef struct Lanes "sm_lanes":
        int32_t *table
        size_t size, stride, half

    const double SHADE "SM_SHADE"

    ctypedef struct Line "sm_line":
        float base, base_per_rate, slope, slope_per_rate

    ctypedef struct Hurdle "sm_hurdle":
        Line line
        double expected, deviations

    ctypedef struct Pairs "sm_pairs":
        const int32_t *counts
        const int32_t *chosen
        size_t size, first, end
        bint chosen_are_consequents
        size_t half

    ctypedef struct Hit "sm_hit":
        int32_t chosen, other, count

    ctypedef struct Row "sm_row":
        const int32_t *counts
        const int32_t *covers
        size_t first, end
        int32_t rows, total, need
        float rate

    ctypedef struct Step "sm_step":
        int32_t parent_rows, rows, slot
        const int32_t *counts
        const int32_t *gaps
        const int32_t *need_by_literal
        const int32_t *need_by_slack
        Line line
        float surprise
        int32_t items_to_come, most_unseen
        int32_t *most_excluded

    ctypedef struct Kernels "sm_kernels":
        int64_t intersect(const uint64_t **, const uint64_t *, int, size_t,
                          uint64_t *) noexcept nogil
        void count_pairs(const Matrix *, const int32_t *, size_t, size_t, size_t,
                         int32_t *) noexcept nogil
        void pack_lanes(const Matrix *, const uint64_t *, size_t, const Matrix *) noexcept nogil
        size_t pack_rows(const Matrix *, const uint32_t *, bint, size_t, uint32_t *,
                         uint32_t *) noexcept nogil
        void factor_hurdle(const Lanes *, int32_t, const Hurdle *, float *, float *) noexcept nogil
        size_t screen(const Lanes *, const Pairs *, const float *, const float *,
                      Hit *) noexcept nogil
        size_t screen_row(const Row *, const Hurdle *, int32_t *) noexcept nogil
        int32_t narrow(const Lanes *, const Step *, int32_t *, uint64_t *,
                       uint64_t *) noexcept nogil

    const Kernels *choose_kernels "sm_choose_kernels" () noexcept

cdef extern from * nogil:
    int lowest_bit "__builtin_ctzll" (unsigned long long) noexcept
    void prefetch "__builtin_prefetch" (const void *) noexcept


cdef inline int32_t *field(const Lanes *lanes, int which) noexcept nogil:
    return lanes.table + which * lanes.stride


cdef inline float rate_of(const Lanes *lanes, size_t lane) noexcept nogil:
    cdef float rate
    memcpy(&rate, field(lanes, RATE) + lane, sizeof(rate))
    return rate


cdef inline size_t blocks(size_t lanes) noexcept nogil:
    return (lanes + BLOCK - 1) // BLOCK


cdef inline size_t slack_class(int32_t slack) noexcept nogil:
    cdef float rounded = slack + 1
    cdef int32_t bits
    memcpy(&bits, &rounded, sizeof(bits))
    return (bits >> SLACK_SHIFT) - SLACK_OFFSET


cdef inline bint same_column(int32_t slot, int32_t other) noexcept nogil:
    return slot ^ other <= 1


cdef inline size_t words_for(size_t bits) noexcept nogil:
    return (bits + 63) >> 6


cdef inline int bits_in(uint64_t word) noexcept nogil:
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline size_t count_bits(const uint64_t *bits, size_t size) noexcept nogil:
    cdef size_t count = 0, word
    for word in range(words_for(size)):
        count += bits_in(bits[word])
    return count


cdef inline bint has_bit(const uint64_t *bits, size_t at) noexcept nogil:
    return bits[at >> 6] >> (at & 63) & 1


cdef inline void set_bit(uint64_t *bits, size_t at) noexcept nogil:
    bits[at >> 6] |= <uint64_t>1 << (at & 63)
