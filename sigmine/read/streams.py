"""Opens a file or standard input as decompressed bytes."""

from collections.abc import Iterator

from xopen import xopen

from sigmine.errors import DataError

BLOCK_BYTES = 2**17  # with its fields' positions, a block stays in the processor's cache


def file_name(path: str) -> str:
    return "standard input" if path == "-" else path


def byte_blocks(path: str) -> Iterator[bytes]:
    try:
        with xopen(path, "rb", threads=0) as file:
            while block := file.read(BLOCK_BYTES):
                yield block
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has an error class of its own
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise DataError(f"Cannot read {file_name(path)}: {reason}.") from None
