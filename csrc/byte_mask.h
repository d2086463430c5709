/* Finds the bytes that can end or quote a field of delimited text, 64 at a time. */
#ifndef SIGMINE_BYTE_MASK_H
#define SIGMINE_BYTE_MASK_H

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>

static inline uint64_t special_bytes_of_16(const uint8_t *text, uint8_t delimiter) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)text);
    __m128i found = _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)delimiter));
    found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
    found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')));
    found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\r')));
    return (uint64_t)_mm_movemask_epi8(found);
}
#else
static inline uint64_t special_bytes_of_16(const uint8_t *text, uint8_t delimiter) {
    uint64_t mask = 0;
    for (int i = 0; i < 16; i++) {
        uint8_t byte = text[i];
        int found = (byte == delimiter) | (byte == '"') | (byte == '\n') | (byte == '\r');
        mask |= (uint64_t)found << i;
    }
    return mask;
}
#endif

/* Bit i is set where text[i] is the delimiter, a quote or a line end. */
static inline uint64_t special_bytes(const uint8_t *text, uint8_t delimiter) {
    uint64_t mask = 0;
    for (int i = 0; i < 64; i += 16) mask |= special_bytes_of_16(text + i, delimiter) << i;
    return mask;
}

#endif
