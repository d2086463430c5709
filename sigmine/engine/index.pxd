cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.kernels cimport Kernels
from sigmine.parallel.buffer cimport Buffer
from sigmine.stats.fisher cimport Factorials

cdef enum:
    NO_LITERAL = -1
    MOST_LITERALS = 64  # counted at once: a rule or itemset, and the rows where it is known
    SIZE_CLASSES = 24  # of each list of options: more than the items in a rule

cdef struct RowSet:
    uint64_t *bits  # either may be NULL
    int32_t *rows
    int64_t size


@cython.final
cdef class Index:
    cdef readonly object dataset, item_counts, strata, cells
    cdef readonly int32_t rows, items
    cdef readonly double row_size, row_cost
    cdef const Kernels *kernels
    cdef Factorials factorials
    cdef size_t words
    cdef RowSet *sets
    # By item. A slot is twice the column, plus the side. `option_lists` has -1 for a plain value.
    cdef const int32_t[::1] slots, known, option_lists
    cdef int32_t[::1] totals  # by literal
    cdef int32_t everything, first_size_class, size_classes
    cdef readonly bint has_missing, has_cuts
    cdef list questions
    cdef const int64_t *row_starts
    cdef const int32_t *row_items
    cdef size_t longest_row, row_item_kinds
    cdef list arrays

    cdef void *own(self, size_t size) except NULL
    cdef int store_items(self) except -1
    cdef int store_cuts(self, column) except -1
    cdef int store_row_set(self, int32_t literal, chosen) except -1
    cdef int store_factorials(self) except -1
    cdef int store_rows(self) except -1
    cdef int allow_negations(self, int32_t longest) except -1

    cdef int64_t count(self, const int32_t *literals, int size, Buffer scratch) except -1 nogil
    cdef Py_ssize_t narrow_list(self, const int32_t *literals, int size, RowSet *rarest,
                                int32_t *out) noexcept nogil
    cdef int64_t fill_bits(self, const int32_t *literals, int size, uint64_t *out) noexcept nogil
    cdef void write_bits(self, int32_t literal, uint64_t *out) noexcept nogil
    cdef size_t fill_rows(self, const int32_t *literals, int size, int32_t *out,
                          Buffer scratch) except? 0 nogil
    cdef size_t keep_rows(self, int32_t literal, const int32_t *rows, size_t size,
                          int32_t *out) noexcept nogil


cdef inline bint is_negation(Index index, int32_t literal) noexcept nogil:
    return index.items <= literal < 2 * index.items


cdef inline int32_t item_of(Index index, int32_t literal) noexcept nogil:
    return literal - index.items if literal >= index.items else literal


cdef inline int32_t known_set(Index index, int32_t literal) noexcept nogil:
    """The rows where the literal's column is known, as a literal, or NO_LITERAL for all."""
    return index.known[item_of(index, literal)]


cdef inline int32_t missing_item(Index index, int32_t literal) noexcept nogil:
    """What stands in `row_items` for a missing cell in the literal's column."""
    return max(known_set(index, literal), index.everything) - index.items


cdef inline RowSet *row_set(Index index, int32_t literal) noexcept nogil:
    """The rows of an item, of the item that a negation negates, or of a further row set."""
    return index.sets + item_of(index, literal)


cdef inline int64_t total_of(Index index, int32_t literal) noexcept nogil:
    """The number of rows that hold the literal."""
    return index.totals[literal]


cdef inline int64_t known_total(Index index, int32_t literal) noexcept nogil:
    """The number of rows where the literal's column is known."""
    return index.totals[max(known_set(index, literal), index.everything)]


cdef inline int32_t size_class(Index index, int32_t option_list, int size) noexcept nogil:
    """The rows that hold just so many options of a list, as a literal."""
    return index.first_size_class + option_list * SIZE_CLASSES + size
