"""How to read an input, and the limits on inputs. Cheap to import."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from sigmine.errors import OptionError
from sigmine.options.checks import refuse, texts, tokens, whole
from sigmine.options.declare import Options, option
from sigmine.wording import option as spelt

Layout = Literal["table", "baskets", "long", "onehot"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]
ColumnNames = str | int | Sequence[str] | None
Assignments = Sequence[str] | Mapping[str, Sequence[object]]

MAX_BINS = 100
MAX_CUTS = 100
MAX_COLUMNS = 1_000_000  # also the items on one line of baskets
MAX_ITEMS = 50_000_000
MAX_FIELD_BYTES = 2**20
MAX_LINE_BYTES = 2**26
MAX_WORKBOOK_BYTES = 2**30  # decompressed
MAX_SHEET_CELLS = 50_000_000

DELIMITERS = frozenset(map(chr, range(1, 128))) - set('"\r\n') | {"::"}
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def _delimiter(keyword: str, value: Any) -> Any:
    if (value := _DELIMITER_NAMES.get(value, value)) not in DELIMITERS:
        refuse(keyword, value, "one ASCII character, '::', 'tab' or 'space'")
    return value


def _separator(keyword: str, value: Any) -> Any:
    if not (isinstance(value, str) and value):
        refuse(keyword, value, "one or more characters, 'tab' or 'space'")
    return _DELIMITER_NAMES.get(value, value)


def _columns(keyword: str, value: Any) -> Any:
    """None, one column, or a tuple of several."""
    several = _several(value)
    if not all(isinstance(each, str | int) for each in several):
        refuse(keyword, value, "a column's name or number, or a list of them")
    return several if several[1:] else next(iter(several), None)


def _several(value: Any) -> tuple[Any, ...]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(value)
    return () if value is None else (value,)


def _encoding(keyword: str, value: Any) -> Any:
    try:
        "a".encode(value)
    except (LookupError, ValueError):
        raise OptionError(f"{spelt(keyword, value)} is not a text encoding.") from None
    return value


def _bins(keyword: str, value: Any) -> int:
    if value == 1 or value not in range(MAX_BINS + 1):
        refuse(keyword, value, f"0, or from 2 to {MAX_BINS}")
    return int(value)


def split_assignment(text: str) -> tuple[str, list[str]]:
    """The column and the values of `size=S,M,L`. A value with a comma stands in double quotes."""
    import csv

    column, _, values = text.partition("=")
    cells = next(csv.reader([values.replace("\r", " ").replace("\n", " ")], skipinitialspace=True))
    return column.strip(), [value.strip() for value in cells]


def _assignments(keyword: str, given: Any) -> tuple[str, ...]:
    """From Python, a mapping of columns to lists will also do."""
    if isinstance(given, Mapping):
        given = [
            f"{column}="
            + ",".join('"' + v.replace('"', '""') + '"' for v in tokens(keyword, values))
            for column, values in given.items()
        ]
    for text in (assignments := texts(keyword, given)):
        column, values = split_assignment(text)
        if not (column and values and all(values)) or len(set(values)) < len(values):
            refuse(keyword, text, "a column, '=' and its values between commas, each once")
        if keyword == "cut" and len(values) > MAX_CUTS:
            refuse(keyword, text, f"a column with at most {MAX_CUTS} cut points")
    return assignments


class ReadOptions(Options, section="Input"):
    """None leaves a choice to the reader. Columns and sheets are numbered from 1."""

    layout: Layout | None = option(None, "What a row of the file is.", shown="recognised")
    id_column: ColumnNames = option(
        None, "Column that names the row, or the order: alone or with others.", "COLUMN", _columns
    )
    item_column: ColumnNames = option(
        None, "Column of items: a name, a number or a glob.", "COLUMN", _columns
    )
    quantity_column: str | int | None = option(
        None,
        "Column whose zero or less marks a line as no purchase, or 'none'.",
        "COLUMN",
        shown="recognised",
    )
    with_: Sequence[str] = option(
        (), "Mine this column of an order beside its items.", "COLUMN", tokens, learns=True
    )
    items: object = option(None, "Product table, with the names of the items' ids.", "FILE")
    item_label: str | int | None = option(
        None, "Its column of names. Items that share one merge.", "COLUMN"
    )
    list_column: Sequence[str] = option(
        (), "Column whose cells hold several items.", "COLUMN", tokens
    )
    item_separator: str | None = option(
        None, "What stands between the items in a cell.", "TEXT", _separator, shown="recognised"
    )
    count_column: str | int | None = option(
        None, "Column with the number of rows that each line stands for.", "COLUMN"
    )
    names: str | os.PathLike[str] | None = option(
        None, "Magnum Opus names file, for data with no header.", "FILE"
    )
    delimiter: str | None = option(
        None, "One character, 'tab' or 'space'.", "CHAR", _delimiter, shown="recognised"
    )
    encoding: str | None = option(None, "Text encoding.", "NAME", _encoding, shown="recognised")
    no_header: bool = option(False, "The first line is data. Columns are named c1, c2, ...")
    header_rows: int | None = option(
        None, "Rows of column names, which are joined.", "N", whole(1, 10), shown="recognised"
    )
    sheet: str | int | None = option(None, "Sheet of a workbook: a name or a number.", "SHEET")
    missing: Sequence[str] = option((), "Another text for a missing cell.", "TOKEN", tokens)
    not_missing: Sequence[str] = option(
        (), "Take a marker such as NA for a value, in text columns.", "TOKEN", tokens
    )
    decimal: DecimalMark | None = option(None, "Decimal mark.", shown="recognised")
    date_order: DateOrder | None = option(
        None, "Whether the day or the month comes first in dates."
    )
    ignore_case: bool = option(False, "Merge values that differ only in letter case.")
    max_basket_size: int | None = option(
        None, "Drop baskets with more items than this.", "N", whole(1)
    )
    bins: int = option(
        3,
        "Ranges per numeric column; 0 for an item per value.",
        "N",
        _bins,
        label="Ranges for a numeric column",
        learns=True,
    )
    cuts: int = option(
        0,
        "Cut points to try in each numeric, date or ordered column, in place of ranges.",
        "N",
        whole(0, MAX_CUTS),
        label="Cut points tried in a column",
        learns=True,
    )
    cut: Assignments = option(
        (), "A column's own cut points, as in 'bmi=25,30'.", "COLUMN=A,B", _assignments, learns=True
    )
    order: Assignments = option(
        (), "The order of a scale, as in 'size=S,M,L'.", "COLUMN=A,B", _assignments, learns=True
    )
    tick_box: Sequence[str] = option(
        (), "A column whose empty cells mean no.", "COLUMN", tokens, learns=True
    )
    numeric: Sequence[str] = option((), "Read a column as numbers.", "COLUMN", tokens, learns=True)
    categorical: Sequence[str] = option((), "Read a column as text.", "COLUMN", tokens, learns=True)

    @property
    def id_columns(self) -> tuple[str | int, ...]:
        return _several(self.id_column)

    @property
    def item_columns(self) -> tuple[str | int, ...]:
        return _several(self.item_column)

    def saved(self) -> dict[str, Any]:
        is_path = isinstance(self.items, str | os.PathLike | None)
        return super().saved() | ({} if is_path else {"items": "a data frame"})

    def check_together(self) -> None:
        super().check_together()
        if self.item_columns and self.layout not in (None, "long"):
            layout = spelt("layout", self.layout)
            raise OptionError(f"{spelt('item_column')} settles the layout: leave out {layout}.")
        if self.layout == "baskets" and self.names:
            raise OptionError(f"Baskets have no columns for {spelt('names')} to name.")
        if self.item_label is not None and self.items is None:
            raise OptionError(f"{spelt('item_label')} needs a product table: {spelt('items')}.")
        if self.header_rows and (self.no_header or self.names):
            raise OptionError(f"{spelt('header_rows')} is for a file that has a header.")
