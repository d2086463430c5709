"""Loads a result from its JSON."""

import codecs
import os
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from sigmine.errors import DataError, OptionError
from sigmine.methods.rules.result import RuleSet
from sigmine.results.base import Result, Run
from sigmine.results.fields import Fields
from sigmine.results.writable import FORMAT_VERSION


def load(path: str | os.PathLike[str]) -> Result[Any]:
    """The result that `save("result.json")` or `-o result.json` wrote."""
    members = _members(Path(path).expanduser())
    try:
        return _restore(members)
    except KeyError as error:
        raise DataError(f"{path} is damaged: it lacks {error}.") from error
    except (ValueError, TypeError, ArithmeticError, IndexError, RecursionError, DataError) as error:
        raise DataError(f"{path} is damaged: {str(error).rstrip('.')}.") from error


def load_rules(rules: str | os.PathLike[str] | RuleSet) -> RuleSet:
    """A rule set, or the one saved at a path."""
    if not isinstance(rules, Result | str | os.PathLike):
        raise OptionError(
            f"The rules must be a result or the path of its JSON, not a {type(rules).__name__}."
        )
    result = rules if isinstance(rules, Result) else load(rules)
    if not isinstance(result, RuleSet):
        raise DataError(f"{rules} holds {result.key}, not the rules of mine, holdout or evaluate.")
    return result


def result_class(command: str) -> type[Result[Any]]:
    """The type of what a mining command returns."""
    if command == "itemsets":
        from sigmine.methods.itemsets.result import ItemsetList

        return ItemsetList
    if command == "ctarone":
        from sigmine.methods.ctarone.result import Combinations

        return Combinations
    if command in ("mine", "holdout", "evaluate"):
        return RuleSet
    raise ValueError(f"the output of '{command}' is not a result that can be loaded")


def _members(path: Path) -> dict[str, msgspec.Raw]:
    """The members of the file's object, not yet parsed, once its version is known to be ours."""
    try:
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        members = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        version = msgspec.json.decode(members["format_version"], type=int)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (KeyError, ValueError, RecursionError) as error:
        reason = "it has no format_version" if isinstance(error, KeyError) else error
        raise DataError(
            f"{path} is damaged, or is not a JSON result of sigmine ({reason}). "
            "Save one with -o rules.json."
        ) from error
    if version != FORMAT_VERSION:
        raise DataError(
            f"{path} has format version {version}, and this sigmine reads version "
            f"{FORMAT_VERSION}.{' Upgrade sigmine to load it.' * (version > FORMAT_VERSION)}"
        )
    return members


def _restore(members: dict[str, msgspec.Raw]) -> Result[Any]:
    kind = result_class(msgspec.json.decode(members["command"], type=str))
    records = members.pop(kind.key)
    document = {name: msgspec.json.decode(value) for name, value in members.items()}
    run = msgspec.convert([document[name] for name in Run._fields], Run)
    if not isinstance(run.data["rows"], int) or run.data["rows"] < 1:
        raise ValueError("its number of rows is impossible")
    types = get_type_hints(kind.record)
    stored = {name: types[name] for name in kind.stored or types}
    result = kind._restore(run, document, Fields(records, stored | {"log10_p_adjusted": float}))
    result.summary()  # reads the settings and figures, so that a missing one is reported now
    return result
