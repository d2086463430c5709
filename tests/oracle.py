"""sigmine's answers by brute force, in exact arithmetic. It shares no code with the package.

Sets of rows are Python integers, one bit a row.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, log


@dataclass(frozen=True)
class Literal:
    name: str
    item: str
    column: str
    rows: int
    known: int  # the rows where its column is not missing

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


def fisher_within(rows, x, y):
    cells = (x & y, x & ~y, ~x & y, ~x & ~y)
    return fisher(*((rows & cell).bit_count() for cell in cells))


def rows_where(truths):
    return sum(1 << row for row, truth in enumerate(truths) if truth)


def proper_subsets(members):
    return (subset for size in range(len(members)) for subset in combinations(members, size))


def one_per_column(literals, size):
    return (s for s in combinations(literals, size) if len({i.column for i in s}) == size)


class Data:
    """A list of baskets, or a table as {column: cells} with None for a missing cell."""

    def __init__(self, data):
        self.is_baskets = isinstance(data, list)
        self.n = len(data if self.is_baskets else next(iter(data.values())))
        self.all = (1 << self.n) - 1
        self.items = []
        if self.is_baskets:
            for name in {name for basket in data for name in basket}:
                self.items.append(
                    Literal(name, name, name, rows_where(name in b for b in data), self.all)
                )
        else:
            for column, cells in data.items():
                self._add_column(column, cells)
        self.items.sort(key=lambda item: item.name)
        self.values = Counter(item.column for item in self.items)

    def _add_column(self, column, cells):
        values = set(cells) - {None}
        is_tick_box = len(values) == 1
        known = self.all if is_tick_box else rows_where(cell is not None for cell in cells)
        for value in values:
            name, rows = f"{column}={value}", rows_where(cell == value for cell in cells)
            self.items.append(Literal(name, name, column, rows, known))

    def negation(self, item):
        if self.values[item.column] == 2:
            return next(i for i in self.items if i.column == item.column and i != item)
        rows = item.known & ~item.rows
        return Literal(f"not {item.name}", item.name, item.column, rows, item.known)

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

    def rounds(self, literals):
        """The sets of rows on which a find has to pass its tests."""
        known = self.all
        for literal in literals:
            known &= literal.known
        rounds = {self.all, known}
        if self.is_baskets and any(literal.negated for literal in literals):
            inside, others = {literal.item for literal in literals}, 0
            for item in self.items:
                others |= 0 if item.name in inside else item.rows
            rounds.add(others)
        return rounds

    def p_value(self, x, y):
        generalisations = {(), *combinations(x, len(x) - 1)}
        return max(
            fisher_within(rows & self.cover(general), self.cover(x), y.rows)
            for rows in self.rounds([*x, y])
            for general in generalisations
        )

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
        for x in one_per_column(left, size)
        for y in right
        if all(y.column != i.column for i in x)
    ]


def measures(a, nx, ny, n, m=0):
    confidence = (a + m * Fraction(ny, n)) / (nx + m)
    return {
        "count": a,
        "support": Fraction(a, n),
        "coverage": Fraction(nx, n),
        "confidence": confidence,
        "lift": confidence * n / ny,
        "leverage": Fraction(a * n - nx * ny, n * n),
    }


def is_redundant(data, x):
    return any(data.cover(less) == data.cover(x) for less in combinations(x, len(x) - 1))


def is_productive(data, x, y):
    def confidence(antecedent):
        return Fraction(data.count([*antecedent, y]), data.count(antecedent))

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
    """Every kept rule, best first, and the size of the rule space."""
    floors = {k[4:]: exact(limits.pop(k)) for k in list(limits) if k.startswith("min_")}
    rules = every_rule(data, maxx, **limits)
    layers = Counter(len(x) for x, _ in rules)
    ranked = []
    for x, y in rules:
        counts = data.count([*x, y]), data.count(x), data.count([y])
        if counts[0] == 0:
            continue
        values = measures(*counts, data.n)
        if any(values[name] < floor for name, floor in floors.items()):
            continue
        if filter == "nonredundant" and is_redundant(data, x):
            continue
        if filter == "productive" and not is_productive(data, x, y):
            continue
        p = data.p_value(x, y)
        factor = {"bonferroni": len(rules), "layered": len(layers) * layers[len(x)], "none": 1}
        adjusted = min(p * factor[correction], Fraction(1))
        if filter == "significant" and adjusted > exact(alpha):
            continue
        score = -p if by == "p" else measures(*counts, data.n, exact(m_estimate))[by]
        rule = Rule(tuple(i.name for i in x), y.name, *counts, p, adjusted)
        ranked.append(((-score, -rule.count, len(x), rule.antecedent, y.name), rule))
    return [rule for _, rule in sorted(ranked)], len(rules)


def splits(items):
    for part in proper_subsets(items[1:]):
        yield (items[0], *part), tuple(i for i in items[1:] if i not in part)


def itemset_p_value(data, items, within):
    return max(
        fisher_within(rows & within, data.cover(left), data.cover(right))
        for rows in data.rounds(items)
        for left, right in splits(items)
    )


def itemsets(data, *, top=100, by="leverage", alpha=0.05, max_size=None, min_count=1, exclude=()):
    """The top itemsets as (itemset, whether it is self-sufficient), and the size of their space."""
    allowed = data.side((), exclude, False)
    ranked, factors, space = [], {1: 1}, 0
    for size in range(2, (max_size or len(data.values)) + 1):
        sets = list(one_per_column(allowed, size))
        space += len(sets)
        factors[size] = max(factors[size - 1], 2 ** (size - 1) * len(sets))
        for items in sets:
            count = data.count(items)
            if count < max(min_count, 1):
                continue
            p = itemset_p_value(data, items, data.all)
            if p * factors[size] > exact(alpha):
                continue
            if any(len(s) > 1 and is_redundant(data, s) for s in proper_subsets(items)):
                continue
            halves = [measures(count, *map(data.count, split), data.n) for split in splits(items)]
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
