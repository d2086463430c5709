cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from sigmine.engine.bounds cimport Bounds
from sigmine.engine.branch cimport Branch
from sigmine.engine.cover cimport Cover
from sigmine.engine.gaps cimport Gaps
from sigmine.engine.kernels cimport COUNT, GAPS, NEED, Kernels, Lanes, Pairs, Row, field, rate_of
from sigmine.methods.rules.judge cimport Judge
from sigmine.parallel.buffer cimport Buffer

cdef struct Level:
    # The rules of `length` items that end in a cover's extensions from one turn to another.
    const Lanes *lanes
    int32_t rows
    int length
    size_t first_turn, last_turn


@cython.final
cdef class Screener:
    cdef Bounds bounds
    cdef Judge judge
    cdef Gaps gaps
    cdef const Kernels *kernels
    cdef const uint8_t *stop
    cdef int64_t work
    cdef Level level
    cdef Buffer term_memory, hit_memory, count_memory, side_memory
    cdef float *as_antecedent
    cdef float *as_consequent

    cdef int screen_branch(self, Branch branch, int32_t rows, int length,
                           const int32_t *gaps) except -1 nogil
    cdef int scan(self, Cover cover, int length, size_t lowest, size_t highest) except -1 nogil
    cdef int scan_pairs(self, Cover cover, Pairs pairs) except -1 nogil
    cdef int scan_gapped(self, Cover cover, const int32_t *grouped, size_t size, size_t first,
                         size_t end) except -1 nogil
    cdef int screen_column(self, const int32_t *chosen, size_t size, const int32_t *counts,
                           const int32_t *covers, size_t first, size_t end) except -1 nogil
    cdef int set_hurdle(self) except -1 nogil
    cdef int screen(self, Pairs pairs) except -1 nogil
    cdef int refer(self, size_t extension, size_t consequent, int32_t count,
                   int32_t cover) except -1 nogil


cdef inline size_t turn_of(const Lanes *lanes, size_t lane) noexcept nogil:
    """A number that rises along a cover's extensions: a twin's follows that of its lane."""
    return 2 * (lane - lanes.half) + 1 if 0 < lanes.half <= lane else 2 * lane


cdef inline Level level_of(Cover cover, int length, size_t lowest, size_t highest) noexcept nogil:
    return Level(&cover.lanes, cover.rows, length, turn_of(&cover.lanes, cover.extensions[lowest]),
                 turn_of(&cover.lanes, cover.extensions[highest]))


cdef inline Row row_of(const Lanes *lanes, int32_t rows, size_t consequent, const int32_t *counts,
                       const int32_t *covers) noexcept nogil:
    return Row(counts, covers, 0, 0, rows - field(lanes, GAPS)[consequent],
               field(lanes, COUNT)[consequent], field(lanes, NEED)[consequent],
               rate_of(lanes, consequent))
