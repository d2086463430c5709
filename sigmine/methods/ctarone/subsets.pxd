cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from sigmine.methods.ctarone.kernels cimport MOST_PARTS, Classes, sm_own_sums

cdef enum:
    BATCH_SETS = 512  # they share a trip through the table

cdef struct Batch:
    sm_own_sums kernel
    double sums[BATCH_SETS * MOST_PARTS]


@cython.final
cdef class SubsetMemory:
    cdef Py_ssize_t features, size
    cdef double[::1] cells  # 0 until known

    cdef Py_ssize_t cell(self, const int32_t *members, Py_ssize_t dropped) noexcept nogil
    cdef int64_t[::1] unknown(self, const int32_t[:, ::1] sets)
    cdef learn(self, table, const int32_t[:, ::1] sets, const uint8_t[::1] stop)


cdef SubsetMemory memory_for(table, const int32_t[:, ::1] sets, const uint8_t[::1] stop)


cdef inline const double *own_sums(
    Batch *batch, const Classes *classes, const double[:, ::1] ranks, const int32_t[:, ::1] sets,
    Py_ssize_t at,
) noexcept nogil:
    """The sums of one set, for a caller that asks for each in turn."""
    if at % BATCH_SETS == 0:
        batch.kernel(
            &classes.layout, &ranks[0, 0], ranks.shape[1], &sets[at, 0],
            min(sets.shape[0] - at, <Py_ssize_t> BATCH_SETS), sets.shape[1], batch.sums,
        )
    return batch.sums + at % BATCH_SETS * classes.layout.parts
