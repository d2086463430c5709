"""The calls that are timed. Each imports what it needs, in the process that runs it.

All but `encode` keep to the public API, so that another install can run them.
"""

import io
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.speed.worker import Elapsed

Timed = Iterator[Callable[[], object]]


def load() -> str:
    """Fill the bytecode cache, so that no case pays for compiling. Says which sigmine this is."""
    import sigmine

    for name in sigmine.__all__:
        getattr(sigmine, name)
    sigmine.mine([["tea", "milk"], ["beer"]] * 20).summary()
    return f"sigmine {sigmine.__version__} in {Path(sigmine.__file__).parent}"


def search(command: str, *data: Any, **options: Any) -> int:
    import sigmine

    return len(getattr(sigmine, command)(*data, **options))


def search_alone(path: Path) -> Elapsed:
    """`mine`, without the reading."""
    import sigmine

    return Elapsed(sigmine.mine(path).search["seconds"])


def inspect(path: Path, **options: Any) -> None:
    import sigmine

    sigmine.inspect(path, **options)


def encode(path: Path) -> int:
    """The reading that comes before a search, and no more."""
    from sigmine.items import encoder, learning
    from sigmine.options.reading import ReadOptions
    from sigmine.read.reader import read

    options = ReadOptions()
    source = read(path, options)
    return encoder.encode(source, learning.learn(source, options)).rows


def any_command(command: str, path: Path, as_frame: bool, **options: Any) -> Timed:
    """A command as far as its summary, with a rule or rules made for it if it needs them."""
    import sigmine

    data: Any = _frame(path) if as_frame else path
    arguments = [data]
    if command in ("evaluate", "apply"):
        arguments.insert(0, sigmine.mine(path, maxx=2, top=1000, filter="productive"))
    elif command == "explain":
        arguments.append(str(sigmine.mine(path, maxx=1, top=1, filter="none")[0]))
    format = options.pop("format", "csv" if command == "apply" else None)

    def call() -> None:
        result = getattr(sigmine, command)(*arguments, **options)
        if format:
            result.write(io.BytesIO(), format)
        if hasattr(result, "summary"):
            result.summary()

    yield call


def _frame(path: Path) -> Any:
    import pandas as pd

    if path.suffix == ".csv":
        return pd.read_csv(path)
    return pd.DataFrame({"items": [line.split() for line in path.read_text().splitlines()]})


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
