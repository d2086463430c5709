/* The kernels of counting.h, compiled once for each instruction set. */
#include "lanes.h"

/* Counts the rows in every set, each first XORed with its flip, and stores them unless `out` is
 * NULL. These are plain bitsets, of a multiple of 8 words. */
SM_TARGET static int64_t SM_NAME(intersect)(const uint64_t *const *sets, const uint64_t *flips,
                                            int size, size_t words, uint64_t *out) {
    words_t total = {0};
    for (size_t w = 0; w < words; w += 8) {
        words_t partial = {0};
        for (size_t at = w; at < w + 8; at += WIDTH / 2) {
            words_t rows = AT(words_t, sets[0] + at) ^ (uint32_t)flips[0];
            for (int s = 1; s < size; s++) rows &= AT(words_t, sets[s] + at) ^ (uint32_t)flips[s];
            if (out) AT(words_t, out + at) = rows;
            partial += partial_counts(rows, rows);
        }
        total += whole_counts(partial);
    }
    int64_t count = 0;
    for (int lane = 0; lane < WIDTH; lane++) count += total[lane];
    return count;
}

/* counts[c * stride + l] = the rows that hold both lane chosen[c] and lane l, for l from `first`
 * to `end`. Runs of words come outermost, so that a matrix of any size is read once. */
SM_TARGET static void SM_NAME(count_pairs)(const sm_matrix *matrix, const int32_t *chosen,
                                           size_t size, size_t first, size_t end,
                                           int32_t *counts) {
    const size_t stride = matrix->stride, words = matrix->words;
    for (size_t start = 0; start < words; start += PARTIAL_RUN) {
        const size_t run = words - start < PARTIAL_RUN ? words - start : PARTIAL_RUN;
        const uint32_t *bits = matrix->bits + start * stride;
        for (size_t c = 0; c < size; c += SM_TILE) {
            const uint32_t *own[SM_TILE];
            for (size_t t = 0; t < SM_TILE; t++) own[t] = bits + chosen[c + t < size ? c + t : c];
            for (size_t l = first / WIDTH * WIDTH; l < end; l += WIDTH) {
                words_t partial[SM_TILE] = {0};
                for (size_t at = 0; at < run * stride; at += stride) {
                    const words_t others = AT(words_t, bits + at + l);
                    for (size_t t = 0; t < SM_TILE; t++)
                        partial[t] += partial_counts(others, own[t][at] + (words_t){0});
                }
                for (size_t t = 0; t < SM_TILE; t++) {
                    words_t *sum = (words_t *)(counts + (c + t) * stride + l);
                    words_t whole = whole_counts(partial[t]);
                    if (start) whole += *sum;
                    *sum = whole;
                }
            }
        }
    }
}

/* Copies the lanes whose bit is set in `keep`, in order, and zeroes the rest of their last block.
 * May write a block past the end of `out`. */
SM_TARGET static void SM_NAME(pack_lanes)(const sm_matrix *source, const uint64_t *keep,
                                          size_t lanes, const sm_matrix *out) {
    const sm_matrix from = *source, to = *out;
    for (size_t w = 0; w < from.words; w++) {
        uint32_t *next = to.bits + w * to.stride;
        for (size_t group = 0; group < lanes; group += 64) {
            const uint32_t *lane = from.bits + w * from.stride + group;
            for (uint64_t rest = keep[group / 64]; rest; rest >>= WIDTH, lane += WIDTH) {
                const uint32_t mask = rest & ((1u << WIDTH) - 1);
                store_chosen(next, lane, mask);
                next += __builtin_popcount(mask);
            }
        }
        memset(next, 0, 4 * SM_BLOCK);
    }
}

/* Copies the rows whose bit is set in `keep`, possibly in place, and returns the words written.
 * Only with `squeeze` are the gaps within a word closed. That is a parallel bit extract, in five
 * rounds of shifts; all lanes share the rounds' masks, which are worked out for WIDTH words at a
 * time. `keep` is readable for a block past its end, and `scratch` holds one stride. */
SM_TARGET static size_t SM_NAME(pack_rows)(const sm_matrix *source, const uint32_t *keep,
                                           int squeeze, size_t lanes, uint32_t *out,
                                           uint32_t *scratch) {
    const size_t stride = source->stride, words = source->words;
    const uint32_t *bits = source->bits;
    size_t written = 0;
    if (!squeeze) {
        for (size_t w = 0; w < words; w++) {
            const uint32_t rows = keep[w];
            if (!rows) continue;
            for (size_t l = 0; l < lanes; l += WIDTH)
                AT(words_t, out + written * stride + l) = AT(words_t, bits + w * stride + l) & rows;
            written++;
        }
        return written;
    }
    uint32_t filled = 0, *pending = scratch;
    for (size_t start = 0; start < words; start += WIDTH) {
        words_t rows = AT(words_t, keep + start), gaps = ~rows << 1, arrive[5];
        for (int round = 0; round < 5; round++) {
            words_t odd = gaps;
            for (int shift = 1; shift < 32; shift *= 2) odd ^= odd << shift;
            arrive[round] = (rows & odd) >> (1 << round);
            rows = (rows & ~odd) | arrive[round];
            gaps &= ~odd;
        }
        for (size_t w = 0; w < WIDTH && start + w < words; w++) {
            const uint32_t size = __builtin_popcount(rows[w]);
            if (!size) continue;
            uint32_t moves[5];
            for (int round = 0; round < 5; round++) moves[round] = arrive[round][w];
            /* Rows above `filled` are stale, so a rotated word serves both to fill up this
             * output word and to start the next. */
            const uint32_t full = filled + size >= 32, fresh = ~0u << filled, next = fresh | -full;
            for (size_t l = 0; l < lanes; l += WIDTH) {
                words_t word = AT(words_t, bits + (start + w) * stride + l);
                for (int round = 0; round < 5; round++)
                    word ^= (word ^ word >> (1 << round)) & moves[round];
                word = rotated(word, filled);
                const words_t old = AT(words_t, pending + l);
                AT(words_t, out + written * stride + l) = old ^ ((old ^ word) & fresh);
                AT(words_t, pending + l) = old ^ ((old ^ word) & next);
            }
            written += full;
            filled = (filled + size) % 32;
        }
    }
    for (size_t l = 0; filled && l < lanes; l += WIDTH)
        AT(words_t, out + written * stride + l) = AT(words_t, pending + l) & ~(~0u << filled);
    return written + (filled != 0);
}

/* Fills in the terms that `screen` takes. It skips the consequents with gaps. */
SM_TARGET static void SM_NAME(factor_hurdle)(const sm_lanes *lanes, int32_t rows,
                                             const sm_hurdle *hurdle, float *restrict antecedent,
                                             float *restrict consequent) {
    const size_t stride = lanes->stride, size = (lanes->size + WIDTH - 1) / WIDTH * WIDTH;
    const int32_t *table = lanes->table;
    const sm_line line = hurdle->line;
    const float share = (1 - SM_SHADE) * hurdle->expected / rows;
    const float spread = (1 - SM_SHADE) * hurdle->deviations / (rows * sqrt(rows));
    for (size_t l = 0; l < size; l += WIDTH) {
        const ints_t counts = AT(ints_t, table + SM_COUNT * stride + l);
        const ints_t gaps = AT(ints_t, table + SM_GAPS * stride + l);
        const ints_t need = AT(ints_t, table + SM_NEED * stride + l) & (gaps == 0);
        const ints_t extends = AT(ints_t, table + SM_EXTENDS * stride + l);
        const floats_t count = as_floats(counts);
        const floats_t rate = AT(floats_t, table + SM_RATE * stride + l);
        floats_t root = count * as_floats(rows - counts);
        for (int lane = 0; lane < WIDTH; lane++) root[lane] = sqrtf(root[lane]);
        const ints_t never = INT32_MAX + (ints_t){0};
#define TERM(side, term) AT(floats_t, side + term * stride + l)
        TERM(antecedent, SM_LEAST) = as_floats(never & (extends == 0));
        TERM(antecedent, SM_SHARE) = count;
        TERM(antecedent, SM_SPREAD) = root;
        TERM(antecedent, SM_BASE) = (floats_t){0};
        TERM(antecedent, SM_SLOPE) = count;
        TERM(consequent, SM_LEAST) = as_floats(need | (never & (need == 0)));
        TERM(consequent, SM_SHARE) = count * share;
        TERM(consequent, SM_SPREAD) = root * spread;
        TERM(consequent, SM_BASE) = line.base + line.base_per_rate * rate;
        TERM(consequent, SM_SLOPE) = line.slope + line.slope_per_rate * rate;
#undef TERM
    }
}

#define OWN(term, lane) chosen_terms[term * stride + (lane)]
#define TERM(term, lane) AT(floats_t, lane_terms + term * stride + (lane))
#define DEVIATES(counts, c, l)                                                                     \
    (as_floats(counts) >=                                                                          \
     OWN(SM_SHARE, c) * TERM(SM_SHARE, l) + OWN(SM_SPREAD, c) * TERM(SM_SPREAD, l))

/* Adds the pairs of lane c with those in `mask`, from lane l on, that clear the hurdle. */
SM_INLINE sm_hit *SM_NAME(add_hits)(ints_t counts, size_t c, size_t l, uint32_t mask, size_t stride,
                                    const float *chosen_terms, const float *lane_terms,
                                    sm_hit *hits) {
    const floats_t line = OWN(SM_BASE, c) + TERM(SM_BASE, l) + OWN(SM_SLOPE, c) * TERM(SM_SLOPE, l);
    mask &= lane_mask(DEVIATES(counts, c, l) & (as_floats(counts) >= line) &
                      (as_floats(counts) >= OWN(SM_LEAST, c) + TERM(SM_LEAST, l)));
    for (; mask; mask &= mask - 1)
        *hits++ = (sm_hit){c, l + __builtin_ctz(mask), counts[__builtin_ctz(mask)]};
    return hits;
}

/* Lists the pairs that clear the hurdle; returns their number. */
SM_TARGET static size_t SM_NAME(screen)(const sm_lanes *lanes, const sm_pairs *given,
                                        const float *restrict chosen_terms,
                                        const float *restrict lane_terms, sm_hit *restrict hits) {
    const sm_pairs pairs = *given;
    const size_t stride = lanes->stride, half = pairs.half;
    const int32_t *totals = lanes->table + SM_COUNT * stride;
    sm_hit *next = hits;
    for (size_t l = pairs.first / WIDTH * WIDTH; l < pairs.end; l += WIDTH) {
        const uint32_t live =
            ((1u << (pairs.end - l < WIDTH ? pairs.end - l : WIDTH)) - 1) &
            lane_mask((TERM(SM_LEAST, l) < 0x1p31f) | (TERM(SM_LEAST, l + half) < 0x1p31f));
        for (size_t at = 0; live && at < pairs.size; at++) {
            const size_t c = pairs.chosen[at];
            const ints_t both = AT(ints_t, pairs.counts + at * stride + l);
            const uint32_t mask = c - l < WIDTH ? live & ~(1u << (c - l)) : live;
#define ADD_HITS(counts, c, l)                                                                     \
    next = SM_NAME(add_hits)(counts, c, l, mask, stride, chosen_terms, lane_terms, next)
            if (!half) {
                ADD_HITS(both, c, l);
                continue;
            }
            /* Opposite cells of a two-by-two table are equally far from their expectations. */
            const ints_t only_c = totals[c] - both, only_l = AT(ints_t, totals + l) - both;
            if (mask & lane_mask(DEVIATES(both, c, l) | DEVIATES(only_c, c, l + half))) {
                ADD_HITS(both, c, l);
                ADD_HITS(only_c, c, l + half);
                ADD_HITS(only_l, c + half, l);
                ADD_HITS(totals[c + half] - only_l, c + half, l + half);
            }
        }
    }
    return next - hits;
}
#undef OWN
#undef TERM
#undef DEVIATES
#undef ADD_HITS

/* Lists the lanes that clear the hurdle with one consequent; returns their number. */
SM_TARGET static size_t SM_NAME(screen_row)(const sm_row *given, const sm_hurdle *hurdle,
                                            int32_t *restrict hits) {
    const sm_row row = *given;
    const float base = hurdle->line.base + hurdle->line.base_per_rate * row.rate;
    const float slope = hurdle->line.slope + hurdle->line.slope_per_rate * row.rate;
    const double per_row = 1.0 / row.rows, rate = row.total * per_row;
    const float share = (1 - SM_SHADE) * hurdle->expected * rate;
    const float spread =
        (1 - SM_SHADE) * hurdle->deviations * hurdle->deviations * rate * (1 - rate) * per_row;
    int32_t *next = hits;
    for (size_t l = row.first / WIDTH * WIDTH; l < row.end; l += WIDTH) {
        const ints_t counts = AT(ints_t, row.counts + l), covers = AT(ints_t, row.covers + l);
        const floats_t count = as_floats(counts), cover = as_floats(covers);
        const floats_t excess = count - share * cover;
        uint32_t mask =
            lane_mask((counts >= row.need) & (count >= base + slope * cover) & (excess >= 0) &
                      (excess * excess >= spread * cover * as_floats(row.rows - covers)));
        for (; mask; mask &= mask - 1) {
            *next = l + __builtin_ctz(mask);
            next += (size_t)*next - row.first < row.end - row.first;
        }
    }
    return next - hits;
}

/* Works out the changing fields of each lane one step down, with SM_EXTENDS 0. Marks as `hopeful`
 * the consequents that some longer rule with this step could have, and as `carried` those for
 * which later extensions could make one. Returns the least need of these, or 0 if there is none.
 * bounds.pyx holds the arguments. */
SM_TARGET static int32_t SM_NAME(narrow)(const sm_lanes *lanes, const sm_step *step,
                                         int32_t *changed, uint64_t *hopeful, uint64_t *carried) {
    const size_t stride = lanes->stride, size = lanes->size;
    const int32_t *table = lanes->table;
    const sm_step to = *step;
    ints_t least = INT32_MAX + (ints_t){0};
    uint64_t hopes = 0, carries = 0;
    for (size_t l = 0; l < size; l += WIDTH) {
#define FIELD(field) AT(ints_t, table + field * stride + l)
#define CHANGED(field) AT(ints_t, changed + (field - SM_COUNT) * stride + l)
        const ints_t gaps = to.gaps ? AT(ints_t, to.gaps + l) : (ints_t){0};
        const ints_t count = AT(ints_t, to.counts + l), exceptions = to.rows - gaps - count;
        const ints_t excluded = to.parent_rows - FIELD(SM_GAPS) - FIELD(SM_COUNT) - exceptions;
        const ints_t slack = smaller(FIELD(SM_SLACK), smaller(excluded, exceptions));
        ints_t need = FIELD(SM_NEED);
        ints_t alive = (need != 0) & (count >= need) & ((FIELD(SM_SLOT) ^ to.slot) > 1);
        if (l % 64 == 0) hopes = carries = 0;
        if (lane_mask(alive)) {
            const ints_t rounded = (ints_t)as_floats((slack & alive) + 1);
            const ints_t class = (rounded >> SM_SLACK_SHIFT) - SM_SLACK_OFFSET;
            need = larger(need, larger(gather(to.need_by_literal, FIELD(SM_LITERAL)),
                                       gather(to.need_by_slack, class)));
            alive &= count >= need;
            hopes |= (uint64_t)lane_mask(alive) << l % 64;
            ints_t most = to.most_unseen + (ints_t){0};
            if (to.most_excluded) {
                most = larger(most, AT(ints_t, to.most_excluded + l));
                AT(ints_t, to.most_excluded + l) = larger(most, excluded & alive);
            }
            const floats_t rate = (floats_t)FIELD(SM_RATE);
            const floats_t slope = to.line.slope + to.line.slope_per_rate * rate;
            const floats_t removable = as_floats(most) * (float)(to.items_to_come * (1 + SM_SHADE));
            alive &= as_floats(count) + slope * removable >=
                     to.line.base + to.line.base_per_rate * rate + slope * as_floats(to.rows - gaps);
            alive &= as_floats(excluded) * as_floats(count) + to.surprise * removable >=
                     (float)(1 - SM_SHADE) * to.surprise * as_floats(exceptions);
            carries |= (uint64_t)lane_mask(alive) << l % 64;
            least = smaller(least, need | (~alive & INT32_MAX));
        }
        CHANGED(SM_COUNT) = count;
        CHANGED(SM_GAPS) = gaps;
        CHANGED(SM_SLACK) = slack;
        CHANGED(SM_NEED) = need & alive;
        CHANGED(SM_EXTENDS) = (ints_t){0};
#undef FIELD
#undef CHANGED
        hopeful[l / 64] = hopes;
        carried[l / 64] = carries;
    }
    int32_t lowest = INT32_MAX;
    for (int lane = 0; lane < WIDTH; lane++) lowest = least[lane] < lowest ? least[lane] : lowest;
    return lowest == INT32_MAX ? 0 : lowest;
}

static const sm_kernels SM_NAME(sm_kernels) = {
    SM_NAME(intersect),     SM_NAME(count_pairs), SM_NAME(pack_lanes), SM_NAME(pack_rows),
    SM_NAME(factor_hurdle), SM_NAME(screen),      SM_NAME(screen_row), SM_NAME(narrow),
};
