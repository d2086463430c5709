# cython: infer_types=True
"""Counts and tests rules that are given, not searched for."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from sigmine.engine.counter cimport Counter
from sigmine.engine.index cimport MOST_LITERALS, NO_LITERAL, Index
from sigmine.methods.rules.significance cimport (
    antecedent, fill_table, generalisation, generalisations
)
from sigmine.methods.rules.tester cimport Groups, Tester
from sigmine.parallel.stop cimport is_set
from sigmine.stats.fisher cimport Margins, Table, log_fisher, table_at
from sigmine.stats.stratified cimport pooled_odds_ratio

ROUND_NAMES = ("all", "known", "nonempty")

cdef struct Measures:
    int64_t count, antecedent_count, consequent_count, known_count
    int64_t complete_count, complete_consequent_count, group_count
    double log_p, expected_count, adjusted_odds_ratio

MEASURES = np.dtype([
    *((name, "i8") for name in ("count", "antecedent_count", "consequent_count", "known_count")),
    *((name, "i8") for name in ("complete_count", "complete_consequent_count", "group_count")),
    *((name, "f8") for name in ("log_p", "expected_count", "adjusted_odds_ratio")),
])


cdef Tester tester_for(Index index, antecedents, consequents):
    if max(np.max(antecedents, initial=0), np.max(consequents, initial=0)) >= index.items:
        index.allow_negations(np.shape(antecedents)[1] + 1)
    return Tester(Counter(index))


def measure(Index index, const int32_t[:, ::1] antecedents, const int32_t[::1] consequents,
            bint tests, const uint8_t[::1] stop):
    """A record of MEASURES for each rule, with a p-value only if it `tests`; None if stopped."""
    cdef Tester tester = tester_for(index, antecedents, consequents)
    found = np.zeros(len(consequents), MEASURES)
    cdef uint8_t[::1] memory = found.view(np.uint8)
    cdef int32_t literals[MOST_LITERALS]
    cdef int size
    with nogil:
        for rule in range(consequents.shape[0]):
            if is_set(&stop[0]):
                break
            size = 0
            while size < antecedents.shape[1] and antecedents[rule, size] != NO_LITERAL:
                literals[size] = antecedents[rule, size]
                size += 1
            literals[size] = consequents[rule]
            tester.counter.focus_on_rule(literals, size + 1)
            measure_one(tester, tests, <Measures *>&memory[0] + rule)
    return None if stop[0] else found


cdef int measure_one(Tester tester, bint tests, Measures *out) except -1 nogil:
    cdef uint64_t x = antecedent(tester.counter), y = x + 1
    cdef Margins tables
    cdef Groups groups
    out.count, out.antecedent_count = tester.counter.count(x | y), tester.counter.count(x)
    out.consequent_count, out.known_count = tester.counter.count(y), tester.counter.count(0)
    if tester.cells is not None:
        tester.count_groups(&groups)
        out.group_count = groups.count
    if tester.strata is not None:
        out.expected_count = tester.expected()
    if tests and out.count:
        out.log_p = tester.log_p(out.count, out.antecedent_count, INFINITY, NULL)
    tester.counter.focus_on_rule(tester.counter.literals, tester.counter.size)
    for place in range(tester.counter.size if tester.counter.index.has_missing else 0):
        tester.counter.require_known(place)
    out.complete_count = tester.counter.count(0)
    out.complete_consequent_count = tester.counter.count(y)
    if tester.strata is not None:
        tester.fill(tester.strata, 0, &tables)
        out.adjusted_odds_ratio = pooled_odds_ratio(&tables)
    return 0


cdef Tester focused(Index index, antecedent_literals, consequent):
    cdef Tester tester = tester_for(index, [antecedent_literals], [consequent])
    cdef const int32_t[::1] literals = np.array([*antecedent_literals, consequent], np.int32)
    tester.counter.focus_on_rule(&literals[0], len(literals))
    return tester


def rule_tests(Index index, antecedent_literals, consequent):
    """Every test of one rule: the literal left out (None for all), the round, a, b, c, d, ln p,
    and its kind: `plain`, `strata` or `groups`. All three kinds give the table over all strata."""
    cdef Tester tester = focused(index, antecedent_literals, consequent)
    cdef Counter counter = tester.counter
    cdef uint64_t x = antecedent(counter), general
    cdef Table t
    tests, has_more = [], True
    while has_more:
        count, cover, stratified = counter.count(2 * x + 1), counter.count(x), []
        for place in range(generalisations(counter)):
            general = generalisation(counter, counter.size - place if place else 0)
            fill_table(counter, general, count, cover, &t)
            left_out = antecedent_literals[place - 1] if place else None
            table = (left_out, ROUND_NAMES[<int>counter.round], t.a, t.b, t.c, t.d)
            tests.append((*table, log_fisher(&index.factorials, t), "plain"))
            if tester.cells is not None:
                tests.append((*table, tester.grouped_log_p(general), "groups"))
            if tester.strata is not None:
                stratified.append((*table, tester.stratified_log_p(general, INFINITY), "strata"))
        has_more = counter.next_round()
    return tests + stratified


def stratum_tables(Index index, antecedent_literals, consequent, left_out=None):
    """a, b, c and d in each stratum, for the stratified test that leaves this literal out."""
    cdef Tester tester = focused(index, antecedent_literals, consequent)
    cdef uint64_t general = 0
    cdef Margins tables
    cdef Table t
    if left_out is not None:
        general = antecedent(tester.counter) ^ 1 << list(antecedent_literals).index(left_out)
    while tester.counter.next_round():
        pass
    tester.fill(tester.strata, general, &tables)
    cells = np.empty((tables.size, 4), np.int64)
    for at in range(tables.size):
        t = table_at(&tables, at)
        cells[at] = t.a, t.b, t.c, t.d
    return cells
