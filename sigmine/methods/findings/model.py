"""What the findings so far predict of one consequent: a logistic model, with a term for each."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from sigmine.methods.findings.covers import rows_with, sum_over
from sigmine.methods.findings.variables import Variables, refined

Floats = NDArray[np.float64]

UNIT = 2**24  # a row's residual and weight are whole multiples of 1 / UNIT
RIDGE = 0.01  # keeps a term with no exceptions finite


class Model:
    """It is fitted to *patterns*: the rows that agree in their stratum and in every term."""

    def __init__(
        self, variables: Variables, consequent: int, terms: Sequence[Sequence[int]]
    ) -> None:
        index, strata, self._variables = variables.index, variables.strata, variables
        covers = list(map(variables.cover, terms))
        self._patterns = reduce(refined, covers, strata)
        samples = np.empty(self._patterns.max() + 1, np.intp)
        samples[self._patterns] = np.arange(index.rows)
        self._design = np.column_stack([np.ones(len(samples)), *(c[samples] for c in covers)])

        self._known = variables.known([int(variables.of_literal[consequent])])
        holds = variables.holds(consequent)
        rows, hits = (np.bincount(self._patterns, each) for each in (self._known, holds))
        in_stratum = (np.bincount(strata[samples], each) + 0.5 for each in (hits, rows - hits))
        offsets = np.log(np.divide(*in_stratum))[strata[samples]]
        chances = self._fit(rows, hits, offsets)
        self._weights = chances * (1 - chances)
        whole = np.rint(UNIT * np.column_stack([-chances, self._weights])).astype(np.int32)
        self._values = whole[self._patterns] * self._known[:, None]
        self._values[:, 0] += np.int32(UNIT) * holds
        self._total_weight = float(self._values[:, 1].sum(dtype=np.int64)) / UNIT

    def rough_gains(self, antecedents: NDArray[np.int32]) -> tuple[Floats, Floats]:
        """Each antecedent's rows with the consequent beyond the model's, and a lower bound on what
        a term for it would gain."""
        excess, weight = sum_over(self._variables.index, antecedents, self._values).T / UNIT
        return excess, _gain(excess, weight * (1 - weight / max(self._total_weight, 1e-9)))

    def gain(self, antecedent: Sequence[int], excess: float) -> float:
        """The same, when the other terms may give way to it."""
        rows = rows_with(self._variables.index, antecedent)
        weights = self._weights * np.bincount(
            self._patterns[rows], self._known[rows], len(self._weights)
        )
        shared = weights @ self._design
        variance = weights.sum() - shared @ np.linalg.solve(self._information, shared)
        return float(_gain(np.array(excess), variance))

    def _fit(self, rows: NDArray[np.number], hits: NDArray[np.number], offsets: Floats) -> Floats:
        """By Newton's method, with steps short enough not to overshoot."""
        coefficients = np.zeros(self._design.shape[1])
        for _ in range(50):
            chances: Floats = 1 / (1 + np.exp(-offsets - self._design @ coefficients))
            weighted = self._design.T * (rows * chances * (1 - chances))
            self._information = weighted @ self._design + RIDGE * np.eye(len(coefficients))
            slope = (hits - rows * chances) @ self._design - RIDGE * coefficients
            step = np.linalg.solve(self._information, slope)
            if (longest := np.abs(step).max()) < 1e-6:
                break
            coefficients += step / max(longest / 2, 1)
        return chances


def _gain(excess: Floats, variance: Floats) -> Floats:
    """About twice the rise in log likelihood. The score statistic would flatter rare rules.
    Rounded, so that equal gains tie on any processor."""
    excess, variance = np.maximum(excess, 0), np.maximum(variance, 1e-3)
    gain = 2 * ((variance + excess) * np.log1p(excess / variance) - excess)
    return np.asarray(gain, np.float32).astype(np.float64)
