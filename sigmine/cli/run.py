"""What every command does: call the library, write the result, and print the summary."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from sigmine.cli.group import OutOfTimeError
from sigmine.cli.progress import progress_bar
from sigmine.errors import OptionError
from sigmine.output import files
from sigmine.output.escape import one_line

if TYPE_CHECKING:
    from sigmine.results.writable import Writable

_FILES_READ = ("rules", "holdout_file", "class_file", "names")
WIDEST_PARAGRAPH = 100


def run(function: Callable[..., "Writable"], options: dict[str, Any]) -> None:
    """Call `function` with the options that the user gave, and deliver what it returns."""
    context = click.get_current_context()
    command = context.command
    given = {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != ()
    }
    paths = list(given.pop("data"))
    quiet, columns = given.pop("quiet", False), given.pop("columns", None)
    target = None if (name := given.pop("output", "-")) == "-" else Path(name).expanduser()
    if target and target.suffix[1:].lower() in _formats(command) and _is_overridden(context):
        del given["format"]
    format = files.choose_format(target, given.pop("format", None), _formats(command))

    # A mistake here should not cost a long search.
    _check_target(target, format, paths + [given[name] for name in _FILES_READ if name in given])
    if columns is not None and "html" in _formats(command):
        _check_columns(columns, command.name or "", given)

    with progress_bar(wanted=not quiet and "threads" in options) as progress:
        given |= {"progress": progress} if progress else {}
        result = function(data=paths if len(paths) > 1 else paths[0], **given)

    if target:
        result.save(target, format, columns)
    else:
        result.write(sys.stdout.buffer, format, columns)
        sys.stdout.buffer.flush()
    if not quiet:
        _say(result.summary() + [f"Wrote {target}."] * bool(target), set_apart=not target)
    if not result.complete:
        raise OutOfTimeError


def _formats(command: click.Command) -> Sequence[str]:
    (choice,) = (option.type for option in command.params if option.name == "format")
    assert isinstance(choice, click.Choice)
    return choice.choices


def _is_overridden(context: click.Context) -> bool:
    """Whether --format is from a --config file, and -o from the command line."""
    sources = tuple(map(context.get_parameter_source, ("format", "output")))
    return sources == (ParameterSource.DEFAULT_MAP, ParameterSource.COMMANDLINE)


def _check_target(target: Path | None, format: str, inputs: list[str]) -> None:
    if target is None:
        if format in ("parquet", "html") and sys.stdout.isatty():
            raise OptionError(f"--format {format} is not for a terminal. Name a file with -o.")
        return
    files.check_writable(target)
    sources = [Path(name).expanduser() for name in inputs if name != "-"]
    if target.is_file():
        read = [path.stat() for path in sources if path.exists()]
        read += [os.fstat(0)] if "-" in inputs else []
        if any(os.path.samestat(target.stat(), status) for status in read):
            raise OptionError(f"-o {target} would overwrite an input.")


def _check_columns(columns: str, command: str, given: dict[str, Any]) -> None:
    from sigmine.results.saved import result_class
    from sigmine.results.writable import choose_columns

    choose_columns(columns, result_class(command).column_names(command, given))


def _say(paragraphs: list[str], set_apart: bool) -> None:
    """To a log, a line each; to a terminal, wrapped between words."""
    lines = list(map(one_line, paragraphs))
    if lines and sys.stderr.isatty():
        width = min(os.get_terminal_size(sys.stderr.fileno()).columns or 80, WIDEST_PARAGRAPH)
        lines = [""] * set_apart + [click.wrap_text(line, width, "", "  ") for line in lines]
    for line in lines:
        click.echo(line, err=True)
