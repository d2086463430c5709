"""Numbers the distinct cells of a column, so that each is interpreted only once."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcmp, memcpy

from sigmine.columns.records cimport Records, Span
from sigmine.columns.texts cimport QUOTE, Texts, cleaned

import numpy as np


cdef extern from "byte_mask.h" nogil:
    uint64_t special_bytes(const uint8_t* text, uint8_t delimiter)
    uint64_t special_bytes_of_16(const uint8_t* text, uint8_t delimiter)
    int __builtin_ctzll(uint64_t)

cdef uint64_t GOLDEN = 0x9E3779B97F4A7C15
cdef uint64_t[9] FIRST_BYTES = [
    np.frombuffer((b"\xff" * size).ljust(8, b"\0"), np.uint64)[0] for size in range(9)
]

cdef enum:
    SPARSE_SLOTS = 4096  # small tables are kept emptier, as a collision costs a branch miss
    HASHED_PER_TABLE = 1 << 19
    LEAST_PATIENCE = 128
    SHORT_FIELD = 32  # bytes, which take two moves to copy

cdef struct Slot:
    uint64_t key  # the bytes themselves if there are at most 8, else their hash
    uint32_t size  # one more than the value's, so that 0 marks a free slot
    uint32_t code

cdef struct Buffer:
    uint8_t* data
    int64_t size
    int64_t capacity


cdef class Dictionary:
    """Codes strings in order of first appearance."""

    cdef Slot* slots
    cdef int shift
    cdef int64_t count
    cdef Buffer text, starts, codes

    def __cinit__(self):
        self.shift = 60
        self.slots = <Slot*>calloc(16, sizeof(Slot))
        if not self.slots:
            raise MemoryError
        (<int64_t*>_extend(&self.starts, 8))[0] = 0

    def __dealloc__(self):
        free(self.slots)
        free(self.text.data)
        free(self.starts.data)
        free(self.codes.data)

    def __len__(self):
        return self.count

    def add_fields(self, Records records):
        """The code of every field of every record."""
        cdef int64_t first = records.starts[0], count = records.starts[records.count] - first
        codes = np.empty(count, np.uint32)
        cdef uint32_t[::1] out = codes
        with nogil:
            _code_fields(self, records.text, records.fields + first, count, 1, &out[0])
        return codes

    def add_texts(self, Texts texts):
        """The code of every string."""
        cdef bytes padded = texts.data + bytes(8)
        cdef const uint8_t* text = padded
        cdef int64_t i
        codes = np.empty(texts.count, np.uint32)
        cdef uint32_t[::1] out = codes
        with nogil:
            for i in range(texts.count):
                out[i] = _code(self, text + texts.starts[i], texts.starts[i + 1] - texts.starts[i])
        return codes

    def add_lists(self, Texts texts, bytes separator, bint in_brackets):
        """Where each string's items start, and their codes. In brackets, items may be quoted."""
        cdef bint is_padded = len(texts.data) >= texts.starts[texts.count] + 64
        cdef bytes padded = texts.data if is_padded else texts.data + bytes(64)
        cdef const uint8_t* text = padded
        cdef const uint8_t* mark = separator
        cdef int64_t i, size = 0, mark_size = len(separator)
        # Only the pages that are written take memory.
        starts, items = np.zeros(texts.count + 1, np.int64), np.empty(len(padded), np.int32)
        cdef int64_t[::1] ends = starts
        cdef int32_t[::1] out = items
        cdef const uint8_t* start
        cdef const uint8_t* stop
        with nogil:
            for i in range(texts.count):
                start, stop = text + texts.starts[i], text + texts.starts[i + 1]
                if in_brackets:
                    size += _code_bracketed(self, start, stop, &out[size])
                else:
                    size += _code_separated(self, start, stop, mark, mark_size, &out[size])
                ends[i + 1] = size
        return starts, items[:size].copy()

    def values(self, bint unquote=False):
        """The value of each code, trimmed. Values that differed only in padding now repeat."""
        return cleaned(self.text.data, <int64_t*>self.starts.data, self.count, unquote)


cdef class ColumnCoder:
    """Codes square records column by column, in one byte a cell where that is enough.

    Past `patience` values, a column whose cells mostly differ is no longer worth hashing.
    Each further cell then becomes a value of its own. The `skipped` column is left empty.
    `distinct` holds the places of such columns, so that the next part's coder gives up sooner.
    """

    cdef list columns
    cdef set distinct
    cdef int64_t patience, skipped
    cdef readonly int64_t rows, nbytes

    def __init__(self, int64_t width, int64_t skipped, set distinct):
        self.skipped, self.distinct = skipped, distinct
        self.columns = [Dictionary() for _ in range(width)]
        self.patience = max(LEAST_PATIENCE, HASHED_PER_TABLE // width if skipped < 0 else 0)

    def add(self, Records records):
        cdef int64_t place, patience, width = len(self.columns), count = records.count
        cdef const Span* fields = records.fields + records.starts[0]
        cdef uint32_t[::1] codes = np.empty(count, np.uint32)
        cdef Dictionary column
        self.nbytes = 0
        for place in range(width):
            if place == self.skipped:
                continue
            column = self.columns[place]
            patience = LEAST_PATIENCE if place in self.distinct else self.patience
            if column.count <= max(patience, self.rows // 4 * 3):
                _code_fields(column, records.text, fields + place, count, width, &codes[0])
            else:
                self.distinct.add(place)
                _append_fields(column, records.text, fields + place, count, width, &codes[0])
            _keep(column, self.rows, &codes[0], count)
            self.nbytes += column.text.size + column.starts.size + column.codes.size
        self.rows += count

    def finish(self):
        """Yield each column's values and codes, letting go of it."""
        cdef Dictionary column
        self.columns.reverse()
        while self.columns:
            column = self.columns.pop()
            codes = column.codes.data[:column.codes.size]
            yield column.values(True), np.frombuffer(codes, f"u{_code_size(column.count)}")


cdef inline int _code_size(int64_t values) noexcept nogil:
    return 1 if values <= 1 << 8 else 2 if values <= 1 << 16 else 4


cdef int _keep(Dictionary column, int64_t rows, const uint32_t* codes, int64_t count) except -1:
    """Append codes to the `rows` that the column has, widening those first if need be."""
    cdef int size = _code_size(column.count)
    cdef const uint32_t[::1] earlier
    cdef int64_t i
    if column.codes.size < rows * size:
        narrow = column.codes.data[:column.codes.size]
        earlier = np.frombuffer(narrow, f"u{len(narrow) // rows}").astype(np.uint32)
        column.codes.size = 0
        _keep(column, 0, &earlier[0], rows)
    cdef uint8_t* out = _extend(&column.codes, count * size)
    if size == 1:
        for i in range(count):
            out[i] = codes[i]
    elif size == 2:
        for i in range(count):
            (<uint16_t*>out)[i] = codes[i]
    else:
        memcpy(out, codes, 4 * count)
    return 0


cdef int _code_fields(
    Dictionary self, const uint8_t* text, const Span* field, int64_t count, int64_t stride,
    uint32_t* codes,
) except -1 nogil:
    cdef int64_t i
    for i in range(count):
        codes[i] = _code(self, text + field.start, field.stop - field.start)
        field += stride
    return 0


cdef int _append_fields(
    Dictionary self, const uint8_t* text, const Span* field, int64_t count, int64_t stride,
    uint32_t* codes,
) except -1 nogil:
    """Make each field a value of its own. The text has room to overrun."""
    cdef int64_t i, size, end = self.text.size, first = self.count, room = SHORT_FIELD
    for i in range(count):
        room += field[i * stride].stop - field[i * stride].start
    _extend(&self.text, room)
    cdef uint8_t* out = self.text.data
    cdef int64_t* ends = <int64_t*>_extend(&self.starts, 8 * count)
    for i in range(count):
        size = field.stop - field.start
        if size <= SHORT_FIELD:
            memcpy(out + end, text + field.start, SHORT_FIELD)
        else:
            memcpy(out + end, text + field.start, size)
        end += size
        ends[i], codes[i] = end, first + i
        field += stride
    self.text.size, self.count = end, first + count
    return 0


cdef inline int64_t _code_separated(
    Dictionary self, const uint8_t* item, const uint8_t* stop, const uint8_t* mark,
    int64_t mark_size, int32_t* codes,
) except -1 nogil:
    cdef const uint8_t* base = item
    cdef const uint8_t* at
    cdef int64_t count = 0
    cdef uint64_t mask
    while base < stop:
        mask = special_bytes(base, mark[0])
        if stop - base < 64:
            mask &= (<uint64_t>1 << (stop - base)) - 1
        while mask:
            at = base + __builtin_ctzll(mask)
            mask &= mask - 1
            if at[0] == mark[0] and (
                mark_size == 1
                or (item <= at <= stop - mark_size and memcmp(at, mark, mark_size) == 0)
            ):
                codes[count] = _code(self, item, at - item)
                count, item = count + 1, at + mark_size
        base += 64
    if item < stop:
        codes[count] = _code(self, item, stop - item)
    return count + (item < stop)


cdef inline int64_t _code_bracketed(
    Dictionary self, const uint8_t* at, const uint8_t* stop, int32_t* codes
) except -1 nogil:
    """An item ends at its closing quote, or else at a comma."""
    cdef const uint8_t* item
    cdef int64_t count = 0
    cdef uint8_t end
    if stop - at < 2 or at[0] not in b"[{(":  # one item, such as a marker of a missing cell
        codes[0] = _code(self, at, stop - at)
        return at < stop
    at, stop = at + 1, stop - 1
    while at < stop:
        if at[0] == c"," or at[0] <= c" ":
            at += 1
            continue
        end = at[0] if at[0] == QUOTE or at[0] == c"'" else c","
        item = at = at + (end != c",")
        at = _next_unescaped(at, stop, end)
        codes[count] = _code(self, item, at - item)
        count, at = count + 1, at + 1
    return count


cdef inline const uint8_t* _next_unescaped(
    const uint8_t* at, const uint8_t* stop, uint8_t byte
) noexcept nogil:
    """Where the byte next stands with no backslash before it, or `stop`."""
    cdef uint64_t mask
    cdef int64_t slashes
    while at < stop:
        mask = special_bytes_of_16(at, byte)
        at += __builtin_ctzll(mask) if mask else 15
        if at < stop and at[0] == byte:
            slashes = 0
            while at[-1 - slashes] == c"\\":  # the opening bracket or quote ends the run
                slashes += 1
            if slashes % 2 == 0:
                return at
        at += 1
    return stop


cdef inline uint64_t _word(const uint8_t* text) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, text, 8)
    return word


cdef inline uint64_t _hash(const uint8_t* text, int64_t size) noexcept nogil:
    """Of more than 8 bytes."""
    cdef uint64_t state = _word(text + size - 8)
    cdef int64_t at = 0
    while at < size - 8:
        state *= GOLDEN
        state = (state ^ (state >> 32)) + _word(text + at)
        at += 8
    return state


cdef inline bint _equal(const uint8_t* one, const uint8_t* other, int64_t size) noexcept nogil:
    """Of more than 8 bytes."""
    cdef uint64_t difference = _word(one + size - 8) ^ _word(other + size - 8)
    cdef int64_t at = 0
    while at < size - 8:
        difference |= _word(one + at) ^ _word(other + at)
        at += 8
    return difference == 0


cdef inline uint64_t _home(uint64_t key, int shift) noexcept nogil:
    return ((key ^ (key >> 29)) * GOLDEN) >> shift


cdef inline int64_t _code(Dictionary self, const uint8_t* text, int64_t size) except -1 nogil:
    """The code of a value, which must be followed by 8 readable bytes."""
    cdef uint64_t key = _word(text) & FIRST_BYTES[size] if size <= 8 else _hash(text, size)
    cdef uint64_t at = _home(key, self.shift)
    cdef Slot* slot
    while True:
        slot = self.slots + at
        if slot.key == key and slot.size == size + 1 and (
            size <= 8
            or _equal(text, self.text.data + (<int64_t*>self.starts.data)[slot.code], size)
        ):
            return slot.code
        if slot.size == 0:
            slot[0] = Slot(key, size + 1, self.count)
            return _insert(self, text, size)
        at = (at + 1) & (<uint64_t>-1 >> self.shift)


cdef int64_t _insert(Dictionary self, const uint8_t* text, int64_t size) except -1 nogil:
    cdef int64_t slots = <int64_t>1 << (64 - self.shift)
    memcpy(_extend(&self.text, size), text, size)
    (<int64_t*>_extend(&self.starts, 8))[0] = self.text.size
    self.count += 1
    while self.count * (4 if slots < SPARSE_SLOTS else 2) > slots:
        _double(self, slots)
        slots *= 2
    return self.count - 1


cdef int _double(Dictionary self, int64_t slots) except -1 nogil:
    cdef Slot* larger = <Slot*>calloc(2 * slots, sizeof(Slot))
    cdef int64_t i, at
    if not larger:
        with gil:
            raise MemoryError
    self.shift -= 1
    for i in range(slots):
        if self.slots[i].size:
            at = _home(self.slots[i].key, self.shift)
            while larger[at].size:
                at = (at + 1) & (2 * slots - 1)
            larger[at] = self.slots[i]
    free(self.slots)
    self.slots = larger
    return 0


cdef inline uint8_t* _extend(Buffer* buffer, int64_t size) except NULL nogil:
    """Room for `size` more bytes at the end."""
    if buffer.size + size >= buffer.capacity:
        _reserve(buffer, 2 * (buffer.size + size) + 32)
    buffer.size += size
    return buffer.data + buffer.size - size


cdef int _reserve(Buffer* buffer, int64_t capacity) except -1 nogil:
    cdef uint8_t* data = <uint8_t*>realloc(buffer.data, capacity)
    if not data:
        with gil:
            raise MemoryError
    buffer.data, buffer.capacity = data, capacity
    return 0
