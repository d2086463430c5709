"""Gathers the significant rules to choose from, within a budget that depends on counts alone."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index
from sigmine.engine.query import RuleQuery
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import MeasuredRules
from sigmine.methods.rules.search import find_rules
from sigmine.parallel.runner import Runner

# Rules times rows, for each length of rule. One core counts some 100 billion a second.
PAIR_BUDGET = 1e12
LONGER_BUDGET = 4e10
ROWS_OF_OVERHEAD = 2000  # what a rule costs apart from its rows
RULES_PER_ANTECEDENT = 16  # what an antecedent costs, however few the consequents

# The most significant rules of each length, for each finding that is asked for.
PAIRS_OF_VALUES, PAIRS_OF_BASKET_ITEMS, LONGER_RULES = 250, 50, 40
CUT_VARIANTS = 5000
CROWDED = 40  # candidates of one item that hold a column
FEWEST_FINDINGS = 20  # a shorter list is the start of this one


class Candidates(NamedTuple):
    """Strongest first."""

    rules: MeasuredRules
    strength: NDArray[np.float64]
    searched_items: list[int]  # for each length, where the budget narrowed it; else 0
    is_exhaustive: bool  # whether these are all that the search found
    complete: bool


def gather(
    index: Index, query: RuleQuery, findings: int, runner: Runner, every_cut: bool
) -> Candidates:
    """With `every_cut`, short rules come at each cut point, and not only at their best."""
    parts: list[MeasuredRules] = []
    searched, is_exhaustive, complete = [], True, True
    order = _by_promise(index, query, None)
    for length in range(1, query.maxx + 1):
        each = PAIRS_OF_BASKET_ITEMS if index.dataset.baskets else PAIRS_OF_VALUES
        top = max(findings, FEWEST_FINDINGS) * (each if length == 1 else LONGER_RULES)
        narrowed, kept = _within_budget(index, query, order, length)
        narrowed = replace(narrowed, top=top, by="p")
        rules, complete = find_rules(index, narrowed, runner)
        parts.append(rules)
        searched.append(kept)
        is_exhaustive &= len(rules) < top
        if complete and every_cut and index.has_cuts and length <= 2:
            variants = replace(narrowed, by_shape=False, top=CUT_VARIANTS)
            more, complete = find_rules(index, variants, runner)
            parts.append(more)
        elif complete and length == 1 and len(rules) == top and not index.dataset.baskets:
            more, complete = find_rules(index, _without_crowded(index, narrowed, rules), runner)
            parts.append(more)
        if not complete:
            break
        if length == 1:
            order = _by_promise(index, query, rules)
    rules = _joined(parts)
    strength = strengths(rules, index.rows)
    # Of a table's four corners, and a rule's two directions, the most striking goes first.
    confidence = rules.count / rules.antecedent_count
    best = np.lexsort((-confidence, rules.antecedent_count * rules.consequent_count, -strength))
    return Candidates(rules.take(best), strength[best], searched, is_exhaustive, complete)


def _without_crowded(index: Index, query: RuleQuery, pairs: MeasuredRules) -> RuleQuery:
    """The pairs of many columns that all go together can fill the list, and hide all else."""
    columns = np.tile(index.dataset.item_columns, 2)
    ends = columns[np.append(pairs.antecedents[:, 0], pairs.consequents)]
    is_free = np.bincount(ends, minlength=columns.max() + 1)[columns] < CROWDED
    sides = query.in_antecedent & is_free, query.in_consequent & is_free
    return replace(query, in_antecedent=sides[0], in_consequent=sides[1])


def pairs_within_budget(index: Index, query: RuleQuery) -> RuleQuery:
    return _within_budget(index, query, _by_promise(index, query, None), 1)[0]


def strengths(rules: MeasuredRules, rows: int) -> NDArray[np.float64]:
    """The G statistic of each rule's table, less what strata account for: twice the information
    that one side gives about the other, over all rows."""
    known = rows if rules.known_count is None else rules.known_count
    a, nx, ny = rules.count, rules.antecedent_count, rules.consequent_count
    expected = nx * ny / known
    if rules.expected_count is not None:
        expected = np.maximum(expected, rules.expected_count)
    cells = np.array([a, nx - a, ny - a, known - nx - ny + a])
    by_chance = cells - (a - expected) * np.array([[1], [-1], [-1], [1]])
    terms = cells * np.log(np.maximum(cells, 1) / np.maximum(by_chance, 1e-9))
    # Rounded, so that mirror images tie on any processor.
    return np.asarray(2 * terms.sum(axis=0), np.float32).astype(np.float64)


def _by_promise(index: Index, query: RuleQuery, pairs: MeasuredRules | None) -> NDArray[np.intp]:
    """The literals in the order that the budget is spent on them.

    Each column's most even split comes first, since causes that act only together show nothing
    alone. Then the columns take turns, each with its literal of the strongest pair.
    """
    totals = index.literal_counts()
    literals = np.flatnonzero((query.in_antecedent | query.in_consequent) & (totals > 0))
    promise = np.zeros(len(totals))
    if pairs is not None:
        for side in (pairs.antecedents[:, 0], pairs.consequents):
            np.maximum.at(promise, side, strengths(pairs, index.rows))
    unevenness = np.abs(2 * totals.astype(np.int64) - index.known_counts())[literals]
    columns, names = index.dataset.item_columns[literals % index.items], query.name_rank[literals]
    is_uneven = _turns(columns, names, unevenness) >= 2
    turns = _turns(columns, names, unevenness, -promise[literals], is_uneven) // 2
    return literals[np.lexsort((names, unevenness, -promise[literals], turns))]


def _turns(columns: NDArray[np.int32], *keys: NDArray[np.generic]) -> NDArray[np.intp]:
    """Each literal's place within its column, sorted by the last key first."""
    order = np.lexsort((*keys, columns))
    turns = np.empty(len(order), np.intp)
    turns[order] = np.arange(len(order)) - columns[order].searchsorted(columns[order])
    return turns


def _within_budget(
    index: Index, query: RuleQuery, order: NDArray[np.intp], length: int
) -> tuple[RuleQuery, int]:
    """The query for rules of this length, and how many literals it keeps if that is not all."""
    rows = index.rows + ROWS_OF_OVERHEAD
    is_antecedent, is_consequent = query.in_antecedent[order], query.in_consequent[order]
    sides = query.in_antecedent.copy(), query.in_consequent.copy()
    if length == 1:  # sparse rows are read, at a cost that does not grow with the items
        by_bits = is_consequent.cumsum() * float(is_antecedent.sum()) * rows
        by_rows = (index.literal_counts()[order] * is_consequent).cumsum() * index.row_cost * 50
        kept = max(int(np.count_nonzero(np.minimum(by_bits, by_rows) <= PAIR_BUDGET)), 2)
        sides[1][order[kept:]] = False
    else:
        antecedents = is_antecedent.cumsum() ** float(length) / math.factorial(length)
        work = antecedents * (is_consequent.cumsum() + RULES_PER_ANTECEDENT) * rows
        kept = int(np.count_nonzero(work <= LONGER_BUDGET))
        sides[0][order[kept:]] = False
        if is_consequent.sum() > RULES_PER_ANTECEDENT:
            sides[1][order[kept:]] = False
    is_whole = (sides[0][order] == is_antecedent).all() and (sides[1][order] == is_consequent).all()
    narrowed = replace(query, in_antecedent=sides[0], in_consequent=sides[1], shortest=length)
    return replace(narrowed, log_critical=query.log_critical[:length]), 0 if is_whole else kept


def _joined(parts: list[MeasuredRules]) -> MeasuredRules:
    """In their order, each rule once."""
    width = max(part.antecedents.shape[1] for part in parts)
    antecedents = np.full((sum(map(len, parts)), width), NO_LITERAL, np.int32)
    start = 0
    for part in parts:
        antecedents[start : start + len(part), : part.antecedents.shape[1]] = part.antecedents
        start += len(part)
    fields = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name, values in vars(parts[0]).items()
        if values is not None and name != "antecedents"
    }
    literals = np.column_stack([antecedents, fields["consequents"]])
    firsts = np.unique(literals.view(f"V{4 * (width + 1)}"), return_index=True)[1]
    return MeasuredRules(antecedents, **fields).take(np.sort(firsts))
