cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.cover cimport Cover
from sigmine.engine.index cimport Index
from sigmine.engine.kernels cimport Lanes
from sigmine.engine.tally cimport Tally
from sigmine.parallel.buffer cimport Buffer

cdef enum:
    LEVEL_GROWTH = 8  # a guess at the work below a cover, as a multiple of its own


@cython.final
cdef class Branch:
    cdef Index index
    cdef Branch deeper
    cdef Cover cover
    cdef int64_t work

    # Set by `open`: the extension, the lanes that matter, and their counts with it.
    cdef int32_t literal, slot, rows, lane
    cdef const Lanes *lanes
    cdef const int32_t *counts
    cdef const int32_t *later
    cdef size_t later_count
    # Filled by the walker for `descend`: the lanes to keep, and their changing fields.
    cdef uint64_t *keep
    cdef int32_t *changed

    cdef size_t batch_first, batch_end
    cdef int32_t *batch
    cdef Lanes met
    # A bit for each lane met in the rows, and one for each word of those that is not 0.
    cdef uint64_t *met_lanes
    cdef uint64_t *met_words
    cdef Buffer met_lane_memory, met_word_memory
    cdef Buffer batch_memory, keep_memory, changed_memory, met_memory, later_memory, scratch
    cdef Tally tally
    cdef size_t most_dense_lanes, small_matrix_words
    # For the walker, on the extensions so far.
    cdef Buffer hope_memory, excluded_memory
    cdef int32_t most_loss, least_loss  # see losses.pxd
    cdef int32_t unseen_loss  # the most of those that `excluded_memory` leaves out

    cdef void start(self) noexcept nogil
    cdef int open(self, Cover parent, size_t position, size_t lowest,
                  int32_t least) except -1 nogil
    cdef int count_batch(self, Cover parent, size_t position, size_t lowest) except -1 nogil
    cdef int count_rows(self, Cover parent, int32_t least) except -1 nogil
    cdef int count_other_rows(self, Cover parent) except -1 nogil
    cdef int tally_rows(self, Cover parent, int32_t literal) except -1 nogil
    cdef int list_met(self, Cover parent, const int32_t *counts) except -1 nogil
    cdef int descend(self, Cover parent, size_t passes, bint is_last) except -1 nogil
    cdef int descend_by_rows(self, Cover parent, bint is_last) except -1 nogil


cdef size_t batch_size(Cover cover) noexcept nogil
