"""A list of strings held as one block of UTF-8, so that millions need no Python objects."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.math cimport fabs, floor, isnan
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy

import numpy as np


cdef class Texts:
    """String i is `data[offsets[i]:offsets[i + 1]]`, with the offsets as native int64."""

    def __init__(self, bytes data, bytes offsets):
        self.data, self.offsets = data, offsets
        self.text = data
        self.starts = <const int64_t*><const char*>offsets
        self.count = len(offsets) // 8 - 1

    def __reduce__(self):
        return Texts, (self.data, self.offsets)

    def __len__(self):
        return self.count

    @property
    def nbytes(self):
        return len(self.data) + len(self.offsets)

    @staticmethod
    def of(strings):
        encoded = [(<str?>string).encode("utf-8", "replace") for string in strings]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return Texts(b"".join(encoded), offsets.tobytes())

    @staticmethod
    def of_whole(const double[:] numbers, int64_t limit):
        """The numbers' digits, with a blank for NaN, or None unless all are whole and so small."""
        cdef Py_ssize_t i, count = numbers.shape[0]
        cdef bytes offsets = _blank(8 * (count + 1))
        cdef int64_t* starts = <int64_t*><char*>offsets
        starts[0] = 0
        for i in range(count):
            if fabs(numbers[i]) >= limit or floor(numbers[i]) < numbers[i]:
                return None
            starts[i + 1] = starts[i] + _write_whole(numbers[i], NULL)
        cdef bytes data = _blank(starts[count])
        for i in range(count):
            _write_whole(numbers[i], <char*>data + starts[i + 1])
        return Texts(data, offsets)

    @staticmethod
    def join(list parts):
        cdef Texts part
        cdef bytes offsets = _blank(8 * (sum(map(len, parts)) + 1))
        cdef int64_t* starts = <int64_t*><char*>offsets
        cdef int64_t i, shift
        starts[0] = 0
        for part in parts:
            shift = starts[0] - part.starts[0]
            for i in range(1, part.count + 1):
                starts[i] = part.starts[i] + shift
            starts += part.count
        return Texts(b"".join([part.data for part in parts]), offsets)

    def __getitem__(self, Py_ssize_t i):
        if not 0 <= i < self.count:
            raise IndexError(i)
        return _string(self, i)

    def tolist(self):
        return [_string(self, i) for i in range(self.count)]

    def take(self, const int64_t[::1] chosen):
        cdef Py_ssize_t i, count = chosen.shape[0]
        cdef bytes offsets = _blank(8 * (count + 1))
        cdef int64_t* starts = <int64_t*><char*>offsets
        starts[0] = 0
        for i in range(count):
            starts[i + 1] = starts[i] + self.starts[chosen[i] + 1] - self.starts[chosen[i]]
        cdef bytes data = _blank(starts[count])
        cdef char* text = data
        for i in range(count):
            memcpy(text + starts[i], self.text + self.starts[chosen[i]], starts[i + 1] - starts[i])
        return Texts(data, offsets)

    def among(self, tokens):
        """Whether each string is one of the tokens."""
        cdef Py_ssize_t i, size, longest = 0
        cdef set wanted = {token.encode("utf-8", "replace") for token in tokens}
        cdef bytes token_bytes
        cdef bint[256] can_start = [False] * 256
        for token_bytes in wanted:
            longest = max(longest, len(token_bytes))
            can_start[(<const uint8_t*>token_bytes)[0]] = True
        found = np.zeros(self.count, np.bool_)
        cdef uint8_t[::1] flags = found
        for i in range(self.count):
            size = self.starts[i + 1] - self.starts[i]
            if size == 0 or (size <= longest and can_start[self.text[self.starts[i]]]):
                flags[i] = self.text[self.starts[i]:self.starts[i + 1]] in wanted
        return found

    def trimmed(self):
        """Each string without the padding around it."""
        return cleaned(self.text, self.starts, self.count, False)


cdef inline bytes _blank(Py_ssize_t size):
    return PyBytes_FromStringAndSize(NULL, size)


cdef inline int _write_whole(double number, char* end) noexcept:
    """Write backwards from `end`, unless it is NULL, and return the size."""
    if isnan(number):
        return 0
    cdef int64_t rest = <int64_t>fabs(number)
    cdef int size = 0
    while rest or not size:
        size += 1
        if end:
            end[-size] = c"0" + rest % 10
        rest //= 10
    if end and number < 0:
        end[-size - 1] = c"-"
    return size + (number < 0)


cdef inline str _string(Texts texts, Py_ssize_t i):
    cdef int64_t start = texts.starts[i]
    return PyUnicode_DecodeUTF8(
        <const char*>texts.text + start, texts.starts[i + 1] - start, "replace"
    )


cdef Texts cleaned(const uint8_t* text, const int64_t* starts, Py_ssize_t count, bint unquote):
    """The strings without the padding around them and, if asked, without CSV quoting."""
    if _are_bare(text, starts, count):
        return Texts(text[:starts[count]], (<const char*>starts)[:8 * (count + 1)])
    cdef bytes data = _blank(starts[count]), offsets = _blank(8 * (count + 1))
    cdef uint8_t* out = data
    cdef int64_t* ends = <int64_t*><char*>offsets
    cdef Py_ssize_t i
    ends[0] = 0
    with nogil:
        for i in range(count):
            ends[i + 1] = ends[i] + clean(text, starts[i], starts[i + 1], unquote, out + ends[i])
    return Texts(data[:ends[count]], offsets)


cdef bint _are_bare(const uint8_t* text, const int64_t* starts, Py_ssize_t count) noexcept:
    """Whether there is text, and no byte of it can be padding or a quote, as among numbers."""
    cdef uint8_t least = 255
    cdef int64_t at
    for at in range(starts[count]):
        least = min(least, text[at])
    return starts[0] == 0 < starts[count] and least > QUOTE


cdef int64_t clean(
    const uint8_t* text, int64_t start, int64_t stop, bint unquote, uint8_t* out
) noexcept nogil:
    """Copy one string, and return its new size."""
    _trim(text, &start, &stop)
    if unquote and _is_quoted(text, start, stop):
        start, stop = start + 1, stop - 1
        _trim(text, &start, &stop)
        if memchr(text + start, QUOTE, stop - start) or memchr(text + start, 13, stop - start):
            return _unescape(text, start, stop, out)
    memcpy(out, text + start, stop - start)
    return stop - start


cdef inline void _trim(const uint8_t* text, int64_t* start, int64_t* stop) noexcept nogil:
    while start[0] < stop[0] and is_padding(text[start[0]]):
        start[0] += 1
    while start[0] < stop[0] and is_padding(text[stop[0] - 1]):
        stop[0] -= 1


cdef inline bint _is_quoted(const uint8_t* text, int64_t start, int64_t stop) noexcept nogil:
    """Whether quotes enclose the field, and every quote between them is doubled."""
    if stop - start < 2 or text[start] != QUOTE or text[stop - 1] != QUOTE:
        return False
    start += 1
    if not memchr(text + start, QUOTE, stop - 1 - start):
        return True
    while start < stop - 1:
        if text[start] == QUOTE:
            start += 1
            if text[start] != QUOTE:
                return False
        start += 1
    return start == stop - 1


cdef int64_t _unescape(
    const uint8_t* text, int64_t start, int64_t stop, uint8_t* out
) noexcept nogil:
    """Copy with single quotes for doubled ones and one kind of line end; return the size."""
    cdef int64_t size = 0
    while start < stop:
        if text[start] == QUOTE or (text[start] == c"\r" and text[start + 1] == c"\n"):
            start += 1
        out[size] = c"\n" if text[start] == c"\r" else text[start]
        size += 1
        start += 1
    return size
