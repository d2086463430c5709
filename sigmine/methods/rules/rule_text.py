"""Reads a rule as a user writes it: `a & b -> c`."""

import re
from collections.abc import Sequence
from itertools import combinations

from sigmine.errors import OptionError
from sigmine.items.patterns import Literals
from sigmine.options.choices import MAX_ANTECEDENT_ITEMS

WrittenRule = str | tuple[Sequence[str], str]

_ARROW = re.compile("(?=->|=>)")


def item_names(rule: WrittenRule, literals: Literals) -> list[str]:
    """Those of the antecedent, and then that of the consequent."""
    names, last = _split(rule, literals) if isinstance(rule, str) else rule
    return [*([names] if isinstance(names, str) else names), last]


def parse_rule(rule: WrittenRule, literals: Literals) -> tuple[list[int], int]:
    """The antecedent's literals in name order, and the consequent."""
    *names, last = item_names(rule, literals)
    if not 1 <= len(names) <= MAX_ANTECEDENT_ITEMS:
        raise OptionError(f"A rule has 1 to {MAX_ANTECEDENT_ITEMS} antecedent items.")
    *antecedent, consequent = found = [_literal(name, literals) for name in (*names, last)]
    written = zip((*names, last), literals.columns[found], literals.sides[found], strict=True)
    for (one, column, side), (other, *place) in combinations(written, 2):
        if column == place[0] and (side == place[1] or other == last):
            raise OptionError(
                f"{one!r} and {other!r} cannot be in one rule: a rule uses each item, and each "
                "column of a table, only once, but for an antecedent's lower and upper bound."
            )
    return sorted(antecedent, key=literals.names.__getitem__), consequent


def _literal(name: str, literals: Literals) -> int:
    literal = literals.find(name)
    if literal is None:
        item = name.removeprefix(literals.names.prefix)
        raise OptionError(f"The data has no item {item!r}.{literals.hint(item)}")
    return literal


def _split(text: str, literals: Literals) -> tuple[list[str], str]:
    """Names may hold arrows and ampersands themselves, so the longest known name wins."""

    def is_known(name: str) -> bool:
        return literals.names.find(name.strip()) is not None

    sides = [(text[: at.start()], text[at.start() + 2 :]) for at in _ARROW.finditer(text)]
    left, right = next((s for s in sides if is_known(s[1])), sides[-1] if sides else ("", ""))
    if not left.strip() or not right.strip():
        raise OptionError(f"Write the rule as 'a & b -> c', not {text!r}.")
    pieces, names = left.split("&"), []
    while pieces:
        lengths = range(min(len(pieces), MAX_ANTECEDENT_ITEMS), 1, -1)
        length = next((n for n in lengths if is_known("&".join(pieces[:n]))), 1)
        names.append("&".join(pieces[:length]).strip())
        del pieces[:length]
    return names, right.strip()
