"""`load`: the result that a command saved as JSON."""

import os
from pkgutil import resolve_name
from typing import Any

from sigmine.results.base import Result
from sigmine.results.saved import read_result

_RESULTS = {
    "findings": "findings.result:Findings",
    "mine": "rules.mined:MinedRules",
    "holdout": "rules.tested:HoldoutRules",
    "evaluate": "rules.tested:TestedRules",
    "itemsets": "itemsets.result:ItemsetList",
    "ctarone": "ctarone.result:Combinations",
}


def load(path: str | os.PathLike[str]) -> Result[Any]:
    """The result that `save("result.json")` or `-o result.json` wrote."""
    return read_result(path, result_class)


def result_class(command: str) -> type[Result[Any]]:
    """The type of what a mining command returns."""
    if command not in _RESULTS:
        raise ValueError(f"the output of '{command}' is not a result that can be loaded")
    kind: type[Result[Any]] = resolve_name(f"sigmine.methods.{_RESULTS[command]}")
    return kind
