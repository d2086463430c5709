"""What every result can do: describe itself, and write itself in the formats that suit it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import IO, TYPE_CHECKING, Any, ClassVar, TypeAlias

from sigmine.errors import OptionError
from sigmine.output import files, text
from sigmine.output.columns import Columns, take_rows
from sigmine.wording import option_name

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

FORMAT_VERSION = 2
NOTEBOOK_ROWS = 20

Chosen: TypeAlias = str | Sequence[str] | None
"""Column names, as a sequence or joined by commas. `rule` stands for both sides of a rule."""


class Writable(ABC):
    formats: ClassVar[tuple[str, ...]]

    @abstractmethod
    def summary(self) -> list[str]:
        """What was read, what was found and what is guaranteed, a few sentences to an entry."""

    @abstractmethod
    def write(
        self, stream: IO[bytes], format: str, columns: Chosen = None, title: str | None = None
    ) -> None:
        """Write to a binary stream. The format `table` is drawn on a terminal, plain elsewhere."""

    @property
    def complete(self) -> bool:
        """False if the time limit cut the search short."""
        return True

    def save(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        columns: Chosen = None,
        title: str | None = None,
    ) -> None:
        """Write a file, in the format of its extension. A failure leaves an old file as it was.

        `title` names the HTML report.
        """
        path = files.expanded(path)
        format = files.choose_format(path, format, self.formats)
        with files.replacing(path) as stream:
            self.write(stream, format, columns, title)


class Tabular(Writable):
    """A result with one row for each thing found."""

    formats: ClassVar[tuple[str, ...]] = files.ROW_FORMATS
    key: ClassVar[str]  # the JSON member that holds the rows

    @abstractmethod
    def _header(self) -> dict[str, Any]:
        """The other members of the JSON object."""

    @abstractmethod
    def _batches(self, format: str, columns: Chosen) -> Iterator[Columns]:
        """At least one batch of rows, with the columns that the format should have."""

    def write(
        self, stream: IO[bytes], format: str, columns: Chosen = None, title: str | None = None
    ) -> None:
        batches = self._batches(files.choose_format(None, format, self.formats), columns)
        in_words = columns is None and self._has_sentences
        if format == "json":
            text.write_json(self._header(), self.key, batches, stream)
        elif format == "jsonl":
            text.write_jsonl(batches, stream)
        elif format in ("csv", "tsv"):
            from sigmine.output.delimited import write_delimited

            write_delimited(batches, stream, "," if format == "csv" else "\t")
        elif format == "parquet":
            from sigmine.output.arrow import write_parquet

            write_parquet(self._header(), batches, stream)
        elif format == "xlsx":
            from sigmine.output.workbook import write_workbook

            write_workbook(self.key, batches, self.summary, stream)
        elif stream.isatty():
            from sigmine.output import terminal

            (terminal.write_sentences if in_words else terminal.write_table)(batches, stream)
        else:
            (text.write_sentences if in_words else text.write_plain)(batches, stream)

    @property
    def _has_sentences(self) -> bool:
        """Whether the columns `sentence` and `related` take the place of a table."""
        return False

    def _captions(self) -> list[str]:
        return [f"At most the first {NOTEBOOK_ROWS} {self.key}."]

    def _repr_html_(self) -> str:
        from sigmine.output.notebook import html_table

        first = take_rows(next(self._batches("table", None)), 0, NOTEBOOK_ROWS)
        return html_table(first, self._captions())

    def to_arrow(self, columns: Chosen = None) -> "pyarrow.Table":
        from sigmine.output.arrow import to_table

        return to_table(self._batches("parquet", columns))

    def to_pandas(self, columns: Chosen = None) -> "pandas.DataFrame":
        """A data frame. Lists of items become tuples, which can be compared and grouped by."""
        import pandas
        import pyarrow

        table = self.to_arrow(columns)
        return pandas.DataFrame(
            {
                name: pandas.Series(map(tuple, column.to_pylist()), dtype=object)
                if pyarrow.types.is_large_list(column.type)
                else column.to_pandas()
                for name, column in zip(table.column_names, table.columns, strict=True)
            }
        )

    def to_polars(self, columns: Chosen = None) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.to_arrow(columns))


def choose_columns(chosen: str | Sequence[str], known: Sequence[str]) -> list[str]:
    """The names that were asked for, each once. An unknown one is an error."""
    asked = [name.strip() for name in (chosen.split(",") if isinstance(chosen, str) else chosen)]
    groups = {"all": known} | ({"rule": known[:2]} if "antecedent" in known else {})
    names = [name for word in asked for name in groups.get(word, [word])]
    for name in names or [""]:
        if name not in known:
            raise OptionError(
                f"{option_name('columns')}: no column '{name}'. Choose from {', '.join(known)}."
            )
    return list(dict.fromkeys(names))
