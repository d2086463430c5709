"""The `sigmine` command, and the one place where failures become exit statuses."""

import os
import sys
from typing import Any, NoReturn

import click

from sigmine.cli.commands import COMMANDS
from sigmine.cli.options import SectionedCommand, as_flag
from sigmine.cli.run import OutOfTimeError
from sigmine.errors import OptionError, SigmineError
from sigmine.output.escape import inert
from sigmine.version import __version__
from sigmine.wording import OPTION_SPELLING

BAD_DATA, BAD_USAGE, OUT_OF_TIME, INTERRUPTED = 1, 2, 3, 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return SectionedCommand(cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        previous = OPTION_SPELLING.set(as_flag)
        try:
            return super().invoke(ctx)
        except OptionError as error:
            _fail(BAD_USAGE, f"Error: {error}")
        except SigmineError as error:
            _fail(BAD_DATA, f"Error: {error}")
        except OutOfTimeError as advice:
            _fail(OUT_OF_TIME, f"Stopped by --time-limit: the result is incomplete. {advice}")
        except KeyboardInterrupt:
            _fail(INTERRUPTED, "Interrupted.")
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            _discard_output()
            sys.exit(0)
        except OSError as error:
            _discard_output()
            _fail(BAD_DATA, f"Error: {error}")
        finally:
            OPTION_SPELLING.reset(previous)


def _fail(status: int, message: str) -> NoReturn:
    click.echo(inert(message), err=True)
    sys.exit(status)


def _discard_output() -> None:
    """Python flushes standard output once more at exit, which would fail again, aloud."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 done, 1 bad data or I/O, 2 bad usage, 3 time limit, 130 interrupted.",
)
@click.version_option(__version__, prog_name="sigmine")
def cli() -> None:
    """Find association rules, with a stated bound on the risk of a false one.

    Start with: sigmine findings data.csv
    """
