"""How one input is read: what the user asked for, and what its first rows then settle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sigmine.options.reading import DecimalMark, Layout, ReadOptions


@dataclass(frozen=True)
class Precedent:
    """How earlier data was read. It settles what new data leaves open."""

    layout: Layout
    item_names: Sequence[str] = ()
    missing: Sequence[str] = ()
    order_columns: Sequence[str] = ()  # of order lines: the order's column, then the item's
    decimal: DecimalMark | None = None  # the mark that was named, or a comma that the rows showed

    @property
    def identifiers(self) -> set[str]:
        return set()


class Reading(NamedTuple):
    name: str
    options: ReadOptions
    like: Precedent | None
    part_bytes: int
    keep_blank_rows: bool = False
    layout: Layout | None = None  # as given, until `layouts.choice` has seen the first rows
    order_columns: Sequence[str] = ()
    has_columns: bool = False


class Evidence(NamedTuple):
    """A layout's claim on some rows."""

    layout: Layout
    order_columns: Sequence[str] = ()
    note: str = ""
    doubt: str = ""  # if the evidence is not plain, what to ask the user
