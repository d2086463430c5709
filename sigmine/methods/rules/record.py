"""One rule, as a user sees it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """One rule. The fields that default to None come only from the commands that give them."""

    antecedent: tuple[str, ...]
    consequent: str
    count: int
    antecedent_count: int
    consequent_count: int
    support: float
    coverage: float
    confidence: float
    lift: float
    leverage: float
    p_value: float
    p_adjusted: float
    log10_p: float
    odds_ratio: float
    risk_ratio: float
    conviction: float
    known_count: int
    m_confidence: float | None = None
    m_lift: float | None = None
    accepted: bool | None = None
    explore_confidence: float | None = None
    confidence_low: float | None = None
    confidence_high: float | None = None
    odds_ratio_low: float | None = None
    odds_ratio_high: float | None = None
    risk_ratio_low: float | None = None
    risk_ratio_high: float | None = None
    interval_level: float | None = None
    saved_confidence: float | None = None
    changed: bool | None = None
    expected_count: float | None = None
    adjusted_lift: float | None = None
    adjusted_leverage: float | None = None
    adjusted_odds_ratio: float | None = None
    group_count: int | None = None

    def __str__(self) -> str:
        return f"{' & '.join(self.antecedent)} -> {self.consequent}"
