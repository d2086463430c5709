"""What was learnt from some rows, and is needed to encode any other rows in the same way."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from sigmine.columns.cells import Floats
from sigmine.errors import DataError
from sigmine.options.reading import DateOrder, DecimalMark, Layout

Kind = Literal["text", "boolean", "number", "date", "identifier", "empty", "ignored"]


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
        [name], kind, items = _strings([saved["name"]]), saved["kind"], _strings(saved["items"])
        order = saved.get("date_order")
        _require(kind in get_args(Kind) and order in (None, *get_args(DateOrder)), "a kind")
        column = ColumnItems(name, kind, items, None, False, bool(saved["tick_box"]), order)
        if kind not in ("number", "date"):
            _require(all(item.startswith(f"{name}=") for item in items), "an item's name")
            return column
        pairs = [[float(low), float(high)] for low, high in saved["bounds"]]
        lows, highs = bounds = np.array(pairs).T.copy()
        rise = (lows <= highs).all() and (highs[:-1] < lows[1:]).all()
        _require(len(pairs) == len(items) and bool(rise), "a range")
        return column._replace(bounds=bounds, is_binned=bool(saved["binned"]))


class Encoding(NamedTuple):
    layout: Layout
    item_names: Sequence[str]
    columns: Sequence[ColumnItems] = ()  # of a table, with those that give no items
    missing: Sequence[str] = ()
    ignore_case: bool = False
    order_columns: Sequence[str] = ()  # of order lines: the order's column, then the item's
    notes: Sequence[str] = ()
    excluded: Sequence[str] = ()  # the columns that were left out by request
    decimal: DecimalMark | None = None  # the mark that was named, or a comma that the rows showed

    def to_json(self) -> dict[str, Any]:
        saved = {"layout": self.layout, "missing": list(self.missing), "decimal": self.decimal}
        if self.layout == "table":
            content: dict[str, Any] = {"columns": [column.to_json() for column in self.columns]}
        else:
            content = {"items": list(self.item_names), "order_columns": list(self.order_columns)}
        return saved | {"ignore_case": self.ignore_case} | content

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Encoding":
        try:
            layout, columns, order_columns = saved["layout"], [], []
            _require(layout in get_args(Layout), "the layout")
            if layout == "table":
                columns = [ColumnItems.from_json(column) for column in saved["columns"]]
                items = [item for column in columns for item in column.item_names]
            else:
                items, order_columns = _strings(saved["items"]), _strings(saved["order_columns"])
                _require(len(order_columns) in (0, 2), "the order columns")
            _require(len(set(items)) == len(items), "a repeated item")
            missing, ignore_case = _strings(saved["missing"]), bool(saved["ignore_case"])
            decimal = saved.get("decimal")
            _require(decimal in (None, *get_args(DecimalMark)), "the decimal mark")
        except KeyError as error:
            raise DataError(f"The saved encoding is damaged: it lacks {error}.") from None
        except (TypeError, ValueError, AttributeError, OverflowError) as error:
            raise DataError(f"The saved encoding is damaged: {error}.") from None
        return Encoding(
            layout, items, columns, missing, ignore_case, order_columns, decimal=decimal
        )


def _strings(saved: object) -> list[str]:
    _require(isinstance(saved, list) and all(isinstance(text, str) for text in saved), "a name")
    assert isinstance(saved, list)
    return saved


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} is not valid")
