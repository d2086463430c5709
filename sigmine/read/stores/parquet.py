"""Reads Parquet: a file, or a folder of parts."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from sigmine.errors import DataError
from sigmine.read.parts import Origin, Part
from sigmine.read.reading import Reading
from sigmine.read.stores.arrow import arrow_part, batch_rows

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def file_parts(name: str, path: str, blocks: Iterable[bytes], reading: Reading) -> Iterator[Part]:
    """Parquet is read from its end, so a pipe or a compressed file is taken into memory first."""
    if path != "-" and Path(path).is_file():
        with Path(path).open("rb") as file:
            if file.read(4) == b"PAR1":
                return _parts(name, path, {}, reading)
    return _parts(name, pa.BufferReader(b"".join(blocks)), {}, reading)


def folder_parts(folder: Path, reading: Reading) -> Iterator[Part]:
    """The files in name order. A folder named `year=2024` adds a column to those within it."""
    found = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    paths = [path for path in found if not any(step[0] in "._" for step in path.parts)]
    if not any(path.suffix.lower() in (".parquet", ".pq") for path in paths):
        raise DataError(f"{folder} is a folder with no Parquet files. Name the files to read.")
    for path in paths:
        pairs = (step.split("=", 1) for step in path.parent.parts if "=" in step)
        keys = {unquote(key): unquote(value).replace(_NULL_PARTITION, "") for key, value in pairs}
        yield from _parts(str(folder / path), str(folder / path), keys, reading)


def _parts(name: str, source: Any, keys: Mapping[str, str], reading: Reading) -> Iterator[Part]:
    try:
        # Opened here, since Arrow would take some paths for URLs.
        with pa.OSFile(source) if isinstance(source, str) else source as stream:
            file, rows = pq.ParquetFile(stream), 0
            for batch in file.iter_batches(batch_rows(len(file.schema_arrow), reading)):
                names, arrays = batch.schema.names, batch.columns
                for key in sorted(keys.keys() - set(names)):
                    names.append(key)
                    arrays.append(pa.repeat(keys[key], batch.num_rows))
                yield arrow_part(Origin("Parquet"), name, names, arrays, rows, reading)
                rows += batch.num_rows
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise DataError(f"Cannot read {name} as Parquet: {error}") from None
