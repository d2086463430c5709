from libc.stdint cimport int64_t, uint8_t, uint32_t


cdef struct Span:
    uint32_t start
    uint32_t stop


cdef class Records:
    cdef bytes block
    cdef object storage, wider_fields
    cdef const uint8_t* text
    cdef Span* fields
    cdef int64_t* starts  # record r has fields[starts[r]:starts[r + 1]]
    cdef int64_t* first_lines
    cdef int64_t* blanks_end  # below it, for each row of blank cells, the records before it
    cdef Py_ssize_t count, blank_count, skipped
    cdef readonly bytes rest
    cdef readonly int64_t next_line
