"""What every command does: call the library, write the result, and print the summary."""

import os
import sys
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import sigmine
from sigmine.cli import windows
from sigmine.cli.advice import WRITING
from sigmine.cli.commands import COMMANDS
from sigmine.cli.progress import Watcher
from sigmine.errors import OptionError, ResourceError
from sigmine.output import files
from sigmine.output.escape import one_line

FILE = click.Path(readable=False)  # the library reports on files, with the status for bad data
WIDEST_PARAGRAPH = 100


class OutOfTimeError(Exception):
    """Raised, with advice, once an incomplete result has been written."""


def run(command: str, /, **options: Any) -> None:
    """Call the command's function with the options that the user gave, and deliver its result."""
    context, formats = click.get_current_context(), COMMANDS[command].formats
    given = {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != ()
    }
    paths, quiet = list(given.pop("data")), given.pop("quiet", False)
    paths = windows.expand_wildcards(paths) if sys.platform == "win32" else paths
    columns, title = given.pop("columns", None), given.pop("title", None)
    targets = _targets(given.pop("output", ["-"]), given.pop("format", None), formats)

    # A mistake here should not cost a long search.
    named = [each.name for each in context.command.params if each.type is FILE]
    for target, format in targets.items():
        _check_target(target, format, paths + [given[name] for name in named if name in given])
    if columns is not None and "html" in formats:
        _check_columns(columns, command)

    defaults = {name: each.default for name, each in COMMANDS[command].settings.declared.items()}
    watcher = Watcher(defaults | given, quiet, has_budget=command == "findings")
    given |= {"progress": watcher} if "progress" in defaults else {}
    try:
        with watcher:
            result = getattr(sigmine, command)(data=paths if len(paths) > 1 else paths[0], **given)
        result, advice = _writable(command, result, paths, len(targets)), watcher.advice()
        watcher.stage = WRITING
        for target, format in targets.items():
            if target:
                result.save(target, format, columns, title)
            else:
                result.write(sys.stdout.buffer, format, columns, title)
                sys.stdout.buffer.flush()
    except MemoryError:
        stage = f" ({watcher.stage.lower()})" if watcher.stage else " before the search"
        raise ResourceError(f"Out of memory{stage}. {watcher.advice()}") from None
    if not quiet:
        wrote = [f"Wrote {target}." for target in targets if target]
        _say(result.summary() + wrote, set_apart=None in targets)
    if not result.complete:
        raise OutOfTimeError(advice)


def _writable(command: str, result: Any, paths: list[str], passes: int) -> Any:
    if command == "inspect":
        from sigmine.methods.inspect.page import InspectionPage

        return InspectionPage(result)
    # `apply` reads its data anew for each output, which a pipe does not allow. A copy holds it all.
    is_stored = all(Path(path).is_file() or Path(path).is_dir() for path in paths)
    return copy(result) if command == "apply" and passes > 1 and not is_stored else result


def _targets(names: list[str], named: str | None, formats: Sequence[str]) -> dict[Path | None, str]:
    """The format of each output, None being standard output.

    An extension beats --format where there are several outputs, or only a --config file names it.
    """
    sources = tuple(map(click.get_current_context().get_parameter_source, ("format", "output")))
    yields = len(names) > 1 or sources == (ParameterSource.DEFAULT_MAP, ParameterSource.COMMANDLINE)
    targets = {}
    for name in names:
        path = None if name == "-" else files.expanded(name)
        has_own = yields and path is not None and path.suffix and files.format_of(path) in formats
        targets[path] = files.choose_format(path, None if has_own else named, formats)
    return targets


def _check_target(target: Path | None, format: str, inputs: list[str]) -> None:
    if target is None:
        if format in ("parquet", "xlsx", "html") and sys.stdout.isatty():
            raise OptionError(f"--format {format} is not for a terminal. Name a file with -o.")
        return
    files.check_writable(target)
    sources = [files.expanded(name) for name in inputs if name != "-"]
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
