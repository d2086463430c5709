# cython: infer_types=True
"""Prunes covers by each extension's *loss*: the number of rows that it excludes.

The negations of rare items come in thousands and hold in nearly every row, so they pass every
bound that looks at counts. `to_come` is the number of items that may follow the extension.
"""

from libc.stdint cimport int32_t, int64_t, uint64_t

from sigmine.engine.bounds cimport Bounds
from sigmine.engine.branch cimport Branch
from sigmine.engine.cover cimport Cover
from sigmine.engine.index cimport is_negation
from sigmine.engine.kernels cimport COUNT, GAPS, LITERAL, NEED, Lanes, field, lowest_bit, words_for
from sigmine.stats.fisher cimport Table, log_point


cdef inline bint loses_too_few(Bounds bounds, Cover parent, Branch branch, size_t lane,
                               int to_come) noexcept nogil:
    """Whether no rule starts with this extension.

    Every extension must come here, from last to first, except at the root, where losses only rise.
    """
    cdef int32_t loss = parent.rows - field(&parent.lanes, COUNT)[lane]
    if loss > branch.most_loss:
        branch.most_loss, branch.least_loss = loss, -1
    if not is_negation(branch.index, field(&parent.lanes, LITERAL)[lane]):
        return False
    if branch.least_loss < 0:
        branch.least_loss = bounds.least_loss(
            &parent.lanes, field(&parent.lanes, COUNT), parent.rows,
            <double>branch.most_loss * to_come
        )
    return loss < branch.least_loss


cdef inline int32_t least_later_loss(Bounds bounds, Branch branch, int to_come) noexcept nogil:
    """The fewest of the branch's rows that a later extension must exclude."""
    cdef const int32_t *literals = field(branch.lanes, LITERAL)
    cdef int32_t fewest = branch.rows, lane
    cdef bint has_negation = False
    for lane in branch.later[:branch.later_count]:
        fewest = min(fewest, branch.counts[lane])
        has_negation |= is_negation(branch.index, literals[lane])
    if not has_negation:
        return 0
    return bounds.least_loss(
        branch.lanes, branch.changed, branch.rows, <double>(branch.rows - fewest) * (to_come - 1)
    )


cdef inline bint may_earn_place(Bounds bounds, Cover parent, Branch branch, int32_t least,
                                int length) noexcept nogil:
    """Drop the kept consequents for which this extension could pass its own test in no longer
    rule, and return whether any is left.

    That test sets the rule's rows (a, b) against those that only this extension excludes (c, d).
    Its p-value falls as a and d rise, and as b and c fall. Later items raise none. Each takes from
    b at most its loss, and from c at most the rows that it and this extension both exclude.
    """
    cdef double limit = bounds.log_limit(bounds.loosest)
    if limit > -1:
        return True
    cdef const Lanes *lanes = branch.lanes
    cdef const int32_t *before = field(lanes, COUNT)
    cdef int64_t to_come = bounds.log_critical.shape[0] - length, loss = 0, shared = 0, b, c, d
    cdef int32_t lane
    for lane in branch.later[:branch.later_count]:
        if branch.counts[lane] >= least:
            loss = max(loss, branch.rows - branch.counts[lane])
            shared = max(shared, parent.rows - before[lane] - branch.rows + branch.counts[lane])
    cdef uint64_t rest, left = 0
    cdef Table best
    for word in range(words_for(lanes.size)):
        rest = branch.keep[word]
        while rest:
            lane, rest = 64 * word + lowest_bit(rest), rest & (rest - 1)
            b = branch.rows - branch.changed[(GAPS - COUNT) * lanes.stride + lane]
            b, c = b - branch.counts[lane], before[lane] - branch.counts[lane]
            d = parent.rows - field(lanes, GAPS)[lane] - before[lane] - b
            best = Table(
                branch.counts[lane], max(b - to_come * loss, 0), max(c - to_come * shared, 0), d
            )
            if (best.a * best.d <= best.b * best.c
                    or log_point(&bounds.index.factorials, best) > limit):
                branch.keep[word] ^= <uint64_t>1 << (lane & 63)
                branch.changed[(NEED - COUNT) * lanes.stride + lane] = 0
        left |= branch.keep[word]
    return left != 0
