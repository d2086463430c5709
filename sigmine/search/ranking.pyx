# cython: infer_types=True
"""The best k rules or itemsets so far, in an exact order that does not depend on their arrival."""

import numpy as np

from sigmine.model.memory import require_memory

cimport cython
from libc.stdint cimport SIZE_MAX, int32_t, int64_t
from libc.string cimport memcpy

from sigmine.search.buffer cimport Buffer, reserve

cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"

cdef enum:
    CHECK_EVERY = 1 << 18
    COPIES_TO_FINISH = 3  # the entries in order, then as columns, and the measures from those

MEASURES = {
    "leverage": LEVERAGE, "lift": LIFT, "confidence": CONFIDENCE,
    "support": SUPPORT, "coverage": COVERAGE, "p": P_VALUE,
}
COUNTS = [
    ("score", "f8"), ("log_p", "f8"),
    ("count", "i4"), ("cover", "i4"), ("total", "i4"), ("size", "i4"),
]


@cython.final
cdef class Ranking:
    """Entries travel between rankings as bytes. The *floor* is the entry that a newcomer must
    precede: the k-th best here, or until there is one, the k-th best that was found elsewhere."""

    def __init__(self, query, rows):
        self.by, self.rows, self.name_rank = MEASURES[query.by], rows, query.name_rank
        self.m_numerator, self.m_denominator = query.m_estimate.as_integer_ratio()
        self.m = query.m_estimate
        self.top = SIZE_MAX if query.top is None else query.top
        self.dtype = np.dtype([*COUNTS, ("literals", "i4", (query.maxx + 1,))], align=True)
        self.entry_size = self.dtype.itemsize
        self.entry_memory, self.heap_memory, self.spare_memory = Buffer(), Buffer(), Buffer()
        self.candidate = <Entry *>reserve(self.spare_memory, 2 * self.entry_size)
        self.given_floor = <Entry *>(<char *>self.candidate + self.entry_size)

    def restart(self, bytes floor):
        """Forget all entries, and take only those that precede `floor` (which may be empty)."""
        self.size, self.floor = 0, self.given_floor if floor else NULL
        memcpy(self.given_floor, <char *>floor, len(floor))
        self.version += 1

    def floor_entry(self):
        return b"" if self.floor == NULL else (<char *>self.floor)[:self.entry_size]

    def all_entries(self):
        return self.entries[:self.size * self.entry_size] if self.size else b""

    def merge(self, bytes entries):
        cdef const char *entry = entries
        cdef const char *end = entry + len(entries)
        while entry < end:
            self.add(<Entry *>entry)
            entry += self.entry_size

    def ranked(self):
        """The entries as a structured array, best first."""
        if not self.size:
            return np.empty(0, self.dtype)
        entries = np.frombuffer(<char[:self.size * self.entry_size]>self.entries, self.dtype)
        cdef int64_t[::1] order = np.argsort(-entries["score"])
        cdef int64_t[::1] scratch = np.empty(self.size, np.int64)
        cdef const double[::1] scores = entries["score"][order]
        cdef size_t start = 0
        for end in range(1, self.size + 1):
            if end == self.size or not are_close(scores[end - 1], scores[end]):
                self.sort(&order[start], end - start, &scratch[0])
                start = end
        return entries.view(f"V{self.entry_size}").take(order).view(self.dtype)

    cdef int compare_scores(self, const Entry *one, const Entry *other) noexcept nogil:
        """Compare two close scores exactly."""
        cdef int64_t gap
        if self.by == LEVERAGE:
            gap = ((<int64_t>one.count - other.count) * self.rows
                   - <int64_t>one.cover * one.total + <int64_t>other.cover * other.total)
            return (gap > 0) - (gap < 0)
        if self.by != CONFIDENCE and self.by != LIFT:
            return (one.score > other.score) - (one.score < other.score)
        # The products may wrap, but their difference is small, as the scores are close.
        cdef uint128_t difference = (numerator(self, one) * denominator(self, other)
                                     - numerator(self, other) * denominator(self, one))
        return -1 if difference >> 127 else difference != 0

    cdef bint precedes(self, const Entry *one, const Entry *other) noexcept nogil:
        cdef int order = compare_counts(self, one, other), at = 0
        while order == 0 and at < one.size:
            order = self.name_rank[literals_of(other)[at]] - self.name_rank[literals_of(one)[at]]
            at += 1
        return order > 0

    cdef int offer(self, const Entry *counts, const int32_t *literals,
                   int unordered) except -1 nogil:
        """Add an entry if it precedes the floor. Its first `unordered` literals are a set."""
        cdef int place
        self.candidate[0] = counts[0]
        for at in range(counts.size):
            place = at if at >= unordered else 0
            for other in range(unordered if at < unordered else 0):
                place += self.name_rank[literals[other]] < self.name_rank[literals[at]]
            literals_of(self.candidate)[place] = literals[at]
        return self.add(self.candidate)

    cdef int add(self, const Entry *entry) except -1 nogil:
        if self.floor != NULL and not self.precedes(entry, self.floor):
            return 0
        if self.size == self.top:
            memcpy(entry_at(self, self.heap[0]), entry, self.entry_size)
            self.sink(0)
        else:
            if self.size % CHECK_EVERY == CHECK_EVERY - 1:
                self.check_room()
            self.entries = <char *>reserve(self.entry_memory, (self.size + 1) * self.entry_size)
            memcpy(entry_at(self, self.size), entry, self.entry_size)
            self.size += 1
            if self.size < self.top:
                return 0
            self.heap = <size_t *>reserve(self.heap_memory, self.size * sizeof(size_t))
            for at in range(self.size):
                self.heap[at] = at
            for at in range(self.size // 2):
                self.sink(self.size // 2 - 1 - at)
        self.floor = entry_at(self, self.heap[0])
        self.version += 1
        return 0

    cdef int check_room(self) except -1 with gil:
        require_room(self.size, COPIES_TO_FINISH * self.entry_size)
        return 0

    cdef void sink(self, size_t at) noexcept nogil:
        """Restore the heap, whose top is the last in rank."""
        cdef size_t moving = self.heap[at], child = 2 * at + 1
        while child < self.size:
            if child + 1 < self.size:
                child += self.precedes(
                    entry_at(self, self.heap[child]), entry_at(self, self.heap[child + 1])
                )
            if not self.precedes(entry_at(self, moving), entry_at(self, self.heap[child])):
                break
            self.heap[at], at, child = self.heap[child], child, 2 * child + 1
        self.heap[at] = moving

    cdef void sort(self, int64_t *order, size_t size, int64_t *scratch) noexcept nogil:
        """A merge sort, since the C library's sort cannot carry a ranking to its comparison."""
        if size < 2:
            return
        cdef size_t half = size // 2, left = 0, right = half
        self.sort(order, half, scratch)
        self.sort(order + half, size - half, scratch)
        memcpy(scratch, order, half * sizeof(int64_t))
        while left < half:
            if right < size and self.precedes(
                entry_at(self, order[right]), entry_at(self, scratch[left])
            ):
                order[left + right - half] = order[right]
                right += 1
            else:
                order[left + right - half] = scratch[left]
                left += 1


def require_room(entries, bytes_each):
    require_memory(
        entries * bytes_each,
        f"Listing {entries:,} results, with more to come,",
        lambda free: f"--top {free // bytes_each // 2} would fit; so might a higher --min-count.",
    )


cdef inline Entry *entry_at(Ranking ranking, size_t at) noexcept nogil:
    return <Entry *>(ranking.entries + at * ranking.entry_size)


cdef inline uint128_t numerator(Ranking ranking, const Entry *entry) noexcept nogil:
    return (<uint128_t>entry.count * ranking.rows * ranking.m_denominator
            + <uint128_t>entry.total * ranking.m_numerator)


cdef inline uint128_t denominator(Ranking ranking, const Entry *entry) noexcept nogil:
    cdef uint128_t cover = <uint128_t>entry.cover * ranking.m_denominator + ranking.m_numerator
    return cover * entry.total if ranking.by == LIFT else cover
