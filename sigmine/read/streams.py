"""Opens a file or standard input as decompressed bytes."""

import bz2
import lzma
import sys
from collections.abc import Callable, Iterator
from io import BufferedReader

from xopen import xopen

from sigmine.errors import DataError

BLOCK_BYTES = 2**17  # with its fields' positions, a block stays in the processor's cache

_XZ, _BZIP2 = b"\xfd7zXZ\0", b"BZh"


def file_name(path: str) -> str:
    return "standard input" if path == "-" else path


def byte_blocks(path: str) -> Iterator[bytes]:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            if (start := file.peek()).startswith(_XZ):
                yield from _all_streams(file, lzma.LZMADecompressor)
            elif start.startswith(_BZIP2):
                yield from _all_streams(file, bz2.BZ2Decompressor)
            else:
                with xopen(file, "rb", threads=0) as unpacked:
                    while block := unpacked.read(BLOCK_BYTES):
                        yield block
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has an error class of its own
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise DataError(f"Cannot read {file_name(path)}: {reason}.") from None


def _all_streams(
    file: BufferedReader, start_stream: Callable[[], lzma.LZMADecompressor | bz2.BZ2Decompressor]
) -> Iterator[bytes]:
    """Python's own readers end in silence at padding between streams, or at a damaged header."""
    packed = block = b""
    while packed := packed or file.read(BLOCK_BYTES):
        if not (packed := packed.lstrip(b"\0")):
            continue
        stream = start_stream()
        while not stream.eof:
            if stream.needs_input and not (packed := packed or file.read(BLOCK_BYTES)):
                raise EOFError("it ends within a stream")
            block, packed = block + stream.decompress(packed, BLOCK_BYTES - len(block)), b""
            if len(block) == BLOCK_BYTES:
                yield block
                block = b""
        packed = stream.unused_data
    if block:
        yield block
