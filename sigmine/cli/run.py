"""What every command does: call the library, write the result, and print the summary."""

import os
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import sigmine
from sigmine.cli.commands import COMMANDS
from sigmine.cli.progress import progress_bar
from sigmine.errors import OptionError
from sigmine.output import files
from sigmine.output.escape import one_line

FILE = click.Path(readable=False)  # the library reports on files, with the status for bad data
WIDEST_PARAGRAPH = 100


class OutOfTimeError(Exception):
    """Raised once an incomplete result has been written."""


def run(command: str, /, **options: Any) -> None:
    """Call the command's function with the options that the user gave, and deliver its result."""
    context, formats = click.get_current_context(), COMMANDS[command].formats
    given = {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != ()
    }
    paths = list(given.pop("data"))
    quiet, columns = given.pop("quiet", False), given.pop("columns", None)
    target = None if (name := given.pop("output", "-")) == "-" else Path(name).expanduser()
    if target and target.suffix[1:].lower() in formats and _is_overridden(context):
        del given["format"]
    format = files.choose_format(target, given.pop("format", None), formats)

    # A mistake here should not cost a long search.
    named = [each.name for each in context.command.params if each.type is FILE]
    _check_target(target, format, paths + [given[name] for name in named if name in given])
    if columns is not None and "html" in formats:
        _check_columns(columns, command)

    with progress_bar(wanted=not quiet and "threads" in options) as progress:
        given |= {"progress": progress} if progress else {}
        result = getattr(sigmine, command)(data=paths if len(paths) > 1 else paths[0], **given)
    if command == "inspect":
        from sigmine.methods.inspect.page import InspectionPage

        result = InspectionPage(result)

    if target:
        result.save(target, format, columns)
    else:
        result.write(sys.stdout.buffer, format, columns)
        sys.stdout.buffer.flush()
    if not quiet:
        _say(result.summary() + [f"Wrote {target}."] * bool(target), set_apart=not target)
    if not result.complete:
        raise OutOfTimeError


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


def _check_columns(columns: str, command: str) -> None:
    from sigmine.methods.loading import result_class
    from sigmine.results.writable import choose_columns

    choose_columns(columns, result_class(command).column_names())


def _say(paragraphs: list[str], set_apart: bool) -> None:
    """To a log, a line each; to a terminal, wrapped between words."""
    lines = list(map(one_line, paragraphs))
    if lines and sys.stderr.isatty():
        width = min(os.get_terminal_size(sys.stderr.fileno()).columns or 80, WIDEST_PARAGRAPH)
        lines = [""] * set_apart + [click.wrap_text(line, width, "", "  ") for line in lines]
    for line in lines:
        click.echo(line, err=True)
