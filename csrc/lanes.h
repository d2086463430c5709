/* Vectors of 32-bit lanes, and the few operations on them that differ between instruction sets.
 * Included once for each set; see each_target.h. */
#undef WIDTH
#undef words_t
#undef ints_t
#undef floats_t
#undef PARTIAL_RUN
#define WIDTH (SM_VECTOR_BYTES / 4)
#define words_t SM_NAME(words_t)
#define ints_t SM_NAME(ints_t)
#define floats_t SM_NAME(floats_t)

#ifndef SM_INLINE
#define SM_INLINE static inline __attribute__((always_inline)) SM_TARGET
#define SM_VECTOR __attribute__((vector_size(SM_VECTOR_BYTES), may_alias, aligned(4)))
#define AT(type, address) (*(type *)(address))
#define partial_counts SM_NAME(partial_counts)
#define whole_counts SM_NAME(whole_counts)
#define rotated SM_NAME(rotated)
#define lane_mask SM_NAME(lane_mask)
#define store_chosen SM_NAME(store_chosen)
#define gather SM_NAME(gather)
#define as_floats(ints) __builtin_convertvector(ints, floats_t)
#define smaller SM_NAME(smaller)
#define larger SM_NAME(larger)
#endif

typedef uint32_t words_t SM_VECTOR;
typedef int32_t ints_t SM_VECTOR;
typedef float floats_t SM_VECTOR;

/* Counts the bits of `a & b`. Up to PARTIAL_RUN results may be added before whole_counts. */
#if SM_SET == SM_AVX512
#define PARTIAL_RUN 128
SM_INLINE words_t partial_counts(words_t a, words_t b) {
    return (words_t)_mm512_popcnt_epi32((__m512i)(a & b));
}
SM_INLINE words_t whole_counts(words_t partial) { return partial; }
#else
#define PARTIAL_RUN 31 /* each byte holds a count of its own, of at most 8 */
SM_INLINE words_t partial_counts(words_t a, words_t b) {
#if SM_SET == SM_PORTABLE && defined(__ARM_NEON)
    return (words_t)vcntq_u8((uint8x16_t)(a & b));
#elif SM_SET == SM_PORTABLE
    words_t both = a & b;
    both -= both >> 1 & 0x55555555;
    both = (both & 0x33333333) + (both >> 2 & 0x33333333);
    return (both + (both >> 4)) & 0x0f0f0f0f;
#else
    /* A caller's loop shares the split of `a`, if the compiler cannot move it over to `b`. */
    words_t low = a & 0x0f0f0f0f, high = a >> 4 & 0x0f0f0f0f;
    __asm__("" : "+x"(low), "+x"(high));
    __asm__("" : "+x"(b));
    low &= b;
    high &= b >> 4;
    __m128i table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
#if SM_SET == SM_AVX2
    __m256i wide = _mm256_broadcastsi128_si256(table);
    return (words_t)_mm256_shuffle_epi8(wide, (__m256i)low) +
           (words_t)_mm256_shuffle_epi8(wide, (__m256i)high);
#else
    return (words_t)_mm_shuffle_epi8(table, (__m128i)low) +
           (words_t)_mm_shuffle_epi8(table, (__m128i)high);
#endif
#endif
}
SM_INLINE words_t whole_counts(words_t partial) {
    words_t pairs = (partial & 0x00ff00ff) + (partial >> 8 & 0x00ff00ff);
    return (pairs & 0xffff) + (pairs >> 16);
}
#endif

SM_INLINE words_t rotated(words_t words, uint32_t left) {
#if SM_SET == SM_AVX512
    return (words_t)_mm512_rolv_epi32((__m512i)words, _mm512_set1_epi32(left));
#else
    return words << left | words >> (-left & 31);
#endif
}

/* One bit for each lane that a comparison found true. */
SM_INLINE uint32_t lane_mask(ints_t truth) {
#if SM_SET == SM_AVX512
    return _mm512_movepi32_mask((__m512i)truth);
#elif SM_SET == SM_AVX2
    return _mm256_movemask_ps((__m256)truth);
#elif defined(__x86_64__)
    return _mm_movemask_ps((__m128)truth);
#else
    return (truth[0] & 1) | (truth[1] & 2) | (truth[2] & 4) | (truth[3] & 8);
#endif
}

#if SM_SET == SM_AVX2
/* For each mask of eight lanes, the numbers of those in it, four bits each. */
#define PLACE(m, lane) ((m) >> lane & 1 ? lane##u << 4 * __builtin_popcount((m) % (1 << lane)) : 0)
#define PLACES(m) \
    PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
#define PLACES_4(m) PLACES(m), PLACES(m + 1), PLACES(m + 2), PLACES(m + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4(m + 4), PLACES_4(m + 8), PLACES_4(m + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16(m + 16), PLACES_16(m + 32), PLACES_16(m + 48)
static const uint32_t sm_places[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};
#endif

/* Stores the lanes of `mask` side by side. May write a whole vector. */
SM_INLINE void store_chosen(uint32_t *out, const uint32_t *values, uint32_t mask) {
#if SM_SET == SM_AVX512
    AT(words_t, out) = (words_t)_mm512_maskz_compress_epi32(mask, (__m512i)AT(words_t, values));
#elif SM_SET == SM_AVX2
    const words_t places = sm_places[mask] >> (words_t){0, 4, 8, 12, 16, 20, 24, 28};
    AT(words_t, out) =
        (words_t)_mm256_permutevar8x32_epi32((__m256i)AT(words_t, values), (__m256i)places);
#else
    for (; mask; mask &= mask - 1) *out++ = values[__builtin_ctz(mask)];
#endif
}

SM_INLINE ints_t gather(const int32_t *table, ints_t at) {
#if SM_SET == SM_AVX512
    return (ints_t)_mm512_i32gather_epi32((__m512i)at, table, 4);
#else
    ints_t found;
    for (int lane = 0; lane < WIDTH; lane++) found[lane] = table[at[lane]];
    return found;
#endif
}

SM_INLINE ints_t smaller(ints_t a, ints_t b) { return b ^ ((a ^ b) & (a < b)); }
SM_INLINE ints_t larger(ints_t a, ints_t b) { return b ^ ((a ^ b) & (a > b)); }
