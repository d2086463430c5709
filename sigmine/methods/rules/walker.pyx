# cython: infer_types=True
"""The branch and bound for rules. Each step carries every consequent that still has hope."""

cimport cython
from libc.math cimport frexp, ldexp, rint
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from sigmine.engine.bounds cimport NONE, NONREDUNDANT, PRODUCTIVE, SIGNIFICANT
from sigmine.engine.branch cimport LEVEL_GROWTH, Branch, batch_size
from sigmine.engine.cover cimport Cover
from sigmine.engine.kernels cimport (
    BLOCK, COLUMN, COUNT, EXTENDS, LITERAL, NEED, TERMS, TILE, TOTAL, Hit, Hurdle, Lanes, Pairs,
    Step, count_bits, field, words_for
)
from sigmine.engine.losses cimport least_later_loss, loses_too_few
from sigmine.engine.ranking cimport P_VALUE, Entry, may_enter, score_of
from sigmine.engine.walker cimport Walker, is_mine, reports
from sigmine.methods.rules.significance cimport is_nonredundant, is_productive, rule_log_p
from sigmine.parallel.buffer cimport Buffer, reserve
from sigmine.stats.fisher cimport Table, log_point, table_of


@cython.final
cdef class RuleWalker(Walker):
    cdef Buffer term_memory, hit_memory, count_memory, side_memory
    cdef float *as_antecedent
    cdef float *as_consequent

    def __cinit__(self):
        self.term_memory, self.hit_memory = Buffer(), Buffer()
        self.count_memory, self.side_memory = Buffer(), Buffer()

    cdef int visit(self, Cover cover, Branch branch, int length) except -1 nogil:
        if cover.is_dense and length == self.longest:
            return self.scan(cover, length)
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
        if mine and reports(self, length):
            self.set_hurdle(branch.lanes, parent.rows, length)
            self.report(branch.lanes, parent.rows, length,
                        Pairs(branch.counts, &branch.lane, 1, 0, branch.lanes.size, False, 0))
        if length == self.longest and length > 1:
            return True

        cdef Step step
        step.parent_rows, step.rows, step.column = parent.rows, branch.rows, branch.column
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
        if not parent.is_dense:
            least_loss = least_later_loss(self.bounds, branch, self.longest - length)
        if least_loss:
            self.reached = self.longest
        cdef size_t consequents = count_bits(branch.keep, branch.lanes.size)
        cdef size_t extensions = self.choose_extensions(branch, hopes, least, least_loss)
        cdef bint is_last = length + 1 == self.longest
        if extensions:
            passes = min(extensions, consequents + TILE) if is_last else LEVEL_GROWTH * extensions
            branch.descend(parent, passes, is_last)
            branch.cover.least_count = least
            self.visit(branch.cover, branch.deeper, length + 1)
        return 0

    cdef size_t choose_extensions(self, Branch branch, const uint64_t *hopes, int32_t least,
                                  int32_t least_loss) noexcept nogil:
        """Keep, beside the carried consequents, the later extensions that may serve one of them.

        An extension that holds in all the rows makes every rule with it redundant. And a rule
        with two extensions lies below each of them, so both must have hope for its consequent.
        `hopes` is NULL, or the hopeful consequents of this extension and then of each later one.
        """
        cdef size_t words = words_for(branch.lanes.size), chosen = 0
        cdef const int32_t *columns = field(branch.lanes, COLUMN)
        cdef int32_t *extends = branch.changed + (EXTENDS - COUNT) * branch.lanes.stride
        cdef int32_t most = branch.rows - max(least_loss, <int32_t>(self.bounds.filter != NONE))
        cdef int32_t lane
        least = max(least, self.bounds.least_cover)
        for at in range(branch.later_count):
            lane = branch.later[at]
            if (least <= branch.counts[lane] <= most and columns[lane] != branch.column
                    and (hopes == NULL or overlap(branch.keep, hopes + (at + 1) * words, words))):
                extends[lane] = True
                chosen += 1
        for lane in branch.later[:branch.later_count]:
            branch.keep[lane >> 6] |= <uint64_t>extends[lane] << (lane & 63)
        return chosen

    cdef int scan(self, Cover cover, int length) except -1 nogil:
        """The last level of a dense cover: every extension with every consequent, as a matrix."""
        cdef const Lanes *lanes = &cover.lanes
        self.reached = length
        if length == 2 and self.share:
            return 0
        cdef int32_t *extensions = <int32_t *>reserve(self.side_memory, 8 * lanes.size + 8)
        cdef int32_t *consequents = extensions + lanes.size + 1
        cdef size_t extension_count = list_lanes(lanes, EXTENDS, extensions)
        cdef size_t consequent_count = list_lanes(lanes, NEED, consequents)
        cdef Pairs pairs = Pairs(
            NULL, extensions, extension_count,
            consequents[0], consequents[consequent_count - 1] + 1, False, lanes.half
        )
        cdef Pairs transposed = Pairs(
            NULL, consequents, consequent_count,
            extensions[0], extensions[extension_count - 1] + 1, True, lanes.half
        )
        if vectors(transposed) < vectors(pairs):
            pairs = transposed
        self.work += vectors(pairs) * (cover.matrix.words + 3)

        cdef size_t batch = batch_size(cover), left = pairs.size
        cdef int32_t *counts = <int32_t *>reserve(self.count_memory, 4 * batch * lanes.stride)
        cdef uint64_t version = self.ranking.version - 1
        pairs.counts = counts
        while left and not self.stop[0]:
            if version != self.ranking.version:
                version = self.ranking.version
                self.set_hurdle(lanes, cover.rows, length)
            pairs.size = min(batch, left)
            self.index.kernels.count_pairs(
                &cover.matrix, pairs.chosen, pairs.size, pairs.first, pairs.end, counts
            )
            self.report(lanes, cover.rows, length, pairs)
            pairs.chosen += pairs.size
            left -= pairs.size
        return 0

    cdef int set_hurdle(self, const Lanes *lanes, int32_t rows, int length) except -1 nogil:
        cdef Hurdle hurdle = self.bounds.hurdle(length, rows)
        self.as_antecedent = <float *>reserve(self.term_memory, 8 * (TERMS + 1) * lanes.stride)
        self.as_consequent = self.as_antecedent + TERMS * lanes.stride
        self.index.kernels.factor_hurdle(
            lanes, rows, &hurdle, self.as_antecedent, self.as_consequent
        )
        return 0

    cdef int report(self, const Lanes *lanes, int32_t rows, int length,
                    Pairs pairs) except -1 nogil:
        """Offer the rules among these pairs that pass."""
        cdef bint transposed = pairs.chosen_are_consequents
        cdef Hit *hits = <Hit *>reserve(
            self.hit_memory, 2 * sizeof(Hit) * pairs.size * lanes.stride
        )
        cdef size_t found = self.index.kernels.screen(
            lanes, &pairs, self.as_consequent if transposed else self.as_antecedent,
            self.as_antecedent if transposed else self.as_consequent, hits
        )
        for hit in hits[:found]:
            self.consider(lanes, rows, length, hit.other if transposed else hit.chosen,
                          hit.chosen if transposed else hit.other, hit.count)
        self.work += 100 * found
        return 0

    cdef int consider(self, const Lanes *lanes, int32_t rows, int length, size_t extension,
                      size_t consequent, int32_t count) except -1 nogil:
        """Put one rule to every limit and test, the cheapest first."""
        cdef Entry rule = Entry(
            0, 0, count, field(lanes, COUNT)[extension], field(lanes, TOTAL)[consequent], length + 1
        )
        if (field(lanes, COLUMN)[extension] == field(lanes, COLUMN)[consequent]
                or count < self.bounds.min_count or rule.cover < self.bounds.min_cover
                or self.bounds.has_limits
                and not self.bounds.meets_limits(count, rule.cover, rule.total)):
            return 0
        if self.ranking.by != P_VALUE:
            rule.score = score_of(self.ranking, count, rule.cover, rule.total)
            if not may_enter(self.ranking, &rule):
                return 0
        cdef Table table = table_of(rows, rule.cover, field(lanes, COUNT)[consequent], count)
        cdef double critical = self.bounds.log_critical[length - 1], limit = 0
        if self.bounds.filter >= PRODUCTIVE and table.a * table.d <= table.b * table.c:
            return 0
        if self.bounds.needs_p:
            limit = self.bounds.log_limit(critical)
            if log_point(&self.index.factorials, table) > limit:
                return 0

        self.path[length - 1] = field(lanes, LITERAL)[extension]
        self.path[length] = field(lanes, LITERAL)[consequent]
        self.counter.focus(self.path, length + 1)
        if self.bounds.filter == NONREDUNDANT and not is_nonredundant(self.counter, rule.cover):
            return 0
        if self.bounds.filter == PRODUCTIVE and not is_productive(self.counter, count, rule.cover):
            return 0
        if self.bounds.needs_p:
            rule.log_p = rule_log_p(self.counter, count, rule.cover, limit, &table)
            if rule.log_p > (critical if self.bounds.filter == SIGNIFICANT else limit):
                return 0
            if self.ranking.by == P_VALUE:
                rule.score = p_score(rule.log_p)
        return self.ranking.offer(&rule, self.path, length)


cdef inline double p_score(double log_p) noexcept nogil:
    """Rounded to 36 bits, so that equal p-values tie although different tables gave them."""
    cdef int exponent
    cdef double fraction = frexp(-log_p, &exponent)
    return ldexp(rint(ldexp(fraction, 36)), exponent - 36)


cdef inline size_t list_lanes(const Lanes *lanes, int which, int32_t *out) noexcept nogil:
    """List the lanes where this field is set, with the first of two twins standing for both."""
    cdef const int32_t *values = field(lanes, which)
    cdef size_t count = 0, half = lanes.half
    for lane in range(lanes.size - half):
        out[count] = lane
        count += values[lane] | values[half + lane] != 0
    return count


cdef inline size_t vectors(Pairs pairs) noexcept nogil:
    """How many vectors each word of the cover costs."""
    return ((pairs.size + TILE - 1) // TILE * TILE
            * ((pairs.end + BLOCK - 1) // BLOCK - pairs.first // BLOCK))


cdef inline bint overlap(const uint64_t *one, const uint64_t *other, size_t words) noexcept nogil:
    for word in range(words):
        if one[word] & other[word]:
            return True
    return False
