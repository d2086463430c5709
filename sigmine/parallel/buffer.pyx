"""Scratch memory that can grow without the GIL and is freed with its owner."""

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

cdef enum:
    ALIGNMENT = 64


@cython.final
cdef class Buffer:
    cdef void *grow(self, size_t size) except NULL nogil:
        cdef size_t capacity = size + size // 2 + ALIGNMENT
        cdef char *block = <char *>calloc(capacity + ALIGNMENT, 1)
        if block == NULL:
            with gil:
                raise MemoryError
        cdef char *data = block + ALIGNMENT - <size_t>block % ALIGNMENT
        if self.capacity:
            memcpy(data, self.data, self.capacity)
        free(self.block)
        self.block, self.data, self.capacity = block, data, capacity
        return data

    def __dealloc__(self):
        free(self.block)
