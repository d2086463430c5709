"""Chooses a format for a path, and replaces a file only once its new content is whole."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BufferedWriter
from pathlib import Path
from typing import IO

from sigmine.errors import DataError, OptionError
from sigmine.wording import option

ROW_FORMATS = ("table", "csv", "tsv", "json", "jsonl", "parquet", "xlsx")
FORMATS = (*ROW_FORMATS, "html")
PAGE_FORMATS = ("table", "json")
_OTHER_SUFFIXES = {"": "table", "txt": "table", "ndjson": "jsonl", "pq": "parquet", "htm": "html"}
_drafts: dict[Path, BufferedWriter] = {}


def expanded(path: str | os.PathLike[str]) -> Path:
    """With `~` as the home folder. `Path.expanduser` would fail on a name such as `~$data.csv`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def format_of(path: Path | None) -> str:
    suffix = path.suffix[1:].lower() if path else ""
    return _OTHER_SUFFIXES.get(suffix, suffix)


def choose_format(path: Path | None, named: str | None, allowed: Sequence[str]) -> str:
    """The format that is named, or else the one that the path's extension stands for."""
    named = named or format_of(path)
    if named not in allowed:
        subject = f"'{path}'" if path else f"'{named}'"
        raise OptionError(
            f"Cannot tell how to write {subject}: its extension, or {option('format')}, "
            f"must be one of {', '.join(allowed)}."
        )
    return named


def check_writable(path: Path) -> None:
    """Fail now, and not after a long search, where the file plainly cannot be written."""
    folder = path.parent if path.exists() else path.resolve().parent
    if path.is_dir():
        raise DataError(f"Cannot write {path}: it is a directory.")
    if not folder.is_dir():
        raise DataError(f"Cannot write {path}: there is no directory {folder}.")
    if not os.access(path if path.exists() else folder, os.W_OK):
        raise DataError(f"Cannot write {path}: permission denied.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` if the block ends without an error."""
    try:
        # A pipe or a device cannot be replaced, nor may the file behind /dev/stdout be.
        if path.parent.as_posix() in ("/dev", "/dev/fd") or (path.exists() and not path.is_file()):
            with path.open("ab") as stream:
                yield stream
        else:
            with _draft_of(path.resolve()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        is_held = os.name == "nt" and isinstance(error, PermissionError)
        advice = " If it is open in another program, close it." * is_held
        raise DataError(f"Cannot write {path}: {error.strerror or error}.{advice}") from error


def discard_drafts() -> None:
    """For a process that must end without unwinding."""
    for draft, stream in list(_drafts.items()):
        with suppress(OSError):
            stream.raw.close()  # Windows does not delete an open file
            draft.unlink()


@contextmanager
def _draft_of(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".sigmine-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            _drafts[draft] = stream
            if path.exists():  # before any content, so that a private file stays private
                draft.chmod(path.stat().st_mode)
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
        _drafts.pop(draft, None)
