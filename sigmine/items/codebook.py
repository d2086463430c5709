"""What was learnt from some rows, and is needed to encode any other rows in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np

from sigmine.columns.cells import Floats
from sigmine.columns.kinds import Kind
from sigmine.columns.markers import MARKERS
from sigmine.errors import DataError
from sigmine.options.reading import DELIMITERS, DateOrder, DecimalMark
from sigmine.read.reading import Precedent

_SAVED_AS = {"item_names": "items", "is_binned": "binned", "is_cut": "cut"}


class ColumnItems(NamedTuple):
    """A column's items. Those of numbers, dates and scales have bounds; others name their value."""

    name: str
    kind: Kind
    item_names: Sequence[str] = ()
    bounds: Floats | None = None  # the least floats of the ranges, and under them the greatest
    is_binned: bool = False
    is_cut: bool = False  # the items are `<=` each cut between the ranges, and then `>` each
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    levels: Sequence[str] = ()  # of a scale, from the lowest
    never_missing: bool = False  # a cell with none of the items is a no, whatever it holds

    @property
    def values(self) -> list[str]:
        return [item[len(self.name) + 1 :] for item in self.item_names]

    def to_json(self) -> dict[str, Any]:
        saved = {_SAVED_AS.get(k, k): v for k, v in self._asdict().items() if k != "bounds" and v}
        if self.bounds is not None:  # as text, since JSON has no infinity
            saved["bounds"] = [list(map(repr, pair)) for pair in self.bounds.T.tolist()]
        return {"name": self.name, "kind": self.kind, "items": []} | saved

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "ColumnItems":
        column = ColumnItems(
            **{
                name: _typed(saved[key], kind)
                for name, kind in ColumnItems.__annotations__.items()
                if (key := _SAVED_AS.get(name, name)) in saved and name != "bounds"
            }
        )
        items = column.item_names
        if column.kind not in ("number", "date", "scale"):
            _require(all(item.startswith(f"{column.name}=") for item in items), "an item's name")
            _require(not column.is_cut and (column.kind != "tick box" or len(items) == 1), "a kind")
            return column
        pairs = [[float(low), float(high)] for low, high in saved["bounds"]]
        lows, highs = bounds = np.array(pairs).T.copy()
        rise = (lows <= highs).all() and (highs[:-1] < lows[1:]).all()
        expected = 2 * len(pairs) - 2 if column.is_cut else len(pairs)
        _require(len(items) == expected and bool(rise), "a range")
        return column._replace(bounds=bounds)


@dataclass(frozen=True, eq=False, repr=False)
class Codebook(Precedent):
    """The items of the baskets come first, and then those of each column."""

    columns: Sequence[ColumnItems] = ()  # with those that give no items
    ignore_case: bool = False
    # These are not saved:
    notes: Sequence[str] = ()
    excluded: Sequence[str] = ()  # the columns that were left out by request
    aliases: Mapping[str, str] = field(default_factory=dict)  # a bound as written, and its item

    @property
    def basket_items(self) -> int:
        return len(self.item_names) - sum(len(column.item_names) for column in self.columns)

    @property
    def kinds(self) -> Mapping[str, Kind]:
        return {column.name: column.kind for column in self.columns}

    def to_json(self) -> dict[str, Any]:
        saved = {each.name: getattr(self, each.name) for each in fields(Precedent)}
        return {
            "items": saved.pop("item_names")[: self.basket_items],
            **saved,
            "roles": asdict(self.roles),
            "ignore_case": self.ignore_case,
            "columns": [column.to_json() for column in self.columns],
        }

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Codebook":
        try:
            columns = list(map(ColumnItems.from_json, saved["columns"]))
            in_baskets = [] if saved["layout"] == "table" else saved["items"]
            items = in_baskets + [item for column in columns for item in column.item_names]
            how = _typed(saved | {"item_names": items}, Precedent)
            _require(how.delimiter is None or how.delimiter in DELIMITERS, "the delimiter")
            _require(len(set(items)) == len(items), "a repeated item")
            return Codebook(**vars(how), columns=columns, ignore_case=bool(saved["ignore_case"]))
        except KeyError as error:
            raise DataError(f"The saved encoding is damaged: it lacks {error}.") from None
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise DataError(f"The saved encoding is damaged: {error}.") from None


def upgrade_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """A saved codebook of format version 1, as one of version 2 that encodes rows as it did.

    There, markers such as NA were values in text, no cell was missing in a column of one value,
    and a header had one row.
    """
    try:
        saved = saved | {"header_rows": 1}
        if saved["layout"] == "table":
            columns = [each | {"never_missing": each["tick_box"]} for each in saved["columns"]]
            return saved | {"columns": columns, "not_missing": list(MARKERS[1:])}
        roles = {"order": saved["order_columns"][:1], "items": saved["order_columns"][1:]}
        return saved | {"columns": [], "roles": roles, "not_missing": [*MARKERS, *saved["missing"]]}
    except (KeyError, TypeError) as error:
        raise DataError(f"The saved encoding is damaged: {error} is not valid.") from None


def _typed(saved: object, kind: Any) -> Any:
    import msgspec

    return msgspec.convert(saved, kind)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is not valid")
