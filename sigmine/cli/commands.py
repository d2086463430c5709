"""The commands. Each calls the library's function of the same name."""

from typing import NamedTuple

from sigmine.options import settings
from sigmine.options.declare import Options
from sigmine.options.reading import ReadOptions
from sigmine.output.files import FORMATS, PAGE_FORMATS, ROW_FORMATS


class Command(NamedTuple):
    settings: type[Options]
    help: str
    arguments: tuple[str, ...] = ("data",)
    formats: tuple[str, ...] = FORMATS


_DATA = """

DATA is a table, baskets or order lines: one file, several read as one, or - for standard input."""

COMMANDS = {
    "findings": Command(
        settings.FindingsSettings,
        "List different things that the data shows.\n\nEach line is a significant rule that says "
        "something new. With --rhs, the list is about that outcome. It tries cut points, and "
        "allows for basket size and repeat customers." + _DATA,
    ),
    "mine": Command(
        settings.MineSettings,
        "Find the top rules that are statistically significant.\n\nThe test allows for every rule "
        "that could have been found, so no minimum support is needed." + _DATA,
    ),
    "holdout": Command(
        settings.HoldoutSettings,
        "Find rules on some rows, and test them on the others.\n\nThe measures are those of the "
        "rows tested, so the search has not flattered them." + _DATA,
    ),
    "itemsets": Command(
        settings.ItemsetSettings,
        "Find the top self-sufficient itemsets.\n\nAn itemset is one line where mine lists every "
        "direction of the same association." + _DATA,
    ),
    "ctarone": Command(
        settings.CtaroneSettings,
        "Find significant combinations of continuous features.\n\nEach feature is replaced by its "
        "ranks, and a set of features is listed when their product differs between two classes by "
        "more than chance explains." + _DATA.replace(", baskets or order lines", ""),
    ),
    "inspect": Command(
        ReadOptions,
        "Show how a file is read: its layout, columns and items." + _DATA,
        formats=PAGE_FORMATS,
    ),
    "explain": Command(
        settings.ExplainSettings,
        "Show one rule's tests, and why it is in or out.\n\n"
        'RULE is written "a & b -> c". The verdict is that of mine, or of findings, with the '
        "same options.",
        ("data", "rule"),
        PAGE_FORMATS,
    ),
    "evaluate": Command(
        settings.EvaluateSettings,
        "Test saved rules on new data.\n\nRULES.json is the JSON result of mine or holdout. DATA "
        "is encoded with its items and ranges.",
        ("rules", "data"),
    ),
    "apply": Command(
        settings.ApplySettings,
        "List the rules that fire for each row, and their advice.\n\nA rule fires where its "
        "antecedent holds, and recommends its consequent if the row lacks it. RULES.json is the "
        "JSON result of mine, holdout or evaluate; only accepted rules are used.",
        ("rules", "data"),
        ROW_FORMATS,
    ),
}
