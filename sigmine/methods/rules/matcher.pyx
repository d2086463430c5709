"""Matches rules against rows, 64 rows at a time: one machine word holds a literal's truth in each.

Rules are visited in rank order, so each row's lists come out ranked without a sort.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.kernels cimport lowest_bit

cdef enum:
    BLOCK = 64


@cython.final
@cython.internal
cdef class RowRules:
    """A list of rules for each row, filled one block of rows at a time."""

    cdef int64_t[::1] starts
    cdef int32_t[::1] values
    cdef object room  # the array under `values`; its pages are real only once they are written
    # The block's rules, each with the rows that list it, and the length of each row's list.
    cdef int32_t[::1] rules
    cdef uint64_t[::1] rows
    cdef Py_ssize_t pending
    cdef int64_t lengths[BLOCK]

    def __init__(self, Py_ssize_t rows, Py_ssize_t longest, Py_ssize_t rules):
        self.starts = np.zeros(rows + 1, np.int64)
        self.values = self.room = np.empty(rows * longest, np.int32)
        self.rules = np.empty(rules, np.int32)
        self.rows = np.empty(rules, np.uint64)

    cdef inline uint64_t add(self, int32_t rule, uint64_t rows, int64_t limit) noexcept nogil:
        """List the rule in these rows, and return those whose lists now have `limit` entries."""
        cdef uint64_t full = 0
        cdef int row
        self.rules[self.pending] = rule
        self.rows[self.pending] = rows
        self.pending += 1
        while rows:
            row = lowest_bit(rows)
            self.lengths[row] += 1
            full |= <uint64_t>(self.lengths[row] == limit) << row
            rows &= rows - 1
        return full

    cdef void end_block(self, Py_ssize_t first, int size) noexcept nogil:
        cdef int64_t ends[BLOCK]
        cdef uint64_t rows
        cdef Py_ssize_t i
        cdef int row
        for row in range(size):
            ends[row] = self.starts[first + row]
            self.starts[first + row + 1] = ends[row] + self.lengths[row]
            self.lengths[row] = 0
        for i in range(self.pending):
            rows = self.rows[i]
            while rows:
                row = lowest_bit(rows)
                self.values[ends[row]] = self.rules[i]
                ends[row] += 1
                rows &= rows - 1
        self.pending = 0

    cdef tuple arrays(self):
        starts = np.asarray(self.starts)
        self.values = None
        self.room.resize(starts[len(starts) - 1], refcheck=False)
        return starts, self.room


@cython.final
cdef class Matcher:
    """Rows are lists of *tokens*. Literal i is true where its row has `tokens[i]`, or, if it has
    a blocker (not -1), where the row has neither that token nor `blockers[i]`.

    Rules are given by these literal numbers, and -1 pads their antecedents.
    """

    cdef const int32_t[::1] tokens, blockers, consequents
    cdef const int32_t[:, ::1] antecedents
    cdef int64_t top
    cdef uint64_t[::1] having  # for each token, the block's rows that have it
    cdef uint64_t[::1] holding  # for the padding, then each literal, the rows where it is true
    cdef uint64_t[::1] lacking  # for each literal, the rows that may yet be recommended it

    def __init__(self, token_count, tokens, blockers, antecedents, consequents, top):
        self.tokens, self.blockers = tokens, blockers
        self.antecedents, self.consequents = antecedents, consequents
        self.top = min(top, len(consequents))
        self.having = np.zeros(token_count, np.uint64)
        self.holding = np.empty(len(tokens) + 1, np.uint64)
        self.lacking = np.empty(len(tokens), np.uint64)

    def match(self, const int64_t[::1] starts, const int32_t[::1] cells):
        """For rows `cells[starts[r]:starts[r + 1]]`: the rules that fire, and the best rule of
        each of the top consequents that the row lacks. Both are (starts, rules).
        """
        cdef Py_ssize_t rows = len(starts) - 1, rules = len(self.consequents), first = 0
        cdef RowRules fired = RowRules(rows, rules, rules)
        cdef RowRules best = RowRules(rows, self.top, rules)
        cdef int size
        with nogil:
            while first < rows:
                size = min(rows - first, BLOCK)
                self.load_block(&starts[first], size, cells)
                self.match_block(fired, best)
                fired.end_block(first, size)
                best.end_block(first, size)
                first += size
        return fired.arrays(), best.arrays()

    cdef void load_block(
        self, const int64_t* starts, int size, const int32_t[::1] cells
    ) noexcept nogil:
        cdef uint64_t every = ~<uint64_t>0 >> (BLOCK - size), rows
        cdef Py_ssize_t i
        cdef int row
        for row in range(size):
            for i in range(starts[row], starts[row + 1]):
                self.having[cells[i]] |= <uint64_t>1 << row
        self.holding[0] = every
        for i in range(self.tokens.shape[0]):
            rows = self.having[self.tokens[i]]
            if self.blockers[i] >= 0:
                rows = every & ~(rows | self.having[self.blockers[i]])
            self.holding[i + 1] = rows
            self.lacking[i] = ~rows
        for i in range(starts[0], starts[size]):
            self.having[cells[i]] = 0

    cdef void match_block(self, RowRules fired, RowRules best) noexcept nogil:
        cdef const uint64_t* holding = &self.holding[1]
        cdef Py_ssize_t width = self.antecedents.shape[1], i
        cdef uint64_t rows, full = 0
        cdef int32_t rule
        for rule in range(self.consequents.shape[0]):
            rows = self.holding[0]
            for i in range(width):
                rows &= holding[self.antecedents[rule, i]]
            if not rows:
                continue
            fired.add(rule, rows, 0)
            rows &= self.lacking[self.consequents[rule]] & ~full
            if rows:
                self.lacking[self.consequents[rule]] &= ~rows
                full |= best.add(rule, rows, self.top)
