"""Measures, effect sizes and confidence intervals of rules, from their counts.

A ratio with a zero denominator is infinite, or NaN if its numerator is zero too.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]
Interval = tuple[Values, Values]

MEASURES = ("support", "coverage", "confidence", "lift", "leverage")


class Tables:
    """Each rule's counts among `rows` rows, of which `known` have a known consequent.

    Odds and risk ratios are of this table, on the `complete` rows, where all the rule's columns
    are known. A row with an unknown antecedent belongs on neither of its lines.

                     consequent   no consequent
    antecedent            a             b
    no antecedent         c             d
    """

    def __init__(
        self,
        count: ArrayLike,
        antecedent_count: ArrayLike,
        consequent_count: ArrayLike,
        rows: int,
        known: ArrayLike | None = None,
        complete: ArrayLike | None = None,
        complete_consequent: ArrayLike | None = None,
    ) -> None:
        self.rows = rows
        counts = np.broadcast_arrays(
            count, antecedent_count, consequent_count, rows if known is None else known
        )
        self.a, self.nx, self.ny, self.k = (np.asarray(each, np.int64) for each in counts)
        total = self.k if complete is None else np.asarray(complete)
        hits = self.ny if complete_consequent is None else np.asarray(complete_consequent)
        self.b, self.c = self.nx - self.a, hits - self.a
        self.d = total - self.nx - self.c

    def fraction(self, name: str) -> tuple[ArrayLike, ArrayLike]:
        """The whole numerator and denominator of a measure."""
        a, nx, ny, k, n = self.a, self.nx, self.ny, self.k, self.rows
        if name in ("support", "coverage"):
            return (a if name == "support" else nx), n
        if name == "confidence":
            return a, nx
        return (a * k, nx * ny) if name == "lift" else (a * k - nx * ny, k * n)

    def measure(self, name: str, m: float = 0) -> Values:
        """One of `MEASURES`, or its m-estimate."""
        if not m:
            return _ratio(*self.fraction(name))
        return self.m_confidence(m) if name == "confidence" else self.m_lift(m)

    def adjusted(self, name: str, expected: Values) -> Values:
        """Lift or leverage against the counts that the strata would give by themselves."""
        return _ratio(self.a, expected) if name == "lift" else _ratio(self.a - expected, self.rows)

    def m_confidence(self, m: float) -> Values:
        """Confidence after adding m rows that hold the consequent at its overall rate."""
        return _ratio(self.a + _ratio(m * self.ny, self.k), self.nx + m)

    def m_lift(self, m: float) -> Values:
        return _ratio(self.m_confidence(m) * self.k, self.ny)

    def odds_ratio(self) -> Values:
        return _ratio(self.a * self.d, self.b * self.c)

    def risk_ratio(self) -> Values:
        return _ratio(self.a * (self.c + self.d), self.c * self.nx)

    def conviction(self) -> Values:
        return _ratio(self.nx * (self.k - self.ny), self.k * self.b)

    def differs_from(self, other: "Tables", level: float) -> NDArray[np.bool_]:
        """Where two confidences differ by more than chance, in a z-test with Yates's correction,
        and by enough to matter: their odds are a quarter apart."""
        mine, theirs = self.measure("confidence"), other.measure("confidence")
        pooled = _ratio(self.a + other.a, self.nx + other.nx)
        weight = 1 / np.maximum(self.nx, 1) + 1 / np.maximum(other.nx, 1)
        z = _ratio(
            abs(mine - theirs) - weight / 2, np.sqrt(pooled * (1 - pooled)) * np.sqrt(weight)
        )
        odds = _ratio(self.a * other.b, self.b * other.a)
        return (z > _two_sided_z(level)) & ((odds >= 1.25) | (odds <= 1 / 1.25))

    def confidence_interval(self, level: float) -> Interval:
        """Wilson's score interval."""
        z = _two_sided_z(level)
        centre = self.a + z * z / 2
        spread = z * np.sqrt(_ratio(self.a * self.b, self.nx) + z * z / 4)
        low, high = (
            _ratio(centre - spread, self.nx + z * z),
            _ratio(centre + spread, self.nx + z * z),
        )
        confidence = self.measure("confidence")
        return np.clip(low, 0, confidence), np.clip(high, confidence, 1)

    def odds_ratio_interval(self, level: float) -> Interval:
        """Woolf's logit interval."""
        a, b, c, d = self._padded(self.a * self.d == 0, self.b * self.c == 0)
        variance = 1 / a + 1 / b + 1 / c + 1 / d
        return _log_interval(self.odds_ratio(), a * d / (b * c), variance, level)

    def risk_ratio_interval(self, level: float) -> Interval:
        """Katz's log interval."""
        a, b, c, d = self._padded(self.a == 0, self.c == 0, self.b + self.d == 0)
        variance = _ratio(b, a * (a + b)) + _ratio(d, c * (c + d))
        return _log_interval(self.risk_ratio(), _ratio(a * (c + d), c * (a + b)), variance, level)

    def _padded(self, *degenerate: NDArray[np.bool_]) -> list[Values]:
        """The cells, with a half added to each where an empty one would void the interval."""
        half = np.logical_or.reduce(degenerate) / 2
        return [cell + half for cell in (self.a, self.b, self.c, self.d)]


def _ratio(numerator: ArrayLike, denominator: ArrayLike) -> Values:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.true_divide(numerator, denominator), dtype=np.float64)


def _log_interval(estimate: Values, centre: Values, variance: Values, level: float) -> Interval:
    """A normal interval on the log scale, stretched to an estimate of zero or infinity."""
    factor = np.exp(_two_sided_z(level) * np.sqrt(variance))
    return np.minimum(centre / factor, estimate), np.maximum(centre * factor, estimate)


def _two_sided_z(level: float) -> float:
    from statistics import NormalDist  # only holdout results need it, and it slows the start

    tail = max((1 - level) / 2, np.finfo(float).epsneg / 2)  # a tiny alpha rounds the level to 1
    return -NormalDist().inv_cdf(float(tail))
