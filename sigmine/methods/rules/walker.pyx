# cython: infer_types=True
"""The branch and bound for rules. Each step carries every consequent that still has hope."""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from sigmine.engine.bounds cimport NEVER, NONE
from sigmine.engine.branch cimport LEVEL_GROWTH, Branch
from sigmine.engine.cover cimport Cover
from sigmine.engine.gaps cimport Gaps
from sigmine.engine.index cimport is_negation
from sigmine.engine.kernels cimport (
    COUNT, EXTENDS, LITERAL, SLOT, TILE, Step, count_bits, field, words_for
)
from sigmine.engine.losses cimport least_later_loss, loses_too_few, may_earn_place
from sigmine.engine.walker cimport Walker, is_mine, reports
from sigmine.methods.rules.last_two cimport LastTwo
from sigmine.methods.rules.screener cimport Screener
from sigmine.parallel.buffer cimport reserve


@cython.final
cdef class RuleWalker(Walker):
    cdef Screener screener
    cdef LastTwo last_two
    cdef Gaps gaps

    def __init__(self, index, query, order):
        super().__init__(index, query, order)
        self.screener, self.gaps = Screener(self), Gaps(index)
        self.last_two = LastTwo(self.screener)

    cdef bint take_all(self, Cover root, size_t lowest, size_t highest) except -1 nogil:
        if not root.is_dense or self.longest < self.bounds.log_critical.shape[0]:
            return False
        if self.longest == 1:
            self.scan(root, 1, lowest, highest)
        return self.longest == 1 or self.longest == 2 and self.scan_two(root, 1, lowest, highest)

    cdef int visit(self, Cover cover, Branch branch, int length) except -1 nogil:
        if cover.is_dense and length == self.longest:
            return self.scan(cover, length, 0, cover.extension_count - 1)
        if (cover.is_dense and length + 1 == self.longest
                and self.scan_two(cover, length, 0, cover.extension_count - 1)):
            return 0
        cdef size_t size = 4 * cover.lanes.stride
        memset(reserve(branch.excluded_memory, size), 0, size)
        return Walker.visit(self, cover, branch, length)

    cdef bint step(self, Cover parent, Branch branch, size_t position, size_t lowest,
                   int length) except -1 nogil:
        cdef bint mine = is_mine(self, parent, position, length)
        cdef size_t lane = parent.extensions[position]
        cdef int32_t loss = parent.rows - field(&parent.lanes, COUNT)[lane]
        cdef int32_t later_loss = branch.most_loss, unseen_loss = branch.unseen_loss
        if length == 1:  # later roots are commoner, twins aside
            later_loss = parent.rows if parent.lanes.half else loss
        if not parent.is_dense:
            branch.unseen_loss = max(unseen_loss, loss)
            if loses_too_few(self.bounds, parent, branch, lane, self.longest - length):
                self.reached = self.longest  # a sweep of longer paths must look again
                return True
            if not mine:
                return True
        # Below a dense cover, each extension's hopeful consequents are kept for its siblings.
        cdef bint shares_hope = parent.is_dense and length > 1
        cdef size_t words = words_for(parent.lanes.size)
        cdef uint64_t *hopeful = <uint64_t *>reserve(
            branch.hope_memory, 8 * words * (parent.extension_count if shares_hope else 1)
        ) + (words * position if shares_hope else 0)
        if not self.open(parent, branch, position, lowest, length):
            memset(hopeful, 0, 8 * words if shares_hope else 0)
            return False
        cdef bint has_gaps = self.gaps.count(branch)
        if mine and reports(self, length):
            self.screener.screen_branch(
                branch, parent.rows, length, self.gaps.by_lane if has_gaps else NULL
            )
            self.work += self.screener.work
            self.screener.work = 0
        if length == self.longest and length > 1:
            return True

        cdef Step step
        step.parent_rows, step.rows, step.slot = parent.rows, branch.rows, branch.slot
        step.gaps = self.gaps.by_lane if has_gaps else NULL
        step.counts, step.need_by_slack = branch.counts, self.bounds.need_by_slack
        step.need_by_literal = &self.bounds.need_by_literal[0]
        step.line = self.bounds.line()
        step.items_to_come = self.bounds.log_critical.shape[0] - length
        step.surprise = self.bounds.surprise()
        step.most_unseen, step.most_excluded = later_loss, NULL
        if length > 1 and branch.lanes == &parent.lanes:  # so siblings can compare lane by lane
            step.most_unseen = branch.unseen_loss = unseen_loss
            step.most_excluded = <int32_t *>branch.excluded_memory.data
        cdef int32_t least = self.index.kernels.narrow(
            branch.lanes, &step, branch.changed, hopeful, branch.keep
        )
        cdef bint has_hope = least or count_bits(hopeful, branch.lanes.size)
        if not has_hope and length > 1 and not shares_hope:
            field(&parent.lanes, EXTENDS)[lane] = False
        if not least and length == 1:
            self.reached = 0  # no later sweep need start here
        if least and mine and length < self.longest:
            self.extend(parent, branch, hopeful if shares_hope else NULL, least, length)
        return has_hope

    cdef int extend(self, Cover parent, Branch branch, const uint64_t *hopes, int32_t least,
                    int length) except -1 nogil:
        """Search below a step that carries some consequent."""
        cdef int32_t least_loss = 0
        if is_negation(self.index, branch.literal) and not may_earn_place(
            self.bounds, parent, branch, least, length
        ):
            return 0
        if not parent.is_dense:
            least_loss = least_later_loss(self.bounds, branch, self.longest - length)
        if least_loss:
            self.reached = self.longest
        cdef size_t consequents = count_bits(branch.keep, branch.lanes.size)
        cdef size_t extensions = self.choose_extensions(
            branch, hopes, least, least_loss, self.last_name(length)
        )
        cdef bint is_last = length + 1 == self.longest
        if extensions:
            passes = min(extensions, consequents + TILE) if is_last else LEVEL_GROWTH * extensions
            self.gaps.keep_known_lanes(branch)
            branch.descend(parent, passes, is_last)
            branch.cover.least_count = least
            self.visit(branch.cover, branch.deeper, length + 1)
        return 0

    cdef int32_t last_name(self, int length) noexcept nogil:
        """Where only names can decide, the last that the path's next item may have."""
        if length + 1 < self.shortest:
            return NEVER
        for literal in self.path[:length if self.bounds.last_name != NEVER else 0]:
            if self.ranking.name_rank[literal] <= self.bounds.last_name:
                return NEVER
        return self.bounds.last_name

    cdef size_t choose_extensions(self, Branch branch, const uint64_t *hopes, int32_t least,
                                  int32_t least_loss, int32_t last_name) noexcept nogil:
        """Keep, beside the carried consequents, the later extensions that may serve one of them.

        An extension that holds in all the rows makes every rule with it redundant. And a rule
        with two extensions lies below each of them, so both must have hope for its consequent.
        `hopes` is NULL, or the hopeful consequents of this extension and then of each later one.
        """
        cdef size_t words = words_for(branch.lanes.size), chosen = 0
        cdef const int32_t *slots = field(branch.lanes, SLOT)
        cdef int32_t *extends = branch.changed + (EXTENDS - COUNT) * branch.lanes.stride
        cdef int32_t most = branch.rows - max(least_loss, <int32_t>(self.bounds.filter != NONE))
        cdef int32_t lane
        least = max(least, self.bounds.least_cover)
        for at in range(branch.later_count):
            lane = branch.later[at]
            if (least <= branch.counts[lane] <= most and slots[lane] != branch.slot
                    and (last_name == NEVER
                         or self.ranking.name_rank[field(branch.lanes, LITERAL)[lane]] <= last_name)
                    and (hopes == NULL or overlap(branch.keep, hopes + (at + 1) * words, words))):
                extends[lane] = True
                chosen += 1
        for lane in branch.later[:branch.later_count]:
            branch.keep[lane >> 6] |= <uint64_t>extends[lane] << (lane & 63)
        return chosen

    cdef int scan(self, Cover cover, int length, size_t lowest, size_t highest) except -1 nogil:
        self.reached, self.screener.stop = length, self.stop
        if length > 2 or not self.share:
            self.screener.scan(cover, length, lowest, highest)
        self.work += self.screener.work
        self.screener.work = 0
        return 0

    cdef bint scan_two(self, Cover cover, int length, size_t lowest,
                       size_t highest) except -1 nogil:
        """Search the last two levels at once, if that pays."""
        self.refresh_bounds()
        self.screener.stop = self.stop
        self.last_two.shares = self.shares if length == 2 else 1
        self.last_two.share = self.share if length == 2 else 0
        cdef bint has_shorter = length >= self.shortest
        if has_shorter and self.last_two.shares > 1:
            return False  # the shares would list those rules more than once
        cdef bint is_done = self.last_two.search(cover, length, lowest, highest, has_shorter)
        if is_done:
            self.reached = max(self.reached, length + self.last_two.has_pairs)
        self.work += self.screener.work
        self.screener.work = 0
        return is_done


cdef inline bint overlap(const uint64_t *one, const uint64_t *other, size_t words) noexcept nogil:
    for word in range(words):
        if one[word] & other[word]:
            return True
    return False
