"""The one place that decides how an input is read, by weighing each layout's evidence.

An option wins, then the way that earlier data was read, then plain evidence. Doubt is an error.
"""

from dataclasses import replace
from types import NoneType

from sigmine.columns.names import check_patterns, matches, names_order_lines, quantity_columns
from sigmine.errors import DataError, OptionError
from sigmine.options.reading import split_assignment
from sigmine.read.layouts import baskets, counts, lists, onehot, orders, slots, table
from sigmine.read.layouts.head import Head
from sigmine.read.parts import Part, TablePart
from sigmine.read.reading import Evidence, Reading, Roles
from sigmine.wording import find_column, listing, option

# The first to find evidence has the word.
_RIVALS_OF_A_TABLE = (
    orders.by_names,
    lists.evidence,
    slots.evidence,
    onehot.evidence,
    counts.evidence,
    orders.by_shape,
)
_FOR_BASKETS = ("max_basket_size", "with_", "items")
_NEED_COLUMNS = ("names", "item_column", "list_column", "count_column", "with_", "header_rows")


def lines_are_baskets(head: Head, delimiter: str, reading: Reading) -> bool:
    """Text is split into columns or into items, so this much is decided from its first lines."""
    options, like = reading.options, reading.like
    if reading.layout == "baskets" and not (head.separators or slots.heads_slots(head)):
        return True
    if reading.layout or any(getattr(options, name) for name in _NEED_COLUMNS):
        return False
    if options.id_columns:
        is_first = options.id_columns in ((1,), ("1",), ("c1",), (head.rows[0][0],))
        return is_first and not table.lines_are_columns(head, delimiter, not options.no_header)
    if head.has_suffix("itl", "basket", "baskets"):
        return True
    if like and (like.layout == "table" or _has_saved_columns(head, like.roles)):
        return False
    if like and like.layout == "baskets":
        joined = {cell for cell in head.values if any(m in cell for m in head.separators.values())}
        has_lists = head.separators and joined.isdisjoint(like.item_names)
        return not (names_order_lines(head.rows[0]) or onehot.holds_flags(head) or has_lists)
    if table.lines_are_columns(head, delimiter, not options.no_header):
        return False
    baskets.check_lines(head)
    return True


def _has_saved_columns(head: Head, roles: Roles) -> bool:
    last = f"c{head.width}"  # if the earlier file had no header
    is_unnamed = last in roles.items and last in roles.lists and len(set(head.sizes)) == 1
    return is_unnamed or any(set(roles.items) & set(row) for row in head.rows[:20])


def settle(part: Part, reading: Reading) -> tuple[Part, Reading]:
    """The first part with notes on how it is read, and the reading of all parts."""
    options, names = reading.options, part.names() if isinstance(part, TablePart) else []
    reading = reading._replace(layout=reading.layout or part.origin.layout, has_columns=bool(names))
    for name in ("numeric", "categorical", "tick_box"):
        check_patterns(name, getattr(options, name), names)
    for name in ("cut", "order"):
        check_patterns(name, [split_assignment(text)[0] for text in getattr(options, name)], names)
    reading = reading._replace(roles=_named_roles(names, reading))
    if not isinstance(part, TablePart):
        roles = Roles(order=["c1"] if part.row_labels else ())
        return part, reading._replace(layout=reading.layout or "baskets", roles=roles)

    reading = reading._replace(roles=replace(reading.roles, lists=lists.find_lists(part, reading)))
    found = _weigh(part, reading)
    if found.doubt:
        raise DataError(f"{reading.name} {found.doubt}")
    roles = replace(reading.roles, order=found.roles.order, items=found.roles.items)
    roles = replace(roles, quantity=_quantity(names, roles, reading))
    for name in _FOR_BASKETS if found.layout == "table" else ():
        if not isinstance(given := getattr(options, name), NoneType | tuple) or given:
            raise OptionError(f"{option(name)} is for baskets, and {reading.name} is a table.")
    mined = names if found.layout == "table" else roles.beside
    mined = [
        name for name in mined if not matches(name, [*options.list_column, *options.categorical])
    ]
    notes = [] if reading.like else lists.notes(part, roles.lists, mined)
    if renamed := [new for new, old in zip(names, part.header, strict=True) if old and new != old]:
        notes.append(f"Columns that repeat a name are numbered: {listing(renamed)}.")
    origin = part.origin.noting(found.note, *notes)
    return part._replace(origin=origin), reading._replace(layout=found.layout, roles=roles)


def _weigh(part: TablePart, reading: Reading) -> Evidence:
    roles, like = reading.roles, reading.like
    if reading.layout == "long" or roles.items:
        return orders.as_given(part, reading)
    if reading.layout in ("table", "onehot") or (like and like.layout == "table"):
        return Evidence(reading.layout or "table")
    if like and like.roles.items and {*like.roles.order, *like.roles.items} <= set(part.names()):
        saved = Roles(roles.order or like.roles.order, like.roles.items)
        return Evidence(saved.layout, saved)
    claims = (evidence(part, reading) for evidence in _RIVALS_OF_A_TABLE)
    if found := next(filter(None, claims), None):
        return found
    return (
        orders.as_given(part, reading) if reading.layout or roles.order[1:] else Evidence("table")
    )


def _named_roles(names: list[str], reading: Reading) -> Roles:
    """The columns that options name, or that had their role in earlier data."""
    options, saved = reading.options, reading.like.roles if reading.like else Roles()

    def find(*wanted: str | int | None) -> list[str]:
        """Each is a name, a number or a glob."""
        found: list[str] = []
        for each in (each for each in wanted if each is not None):
            is_glob = each not in names and any(sign in str(each) for sign in "*?[")
            matching = [name for name in names if is_glob and matches(name, [str(each)])]
            found += matching or [names[find_column(each, names, reading.name)]]
        return list(dict.fromkeys(found))

    return Roles(
        order=find(*options.id_columns) if names else (),
        items=find(*options.item_columns),
        count=[*find(options.count_column), saved.count * (saved.count in names)][0],
        beside=find(*options.with_) or [name for name in saved.beside if name in names],
    )


def _quantity(names: list[str], roles: Roles, reading: Reading) -> str:
    given = reading.options.quantity_column
    if given == "none":
        return ""
    if given is not None:
        if not roles.order:
            raise OptionError(f"{option('quantity_column')} is for order lines.")
        return names[find_column(given, names, reading.name)]
    found = [reading.like.roles.quantity] if reading.like else quantity_columns(names)
    free = set(names) - {*roles.order, *roles.items, roles.count} if roles.order else set()
    return next((name for name in found if name in free), "")
