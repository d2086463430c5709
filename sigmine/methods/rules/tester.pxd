cimport cython
from libc.stdint cimport int64_t, uint64_t

from sigmine.engine.counter cimport Counter
from sigmine.engine.label_counter cimport LabelCounter
from sigmine.parallel.buffer cimport Buffer
from sigmine.stats.fisher cimport Margins, Table
from sigmine.stats.grouped cimport GroupedTest
from sigmine.stats.stratified cimport StratifiedTest

cdef struct Groups:
    int64_t count  # those in which the rule holds
    double squares  # the sum of the squares of their counts


@cython.final
cdef class Tester:
    cdef Counter counter
    cdef LabelCounter strata, cells  # None where the data has no strata, or no groups
    cdef StratifiedTest stratified
    cdef GroupedTest grouped
    cdef Buffer group_memory

    cdef double log_p(self, int64_t count, int64_t cover, double limit,
                      const Table *without_last) except? -1 nogil
    cdef double stratified_log_p(self, uint64_t general, double limit) except? -1 nogil
    cdef double grouped_log_p(self, uint64_t general) except? -1 nogil
    cdef int fill(self, LabelCounter parts, uint64_t general, Margins *out) except -1 nogil
    cdef int fill_margins(self, LabelCounter parts, uint64_t general, Margins *out) except -1 nogil
    cdef double expected(self) except? -1 nogil
    cdef int count_groups(self, Groups *groups) except -1 nogil
