# cython: infer_types=True
"""A consequent's *gaps* are the rows of a cover where its column is missing, which are no part of
its rules. They are counted by a lane for the column's known rows; those lanes come last."""

cimport cython
from libc.stdint cimport int32_t

from sigmine.engine.branch cimport Branch
from sigmine.engine.index cimport Index, known_set
from sigmine.engine.kernels cimport GAPS, LITERAL, NEED, Lanes, field, has_bit, set_bit
from sigmine.parallel.buffer cimport Buffer, reserve


@cython.final
cdef class Gaps:
    """One thread's memory. Only a lane with gaps may read `by_set`: the others' may be stale."""

    def __init__(self, Index index):
        self.index, self.set_memory, self.lane_memory = index, Buffer(), Buffer()
        self.by_set = <int32_t *>reserve(
            self.set_memory, 4 * (index.first_size_class - index.everything)
        )

    cdef size_t first_known_lane(self, const Lanes *lanes) noexcept nogil:
        cdef size_t lane = lanes.size - lanes.half
        while lane and field(lanes, LITERAL)[lane - 1] > self.index.everything:
            lane -= 1
        return lane

    cdef int32_t *of_set(self, const Lanes *lanes, size_t lane) noexcept nogil:
        """The place in `by_set` that a known set's lane shares with its column's."""
        cdef int32_t literal = field(lanes, LITERAL)[lane]
        literal = max(literal, known_set(self.index, literal), self.index.everything)
        return self.by_set + literal - self.index.everything

    cdef bint count(self, Branch branch) except -1 nogil:
        """Fill `by_lane` with the gaps among an opened branch's rows, if there can be any."""
        cdef const Lanes *lanes = branch.lanes
        cdef size_t first = self.first_known_lane(lanes), end = lanes.size - lanes.half
        if first == end:
            return False
        for lane in range(first, end):
            self.of_set(lanes, lane)[0] = branch.rows - branch.counts[lane]
        self.by_lane = <int32_t *>reserve(self.lane_memory, 4 * lanes.stride)
        for lane in range(lanes.size):
            self.by_lane[lane] = self.of_set(lanes, lane)[0] if has_gaps(lanes, lane) else 0
        return True

    cdef void keep_known_lanes(self, Branch branch) noexcept nogil:
        """After `count`: keep those that some kept consequent still needs."""
        cdef const Lanes *lanes = branch.lanes
        cdef size_t first = self.first_known_lane(lanes)
        for lane in range(first if first < lanes.size - lanes.half else 0):
            if self.by_lane[lane] and has_bit(branch.keep, lane):
                self.of_set(lanes, lane)[0] = -1
        for lane in range(first, lanes.size - lanes.half):
            if self.of_set(lanes, lane)[0] < 0:
                set_bit(branch.keep, lane)

    cdef size_t group(self, const Lanes *lanes, int32_t *out) except? 0 nogil:
        """List the consequents with gaps, each column's followed by its known set's lane."""
        cdef size_t first = self.first_known_lane(lanes), end = lanes.size - lanes.half, size = 0
        cdef int32_t *before = <int32_t *>reserve(self.lane_memory, 4 * lanes.stride)
        cdef int32_t member
        for lane in range(first, end):
            self.of_set(lanes, lane)[0] = -1
        for lane in range(first if first < end else 0):
            if has_gaps(lanes, lane):
                before[lane] = self.of_set(lanes, lane)[0]
                self.of_set(lanes, lane)[0] = lane
        for lane in range(first, end):
            member = self.of_set(lanes, lane)[0]
            if member >= 0:
                while member >= 0:
                    out[size], member = member, before[member]
                    size += 1
                out[size] = lane
                size += 1
        return size


cdef inline bint has_gaps(const Lanes *lanes, size_t lane) noexcept nogil:
    return field(lanes, GAPS)[lane] != 0 and field(lanes, NEED)[lane] != 0
