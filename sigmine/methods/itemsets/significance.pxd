# cython: infer_types=True
"""The tests that one itemset must pass. The counter is focused on its items."""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from sigmine.engine.counter cimport Counter, only
from sigmine.stats.fisher cimport Table, log_point, table_of, worse_log_p


cdef inline uint64_t splits(Counter counter) noexcept nogil:
    """Each split in two is known by its part without the last item, a number from 1 to this."""
    return only(counter.size - 1) - 1


cdef inline int fill_split(Counter counter, uint64_t part, Table *table) except -1 nogil:
    cdef uint64_t whole = only(counter.size) - 1
    table[0] = table_of(
        counter.count(0), counter.count(part), counter.count(whole ^ part), counter.count(whole)
    )
    return 0


cdef inline double itemset_log_p(Counter counter, double limit) except? -1 nogil:
    """The largest log p-value of any split, or something above `limit` if it is."""
    cdef double log_p = -INFINITY
    cdef Table table
    while True:
        for part in range(1, splits(counter) + 1):
            fill_split(counter, part, &table)
            log_p = worse_log_p(
                &counter.index.factorials, table, log_point(&counter.index.factorials, table), log_p
            )
            if log_p > limit:
                return log_p
        if not counter.next_round():
            return log_p


cdef inline bint is_redundant(Counter counter) except -1 nogil:
    """If a proper subset has an item that its others imply, so has a subset of all but one."""
    cdef uint64_t subset
    for left_out in range(counter.size):
        subset = (only(counter.size) - 1) ^ only(left_out)
        for implied in range(counter.size):
            if implied != left_out and (
                counter.count(subset ^ only(implied)) == counter.count(subset)
            ):
                return True
    return False
