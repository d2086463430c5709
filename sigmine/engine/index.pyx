# cython: infer_types=True
"""The rows that hold each item: bitsets for common items and row lists for rare ones.

Memory so follows the filled cells, and never rows x items. A negation is worked out from its
item. Numbers past the negations stand for further row sets, which count like any literal.
"""

import numpy as np

from sigmine.columns.rows import count_codes
from sigmine.engine.partitions import partitions
from sigmine.engine.row_lists import row_lists
from sigmine.items.dataset import FIRST_VALUE, MISSING
from sigmine.parallel.memory import require_memory

cimport cython
from libc.math cimport lgamma
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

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
        self.slots = 2 * dataset.item_columns + dataset.item_sides
        self.kernels, self.arrays = choose_kernels(), []
        self.words = (<size_t>self.rows // 512 + 1) * 8
        self.strata, self.cells = partitions(dataset)

        self.item_counts, gapped = count_items(dataset)
        self.row_size = self.item_counts.sum() / max(1, self.rows)
        self.row_cost = 30 + 4 * self.row_size  # of reading one row's items, in cycles
        self.has_missing, self.has_cuts = len(gapped) > 0, dataset.item_sides.any()
        self.option_lists, self.questions = find_option_lists(dataset)
        self.everything = 2 * self.items
        self.first_size_class = self.everything + 1 + len(gapped)
        literals = size_class(self, len(self.questions), 0)
        self.totals = totals = np.zeros(literals, np.int32)
        self.sets = <RowSet *>self.own((literals - self.items) * sizeof(RowSet))
        self.store_items()
        self.store_row_set(self.everything, np.ones(self.rows, bool))
        self.known = known = np.full(literals - self.items, NO_LITERAL, np.int32)
        for literal, columns in enumerate(gapped, self.everything + 1):
            self.store_row_set(literal, columns[0].codes != MISSING)
            for column in columns:
                known[column.items.start:column.items.stop] = literal
        totals[:self.items] = self.item_counts
        totals[self.items:self.everything] = self.known_counts()[:self.items] - self.item_counts
        self.store_factorials()

    def __reduce__(self):
        return Index, (self.dataset,)

    def literal_counts(self):
        """The number of rows that hold each item, and then each negation."""
        return np.array(self.totals[:self.everything])

    def known_counts(self):
        """For each literal, the number of rows where its column is known."""
        known = np.maximum(np.asarray(self.known)[:self.items], self.everything)
        return np.tile(np.asarray(self.totals)[known], 2)

    def known_sets(self, literals):
        """The rows where the literals' columns are known, as literals, unless that is all rows."""
        known = np.asarray(self.known)[literals % self.items]
        return np.flatnonzero(np.bincount(known[known != NO_LITERAL])).astype(np.int32)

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

        if self.dataset.baskets:
            add_baskets(self, self.dataset.baskets.starts, self.dataset.baskets.items)
        for column in self.dataset.columns:
            if column.is_cut:
                self.store_cuts(column)
            else:
                add_column(self, column.codes, column.items.start)
        for item in range(self.items):
            self.sets[item].size = sizes[item]
        return 0

    cdef int store_cuts(self, column) except -1:
        cdef RowSet *stored
        for item, first, end in zip(column.items, *map(np.ndarray.tolist, column.code_spans())):
            stored, holds = self.sets + <int32_t>item, column.codes - first < end - first  # wraps
            if stored.bits != NULL:
                pack(holds, stored.bits)
            if stored.rows != NULL and (size := self.item_counts[item]):
                np.asarray(<int32_t[:size]>stored.rows)[:] = np.flatnonzero(holds)
        return 0

    cdef int store_row_set(self, int32_t literal, chosen) except -1:
        cdef RowSet *stored = row_set(self, literal)
        stored.bits = <uint64_t *>self.own(8 * self.words)
        pack(chosen, stored.bits)
        stored.size = self.totals[literal] = np.count_nonzero(chosen)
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
        markers, marked = {}, set()
        for number, column in enumerate(self.dataset.columns):
            marker = missing_item(self, column.items.start)
            markers[number] = -1 if marker in marked else marker  # a list's options share theirs
            marked.add(marker)
        cells = row_lists(self.dataset, markers)
        self.arrays.append(cells)
        cdef const int64_t[::1] starts = cells.starts
        cdef const int32_t[::1] items = cells.items
        self.longest_row = np.diff(cells.starts).max()
        self.row_item_kinds = self.first_size_class - self.items
        self.row_items, self.row_starts = &items[0], &starts[0]
        return 0

    cdef int allow_negations(self, int32_t longest) except -1:
        """Prepare to test rules of up to `longest` literals with a negation among them."""
        for number, options in enumerate(self.questions if self.size_classes <= longest else ()):
            if options:
                sizes = sum(column.codes == FIRST_VALUE for column in options)
            else:
                sizes = np.diff(self.dataset.baskets.starts)
            for size in range(self.size_classes, longest + 1):
                self.store_row_set(size_class(self, number, size), sizes == size)
        self.size_classes = max(self.size_classes, longest + 1)
        return 0

    cdef int64_t count(self, const int32_t *literals, int size, Buffer scratch) except -1 nogil:
        """The number of rows that hold all the literals."""
        cdef RowSet *rarest = shortest_list(self, literals, size)
        if rarest != NULL:
            return self.narrow_list(
                literals, size, rarest, <int32_t *>reserve(scratch, 4 * rarest.size)
            )
        for at in range(size):
            if row_set(self, literals[at]).bits == NULL:
                return self.fill_bits(literals, size, <uint64_t *>reserve(scratch, 8 * self.words))
        return self.fill_bits(literals, size, NULL)

    cdef Py_ssize_t narrow_list(self, const int32_t *literals, int size, RowSet *rarest,
                                int32_t *out) noexcept nogil:
        """List those rows of the rarest literal that hold the others; returns their number."""
        cdef const int32_t *rows = rarest.rows
        cdef size_t count = rarest.size
        cdef RowSet *other
        cdef bint probed
        for probed in range(1, -1, -1):  # cheap probes first, to leave less to merge
            for at in range(size):
                other = row_set(self, literals[at])
                if (other.bits != NULL) == probed and (
                    other != rarest or is_negation(self, literals[at])
                ):
                    count, rows = self.keep_rows(literals[at], rows, count, out), out
        if rows != out:
            memcpy(out, rows, 4 * count)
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

    cdef size_t fill_rows(self, const int32_t *literals, int size, int32_t *out,
                          Buffer scratch) except? 0 nogil:
        """List the rows that hold all the literals; returns their number."""
        cdef RowSet *rarest = shortest_list(self, literals, size)
        if rarest != NULL:
            return self.narrow_list(literals, size, rarest, out)
        cdef uint64_t *bits = <uint64_t *>reserve(scratch, 8 * self.words)
        cdef size_t count = 0
        cdef uint64_t rest
        self.fill_bits(literals, size, bits)
        for word in range(self.words):
            rest = bits[word]
            while rest:
                out[count] = 64 * word + lowest_bit(rest)
                rest &= rest - 1
                count += 1
        return count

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


cdef int pack(chosen, uint64_t *bits) except -1:
    packed = np.packbits(chosen, bitorder="little")
    if len(packed):
        np.asarray(<uint8_t[:len(packed)]><uint8_t *>bits)[:] = packed
    return 0


cdef inline RowSet *shortest_list(Index index, const int32_t *literals, int size) noexcept nogil:
    cdef RowSet *rarest = NULL
    cdef RowSet *other
    for at in range(size):
        other = row_set(index, literals[at])
        if other.rows != NULL and not is_negation(index, literals[at]):
            if rarest == NULL or other.size < rarest.size:
                rarest = other
    return rarest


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
    """The rows that hold each item, and the columns with missing cells. The options of a list are
    missing together, and come together."""
    counts, gapped = np.zeros(len(dataset.item_names), np.int64), {}
    if dataset.baskets:
        counts = count_codes(dataset.baskets.items.view(np.uint32), len(counts))
    for number, column in enumerate(dataset.columns):
        by_code = count_codes(column.codes, column.code_count)
        by_item = by_code[FIRST_VALUE:]
        if column.is_cut:
            below = by_item.cumsum()
            by_item = np.append(below[:len(below) - 1], by_item.sum() - below[:len(below) - 1])
        counts[column.items.start:column.items.stop] = by_item
        if by_code[MISSING]:
            gapped.setdefault(column.question or number, []).append(column)
    return counts, list(gapped.values())


def find_option_lists(dataset):
    """The list that each item is an option of, and each list's columns; the baskets have none."""
    lists, questions = np.full(len(dataset.item_names), -1, np.int32), {}
    if dataset.baskets:
        lists[:dataset.basket_items], questions[None] = 0, []
    for column in sorted((c for c in dataset.columns if c.question), key=lambda c: c.question):
        questions.setdefault(column.question, []).append(column)
        lists[column.items.start] = len(questions) - 1
    return lists, list(questions.values())
