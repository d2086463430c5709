"""Makes a Click command from the declarations of its options.

No option has a Click default: only what the user gave reaches the library, which owns the defaults.
"""

import shlex
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from sigmine.cli import windows
from sigmine.cli.commands import COMMANDS, Command
from sigmine.cli.config import load_config
from sigmine.cli.run import FILE, run
from sigmine.options.declare import Option
from sigmine.output.files import PAGE_FORMATS

_FIRST_SECTIONS = ("Class", "Search", "Limits", "Testing", "Error control")
_LAST_SECTIONS = ("Input", "Output", "Running")
# `-h` lists the first dozen of these that the command has.
_COMMON = (
    "target positive rhs top by maxx max_size min_count min_confidence exclude adjust_for group_by "
    "output id_column item_column show_rejected correction alpha layout columns format delimiter "
    "sheet missing bins"
)
_DOZEN = 12
_SHORT_FLAGS = {"top": ["-k"], "output": ["-o"], "quiet": ["-q"]}
_ARGUMENTS = {
    "data": click.Argument(["data"], nargs=-1, required=True, type=FILE),
    "rules": click.Argument(["rules"], metavar="RULES.json", type=FILE),
    "rule": click.Argument(["rule"]),
}


def as_flag(name: str, value: object = None) -> str:
    """An option as a shell takes it, so that advice can be pasted."""
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or value is True:
        return flag
    values = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"{flag} {_quote(str(each))}" for each in values)


def _quote(word: str) -> str:
    quoted = shlex.quote(word)
    return windows.quote(word) if sys.platform == "win32" and quoted != word else quoted


class SectionedCommand(click.Command):
    """A command whose help lists the options under their headings."""

    def __init__(self, name: str) -> None:
        command = COMMANDS[name]
        self.sections: dict[str, list[click.Option]] = {title: [] for title in _FIRST_SECTIONS}
        for keyword, option in _declared(command):
            self.sections.setdefault(option.section, []).append(_flag(keyword, option))
        for title in _LAST_SECTIONS:
            self.sections[title] = self.sections.pop(title, [])
        self.sections["Running"] += _config(), _brief_help()
        flags = (flag for section in self.sections.values() for flag in section)
        parameters = [*(_ARGUMENTS[each] for each in command.arguments), *flags]
        own = {"help_option_names": ["--help"]}
        super().__init__(name, own, partial(run, name), parameters, command.help)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click would keep the last of an option's values, and drop the others unsaid."""
        *_, order = self.make_parser(ctx).parse_args(list(args))
        for each in order:
            takes_one = isinstance(each, click.Option) and not (each.multiple or each.is_flag)
            if takes_one and order.count(each) > 1 and not ctx.resilient_parsing:
                ctx.fail(f"{each.opts[-1]} was given more than once, and takes one value.")
        return super().parse_args(ctx, args)

    def brief_help(self, ctx: click.Context) -> str:
        own, formatter = {each.name: each for each in self.params}, ctx.make_formatter()
        common = [own[name].get_help_record(ctx) for name in _COMMON.split() if name in own]
        self.format_usage(ctx, formatter)
        formatter.write_paragraph()
        formatter.write_text(self.get_short_help_str(limit=100))
        with formatter.section("Common options (--help lists them all)"):
            formatter.write_dl([record for record in common if record][:_DOZEN], col_max=22)
        return formatter.getvalue()

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in self.sections.items():
            listed = [*options, self.get_help_option(ctx) if title == "Running" else None]
            if records := [row for each in listed if each and (row := each.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records, col_max=26)


class _CountOrAll(click.ParamType):  # type: ignore[type-arg]
    name = "N|all"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return value if value == "all" else int(value)
        except ValueError:
            self.fail(f"{value!r} is neither a whole number nor 'all'.", param, ctx)


def _declared(command: Command) -> Iterator[tuple[str, Option]]:
    """The library's options that a command line can give, and those of the output."""
    for keyword, option in command.settings.declared.items():
        if keyword != "progress" and not (option.learns and "rules" in command.arguments):
            yield keyword, option
    of_output = partial(Option, section="Output", kinds=(str,))
    text = "Write here, in the format of the extension."
    yield "output", of_output(None, text, "FILE", kinds=(Sequence[str],))
    yield "format", of_output("table", "Output format.", choices=command.formats)
    if command.formats != PAGE_FORMATS:
        yield "columns", of_output(None, "Columns to show, or 'all'.", "A,B,...")
    if "html" in command.formats:
        yield "title", of_output(None, "The report's title.", "TEXT")
    yield "quiet", of_output(False, "No summary, notes or progress.", kinds=(bool,))


def _flag(keyword: str, option: Option) -> click.Option:
    names = [keyword, *_SHORT_FLAGS.get(keyword, []), as_flag(keyword)]
    if option.kinds == (bool,):
        return click.Option(names, is_flag=True, help=option.help)
    repeats = Sequence[str] in option.kinds
    text = option.help + " Repeatable." * repeats
    shown = option.default if option.shown is None else option.shown
    text += f"  [default: {shown}]" * (shown not in (None, "", ()))
    kind: Any = option.kinds[0] if option.kinds[0] in (int, float) else str
    if option.choices:
        kind = click.Choice(option.choices)
    kind = {"FILE": FILE, "N|all": _CountOrAll()}.get(option.metavar or "", kind)
    return click.Option(names, type=kind, metavar=option.metavar, help=text, multiple=repeats)


def _config() -> click.Option:
    return click.Option(
        ["--config"],
        type=click.Path(readable=False, path_type=Path),
        metavar="FILE.toml",
        help="Read options from a file. The command line overrides it.",
        is_eager=True,
        expose_value=False,
        callback=load_config,
    )


def _brief_help() -> click.Option:
    def show(context: click.Context, _: click.Parameter, wanted: bool) -> None:
        if wanted and isinstance(context.command, SectionedCommand):
            click.echo(context.command.brief_help(context), nl=False)
            context.exit()

    text = "Show only the common options, and exit."
    return click.Option(
        ["-h"], is_flag=True, help=text, is_eager=True, expose_value=False, callback=show
    )
