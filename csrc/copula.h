/* Kernels that sum products of ranks, for sigmine/methods/ctarone. */
#ifndef SIGMINE_COPULA_H
#define SIGMINE_COPULA_H

#include <stdint.h>
#include <string.h>

#define SM_MAX_SET_SIZE 63  /* a larger set has more subsets than any search could visit */
#define SM_ROW_BLOCK 32     /* a chunk is a whole number of these */
#define SM_CHUNK_ROWS 1024  /* and at most this long */
#define SM_STRIP 4          /* the side of a register tile */
#define SM_SET_BLOCK 32     /* sets that are shuffled side by side */
#define SM_SHUFFLE_BLOCK 1024

/* Bounds the relative error of a float sum from `sm_pair_sums`. No term is negative, and each meets
 * at most 63 conversions, 62 products and, in a chunk on four lanes, 260 additions: under 512
 * roundings of 2^-24. Chunks are added in doubles. */
#define SM_SCREEN_ERROR 0x1p-15

/* A run of rows whose sums go to one of a set's totals. */
typedef struct {
    int64_t start, stop, part;
} sm_chunk;

typedef struct {
    const sm_chunk *chunks;
    int64_t chunk_count, parts;
} sm_layout;

#define SM_BODY "copula_screen.h"
#include "each_target.h"
#define SM_BODY "copula_exact.h"
#include "each_target.h"

typedef __typeof__(&pair_sums_portable) sm_pair_sums;
typedef __typeof__(&extension_sums_portable) sm_extension_sums;
typedef __typeof__(&subset_sums_portable) sm_subset_sums;
typedef __typeof__(&own_sums_portable) sm_own_sums;
typedef __typeof__(&shuffled_peaks_portable) sm_shuffled_peaks;

#define sm_choose_pair_sums() SM_CHOOSE(pair_sums)
#define sm_choose_extension_sums() SM_CHOOSE(extension_sums)
#define sm_choose_subset_sums() SM_CHOOSE(subset_sums)
#define sm_choose_own_sums() SM_CHOOSE(own_sums)
#define sm_choose_shuffled_peaks() SM_CHOOSE(shuffled_peaks)

#endif
