from libc.stdint cimport int64_t, uint8_t

cdef enum:
    QUOTE = 34


cdef class Texts:
    cdef readonly bytes data, offsets
    cdef const uint8_t* text
    cdef const int64_t* starts
    cdef Py_ssize_t count


cdef inline bint is_padding(uint8_t byte) noexcept nogil:
    """White space, and the NUL and end-of-file marks that old exports leave."""
    return byte <= 32 and (byte == 32 or 9 <= byte <= 13 or byte == 0 or byte == 26)


cdef int64_t clean(
    const uint8_t* text, int64_t start, int64_t stop, bint unquote, uint8_t* out
) noexcept nogil
cdef Texts cleaned(const uint8_t* text, const int64_t* starts, Py_ssize_t count, bint unquote)
