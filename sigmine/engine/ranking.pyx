# cython: infer_types=True
"""The best k rules or itemsets so far, in an exact order that does not depend on their arrival."""

import numpy as np

from sigmine.parallel.memory import require_memory
from sigmine.wording import option

cimport cython
from libc.stdint cimport SIZE_MAX, int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memmove

from sigmine.engine.shapes cimport Shapes
from sigmine.parallel.buffer cimport Buffer, reserve

cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"

cdef enum:
    TRIMS_PER_TURNOVER = 16  # more keep the floor fresher, and each reads all the entries
    MOST_KEPT = 1 << 14
    CHECK_EVERY = 1 << 18
    COPIES_TO_FINISH = 3  # the entries in order, then as columns, and the measures from those

MEASURES = {
    "leverage": LEVERAGE, "lift": LIFT, "confidence": CONFIDENCE,
    "support": SUPPORT, "coverage": COVERAGE, "p": P_VALUE,
}
COUNTS = [
    ("score", "f8"), ("log_p", "f8"),
    ("count", "i4"), ("cover", "i4"), ("total", "i4"), ("known", "i4"),
    ("size", "i4"), ("padding", "i4"),
]


@cython.final
cdef class Ranking:
    """Entries travel between rankings as bytes. The *floor* is the entry that a newcomer must
    precede: the k-th best here at the last `trim`, or until then, one that was found elsewhere."""

    def __init__(self, query, dataset):
        self.by, self.name_rank = MEASURES[query.by], query.name_rank
        self.is_adjusted = dataset.strata is not None and query.by in ("leverage", "lift")
        self.shapes = Shapes(dataset) if query.by_shape and dataset.item_sides.any() else None
        self.m_numerator, self.m_denominator = query.m_estimate.as_integer_ratio()
        self.m = query.m_estimate
        self.top = SIZE_MAX if query.top is None else query.top
        self.dtype = np.dtype([*COUNTS, ("literals", "i4", (query.maxx + 1,))], align=True)
        self.entry_size = self.dtype.itemsize
        self.entry_memory, self.spare_memory = Buffer(), Buffer()
        self.candidate = <Entry *>reserve(self.spare_memory, 2 * self.entry_size)
        self.floor_copy = <Entry *>(<char *>self.candidate + self.entry_size)
        self.restart(b"")

    def restart(self, bytes floor):
        """Take only the entries that precede `floor`, which may be empty.

        Those here are forgotten, unless they are a few shapes' best, which spare many tests.
        """
        cdef size_t kept = 0
        self.version += floor != self.floor_entry()
        self.floor = self.floor_copy if floor else NULL
        memcpy(self.floor_copy, <char *>floor, len(floor))
        for at in range(self.size if self.shapes is not None and self.top <= MOST_KEPT else 0):
            if not floor or self.precedes(entry_at(self, at), self.floor):
                memmove(entry_at(self, kept), entry_at(self, at), self.entry_size)
                kept += 1
        self.size, self.until_trim = kept, self.top - min(kept, self.top - 1)
        self.note_shapes()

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
        self.trim()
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
        if self.is_adjusted or self.by > CONFIDENCE:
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

    cdef bint beats_shape(self, const Entry *counts, const int32_t *literals) noexcept nogil:
        """Whether a rule may be better than the best of its shape so far."""
        cdef Py_ssize_t at = self.shapes.find(literals, counts.size)[0] - 1
        return at < 0 or compare_counts(self, counts, entry_at(self, at)) >= 0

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
        cdef Py_ssize_t rival = -1
        if self.shapes is not None:
            rival = self.shapes.find(literals_of(entry), entry.size)[0] - 1
            if rival >= 0 and not self.precedes(entry, entry_at(self, rival)):
                return 0
        if rival < 0:
            self.append(entry)
        else:
            memcpy(entry_at(self, rival), entry, self.entry_size)
        self.until_trim -= 1
        return 0 if self.until_trim else self.trim()

    cdef int append(self, const Entry *entry) except -1 nogil:
        if self.size % CHECK_EVERY == CHECK_EVERY - 1 and self.size < self.top:
            self.check_room()
        cdef char *before = self.entries
        self.entries = <char *>reserve(self.entry_memory, (self.size + 1) * self.entry_size)
        memcpy(entry_at(self, self.size), entry, self.entry_size)
        self.size += 1
        if self.shapes is None:
            return 0
        if self.entries != before or self.size > self.shapes.room:
            return self.note_shapes()
        self.shapes.find(literals_of(entry), entry.size)[0] = self.size
        return 0

    cdef int check_room(self) except -1 with gil:
        require_room(self.size, COPIES_TO_FINISH * self.entry_size)
        return 0

    cdef int trim(self) except -1 nogil:
        """Keep the best k, by quickselect. A heap would miss the cache at every step."""
        self.until_trim = self.top // TRIMS_PER_TURNOVER + 1
        if self.size < self.top:
            return 0
        cdef Py_ssize_t last = self.top - 1, low = 0, high = self.size - 1, left, right
        cdef uint64_t random = 1
        cdef Entry *pivot = self.floor_copy
        while low < high:
            random *= 0x9E3779B97F4A7C15ULL
            memcpy(pivot, entry_at(self, low + (random >> 8) % (high - low + 1)), self.entry_size)
            left, right = low, high
            while left <= right:
                while self.precedes(entry_at(self, left), pivot):
                    left += 1
                while self.precedes(pivot, entry_at(self, right)):
                    right -= 1
                if left <= right:
                    swap(entry_at(self, left), entry_at(self, right), self.entry_size)
                    left, right = left + 1, right - 1
            if right < last:
                low = left
            if last < left:
                high = right
        memcpy(self.floor_copy, entry_at(self, last), self.entry_size)
        self.size, self.floor = self.top, self.floor_copy
        self.version += 1
        return self.note_shapes()

    cdef int note_shapes(self) except -1 nogil:
        """Make the entries findable by shape, after they have moved."""
        if self.shapes is not None:
            self.shapes.clear(self.size, self.entries + sizeof(Entry), self.entry_size)
            for at in range(self.size):
                entry = entry_at(self, at)
                self.shapes.find(literals_of(entry), entry.size)[0] = at + 1
        return 0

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
        lambda free: f"{option('top', free // bytes_each // 2)} would fit; so might a higher "
        f"{option('min_count')}.",
    )


cdef inline Entry *entry_at(Ranking ranking, size_t at) noexcept nogil:
    return <Entry *>(ranking.entries + at * ranking.entry_size)


cdef inline void swap(void *one, void *other, size_t size) noexcept nogil:
    cdef char *first = <char *>one
    cdef char *second = <char *>other
    for at in range(size):
        first[at], second[at] = second[at], first[at]


cdef inline uint128_t numerator(Ranking ranking, const Entry *entry) noexcept nogil:
    if ranking.by == LEVERAGE:
        return <uint128_t>entry.count * entry.known - <uint128_t>entry.cover * entry.total
    return (<uint128_t>entry.count * entry.known * ranking.m_denominator
            + <uint128_t>entry.total * ranking.m_numerator)


cdef inline uint128_t denominator(Ranking ranking, const Entry *entry) noexcept nogil:
    if ranking.by == LEVERAGE:
        return entry.known
    cdef uint128_t cover = <uint128_t>entry.cover * ranking.m_denominator + ranking.m_numerator
    return cover * (entry.total if ranking.by == LIFT else entry.known)
