"""How a result came about. Methods extend these records, and the JSON result is made of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Generic, TypeVar

from sigmine.options.settings import Settings


@dataclass(kw_only=True, eq=False, repr=False)
class Data:
    """What was read."""

    rows: int
    items: int | None = None
    layout: str
    name: str
    description: str
    strata: int | None = None
    groups: int | None = None
    ungrouped: str | None = None  # a column of repeated customers that nothing allowed for
    fingerprints: list[str] | None = None  # of the data sets that had a part in choosing rules


@dataclass(kw_only=True, eq=False, repr=False)
class Search:
    """The figures of a search."""

    complete: bool
    seconds: float
    selected_from: int | None = None  # the length of the whole list, where this is a part of it


@dataclass(kw_only=True, eq=False, repr=False)
class CorrectedSearch(Search):
    """A search with a critical value for each size."""

    rule_space: int
    log10_critical: list[float | None]


_Settings_co = TypeVar("_Settings_co", bound=Settings, covariant=True)
_Data_co = TypeVar("_Data_co", bound=Data, covariant=True)
_Search_co = TypeVar("_Search_co", bound=Search, covariant=True)


@dataclass(frozen=True, eq=False)
class Run(Generic[_Settings_co, _Data_co, _Search_co]):
    command: str
    settings: _Settings_co
    data: _Data_co
    search: _Search_co
    notes: Sequence[str] = ()

    def members(self) -> dict[str, Any]:
        """The run in JSON values."""
        search = {k: None if v == math.inf else v for k, v in as_dict(self.search).items()}
        described = {"settings": self.settings.saved(), "data": as_dict(self.data)}
        return {"command": self.command, **described, "search": search, "notes": list(self.notes)}


def as_dict(record: Data | Search) -> dict[str, Any]:
    """A record's fields, less the optional ones that this run has no use for."""
    values = ((field, getattr(record, field.name)) for field in fields(record))
    return {f.name: value for f, value in values if value is not None or f.default is not None}
