cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.kernels cimport Kernels
from sigmine.parallel.buffer cimport Buffer
from sigmine.stats.fisher cimport Factorials

cdef enum:
    NO_LITERAL = -1
    MOST_LITERALS = 64  # counted at once: a rule or itemset, and the rows where it is known

cdef struct RowSet:
    uint64_t *bits  # either may be NULL
    int32_t *rows
    int64_t size


@cython.final
cdef class Index:
    cdef readonly object dataset, item_counts
    cdef readonly int32_t rows, items
    cdef readonly double row_size, row_cost
    cdef const Kernels *kernels
    cdef Factorials factorials
    cdef size_t words
    cdef RowSet *sets
    cdef const int32_t[::1] columns, known
    cdef int32_t everything, first_size_class, size_classes
    cdef bint is_baskets, has_missing
    cdef const int64_t *row_starts
    cdef const int32_t *row_items
    cdef size_t longest_row, row_item_kinds
    cdef list arrays

    cdef void *own(self, size_t size) except NULL
    cdef int store_items(self) except -1
    cdef int store_row_set(self, int32_t literal, chosen) except -1
    cdef int store_factorials(self) except -1
    cdef int store_rows(self) except -1
    cdef int allow_negations(self, int32_t longest) except -1

    cdef int64_t count(self, const int32_t *literals, int size, Buffer scratch) except -1 nogil
    cdef int64_t fill_bits(self, const int32_t *literals, int size, uint64_t *out) noexcept nogil
    cdef void write_bits(self, int32_t literal, uint64_t *out) noexcept nogil
    cdef size_t fill_rows(self, int32_t literal, int32_t *out, Buffer scratch) except? 0 nogil
    cdef size_t keep_rows(self, int32_t literal, const int32_t *rows, size_t size,
                          int32_t *out) noexcept nogil


cdef inline bint is_negation(Index index, int32_t literal) noexcept nogil:
    return index.items <= literal < 2 * index.items


cdef inline int32_t item_of(Index index, int32_t literal) noexcept nogil:
    return literal - index.items if literal >= index.items else literal


cdef inline int32_t known_set(Index index, int32_t literal) noexcept nogil:
    """The rows where the literal's column is known, as a literal, or NO_LITERAL for all."""
    return index.known[index.columns[item_of(index, literal)]]


cdef inline int32_t missing_item(Index index, int32_t literal) noexcept nogil:
    """What stands in `row_items` for a missing cell in the literal's column."""
    return max(known_set(index, literal), index.everything) - index.items


cdef inline RowSet *row_set(Index index, int32_t literal) noexcept nogil:
    """The rows of an item, of the item that a negation negates, or of a further row set."""
    return index.sets + item_of(index, literal)


cdef inline int64_t total_of(Index index, int32_t literal) noexcept nogil:
    """The number of rows that hold the literal."""
    if not is_negation(index, literal):
        return row_set(index, literal).size
    cdef int32_t known = known_set(index, literal)
    cdef int64_t rows = index.rows if known == NO_LITERAL else row_set(index, known).size
    return rows - row_set(index, literal).size
