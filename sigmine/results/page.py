"""The base of the results that are read like a page, and not listed: paragraphs and tables."""

import io
from abc import abstractmethod
from collections.abc import Iterator
from typing import IO, Any

from sigmine.output import files
from sigmine.output.columns import Columns
from sigmine.results.writable import FORMAT_VERSION, Chosen, Writable


class Page(Writable):
    formats = files.PAGE_FORMATS

    @abstractmethod
    def _document(self) -> dict[str, Any]:
        """The members of the JSON object."""

    @abstractmethod
    def _blocks(self) -> Iterator[str | Columns]:
        """A title, then paragraphs and tables."""

    def write(
        self, stream: IO[bytes], format: str, columns: Chosen = None, title: str | None = None
    ) -> None:
        if files.choose_format(None, format, self.formats) == "json":
            from msgspec import json

            document = {"format_version": FORMAT_VERSION, **self._document()}
            stream.write(json.format(json.encode(document), indent=1) + b"\n")
        else:
            from sigmine.output.terminal import write_page

            write_page(self._blocks(), stream)

    def __repr__(self) -> str:
        stream = io.BytesIO()
        self.write(stream, "table")
        return stream.getvalue().decode()
