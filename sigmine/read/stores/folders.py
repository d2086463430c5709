"""Finds the parts of a table that is stored as a folder."""

from collections.abc import Iterator
from pathlib import Path

from sigmine.errors import DataError

# Such a table keeps the files that it has replaced, and only its log says which are live.
_LOGS = {
    "_delta_log": "a Delta Lake",
    "metadata/*.metadata.json*": "an Iceberg",
    ".hoodie": "a Hudi",
    ".hoodie_partition_metadata": "a Hudi",
    ".hoodie_partition_metadata.parquet": "a Hudi",
}


def list_parts(folder: Path) -> list[Path]:
    """The files at any depth and through links, but for hidden and empty ones."""
    return list(_files(folder, {}))


def check_is_plain(folder: Path) -> None:
    """Refuse a table with a log, or a partition of one."""
    for above in (folder := folder.resolve(), *folder.parents):
        for log, kind in _LOGS.items():
            if any(above.glob(log)):
                raise DataError(
                    f"{above} holds {kind} table, whose files include rows that were replaced or "
                    "deleted. Export its live rows to Parquet, or pass them as a data frame."
                )
        if "=" not in above.name and above.name != "data":
            return


def _files(folder: Path, seen: dict[Path, Path]) -> Iterator[Path]:
    check_is_plain(folder)
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "_")) and "=" not in path.name:
            continue
        size = path.stat().st_size  # a broken link is a lost part, and so an error
        if (first := seen.setdefault(path.resolve(), path)) != path:
            raise DataError(f"{path} is the same as {first}, so its rows would count twice.")
        if path.is_dir():
            yield from _files(path, seen)
        elif size:
            yield path
