"""What was learnt from some rows, and is needed to encode any other rows in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sigmine.columns.cells import Floats
from sigmine.columns.kinds import Kind
from sigmine.errors import DataError
from sigmine.options.reading import DateOrder
from sigmine.read.reading import Precedent


class ColumnItems(NamedTuple):
    """A column's items. Those of numbers and dates have bounds; the others name their value."""

    name: str
    kind: Kind
    item_names: Sequence[str] = ()
    bounds: Floats | None = None  # the least floats of the items, and under them the greatest
    is_binned: bool = False
    is_tick_box: bool = False
    date_order: DateOrder | None = None

    def to_json(self) -> dict[str, Any]:
        saved: dict[str, Any] = {"name": self.name, "kind": self.kind}
        saved |= {"items": list(self.item_names), "tick_box": self.is_tick_box}
        if self.bounds is not None:  # as text, since JSON has no infinity
            saved["bounds"] = [list(map(repr, pair)) for pair in self.bounds.T.tolist()]
            saved["binned"] = self.is_binned
        return saved | ({"date_order": self.date_order} if self.date_order else {})

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "ColumnItems":
        fields = saved["name"], saved["kind"], saved["items"], saved.get("date_order")
        name, kind, items, order = _typed(fields, tuple[str, Kind, list[str], DateOrder | None])
        column = ColumnItems(name, kind, items, None, False, bool(saved["tick_box"]), order)
        if kind not in ("number", "date"):
            _require(all(item.startswith(f"{name}=") for item in items), "an item's name")
            return column
        pairs = [[float(low), float(high)] for low, high in saved["bounds"]]
        lows, highs = bounds = np.array(pairs).T.copy()
        rise = (lows <= highs).all() and (highs[:-1] < lows[1:]).all()
        _require(len(pairs) == len(items) and bool(rise), "a range")
        return column._replace(bounds=bounds, is_binned=bool(saved["binned"]))


@dataclass(frozen=True)
class Codebook(Precedent):
    columns: Sequence[ColumnItems] = ()  # of a table, with those that give no items
    ignore_case: bool = False
    notes: Sequence[str] = ()
    excluded: Sequence[str] = ()  # the columns that were left out by request

    @property
    def identifiers(self) -> set[str]:
        return {column.name for column in self.columns if column.kind == "identifier"}

    def to_json(self) -> dict[str, Any]:
        saved = {"layout": self.layout, "missing": list(self.missing), "decimal": self.decimal}
        if self.layout == "table":
            content: dict[str, Any] = {"columns": [column.to_json() for column in self.columns]}
        else:
            content = {"items": list(self.item_names), "order_columns": list(self.order_columns)}
        return saved | {"ignore_case": self.ignore_case} | content

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Codebook":
        try:
            is_table = saved["layout"] == "table"
            columns = list(map(ColumnItems.from_json, saved["columns"] if is_table else ()))
            items = [item for c in columns for item in c.item_names] if is_table else saved["items"]
            how = _typed(saved | {"item_names": items}, Precedent)
            _require(len(how.order_columns) in (0, 2), "the order columns")
            _require(len(set(items)) == len(items), "a repeated item")
            return Codebook(**vars(how), columns=columns, ignore_case=bool(saved["ignore_case"]))
        except KeyError as error:
            raise DataError(f"The saved encoding is damaged: it lacks {error}.") from None
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise DataError(f"The saved encoding is damaged: {error}.") from None


def _typed(saved: object, kind: Any) -> Any:
    import msgspec

    return msgspec.convert(saved, kind)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is not valid")
