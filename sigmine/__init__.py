"""Exact top-k association rules with a stated bound on the risk of a false one."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sigmine.errors import DataError, OptionError, ResourceError, SigmineError
from sigmine.version import __version__

if TYPE_CHECKING:
    from sigmine.methods.ctarone.result import Combination, Combinations
    from sigmine.methods.ctarone.run import ctarone
    from sigmine.methods.inspect.run import Inspection, inspect
    from sigmine.methods.itemsets.result import Itemset, ItemsetList
    from sigmine.methods.itemsets.run import itemsets
    from sigmine.methods.rules.applied import Applied, ScoredRow
    from sigmine.methods.rules.apply import apply
    from sigmine.methods.rules.evaluate import evaluate
    from sigmine.methods.rules.explain import explain
    from sigmine.methods.rules.explanation import Explanation
    from sigmine.methods.rules.holdout import holdout
    from sigmine.methods.rules.mine import mine
    from sigmine.methods.rules.result import Rule, RuleSet
    from sigmine.results.saved import load

# Each name is imported on first use, so that a command loads only what it runs.
_MODULES = {
    "apply": "methods.rules.apply",
    "ctarone": "methods.ctarone.run",
    "evaluate": "methods.rules.evaluate",
    "explain": "methods.rules.explain",
    "holdout": "methods.rules.holdout",
    "inspect": "methods.inspect.run",
    "itemsets": "methods.itemsets.run",
    "load": "results.saved",
    "mine": "methods.rules.mine",
    "Applied": "methods.rules.applied",
    "Combination": "methods.ctarone.result",
    "Combinations": "methods.ctarone.result",
    "Explanation": "methods.rules.explanation",
    "Inspection": "methods.inspect.run",
    "Itemset": "methods.itemsets.result",
    "ItemsetList": "methods.itemsets.result",
    "Rule": "methods.rules.result",
    "RuleSet": "methods.rules.result",
    "ScoredRow": "methods.rules.applied",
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
