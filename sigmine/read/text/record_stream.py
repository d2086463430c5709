"""Splits blocks of text into records, carrying the unfinished one over to the next block."""

import re
from collections.abc import Iterable, Iterator

from sigmine.columns.records import MalformedTextError, Records
from sigmine.errors import DataError
from sigmine.options.reading import MAX_LINE_BYTES
from sigmine.read.text.decoding import DecodingError
from sigmine.wording import option

WHOLE_LINES = "\x1f"  # a delimiter that is in no text

_MIN_START = 2**16
_TWELVE_LINES = rb"(?:\s*+[^\r\n]++[\r\n]){12}"


class RecordStream:
    """The records of UTF-8 text, a block at a time. Its `start` shows the delimiter."""

    def __init__(self, name: str, blocks: Iterable[bytes]) -> None:
        self._name, self._blocks, self._line = name, iter(blocks), 1
        self._ended, self.start, self.ends_mid_line = False, b"", False
        # Enough lines for a title, a header and some rows, however wide they are.
        while not self._ended and len(self.start) < MAX_LINE_BYTES // 4:
            self.start = self._extended(self.start)
            if len(self.start) > _MIN_START and re.match(_TWELVE_LINES, self.start):
                break

    def records(self, delimiter: str) -> Iterator[Records]:
        text = self.start
        if text[:4].lower() == b"sep=":  # a spreadsheet's hint
            text = re.sub(rb"[^\r\n]*", b"", text, count=1)
        while True:
            if delimiter[1:]:
                text = text.replace(delimiter.encode(), WHOLE_LINES.encode())
            if self._ended and text[-1:] not in b"\r\n":
                self.ends_mid_line = True
            try:
                records = Records(
                    text, WHOLE_LINES if delimiter[1:] else delimiter, self._line, self._ended
                )
            except MalformedTextError as error:
                raise self._error(*error.args) from None
            if len(records) or len(records.blanks()):
                yield records
            if self._ended:
                return
            self._line = records.next_line
            if len(records.rest) > MAX_LINE_BYTES:
                raise self._error(self._line, f"longer than the limit of {MAX_LINE_BYTES:,} bytes")
            text = self._extended(records.rest)

    def _extended(self, text: bytes) -> bytes:
        """The text and at least as much again, so that a long record is rescanned seldom."""
        pieces, size = [text], 0
        try:
            for block in self._blocks:
                pieces.append(block)
                if (size := size + len(block)) > len(text):
                    break
            else:
                self._ended = True
        except DecodingError as error:
            line = self._line + len((b"".join(pieces) + b".").splitlines()) - 1
            raise self._error(line, f"{error}. Name it with {option('encoding')}") from None
        return b"".join(pieces)

    def _error(self, line: int, message: str) -> DataError:
        return DataError(f"{self._name}, line {line}: {message}.")
