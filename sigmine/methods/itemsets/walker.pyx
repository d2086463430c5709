# cython: infer_types=True
"""The branch and bound for itemsets.

An itemset is no better than its split into one item and the rest, which is a rule with that item
as consequent. So each of its items sets it the same need as that rule would have, and as counts
only fall, the largest need on a path holds for every itemset below it.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from sigmine.engine.branch cimport Branch
from sigmine.engine.counter cimport only
from sigmine.engine.cover cimport Cover
from sigmine.engine.index cimport total_of
from sigmine.engine.kernels cimport (
    COUNT, EXTENDS, FIELDS, LITERAL, SLOT, field, same_column, set_bit, words_for
)
from sigmine.engine.ranking cimport Entry, may_enter, score_of
from sigmine.engine.walker cimport Walker, is_mine, reports
from sigmine.methods.itemsets.significance cimport is_redundant, itemset_log_p, splits
from sigmine.stats.fisher cimport log_point, table_of


@cython.final
cdef class ItemsetWalker(Walker):
    cdef bint step(self, Cover parent, Branch branch, size_t position, size_t lowest,
                   int length) except -1 nogil:
        cdef size_t own = parent.extensions[position], chosen = 0
        cdef int32_t need = self.bounds.need_by_literal[field(&parent.lanes, LITERAL)[own]]
        for place in range(length - 1):  # with twins, the last item is not always the commonest
            need = max(need, self.bounds.need_by_literal[self.path[place]])
        if field(&parent.lanes, COUNT)[own] < need:
            return False
        if (position + 1 == parent.extension_count or not is_mine(self, parent, position, length)
                or not self.open(parent, branch, position, lowest, length)):
            return True

        cdef size_t stride = branch.lanes.stride
        cdef int32_t lane, count
        memset(branch.keep, 0, 8 * words_for(branch.lanes.size))
        memset(branch.changed, 0, 4 * (FIELDS - COUNT) * stride)
        for at in range(branch.later_count):
            lane = branch.later[at]
            count = branch.counts[lane]
            self.path[length] = field(branch.lanes, LITERAL)[lane]
            if (count < max(need, self.bounds.need_by_literal[self.path[length]])
                    or same_column(field(branch.lanes, SLOT)[lane], branch.slot)):
                continue
            if reports(self, length):
                total = total_of(self.index, self.path[length])
                self.consider(length + 1, count, branch.rows, total)
            # Where either of the last two items is implied, every larger itemset is redundant.
            if count < min(branch.rows, field(branch.lanes, COUNT)[lane]):
                branch.changed[lane], branch.changed[(EXTENDS - COUNT) * stride + lane] = count, 1
                set_bit(branch.keep, lane)
                chosen += 1
        if chosen > 1 and length < self.longest:
            branch.descend(parent, chosen, False)
            self.visit(branch.cover, branch.deeper, length + 1)
        return True

    cdef int consider(self, int size, int32_t count, int32_t cover, int32_t total) except -1 nogil:
        """Test the itemset on the path, given the counts of its last item and of the others."""
        cdef double critical = self.bounds.log_critical[size - 2]
        cdef double limit = self.bounds.log_limit(critical)
        cdef Entry itemset = Entry(0, 0, count, cover, total, self.index.rows, size)
        if not self.has_chance(&itemset, limit):
            return 0
        self.counter.focus(self.path, size)
        for place in range(size - 1):  # splitting off one item is the likeliest to fail
            if not self.survives(&itemset, only(place), limit):
                return 0
        for part in range(1, splits(self.counter)):
            if part & (part - 1) and not self.survives(&itemset, part, limit):
                return 0
        if is_redundant(self.counter):
            return 0
        itemset.log_p = itemset_log_p(self.counter, critical)
        if itemset.log_p > critical:
            return 0
        return self.ranking.offer(&itemset, self.path, size)

    cdef bint survives(self, Entry *itemset, uint64_t part, double limit) except -1 nogil:
        """Try a split, and make it the itemset's own if it is the weakest so far."""
        cdef int64_t cover = self.counter.count(part)
        cdef int64_t total = self.counter.count((only(itemset.size) - 1) ^ part)
        self.work += 100
        if cover * total <= <int64_t>itemset.cover * itemset.total:
            return True
        itemset.cover, itemset.total = cover, total
        return self.has_chance(itemset, limit)

    cdef bint has_chance(self, Entry *itemset, double limit) noexcept nogil:
        itemset.score = score_of(self.ranking, itemset)
        return (
            <int64_t>itemset.count * self.index.rows > <int64_t>itemset.cover * itemset.total
            and may_enter(self.ranking, itemset)
            and log_point(
                &self.index.factorials,
                table_of(self.index.rows, itemset.cover, itemset.total, itemset.count)
            ) <= limit
        )
