"""How one input is read: what the user asked for, and what its first rows then settle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sigmine.columns.kinds import Kind
from sigmine.options.reading import DecimalMark, Layout, ReadOptions


@dataclass(frozen=True, eq=False, repr=False)
class Roles:
    """The columns that make the rows."""

    order: Sequence[str] = ()  # together they name an order; with none, each line is a row
    items: Sequence[str] = ()
    quantity: str = ""
    count: str = ""  # how many rows a line stands for
    beside: Sequence[str] = ()  # they are mined beside the items
    lists: Mapping[str, str] = field(default_factory=dict)  # what separates the items in a cell

    @property
    def layout(self) -> Layout:
        return "long" if self.order else "baskets"


@dataclass(frozen=True, eq=False, repr=False)
class Precedent:
    """How earlier data was read. It settles what new data leaves open."""

    layout: Layout
    item_names: Sequence[str] = ()
    missing: Sequence[str] = ()
    not_missing: Sequence[str] = ()
    decimal: DecimalMark | None = None  # the mark that was named, or a comma that the rows showed
    delimiter: str | None = None  # if it was named
    header_rows: int | None = None
    roles: Roles = field(default_factory=Roles)
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the ids under each name

    @property
    def kinds(self) -> Mapping[str, Kind]:
        """Of the columns that were mined or set aside."""
        return {}


class Reading(NamedTuple):
    name: str
    options: ReadOptions
    like: Precedent | None
    part_bytes: int
    keep_blank_rows: bool = False  # of frames and Parquet, to stay in step with other data
    layout: Layout | None = None  # as given, until `layouts.choice` has seen the first rows
    roles: Roles = Roles()
    has_columns: bool = False


class Evidence(NamedTuple):
    """A layout's claim on some rows."""

    layout: Layout
    roles: Roles = Roles()
    note: str = ""
    doubt: str = ""  # if the evidence is not plain, what to ask the user
