cimport cython


@cython.final
cdef class Buffer:
    cdef void *block
    cdef void *data
    cdef size_t capacity

    cdef void *grow(self, size_t size) except NULL nogil


cdef inline void *reserve(Buffer buffer, size_t size) except NULL nogil:
    """At least `size` bytes, aligned for vectors. Old contents stay, and new bytes are zero."""
    return buffer.data if size < buffer.capacity else buffer.grow(size)
