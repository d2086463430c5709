# cython: infer_types=True
"""Counts and tests rules that are given, not searched for."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from sigmine.engine.counter cimport Counter, only
from sigmine.stats.fisher cimport Table, log_fisher
from sigmine.engine.index cimport MOST_LITERALS, NO_LITERAL, Index
from sigmine.methods.rules.significance cimport (
    antecedent, fill_table, generalisation, generalisations, rule_log_p
)

ROUND_NAMES = ("all", "known", "nonempty")


cdef Counter counter_for(Index index, antecedents, consequents):
    if max(np.max(antecedents, initial=0), np.max(consequents, initial=0)) >= index.items:
        index.allow_negations(np.shape(antecedents)[1] + 1)
    return Counter(index)


def measure(Index index, const int32_t[:, ::1] antecedents, const int32_t[::1] consequents,
            const uint8_t[::1] stop):
    """Each rule's count, antecedent count and consequent count, and its log p-value."""
    cdef Counter counter = counter_for(index, antecedents, consequents)
    cdef int64_t[:, ::1] counts = np.zeros((3, len(consequents)), np.int64)
    cdef double[::1] log_p = np.zeros(len(consequents))
    cdef int32_t literals[MOST_LITERALS]
    cdef int size
    with nogil:
        for rule in range(consequents.shape[0]):
            if stop[0]:
                break
            size = 0
            while size < antecedents.shape[1] and antecedents[rule, size] != NO_LITERAL:
                literals[size] = antecedents[rule, size]
                size += 1
            literals[size] = consequents[rule]
            counter.focus(literals, size + 1)
            counts[0, rule] = counter.count(only(size + 1) - 1)
            counts[1, rule] = counter.count(antecedent(counter))
            counts[2, rule] = counter.count(only(size))
            if counts[0, rule]:
                log_p[rule] = rule_log_p(counter, counts[0, rule], counts[1, rule], INFINITY, NULL)
    return np.asarray(counts), np.asarray(log_p)


def rule_tables(Index index, antecedent_literals, consequent):
    """Every test of one rule: the literal left out (None for all), the rows, a, b, c, d, ln p."""
    cdef Counter counter = counter_for(index, [antecedent_literals], [consequent])
    cdef const int32_t[::1] literals = np.array([*antecedent_literals, consequent], np.int32)
    cdef int last = len(antecedent_literals)
    cdef Table t
    tests = []
    counter.focus(&literals[0], last + 1)
    while True:
        count, cover = counter.count(only(last + 1) - 1), counter.count(antecedent(counter))
        for place in range(generalisations(counter)):
            number = last + 1 - place if place else 0
            fill_table(counter, generalisation(counter, number), count, cover, &t)
            left_out = literals[last - number] if number else None
            log_p = log_fisher(&index.factorials, t)
            tests.append((left_out, ROUND_NAMES[<int>counter.round], t.a, t.b, t.c, t.d, log_p))
        if not counter.next_round():
            return tests
