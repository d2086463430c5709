"""What `evaluate` and `apply` take from an earlier result."""

import os

import numpy as np
from numpy.typing import NDArray

from sigmine.items.literals import NO_LITERAL
from sigmine.methods.rules.arrays import Rules
from sigmine.methods.rules.result import RuleSet

RuleSource = RuleSet | str | os.PathLike[str]


def standing_rules(saved: RuleSet) -> tuple[Rules, NDArray[np.int32]]:
    """The rules that were not rejected, and their positions in the result."""
    standing = np.ones(len(saved), np.bool_) if saved.accepted is None else saved.accepted
    rules = Rules(saved.rules.antecedents[standing], saved.rules.consequents[standing])
    return rules, np.flatnonzero(standing).astype(np.int32)


def items_of(literals: NDArray[np.int32], saved: RuleSet) -> NDArray[np.intp]:
    """The distinct items that these literals affirm or negate."""
    counts = np.bincount(literals[literals != NO_LITERAL], minlength=len(saved.names))
    return np.flatnonzero(counts.reshape(2, len(saved.names.items)).any(axis=0))
