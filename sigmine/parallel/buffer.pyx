"""Scratch memory that can grow without the GIL and is freed with its owner."""

from sigmine.parallel.memory import require_memory
from sigmine.wording import option_name

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

cdef enum:
    ALIGNMENT = 64
    WORTH_CHECKING = 1 << 26


@cython.final
cdef class Buffer:
    cdef void *grow(self, size_t size) except NULL nogil:
        cdef size_t capacity = size + size // 2 + ALIGNMENT
        if size > WORTH_CHECKING:
            with gil:
                require_room(size)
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


def require_room(size):
    advice = f"A smaller {option_name('maxx')}, or fewer {option_name('threads')}, would need less."
    require_memory(size, "The next step", lambda _: advice)
