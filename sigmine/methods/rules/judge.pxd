cimport cython
from libc.stdint cimport int32_t

from sigmine.engine.bounds cimport Bounds
from sigmine.engine.counter cimport Counter
from sigmine.engine.ranking cimport Entry, Ranking
from sigmine.methods.rules.tester cimport Tester
from sigmine.stats.fisher cimport Table


@cython.final
cdef class Judge:
    cdef Bounds bounds
    cdef Ranking ranking
    cdef Counter counter
    cdef Tester tester
    cdef int32_t *path

    cdef int consider(self, int length, Table table) except -1 nogil
    cdef bint may_rank(self, const Entry *rule) noexcept nogil
    cdef bint survives_adjusting(self, Entry *rule) except -1 nogil
