# cython: infer_types=True
"""Prunes sparse covers by each extension's *loss*: the number of rows that it excludes.

The negations of rare items come in thousands and hold in nearly every row, so they pass every
bound that looks at counts. `to_come` is the number of items that may follow the extension.
"""

from libc.stdint cimport int32_t

from sigmine.engine.bounds cimport Bounds
from sigmine.engine.branch cimport Branch
from sigmine.engine.cover cimport Cover
from sigmine.engine.index cimport is_negation
from sigmine.engine.kernels cimport COUNT, LITERAL, field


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
