/* The float kernel that screens sets. Its sums differ between instruction sets, within
 * SM_SCREEN_ERROR, so they decide only what that error cannot change. */

#define floats SM_NAME(sm_floats)
#define INLINE static inline __attribute__((always_inline)) SM_TARGET
typedef float floats __attribute__((vector_size(SM_VECTOR_BYTES), may_alias, aligned(4)));

INLINE floats SM_NAME(multiply_add)(floats a, floats b, floats sum) {
#if SM_SET == SM_AVX512
    return _mm512_fmadd_ps(a, b, sum);
#elif SM_SET == SM_AVX2
    return _mm256_fmadd_ps(a, b, sum);
#else
    return a * b + sum;
#endif
}

INLINE float SM_NAME(add_lanes)(floats v) {
#if SM_SET == SM_AVX512
    return _mm512_reduce_add_ps(v);
#elif SM_SET == SM_AVX2
    __m128 half = _mm256_castps256_ps128(v) + _mm256_extractf128_ps(v, 1);
    return (half[0] + half[2]) + (half[1] + half[3]);
#else
    return (v[0] + v[2]) + (v[1] + v[3]);
#endif
}

/* One register tile over one chunk: items [0, height) against items [first, first + width).
 * The tile on the diagonal skips the pairs that are out of order, and makes `product`. */
INLINE void SM_NAME(tile)(const int height, const int width, const int diagonal, int64_t first,
                          const float *parent, const float *last, float *product,
                          const float *const *items, sm_chunk chunk, int64_t parts, double *sums) {
    const float *left[SM_STRIP], *right[SM_STRIP];
    floats totals[SM_STRIP][SM_STRIP] = {{{0}}};
    for (int i = 0; i < height; i++) left[i] = items[i];
    for (int j = 0; j < width; j++) right[j] = items[first + j];

    for (int64_t at = chunk.start; at < chunk.stop; at += SM_VECTOR_BYTES / 4) {
        floats base = *(const floats *)((diagonal ? parent : product) + at);
        if (diagonal) base *= *(const floats *)(last + at);
#pragma GCC unroll 4
        for (int i = 0; i < height; i++) {
            floats row = base * *(const floats *)(left[i] + at);
#pragma GCC unroll 4
            for (int j = diagonal ? i : 0; j < width; j++)
                totals[i][j] =
                    SM_NAME(multiply_add)(row, *(const floats *)(right[j] + at), totals[i][j]);
        }
        if (diagonal && width > 1) *(floats *)(product + at) = base;
    }
#pragma GCC unroll 4
    for (int i = 0; i < height; i++)
#pragma GCC unroll 4
        for (int j = diagonal ? i : 0; j < width; j++)
            sums[((first + j) * SM_STRIP + i) * parts + chunk.part] +=
                SM_NAME(add_lanes)(totals[i][j]);
}

/* For i < SM_STRIP and i < j < count, sums[j][i][part] is the sum of parent * last * items[i] *
 * items[j]. With more than two items, `product` is left holding parent * last. */
static SM_TARGET __attribute__((unused)) void SM_NAME(pair_sums)(
    const sm_layout *layout, const float *parent, const float *last, float *product,
    const float *const *items, int64_t count, double *sums) {
    const int64_t parts = layout->parts;
    memset(sums, 0, count * SM_STRIP * parts * sizeof *sums);
    for (int64_t c = 0; c < layout->chunk_count; c++) {
        const sm_chunk chunk = layout->chunks[c];
#define TILE(height, width, diagonal, first) \
    SM_NAME(tile)(height, width, diagonal, first, parent, last, product, items, chunk, parts, sums)
        switch (count) {
            case 2: TILE(1, 1, 1, 1); continue;
            case 3: TILE(2, 2, 1, 1); continue;
            case 4: TILE(3, 3, 1, 1); continue;
            default: TILE(4, 4, 1, 1);
        }
        int64_t first = 1 + SM_STRIP;
        for (; first + SM_STRIP <= count; first += SM_STRIP) TILE(4, 4, 0, first);
        switch (count - first) {
            case 1: TILE(4, 1, 0, first); break;
            case 2: TILE(4, 2, 0, first); break;
            case 3: TILE(4, 3, 0, first); break;
        }
#undef TILE
    }
}

#undef floats
#undef INLINE
