"""SPMF's transaction files, which may start with the names of their items."""

import re
from collections.abc import Iterable, Iterator

from sigmine.options.reading import MAX_LINE_BYTES

_HEADER = rb"(?:(?:@[^\r\n]*)?[\r\n])*+"


class WithoutNames:
    """The blocks of a text, with blank lines in place of `@ITEM=1=tea` and its kin."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = iter(blocks)
        self.names: dict[str, str] = {}

    def __iter__(self) -> Iterator[bytes]:
        text = next(self._blocks, b"")
        in_header = text.lstrip().startswith((b"@CONVERTED_FROM", b"@ITEM="))
        while in_header and (header := re.match(_HEADER, text)):
            self.names |= re.findall(r"@ITEM=(\d+)=([^\r\n]*)", header[0].decode(errors="replace"))
            yield re.sub(rb"[^\r\n]+", b"", header[0])
            text = text[header.end() :]
            more = next(self._blocks, b"") if text[:1] in b"@" else b""
            text, in_header = text + more, bool(more) and len(text) < MAX_LINE_BYTES
        yield text
        yield from self._blocks
