"""Options that several commands share.

None has a Click default: only what the user gave reaches the library, which owns the defaults.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from sigmine.cli.config import load_config
from sigmine.options.choices import Filter, Measure
from sigmine.options.reading import DateOrder, DecimalMark, Layout, ReadOptions
from sigmine.options.settings import (
    EvaluateSettings,
    HoldoutCorrection,
    MineSettings,
    SearchCorrection,
    SearchSettings,
    Side,
)
from sigmine.output.files import FORMATS, PAGE_FORMATS

Section = tuple[str, Sequence[click.Option]]
"""A heading in `--help`, and its options."""

FILE = click.Path(readable=False)  # the library reports on files, with the status for bad data


class CountOrAll(click.ParamType):  # type: ignore[type-arg]
    name = "N|all"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return value if value == "all" else int(value)
        except ValueError:
            self.fail(f"{value!r} is neither a whole number nor 'all'.", param, ctx)


def option(flags: str, kind: Any, text: str, default: object = None, **more: Any) -> click.Option:
    """`flags` is like `-k --top N|all`. `kind` is a Click type, `bool`, or a `Literal`."""
    names = [word for word in flags.split() if word.startswith("-")]
    metavar = None if flags.endswith(names[-1]) else flags.split()[-1]
    if default is not None:
        text += f"  [default: {default}]"
    if kind is bool:
        return click.Option(names, is_flag=True, help=text, **more)
    kind = click.Choice(get_args(kind)) if get_args(kind) else kind
    return click.Option(names, type=kind, metavar=metavar, help=text, **more)


class _SectionedCommand(click.Command):
    sections: Sequence[Section] = ()

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        *sections, (last_title, last) = self.sections
        for title, options in [*sections, (last_title, [*last, self.get_help_option(ctx)])]:
            with formatter.section(title):
                records = (each.get_help_record(ctx) for each in options if each)
                formatter.write_dl([record for record in records if record], col_max=26)


def command(
    arguments: Sequence[click.Argument], *sections: Section
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a function a command, whose `--help` lists the options under their headings."""

    def decorate(function: Callable[..., None]) -> click.Command:
        parameters = [*arguments, *(each for _, options in sections for each in options)]
        made = _SectionedCommand(
            function.__name__, callback=function, params=parameters, help=function.__doc__
        )
        made.sections = sections
        return made

    return decorate


DATA = click.Argument(["data"], nargs=-1, required=True, type=FILE)
RULES = click.Argument(["rules"], metavar="RULES.json", type=FILE)

ALPHA = option("--alpha RISK", float, "Accepted risk of a false find.", SearchSettings.alpha)
MIN_COUNT = option("--min-count N", int, "Fewest rows that a result must hold in.")
MIN_SUPPORT = option("--min-support SHARE", float, "The same, as a share of all rows.")
EXCLUDE = option(
    "--exclude NAME", str, "Leave out a column, an item or a glob. Repeatable.", multiple=True
)


def top(text: str, default: object) -> click.Option:
    return option("-k --top N|all", CountOrAll(), text, default)


def searching(settings: type[SearchSettings], kept: str, filter_note: str = "") -> list[Section]:
    """The options of a search for rules."""
    search = [
        option("--maxx N", int, "Most items in an antecedent.", settings.maxx),
        top(f"How many {kept} to keep.", settings.top),
        option("--by", Measure, "Measure to rank by.", settings.by),
        option("--filter", Filter, f"Which {kept} qualify.", settings.filter + filter_note),
        option("--negate", Side, "Also use items such as 'not milk', on this side."),
        option(
            "--m-estimate M",
            float,
            "Rank confidence or lift as if each rule covered M more, average, rows.",
        ),
    ]
    limits = [
        MIN_COUNT,
        MIN_SUPPORT,
        option("--min-coverage SHARE", float, "Lowest share of rows that hold the antecedent."),
        option("--min-confidence SHARE", float, "Lowest confidence."),
        option("--min-lift RATIO", float, "Lowest lift."),
        option("--min-leverage SHARE", float, "Lowest leverage."),
        *(
            option(
                flag, str, f"Allow a column, an item or a glob {side}. Repeatable.", multiple=True
            )
            for flag, side in [("--lhs NAME", "in the antecedent"), ("--rhs NAME", "as consequent")]
        ),
        EXCLUDE,
    ]
    return [("Search", search), ("Limits", limits)]


WITHIN_SEARCH: Section = (
    "Error control",
    [
        ALPHA,
        option(
            "--correction",
            SearchCorrection,
            "How to allow for the number of possible rules.",
            MineSettings.correction,
        ),
    ],
)

TESTING: Section = (
    "Testing",
    [
        ALPHA,
        option(
            "--correction",
            HoldoutCorrection,
            "holm and bonferroni bound the risk of any false rule; by, the share of them.",
            EvaluateSettings.correction,
        ),
        option(
            "--split-by COLUMN",
            str,
            "Keep rows with the same value here together, and test one row of each group.",
        ),
        option("--seed N", int, "Seed for choosing rows.", EvaluateSettings.seed),
        option("--show-rejected", bool, "List the rules that fail the test too."),
    ],
)

_FILE_FORM = [
    option("--layout", Layout, "What a row of the file is.", "recognised"),
    option("--id-column COLUMN", str, "Column of order or row identifiers: a name or a number."),
    option("--item-column COLUMN", str, "Column of items in order lines: a name or a number."),
    option("--names FILE", FILE, "Magnum Opus names file, for data with no header."),
    option("--delimiter CHAR", str, "One character, 'tab' or 'space'.", "recognised"),
    option("--encoding NAME", str, "Text encoding.", "recognised"),
    option("--no-header", bool, "The first line is data. Columns are named c1, c2, ..."),
    option("--sheet SHEET", str, "Sheet of a workbook: a name or a number."),
    option("--missing TOKEN", str, "Another text for a missing cell. Repeatable.", multiple=True),
    option("--decimal", DecimalMark, "Decimal mark.", "recognised"),
    option("--date-order", DateOrder, "Whether the day or the month comes first in dates."),
    option("--ignore-case", bool, "Merge values that differ only in letter case."),
    option("--max-basket-size N", int, "Drop baskets with more items than this."),
]
_LEARNING = [
    option(
        "--bins N", int, "Ranges per numeric column; 0 for an item per value.", ReadOptions.bins
    ),
    option("--numeric COLUMN", str, "Read a column as numbers. Repeatable.", multiple=True),
    option("--categorical COLUMN", str, "Read a column as text. Repeatable.", multiple=True),
]
INPUT: Section = ("Input", [*_FILE_FORM, *_LEARNING])
INPUT_FOR_SAVED_RULES: Section = ("Input", _FILE_FORM)


def output(formats: Sequence[str], with_columns: bool = True) -> Section:
    columns = option("--columns A,B,...", str, "Columns to show, or 'all'.")
    return "Output", [
        option("-o --output FILE", FILE, "Write here, in the format of the extension."),
        option("--format", click.Choice(formats), "Output format.", "table"),
        *[columns] * with_columns,
        option("-q --quiet", bool, "No summary, notes or progress."),
    ]


OUTPUT = output(FORMATS)
PAGE_OUTPUT = output(PAGE_FORMATS, with_columns=False)

CONFIG = option(
    "--config FILE.toml",
    click.Path(readable=False, path_type=Path),
    "Read options from a file. The command line overrides it.",
    is_eager=True,
    expose_value=False,
    callback=load_config,
)
RUNNING: Section = (
    "Running",
    [
        option("--threads N", int, "Threads to search with.", "all usable cores"),
        option("--time-limit SECONDS", float, "Stop the search then, and exit with status 3."),
        option("--scheduler ADDRESS", str, "Search on this Dask cluster."),
        CONFIG,
    ],
)
OTHER: Section = ("Other", [CONFIG])
