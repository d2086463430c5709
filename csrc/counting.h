/* The counting kernels of the rule and itemset searches.
 *
 * Most work on a bit matrix that has one *lane* for each literal. Word w of lane l, which says
 * which of 32 rows hold that literal, is `bits[w * stride + l]`, so one vector instruction counts
 * 16 literals and no sum runs across a vector. Strides are multiples of SM_BLOCK. */
#ifndef SIGMINE_COUNTING_H
#define SIGMINE_COUNTING_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __ARM_NEON
#include <arm_neon.h>
#endif

#define SM_BLOCK 16
#define SM_TILE 4 /* count_pairs fills its rows in groups of this many */

/* What is known of each lane, as the rows of a table. A lane of zeros takes no part. */
enum {
    SM_LITERAL,
    SM_SLOT,    /* twice its column, plus 1 for a lower bound */
    SM_RATE,    /* a float: its share of all the rows where its column is known */
    SM_COUNT,   /* rows that hold it here; this field and those after it change at each step */
    SM_GAPS,    /* as a consequent: the rows here where its column is missing */
    SM_SLACK,   /* as a consequent: the fewest rows without it that an antecedent item excludes */
    SM_NEED,    /* the count that a rule with this consequent needs; 0 if it is no consequent */
    SM_EXTENDS, /* whether it may join the antecedent */
    SM_FIELDS
};

typedef struct {
    uint32_t *bits;
    size_t words, stride;
} sm_matrix;

/* Unless `half` is 0, there are twice as many lanes, and lane l + half is the *twin* of lane l: it
 * holds in just the other rows, like the second value of a two-valued column. Its counts then come
 * by subtraction. */
typedef struct {
    int32_t *table;
    size_t size, stride, half;
} sm_lanes;

/* Terms are shaded down by this share, far more than single precision can err, so that the
 * screens let through all that exact arithmetic would. */
#define SM_SHADE 1e-5

/* The condition, already shaded, that
 *     count >= base + base_per_rate * rate + (slope + slope_per_rate * rate) * cover */
typedef struct {
    float base, base_per_rate, slope, slope_per_rate;
} sm_line;

/* A rule is worth a closer look only if it is on or above the line, and its count exceeds
 * `expected` times its expected count by `deviations` standard deviations. */
typedef struct {
    sm_line line;
    double expected, deviations;
} sm_hurdle;

/* A hurdle, factored into terms of one lane each: as an antecedent item and as a consequent. */
enum { SM_LEAST, SM_SHARE, SM_SPREAD, SM_BASE, SM_SLOPE, SM_TERMS };

/* Counts of the `chosen` lanes with the lanes from `first` to `end`, one stride apart. Unless
 * `half` is 0, each also stands for the three pairs that the lanes' twins make. */
typedef struct {
    const int32_t *counts, *chosen;
    size_t size, first, end;
    int chosen_are_consequents;
    size_t half;
} sm_pairs;

typedef struct {
    int32_t chosen, other, count;
} sm_hit;

/* One consequent, in `total` of the `rows` where it is known, with the lanes from `first` to `end`:
 * how many of those rows hold each lane, and how many hold the consequent too. */
typedef struct {
    const int32_t *counts, *covers;
    size_t first, end;
    int32_t rows, total, need;
    float rate;
} sm_row;

/* Slacks are looked up by their first six binary digits. */
#define SM_SLACK_SHIFT 18
#define SM_SLACK_OFFSET (127 << 5)
#define SM_SLACK_CLASSES (32 * 32)

/* One step down the search: the parent's rows that also hold one more antecedent item. */
typedef struct {
    int32_t parent_rows, rows, slot;
    const int32_t *counts, *gaps; /* `gaps` is NULL if there are none */
    const int32_t *need_by_literal, *need_by_slack;
    sm_line line;
    float surprise; /* minus the log of the largest p-value that may be listed */
    int32_t items_to_come;
    /* A later extension excludes no more rows without a consequent than `most_unseen`, or than the
     * consequent's `most_excluded`. This step is added to the latter, unless it is NULL. */
    int32_t most_unseen, *most_excluded;
} sm_step;

typedef struct {
    int64_t (*intersect)(const uint64_t *const *sets, const uint64_t *flips, int size,
                         size_t words, uint64_t *out);
    void (*count_pairs)(const sm_matrix *matrix, const int32_t *chosen, size_t size, size_t first,
                        size_t end, int32_t *counts);
    void (*pack_lanes)(const sm_matrix *source, const uint64_t *keep, size_t lanes,
                       const sm_matrix *out);
    size_t (*pack_rows)(const sm_matrix *source, const uint32_t *keep, int squeeze, size_t lanes,
                        uint32_t *out, uint32_t *scratch);
    void (*factor_hurdle)(const sm_lanes *lanes, int32_t rows, const sm_hurdle *hurdle,
                          float *as_antecedent, float *as_consequent);
    size_t (*screen)(const sm_lanes *lanes, const sm_pairs *pairs, const float *chosen_terms,
                     const float *lane_terms, sm_hit *hits);
    size_t (*screen_row)(const sm_row *row, const sm_hurdle *hurdle, int32_t *hits);
    int32_t (*narrow)(const sm_lanes *lanes, const sm_step *step, int32_t *changed,
                      uint64_t *hopeful, uint64_t *carried);
} sm_kernels;

#define SM_BODY "counting_body.h"
#include "each_target.h"

static inline const sm_kernels *sm_choose_kernels(void) { return SM_CHOOSE(sm_kernels); }

#endif
