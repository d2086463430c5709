# cython: infer_types=True
"""The rows that hold each item: bitsets for common items and row lists for rare ones.

Memory so follows the filled cells, and never rows x items. A negation is worked out from its
item. Numbers past the negations stand for further row sets, which count like any literal.
"""

import numpy as np

from sigmine.columns.rows import count_codes
from sigmine.engine.row_lists import row_lists
from sigmine.items.dataset import FIRST_VALUE, MISSING
from sigmine.parallel.memory import require_memory

cimport cython
from libc.math cimport lgamma
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from sigmine.columns.rows cimport Code
from sigmine.engine.kernels cimport choose_kernels, has_bit, lowest_bit, set_bit
from sigmine.parallel.buffer cimport Buffer, reserve
from sigmine.stats.fisher cimport stirling

cdef enum:
    # An item in one row of 256 has a bitset, and one in fewer than 1 of 64 has a list. Those
    # between have both: the list to lead an intersection, the bitset to answer others' probes.
    BITS_FROM = 256
    LIST_BELOW = 64
    SEARCH_COPIES = 3  # of the bitsets: these, a dense root, and the covers below it
    TABLED_FACTORIALS = 1 << 17


@cython.final
cdef class Index:
    """A data set, arranged for counting."""

    def __init__(self, dataset):
        self.dataset, self.rows, self.items = dataset, dataset.rows, len(dataset.item_names)
        self.is_baskets, self.columns = dataset.baskets is not None, dataset.item_columns
        self.kernels, self.arrays = choose_kernels(), []
        self.words = (<size_t>self.rows // 512 + 1) * 8

        columns = dataset.columns
        self.item_counts, missing = count_items(dataset)
        self.row_size = self.item_counts.sum() / max(1, self.rows)
        self.row_cost = 30 + 4 * self.row_size  # of reading one row's items, in cycles
        self.has_missing = len(missing) > 0
        self.everything = 2 * self.items
        self.first_size_class = self.everything + 1 + len(missing)
        self.sets = <RowSet *>self.own(
            (self.first_size_class - self.items + MOST_LITERALS + 1) * sizeof(RowSet)
        )
        self.store_items()
        self.store_row_set(self.everything, np.ones(self.rows, bool))
        known = np.full(max(self.items, len(columns)), NO_LITERAL, np.int32)
        for literal, column in enumerate(missing, self.everything + 1):
            known[column] = literal
            self.store_row_set(literal, columns[column].codes != MISSING)
        self.known = known
        self.store_factorials()

    def __reduce__(self):
        return Index, (self.dataset,)

    def literal_counts(self):
        """The number of rows that hold each item, and then each negation."""
        cdef int32_t[::1] counts = np.empty(2 * self.items, np.int32)
        for literal in range(2 * self.items):
            counts[literal] = total_of(self, literal)
        return np.asarray(counts)

    cdef void *own(self, size_t size) except NULL:
        """Zeroed memory that lives as long as the index."""
        cdef uint8_t[::1] array = np.zeros(size + 64, np.uint8)
        self.arrays.append(array)
        return &array[64 - <size_t>&array[0] % 64]

    cdef int store_items(self) except -1:
        counts = self.item_counts
        with_bits = (counts * BITS_FROM >= self.rows) & (counts > 0)
        with_list = (counts * LIST_BELOW < self.rows) | (counts == 0)
        bit_bytes = 8 * self.words * int(with_bits.sum())
        list_bytes = 4 * int(counts[with_list].sum())
        require_room(self.rows, SEARCH_COPIES * bit_bytes + list_bytes)
        cdef uint64_t *bits = <uint64_t *>self.own(bit_bytes)
        cdef int32_t *rows = <int32_t *>self.own(list_bytes)
        cdef const int64_t[::1] sizes = counts
        cdef const uint8_t[::1] gets_bits = with_bits.view(np.uint8)
        cdef const uint8_t[::1] gets_list = with_list.view(np.uint8)
        for item in range(self.items):
            if gets_bits[item]:
                self.sets[item].bits, bits = bits, bits + self.words
            if gets_list[item]:
                self.sets[item].rows, rows = rows, rows + sizes[item]

        if self.is_baskets:
            add_baskets(self, self.dataset.baskets.starts, self.dataset.baskets.items)
        for column in self.dataset.columns:
            add_column(self, column.codes, column.items.start)
        for item in range(self.items):
            self.sets[item].size = sizes[item]
        return 0

    cdef int store_row_set(self, int32_t literal, chosen) except -1:
        cdef RowSet *stored = row_set(self, literal)
        cdef uint8_t *bits = <uint8_t *>self.own(8 * self.words)
        packed = np.packbits(chosen, bitorder="little")
        np.asarray(<uint8_t[:8 * self.words]>bits)[:len(packed)] = packed
        stored.bits, stored.size = <uint64_t *>bits, np.count_nonzero(chosen)
        return 0

    cdef int store_factorials(self) except -1:
        self.factorials.size = min(<int64_t>self.rows + 256, TABLED_FACTORIALS)
        cdef double *logs = <double *>self.own(8 * self.factorials.size)
        for n in range(self.factorials.size):
            logs[n] = lgamma(n + 1) if n < 256 else stirling(n)
        self.factorials.logs = logs
        return 0

    cdef int store_rows(self) except -1:
        """Make `row_starts` and `row_items` usable, which only sparse data needs."""
        if self.row_starts != NULL:
            return 0
        markers = [missing_item(self, column.items.start) for column in self.dataset.columns]
        cells = row_lists(self.dataset, dict(enumerate(markers)))
        self.arrays.append(cells)
        cdef const int64_t[::1] starts = cells.starts
        cdef const int32_t[::1] items = cells.items
        self.longest_row = np.diff(cells.starts).max()
        self.row_item_kinds = self.first_size_class - self.items
        self.row_items, self.row_starts = &items[0], &starts[0]
        return 0

    cdef int allow_negations(self, int32_t longest) except -1:
        """Prepare to test rules of up to `longest` literals with a negation among them.

        In baskets that takes `first_size_class + s`, the rows of exactly s items.
        """
        if self.is_baskets and self.size_classes <= longest:
            self.store_rows()
            sizes = np.diff(<int64_t[:self.rows + 1]><int64_t *>self.row_starts)
            for size in range(self.size_classes, longest + 1):
                self.store_row_set(self.first_size_class + size, sizes == size)
            self.size_classes = max(self.size_classes, longest + 1)
        return 0

    cdef int64_t count(self, const int32_t *literals, int size, Buffer scratch) except -1 nogil:
        """The number of rows that hold all the literals."""
        cdef RowSet *rarest = NULL
        cdef RowSet *other
        cdef bint all_bits = True
        for at in range(size):
            other = row_set(self, literals[at])
            all_bits &= other.bits != NULL
            if other.rows != NULL and not is_negation(self, literals[at]):
                if rarest == NULL or other.size < rarest.size:
                    rarest = other
        if rarest == NULL:
            return self.fill_bits(
                literals, size, NULL if all_bits else <uint64_t *>reserve(scratch, 8 * self.words)
            )

        cdef const int32_t *rows = rarest.rows
        cdef size_t count = rarest.size
        cdef int32_t *kept = <int32_t *>reserve(scratch, 4 * count)
        cdef bint probed
        for probed in range(1, -1, -1):  # cheap probes first, to leave less to merge
            for at in range(size):
                other = row_set(self, literals[at])
                if (other.bits != NULL) == probed and (
                    other != rarest or is_negation(self, literals[at])
                ):
                    count, rows = self.keep_rows(literals[at], rows, count, kept), kept
        return count

    cdef int64_t fill_bits(self, const int32_t *literals, int size, uint64_t *out) noexcept nogil:
        """Count, and store, the rows that hold all the literals. Each is a negation or has a
        bitset. `out` may be NULL if all have one."""
        cdef const uint64_t *sets[2 * MOST_LITERALS + 1]
        cdef uint64_t flips[2 * MOST_LITERALS + 1]
        cdef int used = 0
        cdef int32_t literal, known
        cdef bint has_positive = False
        for literal in literals[:size]:
            if row_set(self, literal).bits != NULL:
                sets[used] = row_set(self, literal).bits
                flips[used] = -<uint64_t>is_negation(self, literal)
                used += 1
            if not is_negation(self, literal):
                has_positive = True
            elif known_set(self, literal) != NO_LITERAL:
                known = known_set(self, literal)
                sets[used], flips[used] = row_set(self, known).bits, 0
                used += 1
        if not has_positive:
            sets[used], flips[used] = row_set(self, self.everything).bits, 0
            used += 1
        cdef int64_t count = self.kernels.intersect(sets, flips, used, self.words, out)
        cdef RowSet *rare
        cdef int32_t row
        for literal in literals[:size]:
            rare = row_set(self, literal)
            if rare.bits == NULL:
                for row in rare.rows[:rare.size]:
                    count -= has_bit(out, row)
                    out[row >> 6] &= ~(<uint64_t>1 << (row & 63))
        return count

    cdef void write_bits(self, int32_t literal, uint64_t *out) noexcept nogil:
        """Store the rows that hold the literal as a bitset."""
        cdef RowSet *stored = row_set(self, literal)
        if stored.bits != NULL or is_negation(self, literal):
            self.fill_bits(&literal, 1, out)
        else:
            memset(out, 0, 8 * self.words)
            for at in range(stored.size):
                set_bit(out, stored.rows[at])

    cdef size_t fill_rows(self, int32_t literal, int32_t *out, Buffer scratch) except? 0 nogil:
        """List the rows that hold the literal; returns their number."""
        cdef RowSet *stored = row_set(self, literal)
        if stored.rows != NULL and not is_negation(self, literal):
            for at in range(stored.size):
                out[at] = stored.rows[at]
            return stored.size
        cdef uint64_t *bits = <uint64_t *>reserve(scratch, 8 * self.words)
        cdef size_t size = 0
        self.fill_bits(&literal, 1, bits)
        for word in range(self.words):
            while bits[word]:
                out[size] = 64 * word + lowest_bit(bits[word])
                bits[word] &= bits[word] - 1
                size += 1
        return size

    cdef size_t keep_rows(self, int32_t literal, const int32_t *rows, size_t size,
                          int32_t *out) noexcept nogil:
        """Copy, possibly in place, those of the rising `rows` that hold the literal."""
        cdef bint negated = is_negation(self, literal)
        if negated and known_set(self, literal) != NO_LITERAL:
            size, rows = self.keep_rows(known_set(self, literal), rows, size, out), out
        cdef RowSet *stored = row_set(self, literal)
        cdef const uint64_t *bits = stored.bits
        cdef size_t kept = 0
        cdef int32_t row
        if bits != NULL:
            for row in rows[:size]:
                out[kept] = row
                kept += has_bit(bits, row) != negated
            return kept
        cdef const int32_t *theirs = stored.rows
        cdef const int32_t *end = theirs + stored.size
        for row in rows[:size]:
            while theirs + 16 < end and theirs[16] <= row:
                theirs += 16
            while theirs < end and theirs[0] < row:
                theirs += 1
            out[kept] = row
            kept += (theirs < end and theirs[0] == row) != negated
        return kept


def require_room(rows, size):
    require_memory(
        size,
        f"Searching {rows:,} rows",
        lambda free: f"About {rows * free // size:,} rows would fit, or more with fewer items.",
    )


cdef inline void add_row(RowSet *stored, int32_t row) noexcept nogil:
    if stored.bits != NULL:
        set_bit(stored.bits, row)
    if stored.rows != NULL:
        stored.rows[stored.size] = row
        stored.size += 1


cdef void add_baskets(Index index, const int64_t[::1] starts, const int32_t[::1] items) noexcept:
    with nogil:
        for row in range(index.rows):
            for at in range(starts[row], starts[row + 1]):
                add_row(index.sets + items[at], row)


def add_column(Index index, const Code[::1] codes, int32_t first_item):
    cdef uint32_t first_code = FIRST_VALUE
    with nogil:
        for row in range(index.rows):
            if codes[row] >= first_code:
                add_row(index.sets + first_item + (codes[row] - first_code), row)


def count_items(dataset):
    """The rows that hold each item, and the numbers of the columns with missing cells."""
    counts, missing = np.zeros(len(dataset.item_names), np.int64), []
    if dataset.baskets:
        counts = count_codes(dataset.baskets.items.view(np.uint32), len(counts))
    for number, column in enumerate(dataset.columns):
        by_code = count_codes(column.codes, FIRST_VALUE + len(column.items))
        counts[column.items.start:column.items.stop] = by_code[FIRST_VALUE:]
        if by_code[MISSING]:
            missing.append(number)
    return counts, missing
