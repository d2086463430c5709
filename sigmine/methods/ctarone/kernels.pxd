"""csrc/copula.h, and what the extensions share to read a `RankTable`."""

from libc.stdint cimport int32_t, int64_t, uint32_t


cdef extern from "copula.h" nogil:
    enum:
        SM_MAX_SET_SIZE
        SM_ROW_BLOCK
        SM_CHUNK_ROWS
        SM_STRIP
        SM_SET_BLOCK
        SM_SHUFFLE_BLOCK
    const double SM_SCREEN_ERROR

    ctypedef struct sm_chunk:
        pass

    ctypedef struct sm_layout:
        const sm_chunk *chunks
        int64_t chunk_count
        int64_t parts

    ctypedef void (*sm_pair_sums)(
        const sm_layout *layout, const float *parent, const float *last, float *product,
        const float **items, int64_t count, double *sums) noexcept nogil
    ctypedef void (*sm_extension_sums)(
        const float *ranks, int64_t stride, int64_t rows, int64_t features,
        const int32_t *members, int64_t size, double *sums) noexcept nogil
    ctypedef void (*sm_subset_sums)(
        const sm_layout *layout, const double *ranks, int64_t stride,
        const int32_t *members, int64_t size, int squared, double *sums) noexcept nogil
    ctypedef void (*sm_own_sums)(
        const sm_layout *layout, const double *ranks, int64_t stride, const int32_t *sets,
        int64_t count, int64_t size, double *sums) noexcept nogil
    ctypedef void (*sm_shuffled_peaks)(
        const double *products, int64_t rows, const uint32_t *marks, int64_t stride,
        int64_t shuffles, const double *centre, const double *scale, double *sums,
        double *peaks) noexcept nogil

    sm_pair_sums sm_choose_pair_sums()
    sm_extension_sums sm_choose_extension_sums()
    sm_subset_sums sm_choose_subset_sums()
    sm_own_sums sm_choose_own_sums()
    sm_shuffled_peaks sm_choose_shuffled_peaks()


# The first of the two parts (one for each class) that hold each kind of row. See `RankTable`.
cdef enum:
    COMPLETE = 0
    FILLED = 2
    ZEROED = 4
    KNOWN = 6
    MOST_PARTS = 8


cdef struct Classes:
    sm_layout layout
    double rows[2]
    double complete_rows[2]


cdef struct Round:
    # For each class, the sum of a set's product and the rows that it was summed over.
    double sums[2]
    double rows[2]


cdef inline Classes classes_of(table) except *:
    """Valid for as long as the table lives."""
    cdef const int64_t[:, ::1] chunks = table.chunks
    cdef Classes classes
    classes.layout.chunks = <const sm_chunk *> &chunks[0, 0]
    classes.layout.chunk_count = chunks.shape[0]
    classes.layout.parts = MOST_PARTS if table.has_missing else FILLED
    classes.rows[0], classes.rows[1] = table.class_rows
    classes.complete_rows[0], classes.complete_rows[1] = table.complete_rows
    return classes


cdef inline bint has_missing(const Classes *classes) noexcept nogil:
    return classes.layout.parts == MOST_PARTS


cdef inline Round all_rows(const Classes *classes, const double *parts) noexcept nogil:
    cdef Round result
    cdef int c
    for c in range(2):
        result.sums[c] = parts[COMPLETE + c]
        result.rows[c] = classes.rows[c]
        if has_missing(classes):
            result.sums[c] += parts[FILLED + c]
    return result


cdef inline Round known_rows(const Classes *classes, const double *parts) noexcept nogil:
    """The rows on which all the set's features are known."""
    cdef Round result
    cdef int c
    if not has_missing(classes):
        return all_rows(classes, parts)
    for c in range(2):
        result.sums[c] = parts[COMPLETE + c] + parts[ZEROED + c]
        result.rows[c] = classes.complete_rows[c] + parts[KNOWN + c]
    return result
