"""sigmine's answers by brute force, in exact arithmetic. It shares no code with the package.

Sets of rows are Python integers, one bit a row.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, erfc, log, prod, sqrt


@dataclass(frozen=True)
class Literal:
    name: str
    item: str
    column: str
    rows: int
    known: int  # the rows where its column is not missing
    bound: str = ""  # `<=` or `>`, in a column with cut points
    question: str = ""  # the baskets or list column that it is an option of

    @property
    def shape(self):
        return self.column + self.bound if self.bound else self.name

    @property
    def negated(self):
        return self.name != self.item


@dataclass(frozen=True)
class Rule:
    antecedent: tuple
    consequent: str
    count: int
    antecedent_count: int
    consequent_count: int
    known_count: int
    p: Fraction
    p_adjusted: Fraction = None


@dataclass(frozen=True)
class Itemset:
    items: tuple
    count: int
    leverage: Fraction
    lift: Fraction
    p: Fraction
    p_adjusted: Fraction


def exact(number):
    return Fraction(str(number))


def ln(fraction):
    return log(fraction.numerator) - log(fraction.denominator)


@cache
def fisher(a, b, c, d):
    """The chance of a or more in the first cell, given the margins."""
    tail = ways = comb(a + b, a) * comb(c + d, c)
    for i in range(min(b, c)):
        ways = ways * (b - i) * (c - i) // ((a + i + 1) * (d + i + 1))
        tail += ways
    return Fraction(tail, comb(a + b + c + d, a + c))


@cache
def stratified(tables):
    """The chance that the first cells add up to at least this much, given all the margins."""
    ways = {0: 1}
    for a, b, c, d in tables:
        here = [
            (j, comb(a + b, a + j) * comb(c + d, c - j)) for j in range(-min(a, d), min(b, c) + 1)
        ]
        ways, before = defaultdict(int), ways
        for excess, so_far in before.items():
            for j, more in here:
                ways[excess + j] += so_far * more
    every_way = prod(comb(a + b + c + d, a + c) for a, b, c, d in tables)
    return Fraction(sum(count for excess, count in ways.items() if excess >= 0), every_way)


@cache
def grouped(rows, x, y, strata, groups):
    """The score test with groups as the units, row by row."""
    centred, even_squares = [], 0  # each row's group, x, y and weighted product
    for stratum in (rows & stratum for stratum in strata if rows & stratum):
        mean_x, mean_y = ((stratum & side).bit_count() / stratum.bit_count() for side in (x, y))
        members = [r for r in range(len(groups)) if stratum >> r & 1]
        sizes = Counter(groups[r] for r in members)
        even = sqrt(len(sizes) / max(len(sizes) - 1, 1))
        jackknife = {
            group: 1 / (even * (1 - size / len(members)))
            if 0.1 * len(members) < size < len(members)
            else 0
            for group, size in sizes.items()
        }
        even_squares += len(members) * even**2
        own_x = Counter(groups[r] for r in members if x >> r & 1)
        for r in members:
            group, dx, dy = groups[r], (x >> r & 1) - mean_x, (y >> r & 1) - mean_y
            between = (own_x[group] / sizes[group] - mean_x) * dy
            centred.append(
                (group, dx, dy, even * dx * dy + max(jackknife[group] - even, 0) * between)
            )

    def squared_sums(value):
        sums = Counter()
        for group, *row in centred:
            sums[group] += value(*row)
        return sum(total**2 for total in sums.values())

    sx, sy = (sum(row[at] ** 2 for row in centred) for at in (1, 2))
    if not sx * sy:
        return Fraction(1)
    cx = max(0, squared_sums(lambda x, y, w: x) - sx)
    cy = max(0, squared_sums(lambda x, y, w: y) - sy)
    pairs = squared_sums(lambda x, y, w: 1) - len(centred)
    floor = sx * sy / len(centred) + (cx * cy / pairs if pairs else 0)
    floor *= even_squares / len(centred)
    variance = max(squared_sums(lambda x, y, w: w), floor)
    return Fraction(erfc(sum(x * y for _, x, y, _ in centred) / sqrt(2 * variance)) / 2)


def table_within(rows, x, y):
    return tuple((rows & cell).bit_count() for cell in (x & y, x & ~y, ~x & y, ~x & ~y))


def fisher_within(rows, x, y):
    return fisher(*table_within(rows, x, y))


def rows_where(truths):
    return sum(1 << row for row, truth in enumerate(truths) if truth)


def proper_subsets(members):
    return (subset for size in range(len(members)) for subset in combinations(members, size))


def one_per_side(literals, size):
    """The sets with one item of a column, or else one upper and one lower bound."""
    return (
        s for s in combinations(literals, size) if len({(i.column, i.bound) for i in s}) == size
    )


class Data:
    """A list of baskets, or a table as {column: cells} with None for a missing cell.

    A column of sets is a list column, and `cuts` has the cut points of columns of numbers.
    Baskets may have a table `beside` them. `strata` and `groups` have a label for each row.
    """

    def __init__(self, data, cuts=None, beside=None, strata=None, groups=None):
        self.is_baskets = isinstance(data, list)
        self.n = len(data if self.is_baskets else next(iter(data.values())))
        self.all = (1 << self.n) - 1
        self.strata = strata and tuple(rows_where(s == at for s in strata) for at in set(strata))
        self.groups = groups and tuple(groups)
        self.items = []
        if self.is_baskets:
            self._add_options("baskets", "", data, self.all)
        for column, cells in ((beside or {}) if self.is_baskets else data).items():
            self._add_column(column, cells, (cuts or {}).get(column))
        self.items.sort(key=lambda item: item.name)
        self.values = Counter(item.column for item in self.items)

    def _add_options(self, question, prefix, cells, known):
        for option in {option for cell in cells for option in cell or ()}:
            name, rows = prefix + option, rows_where(option in (cell or ()) for cell in cells)
            self.items.append(Literal(name, name, name, rows, known, question=question))

    def _add_column(self, column, cells, cuts):
        known = rows_where(cell is not None for cell in cells)
        values = set(cells) - {None}
        if any(isinstance(value, frozenset) for value in values):
            self._add_options(column, f"{column}=", cells, known)
            return
        for cut in cuts or ():
            below = rows_where(cell is not None and cell <= cut for cell in cells)
            for bound, rows in (("<=", below), (">", known & ~below)):
                name = f"{column}{bound}{cut}"
                self.items.append(Literal(name, name, column, rows, known, bound))
        for value in () if cuts else values:
            name, rows = f"{column}={value}", rows_where(cell == value for cell in cells)
            is_tick_box = values == {"x"}
            self.items.append(Literal(name, name, column, rows, self.all if is_tick_box else known))

    def negation(self, item):
        if item.bound:
            other = item.name.replace(item.bound, {"<=": ">", ">": "<="}[item.bound])
            return next(i for i in self.items if i.name == other)
        if self.values[item.column] == 2:
            return next(i for i in self.items if i.column == item.column and i != item)
        rows = item.known & ~item.rows
        return replace(item, name=f"not {item.name}", rows=rows)

    def literal(self, name):
        item = next(i for i in self.items if i.name == name.removeprefix("not "))
        return item if item.name == name else self.negation(item)

    def cover(self, literals):
        rows = self.all
        for literal in literals:
            rows &= literal.rows
        return rows

    def count(self, literals):
        return self.cover(literals).bit_count()

    def counts(self, x, y):
        """Of the rule, its antecedent and its consequent, and the rows that they are among."""
        cover = self.cover(x) & y.known
        return tuple(rows.bit_count() for rows in (cover & y.rows, cover, y.rows, y.known))

    def expected(self, x, y):
        tables = [table_within(y.known & rows, self.cover(x), y.rows) for rows in self.strata]
        return sum(Fraction((a + b) * (a + c), a + b + c + d) for a, b, c, d in tables if a + b)

    def rounds(self, literals, first):
        """The sets of rows on which a find has to pass its tests."""
        known = self.all
        for literal in literals:
            known &= literal.known
        rounds, inside = [first, known], {literal.item for literal in literals}
        for question in sorted({i.question for i in literals if i.negated and i.question}):
            others = 0
            for item in self.items:
                others |= item.rows if item.question == question and item.name not in inside else 0
            rounds.append(known & others)
        return rounds

    def p_values(self, x, y):
        """That of each of the rule's tests."""
        cover, rounds = self.cover(x), self.rounds([*x, y], y.known)
        generals = [self.cover(general) for general in {(), *combinations(x, len(x) - 1)}]
        for rows in set(rounds):
            yield from (fisher_within(rows & general, cover, y.rows) for general in generals)
        for general in generals if self.strata else ():
            among = (rounds[-1] & general & stratum for stratum in self.strata)
            yield stratified(tuple(table_within(rows, cover, y.rows) for rows in among))
        for rows in set(rounds) if self.groups else ():
            strata = self.strata or (self.all,)
            yield from (grouped(rows & g, cover, y.rows, strata, self.groups) for g in generals)

    def p_value(self, x, y):
        return max(self.p_values(x, y))

    def side(self, names, exclude, negate):
        """The literals that may stand on one side. Names are those of columns or items."""

        def named(literal, names):
            return literal.item in names or literal.column in names

        items = [i for i in self.items if (not names or named(i, names)) and not named(i, exclude)]
        literals = {*items, *map(self.negation, items if negate else ())}
        return sorted(
            (i for i in literals if i.rows and not named(i, exclude)), key=lambda i: i.name
        )


def every_rule(data, maxx, lhs=(), rhs=(), exclude=(), negate=None):
    left = data.side(lhs, exclude, negate in ("lhs", "both"))
    right = data.side(rhs, exclude, negate in ("rhs", "both"))
    return [
        (x, y)
        for size in range(1, maxx + 1)
        for x in one_per_side(left, size)
        for y in right
        if all(y.column != i.column for i in x)
    ]


def measures(a, nx, ny, known, n, m=0, expected=None):
    """Given the count `expected` within strata, lift and leverage take their lower value."""
    rate = Fraction(ny, known)
    expected = max(nx * rate, expected or 0)
    return {
        "count": a,
        "support": Fraction(a, n),
        "coverage": Fraction(nx, n),
        "confidence": (a + m * rate) / (nx + m),
        "lift": (a + m * rate) / (expected + m * rate),
        "leverage": (a - expected) / n,
    }


def is_redundant(data, x, rows):
    return any(
        rows & data.cover(less) & ~data.cover(x) == 0 for less in combinations(x, len(x) - 1)
    )


def is_productive(data, x, y):
    def confidence(antecedent):
        return Fraction(*data.counts(antecedent, y)[:2])

    return all(confidence(x) > confidence(subset) for subset in proper_subsets(x))


def mine(
    data,
    *,
    maxx=4,
    by="leverage",
    filter="significant",
    alpha=0.05,
    correction="bonferroni",
    m_estimate=0,
    **limits,
):
    """Every kept rule that is the best of its shape, best first, and the size of the rule space."""
    floors = {k[4:]: exact(limits.pop(k)) for k in list(limits) if k.startswith("min_")}
    rules = every_rule(data, maxx, **limits)
    factors = {
        size: {"bonferroni": len(rules), "layered": len(layers) * count, "none": 1}[correction]
        for layers in [Counter(len(x) for x, _ in rules)]
        for size, count in layers.items()
    }
    critical = {size: exact(alpha) / factor for size, factor in factors.items()}
    ranked = []
    for x, y in rules:
        counts = data.counts(x, y)
        if counts[0] == 0:
            continue
        if filter == "nonredundant" and is_redundant(data, x, y.known):
            continue
        if filter == "productive" and not is_productive(data, x, y):
            continue
        if filter == "significant" and any(p > critical[len(x)] for p in data.p_values(x, y)):
            continue
        expected = data.strata and data.expected(x, y)
        values = measures(*counts, data.n, 0, expected)
        if any(values[name] < floor for name, floor in floors.items()):
            continue
        p = data.p_value(x, y)
        score = -p if by == "p" else measures(*counts, data.n, exact(m_estimate), expected)[by]
        rule = Rule(tuple(i.name for i in x), y.name, *counts, p, min(p * factors[len(x)], 1))
        shape = frozenset(i.shape for i in x), y.shape
        ranked.append(((-score, -rule.count, len(x), rule.antecedent, y.name), rule, shape))
    best = {}
    for _, rule, shape in sorted(ranked):
        best.setdefault(shape, rule)
    return list(best.values()), len(rules)


def splits(items):
    for part in proper_subsets(items[1:]):
        yield (items[0], *part), tuple(i for i in items[1:] if i not in part)


def itemset_p_value(data, items, within):
    return max(
        fisher_within(rows & within, data.cover(left), data.cover(right))
        for rows in data.rounds(items, data.all)
        for left, right in splits(items)
    )


def itemsets(data, *, top=100, by="leverage", alpha=0.05, max_size=None, min_count=1, exclude=()):
    """The top itemsets as (itemset, whether it is self-sufficient), and the size of their space."""
    allowed = data.side((), exclude, False)
    ranked, factors, space = [], {1: 1}, 0
    for size in range(2, (max_size or len(data.values)) + 1):
        sets = list(one_per_side(allowed, size))
        space += len(sets)
        factors[size] = max(factors[size - 1], 2 ** (size - 1) * len(sets))
        for items in sets:
            count = data.count(items)
            if count < max(min_count, 1):
                continue
            p = itemset_p_value(data, items, data.all)
            if p * factors[size] > exact(alpha):
                continue
            if any(len(s) > 1 and is_redundant(data, s, data.all) for s in proper_subsets(items)):
                continue
            halves = [
                measures(count, *map(data.count, split), data.n, data.n) for split in splits(items)
            ]
            worst = {name: min(half[name] for half in halves) for name in ("leverage", "lift")}
            found = Itemset(
                tuple(i.name for i in items), count, *worst.values(), p, p * factors[size]
            )
            ranked.append(((-worst[by], -count, size, found.items), found, items))
    ranked = sorted(ranked)[:top]

    sufficient = []
    for items in sorted((items for *_, items in ranked), key=len, reverse=True):
        rows = data.all
        for superset in sufficient:
            if set(items) < set(superset):
                rows &= ~data.cover(set(superset) - set(items))
        if itemset_p_value(data, items, rows) * factors[len(items)] <= exact(alpha):
            sufficient.append(items)
    return [(found, items in sufficient) for _, found, items in ranked], space
