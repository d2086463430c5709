"""Exact top-k association rules with a stated bound on the risk of a false one."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sigmine.errors import DataError, OptionError, ResourceError, SigmineError
from sigmine.version import __version__

if TYPE_CHECKING:
    from sigmine.api.apply import apply
    from sigmine.api.ctarone import ctarone
    from sigmine.api.evaluate import evaluate
    from sigmine.api.explain import explain
    from sigmine.api.holdout import holdout
    from sigmine.api.inspect import Inspection, inspect
    from sigmine.api.itemsets import itemsets
    from sigmine.api.mine import mine
    from sigmine.results.applied import Applied, ScoredRow
    from sigmine.results.ctarone import Combination, Combinations
    from sigmine.results.explanation import Explanation
    from sigmine.results.itemsets import Itemset, ItemsetList
    from sigmine.results.rules import Rule, RuleSet
    from sigmine.results.saved import load

# Each name is imported on first use, so that a command loads only what it runs.
_MODULES = {
    "apply": "api.apply",
    "ctarone": "api.ctarone",
    "evaluate": "api.evaluate",
    "explain": "api.explain",
    "holdout": "api.holdout",
    "inspect": "api.inspect",
    "itemsets": "api.itemsets",
    "load": "results.saved",
    "mine": "api.mine",
    "Applied": "results.applied",
    "Combination": "results.ctarone",
    "Combinations": "results.ctarone",
    "Explanation": "results.explanation",
    "Inspection": "api.inspect",
    "Itemset": "results.itemsets",
    "ItemsetList": "results.itemsets",
    "Rule": "results.rules",
    "RuleSet": "results.rules",
    "ScoredRow": "results.applied",
}

__all__ = [
    "Applied",
    "Combination",
    "Combinations",
    "DataError",
    "Explanation",
    "Inspection",
    "Itemset",
    "ItemsetList",
    "OptionError",
    "ResourceError",
    "Rule",
    "RuleSet",
    "ScoredRow",
    "SigmineError",
    "__version__",
    "apply",
    "ctarone",
    "evaluate",
    "explain",
    "holdout",
    "inspect",
    "itemsets",
    "load",
    "mine",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sigmine' has no attribute {name!r}")
    return getattr(import_module(f"sigmine.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
