"""What `evaluate` and `apply` take from an earlier result."""

import os

import numpy as np
from numpy.typing import NDArray

from sigmine.errors import DataError, OptionError
from sigmine.items.literals import NO_LITERAL
from sigmine.methods.loading import load
from sigmine.methods.rules.arrays import Rules
from sigmine.methods.rules.result import RuleSet
from sigmine.results.base import Result

RuleSource = RuleSet | str | os.PathLike[str]


def load_rules(rules: RuleSource) -> RuleSet:
    """A rule set, or the one saved at a path."""
    if not isinstance(rules, Result | str | os.PathLike):
        kind = type(rules).__name__
        hint = " rules[frame] gives the rules that a data frame lists." * hasattr(rules, "columns")
        raise OptionError(
            f"The rules must be a result or the path of its JSON, not a {kind}.{hint}"
        )
    result = rules if isinstance(rules, Result) else load(rules)
    if not isinstance(result, RuleSet):
        raise DataError(f"{rules} holds {result.key}, not the rules of mine, holdout or evaluate.")
    return result


def standing_rules(saved: RuleSet) -> tuple[Rules, NDArray[np.int32]]:
    """The rules that were not rejected, and their positions in the result."""
    standing = np.ones(len(saved), np.bool_) if saved.accepted is None else saved.accepted
    rules = Rules(saved.rules.antecedents[standing], saved.rules.consequents[standing])
    return rules, np.flatnonzero(standing).astype(np.int32)


def items_of(literals: NDArray[np.int32], saved: RuleSet) -> NDArray[np.intp]:
    """The distinct items that these literals affirm or negate."""
    counts = np.bincount(literals[literals != NO_LITERAL], minlength=len(saved.names))
    return np.flatnonzero(counts.reshape(2, len(saved.names.items)).any(axis=0))
