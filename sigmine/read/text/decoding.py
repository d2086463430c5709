"""Turns blocks of text in any encoding into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

_SAMPLE, _CONTEXT = 8192, 64  # bytes
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


class DecodingError(Exception):
    """Raised after the last text that could be decoded, so that the reader knows the line."""


class Utf8Blocks:
    """Re-encodes blocks. ASCII passes as it is, so the encoding is found where that ends."""

    def __init__(self, blocks: Iterable[bytes], encoding: str | None) -> None:
        self._blocks, self.encoding = blocks, encoding

    def __iter__(self) -> Iterator[bytes]:
        try:
            blocks, before = iter(self._blocks), b""
            for block in blocks:
                if self.encoding or not block.isascii() or (not before and 0 in block[:4]):
                    break
                yield (before := block)
            else:
                return
            ahead = [block]  # so that the encoding does not depend on where a block ends
            while sum(map(len, ahead[1:])) < _SAMPLE and (block := next(blocks, b"")):
                ahead.append(block)
            self.encoding = self.encoding or _detect(b"".join([before[-_CONTEXT:], *ahead]))
            for position, text in enumerate(codecs.iterdecode(chain(ahead, blocks), self.encoding)):
                yield (text if position else text.removeprefix("\ufeff")).encode("utf-8", "replace")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                yield error.object[: error.start].decode(error.encoding, "replace").encode()
            raise DecodingError(f"the text is not valid {self.encoding}") from None


def _detect(block: bytes) -> str:
    import chardet

    first = re.search(rb"[\x80-\xff]", block)
    start = max(first.start() - _CONTEXT, 0) & ~1 if first else 0
    found = chardet.detect(block[start:], max_bytes=_SAMPLE, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    if found is None:
        raise DecodingError("this is not text in UTF-8, UTF-16 or Windows-1252")
    return found
