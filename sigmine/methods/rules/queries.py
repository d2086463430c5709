"""Turns a user's settings into the exact query that a search takes."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.query import RuleQuery, exact, fewest_rows, rank_names
from sigmine.errors import OptionError
from sigmine.items.literals import LiteralNames
from sigmine.items.patterns import Literals, Mask
from sigmine.options.settings import SearchSettings
from sigmine.stats.space import count_rules
from sigmine.wording import option_name


def rule_sides(literals: Literals, settings: SearchSettings) -> tuple[Mask, Mask]:
    """The literals that may be in an antecedent, and those that may be a consequent."""
    remaining = literals.remaining(settings.exclude)

    def side(name: str, patterns: Sequence[str]) -> Mask:
        allowed = remaining & literals.side(name, patterns, settings.negate in (name, "both"))
        if patterns and not allowed.any():
            raise OptionError(
                f"Every item that {option_name(name)} names is excluded or holds in no row."
            )
        return allowed

    return side("lhs", settings.lhs), side("rhs", settings.rhs)


def rule_space(literals: Literals, sides: tuple[Mask, Mask], maxx: int) -> list[int]:
    return count_rules(literals.per_side(sides[0]), literals.per_column(sides[1]), maxx)


def rule_query(
    settings: SearchSettings,
    names: LiteralNames,
    sides: tuple[Mask, Mask],
    rows: int,
    log_critical: tuple[float, ...],
) -> RuleQuery:
    def limit(value: float | None) -> Fraction | None:
        return None if value is None else exact(value)

    return RuleQuery(
        in_antecedent=sides[0],
        in_consequent=sides[1],
        name_rank=_rank_literals(names, negated=settings.negate is not None),
        log_critical=log_critical,
        top=settings.top,
        by=settings.by,
        filter=settings.filter,
        min_count=fewest_rows(rows, settings.min_support, settings.min_count),
        min_antecedent_count=fewest_rows(rows, settings.min_coverage),
        min_confidence=limit(settings.min_confidence),
        min_lift=limit(settings.min_lift),
        min_leverage=limit(settings.min_leverage),
        m_estimate=exact(settings.m_estimate),
    )


def _rank_literals(names: LiteralNames, negated: bool) -> NDArray[np.int32]:
    if negated:
        return rank_names([*names.items, *map(names.prefix.__add__, names.items)])
    ranks = rank_names(names.items)
    return np.concatenate([ranks, ranks + len(ranks)])
