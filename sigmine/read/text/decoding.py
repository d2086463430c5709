"""Turns blocks of text in any encoding into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


class DecodingError(Exception):
    """Raised after the last text that could be decoded, so that the reader knows the line."""


class Utf8Blocks:
    """Re-encodes blocks. ASCII passes as it is, so the encoding is found where that ends."""

    def __init__(self, blocks: Iterable[bytes], encoding: str | None) -> None:
        self._blocks, self.encoding = blocks, encoding

    def __iter__(self) -> Iterator[bytes]:
        decoder = None
        try:
            for position, block in enumerate(self._blocks):
                if not self.encoding and block.isascii() and (position or 0 not in block[:4]):
                    yield block
                    continue
                self.encoding = self.encoding or _detect(block)
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                text = decoder.decode(block)
                yield (text if position else text.removeprefix("\ufeff")).encode("utf-8", "replace")
            if decoder:
                decoder.decode(b"", final=True)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                yield error.object[: error.start].decode(error.encoding, "replace").encode()
            raise DecodingError(f"the text is not valid {self.encoding}") from None


def _detect(block: bytes) -> str:
    import chardet

    first = re.search(rb"[\x80-\xff]", block)
    start = max(first.start() - 64, 0) & ~1 if first else 0
    found = chardet.detect(block[start:], max_bytes=8192, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise DecodingError("this is not text in UTF-8, UTF-16 or Windows-1252")
    return found
