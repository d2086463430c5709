"""Reads a result back from its JSON."""

import codecs
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_type_hints

import msgspec

from sigmine.errors import DataError, SigmineError
from sigmine.output.files import expanded
from sigmine.results.base import Result
from sigmine.results.fields import Fields
from sigmine.results.migrations import migrate
from sigmine.results.run import Run
from sigmine.results.writable import FORMAT_VERSION

ClassOf = Callable[[str], type[Result[Any]]]

_DAMAGE = ValueError, TypeError, ArithmeticError, IndexError, RecursionError, SigmineError
_BEHIND_THE_GUARANTEE = ("alpha", "correction", "filter")  # no default may stand in for these


def read_result(path: str | os.PathLike[str], class_of: ClassOf) -> Result[Any]:
    """`class_of` gives the type of what a command returns."""
    members = _members(expanded(path))
    try:
        return _restore(members, class_of(msgspec.json.decode(members["command"], type=str)))
    except KeyError as error:
        raise DataError(f"{path} is damaged: it lacks {error}.") from error
    except _DAMAGE as error:
        raise DataError(f"{path} is damaged: {str(error).rstrip('.')}.") from error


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
    if not 1 <= version <= FORMAT_VERSION:
        raise DataError(
            f"{path} has format version {version}, and this sigmine reads versions 1 to "
            f"{FORMAT_VERSION}.{' Upgrade sigmine to load it.' * (version > FORMAT_VERSION)}"
        )
    return members


def _restore(members: dict[str, msgspec.Raw], kind: type[Result[Any]]) -> Result[Any]:
    records = members.pop(kind.key)
    document = {name: msgspec.json.decode(value) for name, value in members.items()}
    implied = migrate(document)
    settings, data, search = get_args(get_type_hints(kind)["run"])
    saved = msgspec.convert(document["settings"], dict[str, Any])
    for name in _BEHIND_THE_GUARANTEE:
        if name in settings.declared and saved.get(name) is None:
            raise KeyError(name)
    run = Run(
        document["command"],
        settings.from_saved(saved),
        msgspec.convert(document["data"], data),
        msgspec.convert(document["search"], search),
        msgspec.convert(document["notes"], list[str]),
    )
    if run.data.rows < 1:
        raise ValueError("its number of rows is impossible")
    types = get_type_hints(kind.record)
    stored = {name: types.get(name, int) for name in kind.stored or types}
    fields = Fields(records, stored | {"log10_p_adjusted": float}, implied)
    result = kind._restore(run, document, fields)
    result.summary()  # so that figures which contradict each other are reported now
    return result
