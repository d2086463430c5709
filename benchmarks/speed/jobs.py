"""The calls that are timed. Each imports what it needs, in the process that runs it."""

import functools
import os
from pathlib import Path
from typing import Any


def search(command: str, *data: Any, **options: Any) -> int:
    import sigmine

    return len(getattr(sigmine, command)(*data, **options))


def encode(path: Path) -> int:
    from sigmine import data
    from sigmine.model.read_options import ReadOptions

    options = ReadOptions()
    source = data.read(path, options)
    return data.encode(source, data.learn(source, options)).rows


def parse_with_pyarrow(path: Path) -> int:
    """Tables into typed columns, and baskets into lists of strings."""
    import pyarrow.compute
    import pyarrow.csv

    if path.suffix == ".csv":
        return int(pyarrow.csv.read_csv(path).num_rows)
    lines = pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(column_names=["line"]))
    return len(pyarrow.compute.split_pattern(lines["line"], " "))


@functools.cache
def mined(path: Path, **options: Any) -> Any:
    """A result that is found in the run that warms up, and so is not timed."""
    import sigmine

    return sigmine.mine(path, **options)


def write(path: Path, format: str, **options: Any) -> int:
    result = mined(path, **options)
    with Path(os.devnull).open("wb") as nowhere:
        result.write(nowhere, format)
    return len(result)


@functools.cache
def _as_arrow(path: Path, format: str, **options: Any) -> Any:
    import pyarrow.compute

    table = mined(path, **options).to_arrow()
    if format == "parquet":
        return table
    joined = pyarrow.compute.binary_join(table[0].cast(pyarrow.list_(pyarrow.string())), " & ")
    return table.set_column(0, "antecedent", joined)


def write_with_pyarrow(path: Path, format: str, **options: Any) -> None:
    import pyarrow.csv
    import pyarrow.parquet

    writer = pyarrow.csv.write_csv if format == "csv" else pyarrow.parquet.write_table
    with Path(os.devnull).open("wb") as nowhere:
        writer(_as_arrow(path, format, **options), nowhere)


def evaluate(path: Path, **options: Any) -> int:
    return search("evaluate", mined(path, **options), path)


def apply(path: Path, **options: Any) -> None:
    import sigmine

    with Path(os.devnull).open("wb") as nowhere:
        sigmine.apply(mined(path, **options), path).write(nowhere, "csv")


@functools.cache
def _ones(*shape: int) -> Any:
    import numpy as np

    return np.ones(shape, np.float32)


def multiply(sets: int, rows: int, shuffles: int) -> None:
    _ones(sets, rows) @ _ones(rows, shuffles)
