cimport cython
from libc.stdint cimport int32_t, uint64_t

from sigmine.engine.bounds cimport Bounds
from sigmine.engine.cover cimport Cover
from sigmine.engine.kernels cimport Kernels, Matrix, Row
from sigmine.methods.rules.screener cimport Level, Screener
from sigmine.parallel.buffer cimport Buffer

cdef struct Target:
    # A consequent, its counts with each lane, and the extensions that may serve it.
    int32_t lane
    Row row
    uint64_t *keep
    size_t kept


@cython.final
cdef class LastTwo:
    cdef Bounds bounds
    cdef Screener screener
    cdef const Kernels *kernels
    cdef Level level
    cdef Target *targets
    cdef size_t size, share, shares
    cdef int rest, next_rest
    cdef bint has_pairs
    cdef double advantage
    cdef Matrix hits, misses
    cdef Buffer target_memory, count_memory, keep_memory, lane_memory, bit_memory, pair_memory
    cdef Buffer mask_memory

    cdef bint search(self, Cover cover, int length, size_t lowest, size_t highest,
                     bint reports) except -1 nogil
    cdef int count(self, Cover cover, size_t lowest) except -1 nogil
    cdef void narrow(self, Cover cover, Target *target, size_t lowest) noexcept nogil
    cdef bint pays(self, Cover cover) noexcept nogil
    cdef int split(self, Cover cover, const Target *target) except -1 nogil
    cdef int scan(self, const Target *target) except -1 nogil
    cdef int refer(self, const Target *target, int32_t one, int32_t other, int32_t count,
                   int32_t cover) except -1 nogil
