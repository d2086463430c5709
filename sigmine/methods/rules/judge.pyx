# cython: infer_types=True
"""Puts the few rules that pass the screens to every limit and test, and ranks those that pass."""

cimport cython
from libc.stdint cimport int32_t

from sigmine.engine.bounds cimport NONREDUNDANT, PRODUCTIVE, SIGNIFICANT
from sigmine.engine.index cimport known_total, total_of
from sigmine.engine.ranking cimport (
    P_VALUE, Entry, adjusted_score, may_enter, on_grid, score_of
)
from sigmine.engine.walker cimport Walker
from sigmine.methods.rules.significance cimport is_nonredundant, is_productive
from sigmine.methods.rules.tester cimport Tester
from sigmine.stats.fisher cimport Table, log_point, with_margin


@cython.final
cdef class Judge:
    """Works for one walker, and on its path."""

    def __init__(self, Walker walker):
        self.bounds, self.ranking, self.counter = walker.bounds, walker.ranking, walker.counter
        self.tester, self.path = Tester(walker.counter), walker.path

    cdef int consider(self, int length, Table table) except -1 nogil:
        """The rule on the path, given its table against its antecedent less the last item.

        The cheapest checks come first.
        """
        cdef int32_t literal = self.path[length], count = table.a, cover = table.a + table.b
        cdef Entry rule = Entry(
            0, 0, count, cover, total_of(self.counter.index, literal),
            known_total(self.counter.index, literal), length + 1
        )
        if (count < self.bounds.min_count or cover < self.bounds.min_cover
                or self.bounds.has_limits and not self.bounds.meets_limits(&rule)):
            return 0
        if self.ranking.by != P_VALUE:
            rule.score = score_of(self.ranking, &rule)
            if not self.may_rank(&rule):
                return 0
        cdef double critical = self.bounds.log_critical[length - 1], limit = 0, point
        if self.bounds.filter >= PRODUCTIVE and table.a * table.d <= table.b * table.c:
            return 0
        if self.bounds.needs_p:
            limit = self.bounds.log_limit(critical)
            point = log_point(&self.counter.index.factorials, table)
            if point > limit:
                return 0
            if self.ranking.by == P_VALUE:
                rule.score = with_margin(0) - point * (1 + 1e-8)  # the most that it can be
                if not self.may_rank(&rule):
                    return 0

        self.counter.focus_on_rule(self.path, length + 1)
        if self.tester.strata is not None and not self.survives_adjusting(&rule):
            return 0
        if self.bounds.filter == NONREDUNDANT and not is_nonredundant(self.counter, cover):
            return 0
        if self.bounds.filter == PRODUCTIVE and not is_productive(self.counter, count, cover):
            return 0
        if self.bounds.needs_p:
            rule.log_p = self.tester.log_p(count, cover, limit, &table)
            if rule.log_p > (critical if self.bounds.filter == SIGNIFICANT else limit):
                return 0
            if self.ranking.by == P_VALUE:
                rule.score = on_grid(self.ranking, -rule.log_p)
        return self.ranking.offer(&rule, self.path, length)

    cdef bint may_rank(self, const Entry *rule) noexcept nogil:
        return may_enter(self.ranking, rule) and (
            self.ranking.shapes is None or self.ranking.beats_shape(rule, self.path)
        )

    cdef bint survives_adjusting(self, Entry *rule) except -1 nogil:
        """Lift and leverage count as the smaller of their plain and adjusted values, so every
        bound on the plain ones still holds."""
        if not (self.ranking.is_adjusted or self.bounds.has_limits):
            return True
        cdef double expected = self.tester.expected()
        if self.ranking.is_adjusted:
            rule.score = min(rule.score, adjusted_score(self.ranking, rule, expected))
        return self.bounds.meets_adjusted_limits(rule.count, expected) and self.may_rank(rule)
