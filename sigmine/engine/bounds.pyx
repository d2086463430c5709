# cython: infer_types=True
"""Turns a query's limits, its critical values and the ranking's floor into smallest counts.

Adding antecedent items never raises a count, so a consequent whose count is below its *need* has
no rule there or further down. The floor only rises, so a need that is out of date is still safe.
"""

import math

import numpy as np

cimport cython
from libc.math cimport INFINITY, ceil, fabs, ldexp, log, log1p, sqrt
from libc.stdint cimport int32_t, int64_t

from sigmine.engine.index cimport Index, total_of
from sigmine.engine.kernels cimport (
    COUNT, GAPS, NEED, SHADE, SLACK_CLASSES, Hurdle, Lanes, Line, rate_of
)
from sigmine.engine.ranking cimport (
    CONFIDENCE, COVERAGE, LEVERAGE, LIFT, P_VALUE, Entry, Ranking, compare_counts, literals_of,
    may_enter, score_of
)
from sigmine.stats.fisher cimport log_choose, with_margin

cdef extern from *:
    ctypedef long long int128_t "__int128"

FILTERS = {
    "none": NONE, "nonredundant": NONREDUNDANT, "productive": PRODUCTIVE, "significant": SIGNIFICANT
}

cdef enum:
    BISECTION_COST = 300  # in the walkers' units of work


@cython.final
cdef class Bounds:
    def __init__(self, Index index, query, Ranking ranking, consequents):
        """`consequents` are the literals that may be one, in rising order of their counts."""
        rows = int(index.rows)
        self.index, self.ranking, self.consequents = index, ranking, consequents
        self.filter = FILTERS[query.filter]
        self.needs_p = self.filter == SIGNIFICANT or ranking.by == P_VALUE
        self.log_critical = np.array(
            query.log_critical if self.filter == SIGNIFICANT else [0.0] * query.maxx
        )
        self.min_count = min(max(1, query.min_count), rows + 1)
        self.min_cover = min(query.min_antecedent_count, rows + 1)
        self.min_confidence = ratio(query.min_confidence, 2)
        self.min_lift = ratio(query.min_lift, rows + 1)
        self.min_leverage = Ratio(-1, 1)
        if query.min_leverage is not None:
            self.min_leverage = ratio(abs(query.min_leverage), 1)
            self.min_leverage.numerator *= -1 if query.min_leverage < 0 else 1
        self.known_rows = np.maximum(index.known_counts(), 0 if query.on_known_rows else rows)
        self.has_limits = bool(
            query.min_confidence or query.min_lift or query.min_leverage is not None
        )
        # Known sets have lanes too, and every lane's need is looked up.
        self.need_by_literal = np.full(index.first_size_class, NEVER, np.int32)

    cdef void start(self, int shortest) noexcept:
        """From now on, only antecedents of at least `shortest` items matter."""
        self.shortest, self.loosest, self.slack_limit = shortest, -INFINITY, INFINITY
        for length in range(shortest, self.log_critical.shape[0] + 1):
            self.loosest = max(self.loosest, self.log_critical[length - 1])
        self.refresh()

    cdef void refresh(self) noexcept nogil:
        cdef double limit = self.log_limit(self.loosest)
        cdef int32_t total = -1, known = -1, need = NEVER, low, high, literal
        self.version, self.least_count = self.ranking.version, NEVER
        # If no rule can do better than tie with the floor, its names must sort first.
        cdef bint only_ties = self.ranking.floor != NULL and self.ranking.by < COVERAGE
        self.refresh_cost = self.consequents.shape[0] * 4
        for at in range(self.consequents.shape[0]):
            literal = self.consequents[at]
            if total_of(self.index, literal) != total or self.known_rows[literal] != known:
                total, known = total_of(self.index, literal), self.known_rows[literal]
                low, high = self.min_count, total
                need = NEVER
                if low <= high and self.could_pass(high, literal, limit):
                    while low < high:
                        need = low + (high - low) // 2
                        if self.could_pass(need, literal, limit):
                            high = need
                        else:
                            low = need + 1
                    need = high
                    self.refresh_cost += BISECTION_COST
                    only_ties = only_ties and not self.could_beat_floor(literal)
                self.least_count = min(self.least_count, need)
            self.need_by_literal[literal] = need
        self.last_name = NEVER
        if only_ties:
            self.last_name = self.ranking.name_rank[literals_of(self.ranking.floor)[0]]
        self.least_cover = max(self.least_count, self.min_cover)
        if self.ranking.by == COVERAGE and self.ranking.floor != NULL:
            self.least_cover = max(self.least_cover, self.ranking.floor.cover)
        if self.slack_limit > 0 and limit < self.slack_limit or limit < 1.005 * self.slack_limit:
            self.refresh_slacks(limit)

    cdef bint could_pass(self, int32_t count, int32_t literal, double limit) noexcept nogil:
        """Whether a rule with this count could be listed, for this consequent.

        Every measure but coverage, and the p-value against the empty antecedent, is best when
        the rule has no exception, and that best never falls as the count rises.
        """
        cdef int32_t total = total_of(self.index, literal), rows = self.known_rows[literal]
        cdef Entry best = Entry(0, 0, count, count, total, rows, self.shortest + 1)
        if self.filter >= PRODUCTIVE and total == rows:
            return False
        if self.has_limits and not self.meets_limits(&best):
            return False
        if self.needs_p and (log_choose(&self.index.factorials, total, count)
                             - log_choose(&self.index.factorials, rows, count)) > limit:
            return False
        if self.ranking.by == P_VALUE or self.ranking.by == COVERAGE:
            return True
        best.score = score_of(self.ranking, &best)
        return may_enter(self.ranking, &best)

    cdef bint could_beat_floor(self, int32_t literal) noexcept nogil:
        cdef int32_t total = total_of(self.index, literal)
        cdef Entry best = Entry(
            0, 0, total, total, total, self.known_rows[literal], self.shortest + 1
        )
        best.score = score_of(self.ranking, &best)
        return compare_counts(self.ranking, &best, self.ranking.floor) > 0

    cdef void refresh_slacks(self, double limit) noexcept nogil:
        """Tabulate the count that a rule needs, given its *slack*.

        A rule is tested against its antecedent less each item z. If d rows of that generalisation
        hold neither z nor the consequent, and a rows hold the rule, p >= 1 / C(a + d, a): the
        chance that the a rows are just those with z. With d = 0 the rule is not even productive.
        Further items only lower a and d, and an item yet to be added has a d of at most the
        rule's exceptions. So the least of these, the slack, bounds every longer rule.
        """
        cdef int64_t rows = self.index.rows, slack, before = -1, low, high = rows + 1, middle
        self.slack_limit = limit
        for number in range(SLACK_CLASSES):
            # The largest slack of the class, which holds those with slack + 1 below the next one.
            slack = min(<int64_t>ceil(ldexp(33 + number % 32, number // 32 - 5)) - 2, rows)
            low = 1
            while slack != before and low < high:
                middle = (low + high) // 2
                if -log_choose(&self.index.factorials, middle + slack, middle) <= limit:
                    high = middle
                else:
                    low = middle + 1
            before = slack
            self.need_by_slack[number] = (
                NEVER if high > rows or slack == 0 and self.filter >= PRODUCTIVE else high
            )

    cdef bint meets_limits(self, const Entry *rule) noexcept nogil:
        cdef int64_t observed = <int64_t>rule.count * rule.known
        cdef int64_t expected = <int64_t>rule.cover * rule.total
        cdef int64_t scale = <int64_t>rule.known * self.index.rows
        return (at_least(observed - expected, scale, self.min_leverage)
                and at_least(rule.count, rule.cover, self.min_confidence)
                and at_least(observed, expected, self.min_lift))

    cdef bint meets_adjusted_limits(self, int32_t count, double expected) noexcept nogil:
        cdef double most = count * (1 + 1e-12)  # a rule exactly on a limit meets it
        return (most >= expected * as_double(self.min_lift)
                and most - expected >= as_double(self.min_leverage) * self.index.rows)

    cdef double log_limit(self, double critical) noexcept nogil:
        """A log p-value above which no rule is listed, with room for rounding."""
        if self.ranking.by == P_VALUE and self.ranking.floor != NULL:
            return with_margin(min(critical, self.ranking.floor.log_p))
        return with_margin(critical)

    cdef double surprise(self) noexcept nogil:
        """Minus the log of the largest p-value that a rule of this sweep or a later one may have.

        Say a rule holds in a rows and fails in b, and one of its items excludes d rows without the
        consequent. Its p-value is at least the chance that d rows all lack the consequent:
        p >= ((b + 1) / (a + b + 1))^d >= exp(-d * a / b). So d * a must reach b times the surprise.
        """
        return max(0.0, -self.log_limit(self.loosest))

    cdef Hurdle hurdle(self, int length, int32_t rows) noexcept nogil:
        """What a rule must clear, when its antecedent less the last item covers `rows` rows."""
        cdef Hurdle hurdle
        hurdle.line = self.line()
        hurdle.expected, hurdle.deviations = self.filter >= PRODUCTIVE, 0
        # A table's chance is at least exp(-chi^2) / rows: bound each binomial coefficient by its
        # entropy, and mutual information by chi^2. At or below its expectation, p >= 1/2.
        cdef double chi_square = -self.log_limit(self.log_critical[length - 1]) - log(rows + 1)
        if chi_square > 0:
            hurdle.expected, hurdle.deviations = 1, sqrt(chi_square)
        return hurdle

    cdef Line line(self) noexcept nogil:
        """Reaching the floor's score, or else a limit, as a linear condition on count and cover.

        It also bounds longer rules. An item lowers the cover by more than the count only as far
        as it excludes rows without the consequent, and further down it excludes no more of them
        than it does here. So with r items to come that each exclude at most d such rows, no longer
        rule does better than one with this count and a cover lower by r * d.
        """
        cdef double n = self.index.rows, m = self.ranking.m
        cdef const Entry *floor = self.ranking.floor
        if floor == NULL or self.ranking.by == P_VALUE or self.ranking.by == COVERAGE:
            if as_double(self.min_leverage) > -1:
                return shaded(as_double(self.min_leverage) * n, 0, 0, 1)
            if self.min_confidence.numerator:
                return shaded(0, 0, as_double(self.min_confidence), 0)
            return shaded(0, 0, 0, as_double(self.min_lift))
        if self.ranking.by == LEVERAGE:
            return shaded(floor.score, 0, 0, 1)
        if self.ranking.by == CONFIDENCE:
            return shaded(floor.score * m, -m, floor.score, 0)
        if self.ranking.by == LIFT:
            return shaded(0, (floor.score - 1) * m, 0, floor.score)
        return shaded(floor.score, 0, 0, 0)

    cdef int32_t least_loss(self, const Lanes *lanes, const int32_t *changing, int32_t rows,
                            double by_others) noexcept nogil:
        """The fewest of these rows that an item must exclude to be in a listed rule below them, if
        the rule's other new items exclude at most `by_others`. `changing` has the lanes' fields
        from COUNT on.

        Say a consequent is in a rows, and not in b of those that the others leave. With an item
        that excludes d rows, a rule at best holds in a and fails in b - d. That must reach the line
        and the surprise.
        """
        cdef Line line = self.line()
        cdef double surprise = self.surprise(), least = rows + 1
        cdef double count, rate, lacking, slope, loss
        for lane in range(lanes.size):
            if changing[(NEED - COUNT) * lanes.stride + lane]:
                count, rate = changing[lane], rate_of(lanes, lane)
                lacking = rows - changing[(GAPS - COUNT) * lanes.stride + lane] - count
                lacking = max(0.0, lacking - by_others)
                loss = surprise * lacking / (count + surprise)
                slope = line.slope + line.slope_per_rate * rate
                if slope > 0:
                    most_cover = (count - line.base - line.base_per_rate * rate) / slope
                    loss = max(loss, count + lacking - most_cover)
                if loss < least and surprise:
                    # Either d > b / 2, or at least b / 2 rows still fail.
                    loss = max(loss, surprise / log1p(count),
                               min(lacking / 2, surprise / log1p(count / (lacking / 2 + 1))))
                least = min(least, loss)
        return <int32_t>least


cdef inline Line shaded(double base, double base_per_rate, double slope,
                        double slope_per_rate) noexcept nogil:
    return Line(base - SHADE * fabs(base), base_per_rate - SHADE * fabs(base_per_rate),
                (1 - SHADE) * slope, (1 - SHADE) * slope_per_rate)


cdef Ratio ratio(limit, most):
    """A limit in 64-bit terms, exactly if it has up to 17 digits. Nothing reaches `most`."""
    if limit is None or limit <= 0:
        return Ratio(0, 1)
    if limit >= most:
        return Ratio(most, 1)
    limit = limit.limit_denominator(2**62 // math.ceil(limit))
    return Ratio(limit.numerator, limit.denominator)


cdef inline bint at_least(int64_t above, int64_t below, Ratio limit) noexcept nogil:
    return <int128_t>above * limit.denominator >= <int128_t>below * limit.numerator


cdef inline double as_double(Ratio limit) noexcept nogil:
    return <double>limit.numerator / limit.denominator
