"""Several items in one cell: baskets if the other columns only label them, else a list column."""

import re
from collections.abc import Iterable, Mapping

from sigmine.columns import lists
from sigmine.columns.names import check_patterns, labels_rows, matches
from sigmine.read.parts import TablePart
from sigmine.read.reading import Evidence, Reading, Roles
from sigmine.wording import listing, option, options, quote


def find_lists(part: TablePart, reading: Reading) -> dict[str, str]:
    """The separator of each column of lists."""
    asked, like, items, found = reading.options, reading.like, reading.roles.items, {}
    check_patterns("list_column", asked.list_column, names := part.names())
    saved, given = like.roles.lists if like else {}, asked.item_separator
    for name, cells in zip(names, part.columns, strict=True):
        if name in saved or matches(name, asked.list_column) or (given and name in items):
            values = lists.sample(cells)
            is_written = saved.get(name) not in (None, lists.STORED, lists.BRACKETS)
            found[name] = (
                lists.own_form(values)
                or given
                or (saved[name] if is_written else lists.find_separator(values))
                or lists.likeliest_mark(values)
            )
        elif (given or lists.may_hold_lists(cells)) and _is_open(name, reading):
            found[name] = lists.find_separator(
                lists.sample(cells), [given] if given else lists.MARKS
            )
    if given and not any(found.values()):
        columns = zip(found, part.pick(list(found)), strict=True)
        found = {name: given for name, cells in columns if given in "".join(lists.sample(cells))}
    return {name: separator for name, separator in found.items() if separator}


def _is_open(name: str, reading: Reading) -> bool:
    """Whether nothing has settled what the column holds."""
    asked, like = reading.options, reading.like
    is_saved = like and (name in like.kinds or name in like.roles.items)
    settled = (*asked.categorical, *asked.numeric, *asked.tick_box)
    return not (is_saved or asked.names or matches(name, settled))


def evidence(part: TablePart, reading: Reading) -> Evidence | None:
    """One column of lists, and beside it only what labels the rows or is asked for."""
    roles, names = reading.roles, part.names()
    if not roles.lists:
        return _unusual_lists(part, reading)
    if len(candidates := [name for name in roles.lists if name not in roles.beside]) != 1:
        return None
    is_asked = reading.layout or reading.like or roles.beside or reading.options.items is not None
    accounted = {*candidates, *roles.order, roles.count}
    if is_asked or all(name in accounted or _labels(part, n) for n, name in enumerate(names)):
        found = Roles(roles.order, candidates)
        return Evidence(found.layout, found)
    return None


def _unusual_lists(part: TablePart, reading: Reading) -> Evidence | None:
    """A lone column beside labels can make no rule, so weaker evidence is reason to ask."""
    *others, name = part.names()
    if others[2:] or reading.like or not _is_open(name, reading):
        return None
    values = lists.sample(part.columns[-1])
    for mark in (mark for mark in " /+," if any(value.count(mark) > 1 for value in values)):
        if lists.parts_wander(mark, values) and all(_labels(part, n) for n in range(len(others))):
            advice = options(item_column=name, item_separator="space" if mark == " " else mark)
            return Evidence(
                "baskets",
                doubt=f"may hold a basket in each cell of {quote(name)}. Pass {advice} if so, "
                f"or else {option('layout', 'table')}.",
            )
    return None


def _labels(part: TablePart, place: int) -> bool:
    """Named so; or hardly ever repeated, and either the first column or text, such as a title."""
    if labels_rows(part.header[place]):
        return True
    cells = part.columns[place]
    may_label = not place or any(re.search(r"[^\W\d]", value) for value in lists.sample(cells))
    return may_label and int(cells.numbered().max()) >= max(10, 0.9 * part.rows)


def notes(part: TablePart, found: Mapping[str, str], mined: Iterable[str]) -> list[str]:
    """What was read as lists, and what was not but may be."""
    said, mined = [], set(mined)
    if names := [name for name in found if name in mined]:
        undo = option("categorical", names[:5])
        said.append(f"Each cell of {listing(names)} is a list of items. {undo} keeps it whole.")
    for name, cells in zip(part.names(), part.columns, strict=True):
        if name not in found and name in mined and lists.may_hold_lists(cells):
            values = lists.sample(cells)
            if 2 * sum("|" in value or ";" in value for value in values) > len(values):
                advice = f"If they are lists of items, pass {option('list_column', name)}."
                said.append(f"The cells of {quote(name)} are read whole. {advice}")
    return said[:5]
