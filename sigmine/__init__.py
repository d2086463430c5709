"""Exact top-k association rules with a stated bound on the risk of a false one."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sigmine.errors import DataError, OptionError, ResourceError, SigmineError
from sigmine.version import __version__

if TYPE_CHECKING:
    from sigmine.methods.ctarone.result import Combination as Combination
    from sigmine.methods.ctarone.result import Combinations as Combinations
    from sigmine.methods.ctarone.run import ctarone as ctarone
    from sigmine.methods.explain import explain as explain
    from sigmine.methods.findings.result import Finding as Finding
    from sigmine.methods.findings.result import Findings as Findings
    from sigmine.methods.findings.run import findings as findings
    from sigmine.methods.inspect.run import Inspection as Inspection
    from sigmine.methods.inspect.run import inspect as inspect
    from sigmine.methods.itemsets.result import Itemset as Itemset
    from sigmine.methods.itemsets.result import ItemsetList as ItemsetList
    from sigmine.methods.itemsets.run import itemsets as itemsets
    from sigmine.methods.loading import load as load
    from sigmine.methods.rules.applied import Applied as Applied
    from sigmine.methods.rules.applied import ScoredRow as ScoredRow
    from sigmine.methods.rules.apply import apply as apply
    from sigmine.methods.rules.evaluate import evaluate as evaluate
    from sigmine.methods.rules.explanation import Explanation as Explanation
    from sigmine.methods.rules.holdout import holdout as holdout
    from sigmine.methods.rules.mine import mine as mine
    from sigmine.methods.rules.result import Rule as Rule
    from sigmine.methods.rules.result import RuleSet as RuleSet

# Each name is imported on first use, so that a command loads only what it runs.
_NAMES = {
    "ctarone.result": ("Combination", "Combinations"),
    "ctarone.run": ("ctarone",),
    "explain": ("explain",),
    "findings.result": ("Finding", "Findings"),
    "findings.run": ("findings",),
    "inspect.run": ("Inspection", "inspect"),
    "itemsets.result": ("Itemset", "ItemsetList"),
    "itemsets.run": ("itemsets",),
    "loading": ("load",),
    "rules.applied": ("Applied", "ScoredRow"),
    "rules.explanation": ("Explanation",),
    "rules.result": ("Rule", "RuleSet"),
    **{f"rules.{name}": (name,) for name in ("apply", "evaluate", "holdout", "mine")},
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}

__all__ = ["DataError", "OptionError", "ResourceError", "SigmineError", "__version__"]
__all__ += _MODULES


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sigmine' has no attribute {name!r}")
    return getattr(import_module(f"sigmine.methods.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
