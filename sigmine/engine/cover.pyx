# cython: infer_types=True
"""One node of a search: the rows that hold its literals, and a lane for each literal that still
matters there. A dense cover keeps those rows as a bit matrix; a sparse one just lists them."""

import numpy as np

cimport cython
from libc.stdint cimport INT32_MAX, UINT32_MAX, int32_t, uint32_t, uint64_t
from libc.string cimport memset

from sigmine.engine.index cimport Index, item_of, missing_item, total_of
from sigmine.engine.kernels cimport (
    BLOCK, COUNT, EXTENDS, FIELDS, GAPS, LITERAL, NEED, RATE, SLACK, SLOT, Lanes, Matrix, field,
    has_bit, set_bit
)
from sigmine.engine.row_reader cimport read_rows, room_for
from sigmine.parallel.buffer cimport Buffer, reserve


@cython.final
cdef class Cover:
    """Lanes stay in the root's order, rarest first. An antecedent grows by *extensions* in that
    order, so a rare item's few rows have many extensions and a common item's many rows have few."""

    def __init__(self, Index index):
        self.index = index
        self.lane_memory, self.extension_memory, self.bit_memory = Buffer(), Buffer(), Buffer()
        self.row_memory, self.map_memory, self.negation_memory = Buffer(), Buffer(), Buffer()
        self.scratch = Buffer()

    cdef int resize(self, size_t size, size_t stride, bint has_twins) except -1 nogil:
        """Drop the lanes, and make room for new ones."""
        cdef int32_t literal
        for literal in field(&self.lanes, LITERAL)[:self.mapped]:
            self.lane_after[item_of(self.index, literal)] = 0
        self.mapped = 0
        cdef int32_t *table = <int32_t *>reserve(self.lane_memory, 4 * (FIELDS * stride + BLOCK))
        self.lanes = Lanes(table, size, stride, size // 2 if has_twins else 0)
        return 0

    cdef int list_extensions(self) except -1 nogil:
        cdef const int32_t *extends = field(&self.lanes, EXTENDS)
        cdef int32_t *listed = <int32_t *>reserve(self.extension_memory, 4 * self.lanes.size + 4)
        cdef size_t count = 0, half = self.lanes.half
        for lane in range(self.lanes.size - half):
            listed[count] = lane
            count += extends[lane]
            if half:
                listed[count] = half + lane
                count += extends[half + lane]
        self.extensions, self.extension_count = listed, count
        return 0

    cdef size_t list_rows(self, Cover parent, int32_t literal) except? 0 nogil:
        """Take the sparse parent's rows that hold the literal, and return their number."""
        cdef int32_t *rows = <int32_t *>reserve(self.row_memory, 4 * <size_t>parent.rows + 4)
        self.row_numbers, self.row_bits = rows, NULL
        if parent.row_numbers != NULL and total_of(self.index, literal) > parent.rows // 4:
            return self.index.keep_rows(literal, parent.row_numbers, parent.rows, rows)
        cdef size_t size = self.index.fill_rows(&literal, 1, rows, self.scratch), kept = 0
        if parent.row_numbers == NULL:
            return size
        if parent.row_bits == NULL:
            parent.row_bits = <uint64_t *>reserve(parent.bit_memory, 8 * self.index.words)
            memset(parent.row_bits, 0, 8 * self.index.words)
            for row in parent.row_numbers[:parent.rows]:
                set_bit(parent.row_bits, row)
        for row in rows[:size]:
            rows[kept] = row
            kept += has_bit(parent.row_bits, row)
        return kept

    cdef int map_items(self) except -1 nogil:
        """Make the lanes findable from the items in a row."""
        cdef const int32_t *literals = field(&self.lanes, LITERAL)
        self.lane_after = <int32_t *>reserve(self.map_memory, 4 * self.index.row_item_kinds)
        self.negations = <int32_t *>reserve(self.negation_memory, 4 * self.lanes.size)
        self.negation_count, self.mapped = 0, self.lanes.size
        for lane in range(self.lanes.size):
            if literals[lane] >= self.index.items:  # a known set negates the missing cells
                self.negations[self.negation_count] = lane
                self.negation_count += 1
            else:
                self.lane_after[literals[lane]] = lane + 1
        return 0

    cdef int reserve_bits(self, size_t words) except -1 nogil:
        cdef size_t stride = self.lanes.stride
        self.is_dense = True
        self.matrix = Matrix(
            <uint32_t *>reserve(self.bit_memory, 4 * (words + 1) * stride), words, stride
        )
        return 0

    cdef int fill_from_rows(self) except -1 nogil:
        """Turn a sparse cover into a dense one."""
        self.reserve_bits((<size_t>self.rows + 31) // 32)
        cdef size_t room = room_for(self.index, 32), kinds = self.index.row_item_kinds, size
        cdef int32_t *items = <int32_t *>reserve(self.scratch, 2 * room + 4 * kinds)
        cdef uint32_t *bits = <uint32_t *>items + room // 4
        cdef uint32_t *by_item = bits + room // 4  # only the lanes' items are ever cleared or read
        cdef uint32_t *out
        cdef const int32_t *literals = field(&self.lanes, LITERAL)
        cdef int32_t lane, item_count = self.index.items
        for word in range(self.matrix.words):
            for literal in literals[:self.lanes.size]:
                by_item[literal - item_count if literal >= item_count else literal] = 0
            for lane in self.negations[:self.negation_count]:
                by_item[missing_item(self.index, literals[lane])] = 0
            size = min(self.rows - 32 * word, <size_t>32)
            for at in range(read_rows(self.index, self.row_numbers + 32 * word, size, items, bits)):
                by_item[items[at]] |= bits[at]
            out = self.matrix.bits + word * self.matrix.stride
            for at in range(self.lanes.size):
                literal = literals[at]
                out[at] = by_item[literal - item_count if literal >= item_count else literal]
            for lane in self.negations[:self.negation_count]:
                out[lane] |= by_item[missing_item(self.index, literals[lane])]
                out[lane] ^= UINT32_MAX >> (32 - size)
        return 0

    cdef int fill_from_index(self) except -1 nogil:
        """Make the root dense, a block of lanes at a time."""
        self.reserve_bits((<size_t>self.rows + 31) // 32)
        cdef size_t words = self.index.words, size, first = 0
        cdef uint64_t *sets = <uint64_t *>reserve(self.scratch, 8 * words * BLOCK)
        cdef uint32_t *out
        cdef int32_t *literals = field(&self.lanes, LITERAL)
        while first < self.lanes.size:
            size = min(<size_t>BLOCK, self.lanes.size - first)
            for at in range(size):
                self.index.write_bits(literals[first + at], sets + at * words)
            for word in range(self.matrix.words):
                out = self.matrix.bits + word * self.matrix.stride + first
                for at in range(size):
                    out[at] = <uint32_t>(sets[at * words + word // 2] >> 32 * (word % 2))
            first += BLOCK
        return 0


cdef size_t stride_for(size_t lanes) noexcept nogil:
    cdef size_t blocks = (lanes + BLOCK - 1) // BLOCK
    return BLOCK * (blocks + (blocks % 4 == 0))  # a round stride would crowd a few cache sets


def root_cover(Index index, literals, needs, extends, bint is_dense):
    """The cover of all rows, from the fields of a RootLanes."""
    cdef Cover root = Cover(index)
    cdef size_t size = literals.size, stride = stride_for(size)
    root.rows = index.rows
    root.resize(size, stride, len(literals) == 2)
    table = np.asarray(<int32_t[:FIELDS, :stride]>root.lanes.table)[:, :size]
    items = np.where(literals < index.items, literals, literals - index.items)
    literal_totals = np.asarray(index.totals)
    totals = literal_totals[literals]
    totals[1:] = index.rows - totals[0]
    known = literal_totals[np.maximum(np.asarray(index.known)[items], index.everything)].ravel()
    table[LITERAL], table[NEED], table[EXTENDS] = literals.ravel(), needs.ravel(), extends.ravel()
    table[SLOT] = np.asarray(index.slots)[table[LITERAL] % index.items]
    table[COUNT], table[SLACK] = totals.ravel(), INT32_MAX
    table[GAPS] = index.rows - known
    table[RATE].view(np.float32)[:] = table[COUNT] / known
    root.list_extensions()
    if is_dense:
        with nogil:
            root.fill_from_index()
    else:
        index.store_rows()
        root.map_items()
    return root
