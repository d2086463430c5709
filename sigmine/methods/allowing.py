"""What the tests of a rule allow for: third factors, as strata, and repeat customers, as groups."""

import glob
import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import format_date, format_number
from sigmine.columns.names import matches, names_identifier
from sigmine.errors import DataError, OptionError
from sigmine.items.dataset import Dataset
from sigmine.items.ranges import tally
from sigmine.options.settings import BASKET_SIZE, NOTHING, AllowingOptions
from sigmine.read.source import Source
from sigmine.wording import listing, option, quote

FEWEST_GROUPS = 30  # to be grouped by unasked
FEWEST_RANGES = 20  # of a numeric factor; the root of the number of rows, where that is more

_PERSON = (
    r"(?i)(customer|household|member|patient|participant|user)"
    r"(?P<suffix>[ _.-]*(id|no|nr|num|number|key|ref|code|name|#)\.?)?"
)
# Options that give a column another role.
_NAMING = ("id_column", "item_column", "lhs", "rhs", "exclude", "numeric", "categorical", "with_")

Labels = NDArray[np.int32]
Options = TypeVar("Options", bound=AllowingOptions)


class _Factor(NamedTuple):
    """Each row's level, from 0 by value, and a level's name."""

    levels: NDArray[np.integer]
    name: Callable[[int], str]


class Allowance(NamedTuple):
    """Columns go by their own names here, whatever the user called them."""

    adjust_for: tuple[str, ...] = ()
    group_by: str | None = None
    ungrouped: str | None = None  # a column of repeated customers that nothing allows for

    @classmethod
    def settle(
        cls, source: Source, settings: AllowingOptions, negates: bool = False
    ) -> "Allowance":
        adjust_for = tuple(sorted({_factor_name(source, name) for name in settings.factors}))
        if BASKET_SIZE in adjust_for and (negates or getattr(settings, "negate", None)):
            raise OptionError(
                f"{option('adjust_for', BASKET_SIZE)} cannot test negated items: in baskets of one "
                "size, any item leaves less room for another."
            )
        if settings.group_by == NOTHING or getattr(settings, "split_by", None):
            return cls(adjust_for)
        if settings.group_by is not None:
            return cls(adjust_for, _own_column(source, settings.group_by))
        people = repeated_people(source)
        if not people or not set(adjust_for).isdisjoint(people):
            return cls(adjust_for)
        free = [name for name in people if not _has_role(name, source, settings)]
        for name in (name for name in free if people[name] >= FEWEST_GROUPS):
            with suppress(OptionError):  # it varies within an order
                return cls(adjust_for, _own_column(source, name))
        return cls(adjust_for, ungrouped=next(iter(people)))

    @property
    def patterns(self) -> list[str]:
        """Those that keep its columns from being mined."""
        return [glob.escape(name) for name in (*self.adjust_for, self.group_by) if name]

    def recorded(self, settings: Options) -> Options:
        """The settings, with what was settled for the user."""
        named = {"group_by": self.group_by} if self.group_by else {}
        return settings.changed(**named, adjust_for=self.adjust_for)

    def refuse(self, names: Iterable[str]) -> None:
        """A column that is allowed for is in no rule, so it is a mistake to ask for its items."""
        for column, name in product(filter(None, (*self.adjust_for, self.group_by)), names):
            if re.match(rf"(not )?{re.escape(column)}($| *[=<>])", name):
                keyword = "group_by" if column == self.group_by else "adjust_for"
                raise OptionError(
                    f"Column {quote(column)} is allowed for, and so is in no rule. "
                    f"{option(keyword, NOTHING)} would let it be."
                )

    def label(self, dataset: Dataset, source: Source) -> Dataset:
        """The same rows, with their strata and groups."""
        groups = _dense(source.groups(self.group_by)) if self.group_by else None
        if not self.adjust_for:
            return dataset if groups is None else replace(dataset, groups=groups)
        strata = np.zeros(source.rows, np.int32)
        for levels, _ in (_factor(source, name) for name in self.adjust_for):
            strata = _dense(strata.astype(np.int64) * (int(levels.max()) + 1) + levels)
        if count(strata) == source.rows:
            raise DataError(
                f"Adjusting for {listing(self.adjust_for)} leaves every row of {source.name} in a "
                "stratum of its own, with no other to be compared with. Adjust for something "
                "coarser."
            )
        return replace(dataset, strata=strata, groups=groups)

    def stratum_names(self, source: Source, strata: Labels) -> list[str]:
        factors = [_factor(source, name) for name in self.adjust_for]
        _, rows = np.unique(strata, return_index=True)
        return [", ".join(name(int(levels[row])) for levels, name in factors) for row in rows]


def count(labels: Labels | None) -> int | None:
    return None if labels is None else int(labels.max()) + 1


def repeated_people(source: Source) -> dict[str, int]:
    """The columns that name customers or patients on several rows, and how many; fewest first."""
    found = []
    for name in source.column_names:
        if named := re.fullmatch(_PERSON, name.strip()):
            labels, values = source.labels(name)
            # `member` may as well say yes or no, and `customer` new or returning.
            numbered = all(re.search("[0-9]", v) for v in values[:FEWEST_GROUPS])
            are_people = named["suffix"] or len(values) >= FEWEST_GROUPS
            are_people = are_people or (numbered and values != ["0", "1"])
            if are_people and 1 < len(values) < np.count_nonzero(labels >= 0):
                found.append((len(values), name))
    return {name: people for people, name in sorted(found)}


def _has_role(name: str, source: Source, settings: AllowingOptions) -> bool:
    given = [getattr(settings, keyword, None) for keyword in _NAMING]
    texts = [str(each) for value in given if value for each in _several(value)]
    return name in (*source.reading.roles.order, *source.reading.roles.items) or any(
        matches(name, [text]) or text.startswith(f"{name}=") for text in texts
    )


def _several(value: object) -> Sequence[object]:
    return value if isinstance(value, tuple) else [value]


def _own_column(source: Source, wanted: str) -> str:
    """The name of a column that has one value for each row, even where a row has several lines."""
    source.check_constant(wanted)
    return source.column(wanted).name


def _factor_name(source: Source, wanted: str) -> str:
    if wanted != BASKET_SIZE:
        return _own_column(source, wanted)
    if source.baskets is None and wanted not in source.column_names:
        raise OptionError(
            f"{option('adjust_for', wanted)} is for baskets, and {source.name} is a table."
        )
    return wanted


def _factor(source: Source, name: str) -> _Factor:
    if name == BASKET_SIZE and source.baskets:
        return _Factor(np.diff(source.baskets.starts), "basket size {}".format)
    reader = source.reader(source.column(name))
    kind = reader.find_kind(strict=False)
    if kind not in ("number", "date") or names_identifier(name) or re.fullmatch(_PERSON, name):
        labels, names = reader.labels()
        return _Factor(labels + 1, lambda at: f"{name}={names[at - 1]}" if at else _missing(name))

    values, below = tally(reader.numbers, reader.cells)
    most, ranges = max(FEWEST_RANGES, math.isqrt(source.rows)), np.arange(len(values))
    if len(values) > most:  # by mid-rank, so that a common value has a range to itself
        ranges = (below[:-1] + below[1:]) * most // (2 * below[-1])
    # NaN sorts last, and so takes the extra level.
    levels = np.append(ranges, most)[values.searchsorted(reader.numbers)][reader.cells.codes]
    spell = format_date if kind == "date" else format_number

    def describe(level: int) -> str:
        if level == most:
            return _missing(name)
        low, high = (spell(float(value)) for value in values[ranges == level][[0, -1]])
        return f"{name}={low}" if low == high else f"{name}=[{low},{high}]"

    return _Factor(levels, describe)


def _missing(name: str) -> str:
    return f"{quote(name)} missing"


def _dense(labels: NDArray[np.integer]) -> Labels:
    """The labels in the same order, with no gaps."""
    if labels.max() > 4 * len(labels):
        return np.unique(labels, return_inverse=True)[1].astype(np.int32)
    places: Labels = np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - 1
    return places.take(labels)
