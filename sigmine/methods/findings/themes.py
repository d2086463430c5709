"""Finds *themes*: many columns that all go together, as the answers to one scale of a survey do.

No column accounts for the others' links, so each pair would be a finding. Their correlations
betray the one hidden factor: each is about the product of two *loadings*.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.items.dataset import MISSING
from sigmine.methods.findings.evidence import Evidence
from sigmine.methods.findings.variables import Variables

FEWEST_MEMBERS = 5
MISFIT = 0.25  # how far a correlation may be from the product, as a share of that
NOISE = 3  # and further by this many standard errors
LEAST_OF_BEST = 0.6  # of a column's highest correlation, that it must have with some member
LEAST_LEFT = 0.4  # of a link between members, with any one column held fixed
BUDGET = 1e10  # rows times pairs of columns
ROWS_AT_ONCE = 4096


class Pair(NamedTuple):
    """A candidate of one item."""

    at: int
    item: int
    consequent: int


class Theme(NamedTuple):
    lead: int  # the candidate of its strongest pair
    variables: list[int]  # the lead's two first


def find_themes(variables: Variables, pairs: Sequence[Pair]) -> list[Theme]:
    """`pairs` has the strongest rule of each link between columns, strongest first."""
    if not (literals := _literals_to_compare(variables, pairs)):
        return []
    own = variables.of_literal[literals].tolist()
    place = {variable: at for at, variable in enumerate(own)}
    correlations = _correlations(variables, literals)
    noise = NOISE / math.sqrt(variables.index.rows)
    is_free, themes = np.ones(len(own), np.bool_), []
    seeds = [
        [place.get(each, -1) for each in variables.of_literal[ends].tolist()] for _, *ends in pairs
    ]
    linked = set(map(frozenset, seeds))
    for pair, seed in zip(pairs, seeds, strict=True):
        if min(seed) < 0 or not is_free[seed].all():
            continue
        members = _grow(correlations, seed, is_free, noise)
        core = members[:FEWEST_MEMBERS]
        if len(core) == FEWEST_MEMBERS and linked.issuperset(map(frozenset, combinations(core, 2))):
            is_free[members] = False
            if not _has_hub(variables, literals, correlations, core):
                themes.append(Theme(pair.at, [own[each] for each in members]))
    return themes


def _literals_to_compare(variables: Variables, pairs: Sequence[Pair]) -> list[int]:
    """For each column, as far as the budget goes, the literal that is in most of its links."""
    uses: dict[int, Counter[int]] = defaultdict(Counter)
    for literal in (each for pair in pairs for each in pair[1:]):
        uses[int(variables.of_literal[literal])][literal] += 1
    if sum(each.total() >= FEWEST_MEMBERS - 1 for each in uses.values()) < FEWEST_MEMBERS:
        return []
    most = math.isqrt(int(BUDGET / variables.index.rows))
    return [each.most_common(1)[0][0] for each in list(uses.values())[:most]]


def _correlations(variables: Variables, literals: list[int]) -> NDArray[np.float64]:
    """Of a cut column's ranges, or whether the literal holds. Sums of whole numbers are exact, and
    so alike in any order."""
    rows, scores = variables.index.rows, list[NDArray[np.generic]]()
    for literal in literals:
        column = variables.column(int(variables.of_literal[literal]))
        score = column.codes if column.is_cut else variables.holds(literal)
        is_known = column.codes != MISSING
        typical = np.rint(score[is_known].mean()).astype(score.dtype)
        scores.append(np.where(is_known, score, typical))
    products, sums = np.zeros((len(scores), len(scores))), np.zeros(len(scores))
    for start in range(0, rows, ROWS_AT_ONCE):
        block = np.array([each[start : start + ROWS_AT_ONCE] for each in scores], np.float64)
        products += block @ block.T
        sums += block.sum(axis=1)
    covariances: NDArray[np.float64] = products - np.outer(sums, sums) / rows
    spread = np.sqrt(np.maximum(covariances.diagonal(), 1e-9))
    np.fill_diagonal(covariances, 0)
    covariances /= np.outer(spread, spread)
    return covariances


def _grow(
    correlations: NDArray[np.float64], seed: list[int], is_free: NDArray[np.bool_], noise: float
) -> list[int]:
    """Add, one at a time, the column with the highest loading of those that fit."""
    members, is_open = [*seed], is_free.copy()
    least = LEAST_OF_BEST * np.abs(correlations).max(axis=1)
    while True:
        is_open[members] = False
        signs = np.sign(correlations[members, seed[0]] + (np.array(members) == seed[0]))
        seen = correlations[:, members] * signs
        loadings = np.abs(seen[members]).sum(axis=0) + 1e-9
        fitted = np.outer(seen.sum(axis=1), loadings / loadings.sum())
        fits = (np.abs(seen - fitted) <= MISFIT * np.abs(fitted) + noise).all(axis=1)
        fits &= is_open & (np.abs(seen).max(axis=1) >= least) & (np.abs(fitted[:, 0]) > noise)
        if not fits.any():
            return members
        members.append(int(np.argmax(np.abs(fitted[:, 0]).round(9) * fits)))


def _has_hub(
    variables: Variables, literals: list[int], correlations: NDArray[np.float64], core: list[int]
) -> bool:
    """Whether the factor is not hidden: some column accounts for a link among these members."""
    closeness = np.abs(correlations[:, core]).sum(axis=1).round(9)
    suspects = {*core, *np.argsort(-closeness, kind="stable")[:FEWEST_MEMBERS].tolist()}
    for one, other in zip(core, core[2:] + core[:2], strict=True):
        evidence = Evidence(variables, literals[one], [], literals[other])
        for each in suspects - {one, other}:
            if evidence.weakest([int(variables.of_literal[literals[each]])]).share < LEAST_LEFT:
                return True
    return False
