# cython: infer_types=True
"""Finds the listed itemsets that their listed supersets do not explain."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from libc.stdint cimport int32_t, uint64_t

from sigmine.engine.counter cimport Counter
from sigmine.engine.index cimport Index
from sigmine.methods.itemsets.significance cimport itemset_log_p


def self_sufficient(Index index, itemsets, log_critical):
    """Which itemsets stay productive without the rows that a self-sufficient superset accounts
    for: those with all its extra items. Each itemset is a tuple, and all share one item order."""
    cdef Counter counter = Counter(index)
    cdef uint64_t[::1] remaining
    cdef const int32_t[::1] items
    listed, extras = set(itemsets), defaultdict(list)
    sufficient = np.ones(len(itemsets), bool)
    for number in np.argsort([-len(itemset) for itemset in itemsets]).tolist():
        itemset = itemsets[number]
        if itemset in extras:
            remaining = rows_without(index, extras.pop(itemset))
            items, critical = np.array(itemset, np.int32), log_critical[len(itemset) - 2]
            counter.within = &remaining[0]
            counter.focus(&items[0], len(itemset))
            sufficient[number] = itemset_log_p(counter, critical) <= critical
        if sufficient[number]:
            for size in range(2, len(itemset)):
                for subset in listed.intersection(combinations(itemset, size)):
                    extras[subset].append(set(itemset).difference(subset))
    return sufficient


cdef rows_without(Index index, itemsets):
    remaining = bits_of(index, index.everything)
    for itemset in itemsets:
        remaining &= ~np.bitwise_and.reduce([bits_of(index, item) for item in itemset])
    return remaining


cdef bits_of(Index index, int32_t literal):
    cdef uint64_t[::1] bits = np.empty(index.words, np.uint64)
    index.write_bits(literal, &bits[0])
    return np.asarray(bits)
