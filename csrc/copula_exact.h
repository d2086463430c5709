/* The kernels whose sums are the same, to the last bit, on every instruction set: each fixes the
 * order of its additions, whatever the width of a vector. */

#define doubles SM_NAME(sm_doubles)
#define LANES (SM_VECTOR_BYTES / 8)
#define INLINE static inline __attribute__((always_inline)) SM_TARGET
#define KERNEL static SM_TARGET __attribute__((unused)) void
typedef double doubles __attribute__((vector_size(SM_VECTOR_BYTES), may_alias, aligned(8)));

/* Adds to sums[f] the sum, over one chunk, of feature f times the features in `set`. Each term is
 * rounded to a whole number of small units, so that the order of the rows has no say either. */
KERNEL SM_NAME(extension_sums)(const float *ranks, int64_t stride, int64_t rows, int64_t features,
                               const int32_t *set, int64_t size, double *sums) {
    const float units = 0x1p31f / SM_CHUNK_ROWS;
    float product[SM_CHUNK_ROWS] __attribute__((aligned(64)));
    for (int64_t at = 0; at < rows; at++) product[at] = units;
    for (int64_t k = 0; k < size; k++)
        for (int64_t at = 0; at < rows; at++) product[at] *= ranks[set[k] * stride + at];
    for (int64_t f = 0; f < features; f++, ranks += stride) {
        uint32_t sum = 0;
        for (int64_t at = 0; at < rows; at++) sum += (int32_t)(product[at] * ranks[at] + 0.5f);
        sums[f] += (double)sum / units;
    }
}

INLINE doubles SM_NAME(factor)(const double *ranks, int squared) {
    doubles factor = *(const doubles *)ranks;
    if (squared) factor *= factor;
    return factor;
}

/* The order of additions in a chunk: each block's four runs of eight rows go to eight totals. */
#define WAYS (SM_ROW_BLOCK / 8)
#define UNROLLED _Pragma("GCC unroll 4")
#define EACH_WAY UNROLLED for (int w = 0; w < WAYS; w++)
#define EACH_BLOCK(chunk)                                               \
    for (int64_t at = chunk.start; at < chunk.stop; at += SM_ROW_BLOCK) \
        UNROLLED for (int lane = 0; lane < 8; lane += LANES)
#define PLACE (at + lane + 8 * w)
#define FACTOR(k) SM_NAME(factor)(ranks + set[k] * stride + PLACE, squared)
#define ADD(t, v) (t[lane / LANES] += (v[0] + v[1]) + (v[2] + v[3]))

INLINE double SM_NAME(add_totals)(const doubles *totals) {
#define T(at) totals[at / LANES][at % LANES]
    return ((T(0) + T(4)) + (T(2) + T(6))) + ((T(1) + T(5)) + (T(3) + T(7)));
#undef T
}

INLINE void SM_NAME(add_subsets)(const sm_layout *layout, const double *ranks, int64_t stride,
                                 const int32_t *set, const int64_t size, const int squared,
                                 double *sums) {
    doubles before[SM_MAX_SET_SIZE][WAYS], running[WAYS], terms[WAYS];
    doubles totals[SM_MAX_SET_SIZE + 1][8 / LANES];
    for (int64_t c = 0; c < layout->chunk_count; c++) {
        const sm_chunk chunk = layout->chunks[c];
        memset(totals, 0, (size + 1) * sizeof *totals);
        EACH_BLOCK(chunk) {
            EACH_WAY running[w] = FACTOR(0);
            UNROLLED for (int64_t k = 1; k < size; k++) EACH_WAY {
                before[k][w] = running[w];
                running[w] *= FACTOR(k);
            }
            ADD(totals[size], running);
            EACH_WAY running[w] = (doubles){0} + 1;
            UNROLLED for (int64_t k = size - 1; k > 0; k--) {
                EACH_WAY {
                    terms[w] = before[k][w] * running[w];
                    running[w] *= FACTOR(k);
                }
                ADD(totals[k], terms);
            }
            ADD(totals[0], running);
        }
        for (int64_t k = 0; k <= size; k++)
            sums[k * layout->parts + chunk.part] += SM_NAME(add_totals)(totals[k]);
    }
}

/* sums[size][part] is the sum of the product of the features in `set` (of their squares, if
 * `squared`), and sums[k][part] the same without the kth: what precedes it times what follows. */
KERNEL SM_NAME(subset_sums)(const sm_layout *layout, const double *ranks, int64_t stride,
                            const int32_t *set, int64_t size, int squared, double *sums) {
    memset(sums, 0, (size + 1) * layout->parts * sizeof *sums);
    /* A size that the compiler knows keeps the products in registers. */
    if (squared) SM_NAME(add_subsets)(layout, ranks, stride, set, size, 1, sums);
    else if (size == 3) SM_NAME(add_subsets)(layout, ranks, stride, set, 3, 0, sums);
    else if (size == 4) SM_NAME(add_subsets)(layout, ranks, stride, set, 4, 0, sums);
    else if (size == 5) SM_NAME(add_subsets)(layout, ranks, stride, set, 5, 0, sums);
    else SM_NAME(add_subsets)(layout, ranks, stride, set, size, 0, sums);
}

/* Just the sets' own sums[s][part], as `subset_sums` gives them; a padded set is skipped.
 * All take their turn on a chunk while it is in the cache, and neighbours that differ only in their
 * last feature share the product of the others. */
KERNEL SM_NAME(own_sums)(const sm_layout *layout, const double *ranks, int64_t stride,
                         const int32_t *sets, int64_t count, int64_t size, double *sums) {
    const int squared = 0;
    double prefix[SM_CHUNK_ROWS] __attribute__((aligned(64)));
#define PREFIX (*(doubles *)(prefix + (PLACE - chunk.start)))
    memset(sums, 0, count * layout->parts * sizeof *sums);
    for (int64_t c = 0; c < layout->chunk_count; c++) {
        const sm_chunk chunk = layout->chunks[c];
        const int32_t *previous = NULL;
        for (int64_t s = 0; s < count; s++) {
            const int32_t *set = sets + s * size;
            doubles terms[WAYS], totals[8 / LANES] = {{0}};
            if (set[size - 1] < 0) continue;
            if (!previous || memcmp(previous, set, (size - 1) * sizeof *set)) EACH_BLOCK(chunk) {
                EACH_WAY terms[w] = FACTOR(0);
                for (int64_t k = 1; k < size - 1; k++) EACH_WAY terms[w] *= FACTOR(k);
                EACH_WAY PREFIX = terms[w];
            }
            EACH_BLOCK(chunk) {
                EACH_WAY terms[w] = PREFIX * FACTOR(size - 1);
                ADD(totals, terms);
            }
            sums[s * layout->parts + chunk.part] += SM_NAME(add_totals)(totals);
            previous = set;
        }
    }
#undef PREFIX
}

#undef WAYS
#undef UNROLLED
#undef EACH_WAY
#undef EACH_BLOCK
#undef PLACE
#undef FACTOR
#undef ADD

/* Raises peaks[s] to the largest |sum - centre| * scale of a block of sets, where the sum is over
 * the rows that shuffle s marks: bit r of marks[b * stride + s] is row r of block b.
 * `products` is rows x SM_SET_BLOCK, and `sums` has room for SM_SET_BLOCK for each shuffle.
 *
 * This is the matrix product of sets and shuffles by the method of the Four Russians: the 16 sums
 * that four rows can give are tabled once, so a shuffle pays one addition for four rows. */
KERNEL SM_NAME(shuffled_peaks)(const double *products, int64_t rows, const uint32_t *marks,
                               int64_t stride, int64_t shuffles, const double *centre,
                               const double *scale, double *sums, double *peaks) {
    enum { WAYS = SM_SET_BLOCK / LANES, GROUPS = SM_ROW_BLOCK / 4 };
    typedef int64_t flags __attribute__((vector_size(SM_VECTOR_BYTES)));
    doubles table[GROUPS][16][WAYS] __attribute__((aligned(64)));
    for (int g = 0; g < GROUPS; g++) memset(table[g][0], 0, sizeof table[g][0]);

    for (int64_t start = 0; start < rows; start += SM_ROW_BLOCK, marks += stride) {
        const doubles *row = (const doubles *)(products + start * SM_SET_BLOCK);
        for (int g = 0; g < GROUPS; g++)
            for (int bit = 1; bit < 16; bit *= 2, row += WAYS)
                for (int lower = 0; lower < bit; lower++)
                    for (int w = 0; w < WAYS; w++)
                        table[g][bit + lower][w] = table[g][lower][w] + row[w];
        for (int64_t s = 0; s < shuffles; s++) {
            doubles *stored = (doubles *)(sums + s * SM_SET_BLOCK), sum[WAYS];
            const uint32_t marked = marks[s];
            for (int w = 0; w < WAYS; w++)
                sum[w] = start ? stored[w] : -((const doubles *)centre)[w];
#pragma GCC unroll 8
            for (int g = 0; g < GROUPS; g++)
                for (int w = 0; w < WAYS; w++) sum[w] += table[g][marked >> 4 * g & 15][w];
            for (int w = 0; w < WAYS; w++) stored[w] = sum[w];
        }
    }
    for (int64_t s = 0; s < shuffles; s++) {
        const double *sum = sums + s * SM_SET_BLOCK;
        flags beyond = {0};
        for (int w = 0; w < WAYS; w++) {
            doubles value = ((const doubles *)sum)[w] * ((const doubles *)scale)[w];
            beyond |= (flags)(value > peaks[s]) | (flags)(value < -peaks[s]);
        }
        int64_t higher = 0; /* seldom, once a few blocks are done */
        for (int l = 0; l < LANES; l++) higher |= beyond[l];
        for (int l = 0; higher && l < SM_SET_BLOCK; l++)
            if (__builtin_fabs(sum[l]) * scale[l] > peaks[s])
                peaks[s] = __builtin_fabs(sum[l]) * scale[l];
    }
}

#undef doubles
#undef LANES
#undef INLINE
#undef KERNEL
