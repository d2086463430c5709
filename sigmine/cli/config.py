"""`--config FILE.toml`: options from a file, which the command line overrides."""

from pathlib import Path
from typing import Any

import click

from sigmine.cli.commands import COMMANDS
from sigmine.errors import DataError, OptionError
from sigmine.wording import did_you_mean


def load_config(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    """Top-level keys serve every command that has the option; a `[command]` table serves one."""
    if path is None or context.resilient_parsing:
        return
    document = _parse(path)
    group = context.find_root().command
    assert isinstance(group, click.Group)
    options = {name: _options(group.get_command(context, name)) for name in COMMANDS}
    shared = {key: value for key, value in document.items() if not isinstance(value, dict)}
    tables = {key: value for key, value in document.items() if isinstance(value, dict)}
    _require_known(path, shared, {key for known in options.values() for key in known}, "an option")
    _require_known(path, tables, set(COMMANDS), "a command")
    for command, table in tables.items():
        _require_known(path, table, set(options[command]), f"an option of {command}")

    own = options[context.command.name or ""]
    context.default_map = {
        own[key].name or "": _as_typed(path, own[key], value)
        for written, value in [*shared.items(), *tables.get(context.command.name or "", {}).items()]
        if (key := written.replace("_", "-")) in own
    }


def _parse(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise OptionError(f"{path} is not valid TOML: {error}.") from error


def _options(command: click.Command | None) -> dict[str, click.Parameter]:
    parameters = command.params if command else []
    return {
        flag[2:]: parameter
        for parameter in parameters
        for flag in parameter.opts
        if flag.startswith("--") and flag != "--config"
    }


def _require_known(path: Path, given: dict[str, Any], known: set[str], kind: str) -> None:
    for key in given:
        if key.replace("_", "-") not in known:
            raise OptionError(f"{path}: '{key}' is not {kind}.{did_you_mean(key, known)}")


def _as_typed(path: Path, option: click.Parameter, value: Any) -> str | list[str]:
    """The value as text, so that it is checked like one on the command line."""
    values = value if isinstance(value, list) else [value]
    if option.multiple:
        return list(map(str, values))
    if len(values) != 1 and option.name != "columns":
        raise OptionError(f"{path}: {option.opts[-1].lstrip('-')} takes one value.")
    return ",".join(map(str, values))
