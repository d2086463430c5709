"""Reads Parquet: a file, or a folder of parts."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from sigmine.errors import DataError
from sigmine.read.parts import Origin, Part
from sigmine.read.reading import Reading
from sigmine.read.stores.arrow import arrow_parts, batch_rows, is_named
from sigmine.read.stores.folders import check_is_plain, list_parts
from sigmine.wording import quote

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def file_parts(name: str, path: str, blocks: Iterable[bytes], reading: Reading) -> Iterator[Part]:
    """Parquet is read from its end, so a pipe or a compressed file is taken into memory first."""
    if path != "-" and Path(path).is_file() and _is_parquet(Path(path)):
        check_is_plain(Path(path).parent)
        return _parts(name, path, {}, reading)
    return _parts(name, pa.BufferReader(b"".join(blocks)), {}, reading)


def folder_parts(folder: Path, reading: Reading) -> Iterator[Part]:
    """The files in name order. A folder named `year=2024` adds a column to those within it."""
    try:
        paths = list_parts(folder)
        if not any(map(_is_parquet, paths)):
            raise DataError(f"{folder} is a folder with no Parquet files. Name the files to read.")
    except OSError as error:
        raise DataError(f"Cannot read {error.filename}: {error.strerror}.") from None
    for path in paths:
        pairs = (
            step.split("=", 1) for step in path.parent.relative_to(folder).parts if "=" in step
        )
        keys = {unquote(key): unquote(value).replace(_NULL_PARTITION, "") for key, value in pairs}
        yield from _parts(str(path), str(path), keys, reading)


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _parts(name: str, source: Any, keys: Mapping[str, str], reading: Reading) -> Iterator[Part]:
    try:
        # Opened here, since Arrow would take some paths for URLs.
        with pa.OSFile(source) if isinstance(source, str) else source as stream:
            # Nanoseconds, the default, cannot hold a date such as 9999-12-31.
            file = pq.ParquetFile(stream, coerce_int96_timestamp_unit="us")
            index, categorical = _pandas_columns(file.schema_arrow)
            origin = Origin("Parquet").noting(
                *(
                    f"The stored index {quote(level)} labels the rows, and is not mined."
                    for level in index
                    if not level.startswith("__index_level_") and not is_named(level, reading)
                )
            )
            batches = file.iter_batches(batch_rows(len(file.schema_arrow), reading))
            keyed = (_with_keys(batch, keys) for batch in batches)
            yield from arrow_parts(origin, name, keyed, reading, index, categorical)
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError, json.JSONDecodeError) as error:
        raise DataError(f"Cannot read {name} as Parquet: {error}") from None


def _pandas_columns(schema: Any) -> tuple[list[str], list[str]]:
    """The columns that were the frame's index, and its categoricals, of any type of value."""
    stored = schema.pandas_metadata or {}
    index = [level for level in stored.get("index_columns", ()) if isinstance(level, str)]
    columns = stored.get("columns", ())
    return index, [c.get("field_name") for c in columns if c.get("pandas_type") == "categorical"]


def _with_keys(batch: Any, keys: Mapping[str, str]) -> Any:
    for key in sorted(keys.keys() - set(batch.schema.names)):
        batch = batch.append_column(key, pa.repeat(keys[key], batch.num_rows))
    return batch
