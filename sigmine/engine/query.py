"""What a search is asked for, with names resolved to numbers and alpha to critical values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sigmine.options.choices import Filter, Measure

_SIMPLE_DENOMINATOR = 10**7


@dataclass(frozen=True, eq=False, repr=False)
class RuleQuery:
    """The top rules under these limits. Arrays have one entry for each literal."""

    in_antecedent: NDArray[np.bool_]
    in_consequent: NDArray[np.bool_]
    name_rank: NDArray[np.int32]  # the literal's place among the sorted names; breaks ties
    # Natural log of the critical value for 1, 2, ... maxx antecedent items.
    log_critical: tuple[float, ...]
    top: int | None
    by: Measure
    filter: Filter
    # Fractions, so that a rule exactly on a limit meets it.
    min_count: int = 1
    min_antecedent_count: int = 1
    min_confidence: Fraction | None = None
    min_lift: Fraction | None = None
    min_leverage: Fraction | None = None
    m_estimate: Fraction = Fraction(0)
    shortest: int = 1  # the fewest items in an antecedent
    by_shape: bool = True  # list only the best of the rules that differ in their cut points
    on_known_rows: bool = True  # measure on the rows where the consequent's column is known

    @property
    def maxx(self) -> int:
        return len(self.log_critical)


@dataclass(frozen=True, eq=False, repr=False)
class ItemsetQuery:
    """The top productive, non-redundant itemsets. Arrays have one entry for each item."""

    allowed: NDArray[np.bool_]
    name_rank: NDArray[np.int32]
    # Natural log of the critical value for 2, 3, ... items, up to the largest size wanted.
    log_critical: tuple[float, ...]
    top: int | None
    by: Literal["leverage", "lift"]
    min_count: int = 1


def exact(limit: float) -> Fraction:
    """The number that was meant: 7/25 for 0.28, and 5/6 for the float nearest to 5/6."""
    simple = Fraction(limit).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if float(simple) == limit else Fraction(repr(limit))


def fewest_rows(rows: int, share: float | None, count: int = 1) -> int:
    """The smallest count that meets a limit on its share of the rows and one on itself."""
    by_share = math.ceil(exact(share) * rows) if share else 0
    return min(max(by_share, count, 1), rows + 1)


def rank_names(names: Sequence[str]) -> NDArray[np.int32]:
    """Each name's place in sorted order."""
    ranks = np.empty(len(names), np.int32)
    ranks[sorted(range(len(names)), key=names.__getitem__)] = np.arange(len(names))
    return ranks
