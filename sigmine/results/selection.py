"""Finds the positions of the results that a mask or a data frame stands for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sigmine.errors import OptionError
from sigmine.output.columns import Columns, row_count
from sigmine.wording import listing, quote


def positions(chosen: Any, labels: Columns) -> NDArray[Any]:
    """`labels` are the columns that say what each result is about."""
    if hasattr(chosen, "columns"):
        return _rows_of(chosen, labels)
    values = np.asarray(chosen)
    if values.ndim != 1 or (values.size and values.dtype.kind not in "biu"):
        raise TypeError("Choose by a number, a slice, a list of numbers, a mask or a data frame.")
    if values.dtype == bool and hasattr(chosen, "iloc") and chosen.index.dtype.kind == "i":
        return np.compress(
            values, np.asarray(chosen.index)
        )  # its frame may have been sorted or filtered
    return values


def _rows_of(frame: Any, labels: Columns) -> NDArray[np.intp]:
    """By their items, since a frame may have lost its index, or never had one."""
    present = list(getattr(frame, "column_names", frame.columns))
    if lacking := [name for name in labels if name not in present]:
        raise OptionError(f"The data frame needs the columns {listing(lacking)}.")
    own = _keys([column.tolist() for column in labels.values()])
    known = dict(zip(own, range(row_count(labels)), strict=True))
    try:
        return np.array([known[key] for key in _keys([np.asarray(frame[n]) for n in labels])], int)
    except KeyError as error:
        raise OptionError(f"{quote(' -> '.join(error.args[0]))} is not in this result.") from None


def _keys(columns: list[Any]) -> list[tuple[str, ...]]:
    texts = ([c if isinstance(c, str) else " & ".join(c) for c in column] for column in columns)
    return list(zip(*texts, strict=True))
