"""The calls that are timed. Each imports what it needs, in the process that runs it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Timed = Iterator[Callable[[], object]]


def search(command: str, *data: Any, **options: Any) -> int:
    import sigmine

    return len(getattr(sigmine, command)(*data, **options))


def encode(path: Path) -> int:
    from sigmine import data
    from sigmine.options.reading import ReadOptions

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


def write(path: Path, format: str, **options: Any) -> Timed:
    import sigmine

    result = sigmine.mine(path, **options)
    with Path(os.devnull).open("wb") as nowhere:
        yield lambda: result.write(nowhere, format)


def write_with_pyarrow(path: Path, format: str, **options: Any) -> Timed:
    import pyarrow.csv
    import pyarrow.parquet

    import sigmine

    table, writer = sigmine.mine(path, **options).to_arrow(), pyarrow.parquet.write_table
    if format == "csv":
        table, writer = _with_lists_joined(table), pyarrow.csv.write_csv
    with Path(os.devnull).open("wb") as nowhere:
        yield lambda: writer(table, nowhere)


def _with_lists_joined(table: Any) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    texts = pa.list_(pa.string())
    columns = [
        pc.binary_join(column.cast(texts), " & ") if pa.types.is_nested(column.type) else column
        for column in table.columns
    ]
    return pa.table(columns, table.column_names)


def evaluate(path: Path, **options: Any) -> Timed:
    import sigmine

    rules = sigmine.mine(path, **options)
    yield lambda: search("evaluate", rules, path)


def apply(path: Path, **options: Any) -> Timed:
    import sigmine

    rules = sigmine.mine(path, **options)
    with Path(os.devnull).open("wb") as nowhere:
        yield lambda: sigmine.apply(rules, path).write(nowhere, "csv")


def read_and_write_scores(path: Path, **options: Any) -> Timed:
    """All of `apply` but the matching, with pyarrow to write."""
    import pyarrow.csv

    import sigmine

    scores = sigmine.apply(sigmine.mine(path, **options), path).to_arrow()
    yield lambda: (encode(path), pyarrow.csv.write_csv(_with_lists_joined(scores), os.devnull))


def multiply(sets: int, rows: int, shuffles: int) -> Timed:
    import numpy as np

    products, labels = np.ones((sets, rows), np.float32), np.ones((rows, shuffles), np.float32)
    yield lambda: len(products @ labels)
