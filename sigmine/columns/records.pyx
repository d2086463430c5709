"""Finds the records and fields of delimited text, ragged or not, and the line of each."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memmove

from sigmine.columns.texts cimport QUOTE, Texts, clean, is_padding

import numpy as np

from sigmine.options import reading as read_options


cdef extern from "byte_mask.h" nogil:
    uint64_t special_bytes(const uint8_t* text, uint8_t delimiter)
    int __builtin_ctzll(uint64_t)

cdef int64_t MAX_FIELD_BYTES = read_options.MAX_FIELD_BYTES
cdef int64_t MAX_COLUMNS = read_options.MAX_COLUMNS
cdef bytes OVERRUN = bytes(64)  # text is loaded up to 64 bytes at a time
cdef object NO_ROWS = np.empty(0, np.int64)

cdef enum Fault:
    NONE
    OPEN_QUOTE
    LONG_FIELD
    MANY_FIELDS

FAULTS = {
    OPEN_QUOTE: "a quote opens here and is not closed",
    LONG_FIELD: f"a field is longer than the limit of {MAX_FIELD_BYTES:,} bytes",
    MANY_FIELDS: f"the line has more than the limit of {MAX_COLUMNS:,} fields",
}

cdef struct Scan:
    const uint8_t* text
    int64_t size
    uint8_t delimiter
    bint is_last
    int64_t line  # of the byte being read
    int64_t done  # the bytes in whole records
    Fault fault


class MalformedTextError(Exception):
    """Its arguments are the line and what is wrong there."""


cdef class Records:
    """The records of a block of text that are not blank.

    The unfinished record at the end is left in `rest`, and starts on `next_line`.
    """

    def __init__(self, bytes text, str delimiter, int64_t line, bint is_last):
        cdef bytes ending = b"\n" if is_last else b""
        self.block = b"".join([text, ending, OVERRUN])
        self.text, self.next_line = self.block, line
        cdef int64_t size = len(text) + len(ending)
        cdef int64_t most = size // 2 + 2  # a record or a row of blank cells takes two bytes
        self.storage = np.empty(size + 2 * most, np.int64)
        cdef int64_t[::1] storage = self.storage
        self.starts, self.first_lines = &storage[0], &storage[most]
        self.blanks_end = &storage[2 * most]
        self.fields = <Span*>&storage[2 * most]
        cdef Scan scan = Scan(self.text, size, ord(delimiter), is_last, line, 0, NONE)
        with nogil:
            _split(self, &scan)
        if scan.fault:
            raise MalformedTextError(scan.line, FAULTS[scan.fault])
        self.rest = text[scan.done:]

    def __len__(self):
        return self.count

    def lines(self):
        """The line on which each record starts."""
        return _copy(self.first_lines, self.count)

    def blanks(self):
        """For each row of blank cells, the number of records before it. A blank line is no row."""
        if not self.blank_count:
            return NO_ROWS
        before = _copy(self.blanks_end - self.blank_count, self.blank_count)[::-1] - self.skipped
        return before[before >= 0]

    def sizes(self):
        """The number of fields in each record."""
        return np.diff(_copy(self.starts, self.count + 1))

    def cells(self, Py_ssize_t record):
        """One record's fields, without padding or quotes."""
        cdef int64_t first = self.starts[record], count = self.starts[record + 1] - first
        return unquoted(self.text, self.fields + first, count, 1).tolist()

    def column(self, int64_t place):
        """Likewise one field of each record. They must all have as many."""
        cdef int64_t width = self.starts[1] - self.starts[0] if self.count else 0
        return unquoted(self.text, self.fields + self.starts[0] + place, self.count, width)

    def narrowest(self):
        """The fewest fields in a record."""
        cdef int64_t record, size = MAX_COLUMNS
        for record in range(self.count):
            size = min(size, self.starts[record + 1] - self.starts[record])
        return size

    def skip(self, Py_ssize_t count):
        """Forget the first records."""
        count = min(count, self.count)
        self.starts += count
        self.first_lines += count
        self.count -= count
        self.skipped += count

    def widen(self, int64_t width):
        """Give each record of fewer fields empty ones at its end."""
        self.wider_fields = np.zeros(np.maximum(self.sizes(), width).sum(), np.int64)
        cdef int64_t[::1] storage = self.wider_fields
        cdef Span* fields = <Span*>&storage[0]
        cdef int64_t record, size, start = self.starts[0]
        self.starts[0] = 0
        for record in range(self.count):
            size = self.starts[record + 1] - start
            memmove(fields + self.starts[record], self.fields + start, size * sizeof(Span))
            start += size
            self.starts[record + 1] = self.starts[record] + max(size, width)
        self.fields = fields

    def square(self, int64_t width, int64_t padded_width):
        """Cut records of up to `padded_width` fields to `width`, where the rest are blank.

        Returns the line and size of the first record that does not fit, or None.
        """
        cdef int64_t record, size, start = self.starts[0]
        for record in range(self.count):
            size = self.starts[record + 1] - start
            if size != width and not (
                width < size <= padded_width
                and _are_blank(self.text, self.fields + start + width, size - width)
            ):
                return self.first_lines[record], size
            if start != self.starts[record]:
                memmove(
                    self.fields + self.starts[record], self.fields + start, width * sizeof(Span)
                )
            start += size
            self.starts[record + 1] = self.starts[record] + width
        return None


cdef Texts unquoted(const uint8_t* text, const Span* fields, int64_t count, int64_t stride):
    """Its data ends in room to overrun, and so cannot be joined to others."""
    cdef int64_t i, size = len(OVERRUN)
    for i in range(count):
        size += fields[i * stride].stop - fields[i * stride].start
    cdef bytes data = bytes(size), offsets = bytes(8 * (count + 1))
    cdef uint8_t* out = data
    cdef int64_t* ends = <int64_t*><char*>offsets
    for i in range(count):
        ends[i + 1] = ends[i] + clean(text, fields.start, fields.stop, True, out + ends[i])
        fields += stride
    return Texts(data, offsets)


cdef object _copy(const int64_t* numbers, Py_ssize_t count):
    return np.frombuffer((<const char*>numbers)[:8 * count], np.int64)


cdef void _split(Records records, Scan* scan) noexcept nogil:
    cdef const uint8_t* text = scan.text
    cdef Span* first = records.fields  # of the record being read
    cdef Span* field = first
    cdef uint8_t delimiter = scan.delimiter
    cdef bint merge = delimiter == c" "  # a run of spaces is one delimiter
    cdef int64_t at, start = 0, base = 0, size = scan.size
    cdef uint64_t mask = special_bytes(text, delimiter)
    records.starts[0] = 0
    while True:
        if not mask:
            base += 64
            if base >= size:
                break
            mask = special_bytes(text + base, delimiter)
            continue
        at = base + __builtin_ctzll(mask)
        mask &= mask - 1
        if text[at] == QUOTE:
            base = _after_quote(scan, start, at)
            if base < 0:
                return
            mask = special_bytes(text + base, delimiter)
            continue
        field.start, field.stop = start, at
        field += at > start or not merge
        start = at + 1
        if text[at] == delimiter:
            continue
        if text[at] == c"\r" and start == size:
            return  # the next block may start with its \n
        if not _within_limits(scan, first, field - first, at):
            return
        if _are_blank(text, first, field - first):
            _count_blank(records, first, field - first)
            field = first
        else:
            records.first_lines[records.count] = records.next_line
            records.count += 1
            records.starts[records.count] = field - records.fields
            first = field
        scan.line += _ends_line(text, at)
        scan.done, records.next_line = start, scan.line
    if _within_limits(scan, first, field - first, size) and size - start > MAX_FIELD_BYTES:
        scan.fault = LONG_FIELD


cdef void _count_blank(Records records, const Span* fields, int64_t count) noexcept nogil:
    if count > 1 or (count and records.text[fields.start] == QUOTE):
        records.blank_count += 1
        (records.blanks_end - records.blank_count)[0] = records.count


cdef inline bint _ends_line(const uint8_t* text, int64_t at) noexcept nogil:
    return text[at] == c"\n" or (text[at] == c"\r" and text[at + 1] != c"\n")


cdef inline bint _within_limits(
    Scan* scan, const Span* fields, int64_t count, int64_t stop
) noexcept nogil:
    cdef int64_t i
    if count > MAX_COLUMNS:
        scan.fault = MANY_FIELDS
    elif stop - scan.done > MAX_FIELD_BYTES:
        for i in range(count):
            if fields[i].stop - fields[i].start > MAX_FIELD_BYTES:
                scan.fault = LONG_FIELD
    return not scan.fault


cdef int64_t _after_quote(Scan* scan, int64_t field_start, int64_t quote) noexcept nogil:
    """Where to read on after a quote, or -1 to stop.

    A quote that does not enclose its whole field is an ordinary character, as in `12" pizza`.
    """
    cdef const uint8_t* text = scan.text
    cdef int64_t at = quote, lines = 0
    cdef uint64_t mask
    while at > field_start and is_padding(text[at - 1]):
        at -= 1
    if at > field_start:
        return quote + 1
    at = quote + 1
    while at < scan.size and (text[at] != QUOTE or text[at + 1] == QUOTE):
        lines += _ends_line(text, at)
        at += 1 + (text[at] == QUOTE)
        if at < scan.size:
            mask = special_bytes(text + at, QUOTE)
            at += __builtin_ctzll(mask) if mask else 63
    at += 1
    while at < scan.size and is_padding(text[at]) and not _ends_field(scan, text[at]):
        at += 1
    if at >= scan.size:
        if scan.is_last or at - quote > MAX_FIELD_BYTES:
            scan.fault = OPEN_QUOTE
        return -1
    if _ends_field(scan, text[at]):
        scan.line += lines
        return at
    if lines:
        scan.fault = OPEN_QUOTE  # what seemed to close it opens a field on a later line
        return -1
    return quote + 1


cdef inline bint _ends_field(const Scan* scan, uint8_t byte) noexcept nogil:
    return byte == scan.delimiter or byte == c"\n" or byte == c"\r"


cdef inline bint _are_blank(const uint8_t* text, const Span* fields, int64_t count) noexcept nogil:
    cdef int64_t i, at, quotes
    for i in range(count):
        quotes = 0
        for at in range(fields[i].start, fields[i].stop):
            if text[at] == QUOTE:
                quotes += 1
            elif not is_padding(text[at]):
                return False
        if quotes != 0 and quotes != 2:
            return False
    return True
