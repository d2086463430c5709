"""How to read an input, and the limits on inputs. Cheap to import."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, TypedDict, get_args

from sigmine.errors import OptionError

Layout = Literal["table", "baskets", "long", "onehot"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]

MAX_BINS = 100
MAX_COLUMNS = 1_000_000  # also the items on one line of baskets
MAX_ITEMS = 50_000_000
MAX_FIELD_BYTES = 2**20
MAX_LINE_BYTES = 2**26
MAX_WORKBOOK_BYTES = 2**30  # decompressed
MAX_SHEET_CELLS = 50_000_000

_DELIMITERS = frozenset(map(chr, range(1, 128))) - set('"\r\n')
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class ReadKeywords(TypedDict, total=False):
    """The fields of `ReadOptions`, as keyword arguments."""

    layout: Layout | None
    id_column: str | int | None
    item_column: str | int | None
    names: str | os.PathLike[str] | None
    delimiter: str | None
    encoding: str | None
    no_header: bool
    sheet: str | int | None
    bins: int
    numeric: Sequence[str]
    categorical: Sequence[str]
    missing: Sequence[str]
    max_basket_size: int | None
    ignore_case: bool
    decimal: DecimalMark | None
    date_order: DateOrder | None


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader. Columns and sheets are numbered from 1."""

    layout: Layout | None = None
    id_column: str | int | None = None
    item_column: str | int | None = None
    names: str | os.PathLike[str] | None = None
    delimiter: str | None = None
    encoding: str | None = None
    no_header: bool = False
    sheet: str | int | None = None
    bins: int = 3
    numeric: Sequence[str] = ()
    categorical: Sequence[str] = ()
    missing: Sequence[str] = ()
    max_basket_size: int | None = None
    ignore_case: bool = False
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        for name in ("numeric", "categorical", "missing"):
            given = getattr(self, name) or ()
            several = (given,) if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(str(text).strip() for text in several))
        if self.delimiter in _DELIMITER_NAMES:
            object.__setattr__(self, "delimiter", _DELIMITER_NAMES[self.delimiter])
        _check_choice("--layout", self.layout, Layout)
        _check_choice("--decimal", self.decimal, DecimalMark)
        _check_choice("--date-order", self.date_order, DateOrder)
        self._check_text_options()
        if self.bins == 1 or self.bins not in range(MAX_BINS + 1):
            raise OptionError(f"--bins must be 0, or from 2 to {MAX_BINS}, not {self.bins!r}.")
        object.__setattr__(self, "bins", int(self.bins))
        if self.max_basket_size is not None and not (
            isinstance(self.max_basket_size, Integral) and self.max_basket_size >= 1
        ):
            raise OptionError("--max-basket-size must be a whole number from 1.")
        if self.item_column is not None and self.layout not in (None, "long"):
            raise OptionError(f"--item-column is for order lines, not --layout {self.layout}.")
        if self.layout == "baskets" and (self.names or self.id_column is not None):
            raise OptionError("Baskets have no columns for --names or --id-column to name.")

    def _check_text_options(self) -> None:
        delimiter = self.delimiter
        if delimiter is not None and delimiter not in _DELIMITERS:
            raise OptionError(
                f"--delimiter must be one ASCII character, 'tab' or 'space', not {delimiter!r}."
            )
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise OptionError(f"--encoding {self.encoding!r} is not a text encoding.") from None


def _check_choice(option: str, value: str | None, choices: object) -> None:
    if value is not None and value not in get_args(choices):
        listed = ", ".join(map(repr, get_args(choices)))
        raise OptionError(f"{option} must be one of {listed}, not {value!r}.")
