from libc.stdint cimport int32_t, int64_t, uint8_t

from sigmine.engine.bounds cimport Bounds
from sigmine.engine.branch cimport Branch
from sigmine.engine.counter cimport Counter
from sigmine.engine.cover cimport Cover
from sigmine.engine.index cimport MOST_LITERALS, Index
from sigmine.engine.kernels cimport LITERAL, field
from sigmine.engine.ranking cimport Ranking


cdef class Walker:
    cdef Index index
    cdef Ranking ranking
    cdef Bounds bounds
    cdef Counter counter
    cdef Branch first_branch
    cdef int shortest, longest, reached
    cdef size_t share, shares
    cdef const uint8_t *stop
    cdef int32_t path[MOST_LITERALS]
    cdef int64_t work, next_refresh

    cdef bint step(self, Cover parent, Branch branch, size_t position, size_t lowest,
                   int length) except -1 nogil
    cdef bint take_all(self, Cover root, size_t lowest, size_t highest) except -1 nogil
    cdef int visit(self, Cover cover, Branch branch, int length) except -1 nogil
    cdef void refresh_bounds(self) noexcept nogil
    cdef bint open(self, Cover parent, Branch branch, size_t position, size_t lowest,
                   int length) except -1 nogil


cdef inline bint is_mine(Walker walker, Cover parent, size_t position, int length) noexcept nogil:
    """Whether this task, of those that share a root, takes the extension at `position`.

    The literal decides: tasks start from different floors, so their positions differ.
    """
    cdef size_t literal = field(&parent.lanes, LITERAL)[parent.extensions[position]]
    return length != 2 or literal % walker.shares == walker.share


cdef inline bint reports(Walker walker, int length) noexcept nogil:
    return length >= walker.shortest and (length > 1 or walker.share == 0)
