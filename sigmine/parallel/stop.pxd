from libc.stdint cimport uint8_t


cdef inline bint is_set(const uint8_t *stop) noexcept nogil:
    """Read a `Stop` flag afresh: another thread sets it."""
    return (<const volatile uint8_t *>stop)[0]
