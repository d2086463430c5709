# cython: infer_types=True
"""Copies the items of scattered rows side by side, so that the loop over them never has to guess
where a row ends. That guess would cost more than all the rest of counting sparse data."""

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memcpy

from sigmine.engine.index cimport Index
from sigmine.engine.kernels cimport prefetch

cdef enum:
    STRETCH = 16  # items copied at once, whatever the row's size


cdef inline size_t room_for(Index index, size_t rows) noexcept nogil:
    """The bytes that `read_rows` may write, to either array, for so many rows."""
    return 4 * (rows * index.longest_row + STRETCH)


cdef inline size_t read_rows(Index index, const int32_t *rows, size_t size, int32_t *items,
                             uint32_t *bits) noexcept nogil:
    """Copy the items of a few rows, and return their number.

    Unless it is NULL, `bits` gets for each item a bit that tells its row; `size` is then up to 32.
    """
    cdef const int64_t *starts = index.row_starts
    cdef const int32_t *source = index.row_items
    cdef int64_t last_stretch = starts[index.rows] - STRETCH, start, end
    cdef size_t filled = 0, at
    for row in range(size):
        prefetch(source + starts[rows[row]])
        prefetch(source + starts[rows[row]] + STRETCH - 1)
    for row in range(size):
        start, end = starts[rows[row]], starts[rows[row] + 1]
        at, filled = filled, filled + end - start
        while start < end:
            if start <= last_stretch:
                memcpy(items + at, source + start, 4 * STRETCH)
            else:
                memcpy(items + at, source + start, 4 * (end - start))
            if bits != NULL:
                for k in range(<size_t>STRETCH):
                    bits[at + k] = 1U << row
            start, at = start + STRETCH, at + STRETCH
    return filled
