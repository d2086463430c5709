"""The searches against unpruned enumeration, on data too wide for the exact oracle.

These cases fill several vector blocks, mix dense and sparse covers, pair lanes as twins, negate
rare items, and split roots into shares.
"""

import os
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from sigmine.engine import sweeps
from sigmine.engine.index import Index
from sigmine.engine.query import RuleQuery
from sigmine.items.dataset import FIRST_VALUE, Baskets, CodedColumn, Dataset
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import Rules
from sigmine.methods.rules.search import find_rules, measure_rules
from sigmine.parallel.runner import ThreadRunner

SEEDS = int(os.environ.get("SIGMINE_TEST_SEEDS", 400))
MAXX = 3


def from_baskets(baskets, items):
    cells = Baskets(np.cumsum([0, *map(len, baskets)]), np.int32([i for b in baskets for i in b]))
    return baskets, Dataset(len(baskets), [str(i) for i in range(items)], cells)


def related_flags(rng, rows, items, least, most):
    held = rng.random((rows, items)) < rng.uniform(least, most, items)
    for item in range(4, items, 2):
        one, other = held[:, rng.choice(item, 2, replace=False)].T
        follows = rng.random(rows) < rng.choice([0.5, 0.9, 1])
        held[follows, item] = rng.choice([one & other, one | other, one ^ other, one])[follows]
    return held


def dense_baskets(rng):
    held = related_flags(rng, 400, 22, 0.05, 0.97)
    return from_baskets([tuple(np.flatnonzero(row).tolist()) for row in held], 22)


def mostly_two_valued_table(rng):
    values = related_flags(rng, 250, 13, 0.25, 0.75).astype(np.uint8)
    values[:, -1] += values[:, 0]
    firsts = range(0, 26, 2)
    columns = tuple(
        CodedColumn(str(first), range(first, first + cells.max() + 1), FIRST_VALUE + cells)
        for first, cells in zip(firsts, values.T, strict=True)
    )
    baskets = list(map(tuple, (values + firsts).tolist()))
    return baskets, Dataset(250, [str(i) for i in range(columns[-1].items.stop)], None, columns)


def baskets_with_exceptions(rng):
    """Common items that follow one another, unless one of the rare items is there."""
    rare = rng.random((500, 7)) < rng.uniform(0.004, 0.08, 7)
    common = related_flags(rng, 500, 5, 0.1, 0.8)
    for item in range(5):
        common[rare[:, rng.choice(7, 3)].any(axis=1), item] = rng.random() < 0.3
    return from_baskets([tuple(np.flatnonzero(row).tolist()) for row in np.c_[common, rare]], 12)


def sparse_baskets(rng):
    rows, items = 4000, 900
    weights = 1 / np.arange(1, items + 1)
    draws = rng.choice(items, (rows, 4), p=weights / weights.sum())
    baskets = [set(row[: rng.integers(1, 5)].tolist()) for row in draws]
    for _ in range(12):
        bundle = rng.choice(rng.choice([12, 100, items]), 4, replace=False)
        for row in rng.choice(rows, rng.integers(5, 80)):
            baskets[row] = {*bundle[rng.random(4) < 0.8].tolist(), min(baskets[row])}
    return from_baskets([tuple(sorted(basket)) for basket in baskets], items)


@cache
def enumerated(seed):
    """An index, the count of every itemset that occurs, and every rule that holds, measured."""
    kinds = (dense_baskets, sparse_baskets, mostly_two_valued_table, baskets_with_exceptions)
    generate = kinds[seed % len(kinds)]
    baskets, dataset = generate(np.random.default_rng(seed))
    index = Index(dataset)
    if generate is baskets_with_exceptions:
        baskets = [
            (*b, *(index.items + i for i in range(index.items) if i not in b)) for b in baskets
        ]
    counts = Counter(s for b in baskets for size in range(MAXX + 2) for s in combinations(b, size))
    rules = [(s[:at] + s[at + 1 :], y) for s in counts if len(s) > 1 for at, y in enumerate(s)]
    padded = np.int32([x + (NO_LITERAL,) * (MAXX - len(x)) for x, _ in rules])
    with ThreadRunner() as runner:
        measured = measure_rules(index, Rules(padded, np.int32([y for _, y in rules])), runner)
    facts = []
    for x, y in rules:
        count, cover = counts[tuple(sorted((*x, y)))], counts[x]
        subsets = [s for size in range(len(x)) for s in combinations(x, size)]
        productive = all(
            count * counts[s] > counts[tuple(sorted((*s, y)))] * cover for s in subsets
        )
        nonredundant = all(counts[s] > cover for s in subsets)
        facts.append((count, cover, counts[y,], len(x), productive, nonredundant))
    return index, measured, np.array(facts).T


def random_query(rng, items, has_negations):
    def side(share):
        negated = share if has_negations and rng.random() < 0.7 else 0
        return np.array([rng.random() < chance for chance in [share] * items + [negated] * items])

    by = rng.choice(["leverage", "lift", "confidence", "support", "coverage", "p"])
    return RuleQuery(
        in_antecedent=side(rng.choice([1, 1, 0.6])),
        in_consequent=side(rng.choice([1, 1, 0.5, 0.1])),
        name_rank=np.arange(2 * items, dtype=np.int32),
        log_critical=tuple(-rng.choice([1.0, 3.0, 8.0, 20.0]) - size for size in range(MAXX)),
        top=rng.choice([1, 10, 100, 1000, None]),
        by=by,
        filter=rng.choice(["significant", "significant", "productive", "nonredundant", "none"]),
        min_count=rng.choice([1, 1, 3]),
        min_confidence=rng.choice([None, None, None, Fraction(1, 2)]),
        m_estimate=Fraction(rng.choice([0, 2]) if by in ("lift", "confidence") else 0),
    )


def unpruned(query, rows, rules, facts):
    """The places of the rules that the query asks for, in order."""
    count, cover, total, length, productive, nonredundant = facts
    allowed = query.in_antecedent[rules.antecedents] | (rules.antecedents == NO_LITERAL)
    kept = allowed.all(axis=1) & query.in_consequent[rules.consequents] & (count >= query.min_count)
    kept &= count >= cover * float(query.min_confidence or 0)
    kept &= {
        "significant": rules.log_p <= np.array(query.log_critical)[length - 1],
        "productive": productive > 0,
        "nonredundant": nonredundant > 0,
        "none": True,
    }[query.filter]
    m = int(query.m_estimate)
    score = {  # one division of small integers each, so that equal ratios give equal floats
        "leverage": count * rows - cover * total,
        "lift": (count * rows + m * total) / ((cover + m) * total),
        "confidence": (count * rows + m * total) / (cover + m),
        "support": count,
        "coverage": cover,
        "p": -rules.log_p,
    }[query.by]
    places = np.flatnonzero(kept)
    keys = [rules.consequents, *rules.antecedents.T[::-1], length, -count, -score]
    return places[np.lexsort([key[places] for key in keys])][: query.top]


@pytest.mark.usefixtures("any_layout")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_pruning_loses_no_rule(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(sweeps, "SMALLEST_TASK", rng.choice([1, sweeps.SMALLEST_TASK]))
    monkeypatch.setenv("SIGMINE_KERNELS", rng.choice(["portable", "popcnt", "avx2", "avx512"]))
    indexed, rules, facts = enumerated(seed % max(8, SEEDS // 100))
    index = Index(indexed.dataset)
    query = random_query(rng, index.items, rules.consequents.max() >= index.items)
    with ThreadRunner(rng.choice([1, 3])) as runner:
        found, complete = find_rules(index, query, runner)

    expected = unpruned(query, index.rows, rules, facts)
    assert complete
    assert found.log_p == pytest.approx(rules.log_p[expected], rel=1e-9, abs=1e-9)
    if query.by != "p":  # p-values that differ only by rounding may come in either order
        width = found.antecedents.shape[1]
        assert np.array_equal(found.antecedents, rules.antecedents[expected, :width])
        assert np.array_equal(found.consequents, rules.consequents[expected])
        assert np.array_equal([found.count, found.antecedent_count], facts[:2, expected])
