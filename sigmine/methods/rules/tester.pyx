# cython: infer_types=True
"""All the tests of one rule. Its p-value is the largest of theirs.

In each of the counter's rounds, the rule meets each generalisation in a Fisher test and, if the
rows come in groups, in a grouped test. In the last round it meets them within the strata too.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.counter cimport Counter, only
from sigmine.engine.index cimport NO_LITERAL, is_negation, known_set
from sigmine.engine.label_counter cimport LabelCounter
from sigmine.methods.rules.significance cimport (
    antecedent, generalisation, generalisations, round_log_p
)
from sigmine.parallel.buffer cimport Buffer, reserve
from sigmine.stats.fisher cimport Margins, Table
from sigmine.stats.grouped cimport GroupedTest
from sigmine.stats.stratified cimport StratifiedTest, expected_count, least_log_p


@cython.final
cdef class Tester:
    """For one thread. Its methods take the rule that the counter has just been focused on."""

    def __init__(self, Counter counter):
        self.counter, self.group_memory = counter, Buffer()
        if counter.index.strata:
            self.strata = LabelCounter(counter, counter.index.strata)
            self.stratified = StratifiedTest()
            self.stratified.factorials = counter.index.factorials
        if counter.index.cells:
            self.cells = LabelCounter(counter, counter.index.cells)
            self.grouped = GroupedTest(counter.index.cells)
            reserve(self.group_memory, 4 * (self.grouped.groups[self.cells.size - 1] + 1))

    cdef double log_p(self, int64_t count, int64_t cover, double limit,
                      const Table *without_last) except? -1 nogil:
        """The rule's log p-value if it is at most `limit`, and otherwise something above `limit`.

        The cheapest tests come first.
        """
        cdef Margins margins
        if self.strata is not None and limit < 0 and has_one_round(self.counter):
            self.fill_margins(self.strata, 0, &margins)  # many rules share these
            if least_log_p(&margins, count) > limit:
                return INFINITY
        cdef double log_p = round_log_p(self.counter, count, cover, limit, without_last)
        cdef Groups groups
        if self.cells is not None and log_p <= limit < 0 and not self.counter.required:
            self.count_groups(&groups)
            if self.grouped.least_log_p(count, self.expected(), groups.squares) > limit:
                return INFINITY
        while log_p <= limit and self.counter.next_round():
            count = self.counter.count(only(self.counter.size) - 1)
            cover = self.counter.count(antecedent(self.counter))
            log_p = max(log_p, round_log_p(self.counter, count, cover, limit, NULL))
        cdef int last = generalisations(self.counter) - 1  # the empty one is the least likely bar
        for number in range(last if self.strata is not None else -1, -1, -1):
            if log_p <= limit:
                general = generalisation(self.counter, number)
                log_p = max(log_p, self.stratified_log_p(general, limit))
        if self.cells is None:
            return log_p
        self.counter.focus_on_rule(self.counter.literals, self.counter.size)
        while True:
            for number in range(last, -1, -1):
                if log_p <= limit:
                    log_p = max(log_p, self.grouped_log_p(generalisation(self.counter, number)))
            if log_p > limit or not self.counter.next_round():
                return log_p

    cdef double stratified_log_p(self, uint64_t general, double limit) except? -1 nogil:
        cdef Margins tables
        self.fill(self.strata, general, &tables)
        return self.stratified.log_p(&tables, limit)

    cdef double grouped_log_p(self, uint64_t general) except? -1 nogil:
        cdef Margins tables
        self.fill(self.cells, general, &tables)
        return self.grouped.log_p(&tables)

    cdef int fill(self, LabelCounter parts, uint64_t general, Margins *out) except -1 nogil:
        """The rule against a generalisation, in each part of the rows."""
        out.count = parts.count(only(self.counter.size) - 1, 3)
        return self.fill_margins(parts, general, out)

    cdef int fill_margins(self, LabelCounter parts, uint64_t general, Margins *out) except -1 nogil:
        cdef uint64_t x = antecedent(self.counter), y = x + 1
        out.size, out.rows, out.cover = parts.size, parts.count(general, 0), parts.count(x, 1)
        out.total = parts.count(general | y, 2)
        return 0

    cdef double expected(self) except? -1 nogil:
        """The rule's count if, within each stratum, its two sides were independent."""
        cdef uint64_t x = antecedent(self.counter), y = x + 1
        if self.strata is None:
            return <double>self.counter.count(x) * self.counter.count(y) / self.counter.count(0)
        cdef Margins margins
        self.fill_margins(self.strata, 0, &margins)
        return expected_count(&margins)

    cdef int count_groups(self, Groups *groups) except -1 nogil:
        cdef size_t size = self.cells.list_rows(self.counter.literals, self.counter.size)
        cdef int32_t *held = <int32_t *>self.cells.row_memory.data
        cdef int32_t *counts = <int32_t *>self.group_memory.data
        groups[0] = Groups(0, 0)
        for at in range(size):
            held[at] = group = self.grouped.groups[self.cells.labels[held[at]]]
            groups.count += counts[group] == 0
            groups.squares += 2.0 * counts[group] + 1
            counts[group] += 1
        for group in held[:size]:
            counts[group] = 0
        return 0


cdef inline bint has_one_round(Counter counter) noexcept nogil:
    for at in range(counter.size):
        if is_negation(counter.index, counter.literals[at]) or (
            at < counter.size - 1 and known_set(counter.index, counter.literals[at]) != NO_LITERAL
        ):
            return False
    return True
