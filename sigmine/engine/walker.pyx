# cython: infer_types=True
"""The depth-first walk that the rule and itemset searches share."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t

from sigmine.engine.bounds cimport NEVER, NONE, Bounds
from sigmine.engine.branch cimport Branch
from sigmine.engine.counter cimport Counter
from sigmine.engine.cover cimport Cover
from sigmine.engine.index cimport Index
from sigmine.engine.kernels cimport COUNT, field
from sigmine.engine.ranking cimport Ranking
from sigmine.parallel.stop cimport is_set

# What a sweep learns of a root.
HOPELESS = 0  # it is in no longer antecedent
EXHAUSTED = 1  # it starts no longer antecedent
OPEN = 2

cdef enum:
    WORK_PER_REFRESH = 8  # keeps refreshing the bounds to a small share of the work


cdef class Walker:
    """One thread's state. A *path* is an antecedent, or an itemset less its last item."""

    def __init__(self, Index index, query, order):
        """`order` has the literals from the rarest to the commonest."""
        self.index, self.counter = index, Counter(index)
        self.ranking = Ranking(query, index.dataset)
        self.bounds = Bounds(index, query, self.ranking, order[query.in_consequent[order]])
        self.first_branch = Branch(index, query.maxx)
        if (order >= index.items).any():
            index.allow_negations(query.maxx + 1)

    def start(self, int shortest, int longest, bytes floor):
        """Turn to paths of these lengths."""
        self.shortest, self.longest = shortest, longest
        self.ranking.restart(floor)
        self.bounds.start(shortest)
        self.next_refresh = 0

    def needs(self):
        """The count that each literal needs as a consequent, or 0 if none is enough."""
        needs = np.asarray(self.bounds.need_by_literal)
        return np.where(needs == NEVER, np.int32(0), needs)

    def cover_range(self):
        """The fewest and the most rows that a path of one literal may cover."""
        return self.bounds.least_cover, self.index.rows - (self.bounds.filter != NONE)

    def walk(self, Cover root, const int32_t[::1] positions, size_t share, size_t shares,
             bytes floor, const uint8_t[::1] stop):
        """Search below the root's extensions at the falling `positions`.

        Returns the entries that precede the floor, and each root's outcome and work.
        """
        cdef size_t size = len(positions)
        cdef uint8_t[::1] outcomes = np.zeros(size, np.uint8)
        cdef int64_t[::1] work = np.zeros(size, np.int64)
        cdef uint8_t exhausted = EXHAUSTED, still_open = OPEN
        self.share, self.shares, self.stop = share, shares, &stop[0]
        self.ranking.restart(floor)
        with nogil:
            self.first_branch.start()
            for at in range(0 if self.take_all(root, positions[size - 1], positions[0]) else size):
                self.reached, work[at] = 0, self.work
                if self.step(root, self.first_branch, positions[at], positions[size - 1], 1):
                    outcomes[at] = still_open if self.reached == self.longest else exhausted
                work[at] = self.work - work[at]
        return self.ranking.all_entries(), np.asarray(outcomes), np.asarray(work)

    cdef bint step(self, Cover parent, Branch branch, size_t position, size_t lowest,
                   int length) except -1 nogil:
        """Add one extension to the path, making it `length` long, and search there and below.

        Returns False if no longer path that holds it can have a result.
        """
        raise NotImplementedError

    cdef bint take_all(self, Cover root, size_t lowest, size_t highest) except -1 nogil:
        """Search a run of the root's extensions at once, if that is possible and is all there is
        to do."""
        return False

    cdef int visit(self, Cover cover, Branch branch, int length) except -1 nogil:
        """Try each extension. The commonest go first: they raise the floor soonest."""
        branch.start()
        for position in range(<Py_ssize_t>cover.extension_count - 1, -1, -1):
            self.step(cover, branch, position, 0, length)
        return 0

    cdef void refresh_bounds(self) noexcept nogil:
        if self.bounds.version != self.ranking.version and self.work >= self.next_refresh:
            self.bounds.refresh()
            self.next_refresh = self.work + WORK_PER_REFRESH * self.bounds.refresh_cost

    cdef bint open(self, Cover parent, Branch branch, size_t position, size_t lowest,
                   int length) except -1 nogil:
        """Put the extension on the path and count with it, unless it covers too few rows."""
        self.refresh_bounds()
        cdef int32_t least = max(parent.least_count, self.bounds.least_count)
        cdef int32_t rows = field(&parent.lanes, COUNT)[parent.extensions[position]]
        if rows < max(least, self.bounds.least_cover) or is_set(self.stop):
            return False
        branch.open(parent, position, lowest, least)
        self.path[length - 1], self.reached = branch.literal, max(self.reached, length)
        self.work += branch.work
        branch.work = 0
        return True
