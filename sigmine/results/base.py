"""The base of the mining results: a sequence of records that is backed by arrays."""

import dataclasses
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sigmine.options.settings import Settings
from sigmine.output import files
from sigmine.output.columns import Columns, OutputColumn, PValues, take_rows
from sigmine.output.lead import Lead
from sigmine.results import sentences
from sigmine.results.run import Data, Run, Search, as_dict
from sigmine.results.selection import positions
from sigmine.results.writable import FORMAT_VERSION, NOTEBOOK_ROWS, Chosen, Tabular, choose_columns
from sigmine.version import __version__
from sigmine.wording import quote

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from sigmine.results.fields import Fields

Record = TypeVar("Record")

BATCH_ROWS = 1 << 18  # also the size of a Parquet row group
RECORD_BATCH_ROWS = 1024
_LABELS = ("antecedent", "consequent", "items", "features")


def pick(arrays: Any, positions: NDArray[Any]) -> Any:
    """These rows of an array or a list, or of each one in a record."""
    if arrays is None or isinstance(arrays, np.ndarray):
        return None if arrays is None else arrays[positions]
    if isinstance(arrays, list):
        return [arrays[at] for at in positions.tolist()]
    if isinstance(arrays, dict):
        return {name: pick(values, positions) for name, values in arrays.items()}
    members = arrays._asdict() if hasattr(arrays, "_asdict") else vars(arrays)
    return type(arrays)(**pick(members, positions))


def p_columns(
    log_p: NDArray[np.float64], log_p_adjusted: NDArray[np.float64]
) -> dict[str, OutputColumn]:
    p_values = PValues(log_p)
    return {"p_value": p_values, "p_adjusted": PValues(log_p_adjusted), "log10_p": p_values.log10()}


class Result(Tabular, Sequence[Record]):
    """What a mining command found, best first. Records are made only when asked for."""

    formats = files.FORMATS
    record: ClassVar[type[Any]]  # a dataclass, with a field for each column
    plotted: ClassVar[tuple[str, str, str]]  # x, y and colour in the report's plot
    stored: ClassVar[Sequence[str] | None] = None  # what `_restore` reads; None for every field

    lacks: ClassVar[tuple[str, ...]] = ()  # fields of the record that this class never fills
    per_row: ClassVar[tuple[str, ...]]  # the attributes that have an entry for each result
    of_data: ClassVar[tuple[str, ...]] = ()  # those that hold the data, and are not pickled

    restatements: Sequence[Sequence[str]] = ()  # columns or items that only restate each other
    run: Run[Settings, Data, Search]  # a subclass names its own records, which `load` checks
    log_p_adjusted: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.log_p_adjusted)

    def take(self, positions: ArrayLike) -> Self:
        """The results at these positions from 0, or where a mask is true, as a result."""
        chosen = np.arange(len(self))[np.asarray(positions) if np.size(positions) else slice(0)]
        part = copy(self)
        vars(part).update({name: getattr(self, name) for name in self.of_data})
        vars(part).update({name: pick(getattr(self, name), chosen) for name in self.per_row})
        search = dataclasses.replace(self.run.search, selected_from=self._found_count)
        part.run = dataclasses.replace(self.run, search=search)
        return part

    @property
    def _found_count(self) -> int:
        return self.run.search.selected_from or len(self)

    @property
    def guarantee(self) -> str:
        """What is promised about these results, in a sentence. Of none, nothing is said."""
        if not len(self):
            return ""
        if column := self.run.data.ungrouped:
            return (
                f"Nothing is guaranteed: column {quote(column)} repeats, and rows that share its "
                f"value are unlikely to be independent. {self._grouping_advice(column)}"
            )
        return self._promise()

    @abstractmethod
    def _promise(self) -> str:
        """The guarantee, where there are results and no sign of dependent rows."""

    def _grouping_advice(self, column: str) -> str:
        return "Keep one row for each, or use sigmine mine, which can allow for it."

    def _saved_columns(self) -> dict[str, OutputColumn]:
        """What only the JSON has, so that it can be loaded whole."""
        return {"log10_p_adjusted": PValues(self.log_p_adjusted).log10()}

    @property
    @abstractmethod
    def shown(self) -> list[str]:
        """The columns of the terminal table."""

    @abstractmethod
    def _columns(self) -> dict[str, OutputColumn]:
        """Every column, in the order of a CSV file."""

    @abstractmethod
    def _findings(self) -> list[str]:
        """The sentences of the summary between what was read and the guarantee."""

    @classmethod
    @abstractmethod
    def _restore(cls, run: Any, document: dict[str, Any], fields: "Fields") -> Self:
        """Rebuild the result from its JSON. A ValueError says that the file is damaged."""

    @abstractmethod
    def _lead(self, position: int) -> Lead:
        """One result in a sentence with counts, for the top of the report."""

    def _detail(self, position: int) -> dict[str, Any]:
        """What the report shows when one result is clicked."""
        return {}

    @classmethod
    def column_names(cls) -> list[str]:
        """The columns that such a result can have, known before the command runs."""
        return [each.name for each in dataclasses.fields(cls.record) if each.name not in cls.lacks]

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting that decided the result."""
        return self.run.settings.saved()

    @property
    def data(self) -> dict[str, Any]:
        """What was read: `rows`, `items`, `layout` and more."""
        return as_dict(self.run.data)

    @property
    def search(self) -> dict[str, Any]:
        """Figures of the search, such as `rule_space` and `seconds`."""
        return as_dict(self.run.search)

    @property
    def notes(self) -> Sequence[str]:
        return self.run.notes

    @property
    def complete(self) -> bool:
        return self.run.search.complete

    def summary(self) -> list[str]:
        notes = [f"Note: {note}" for note in self.notes]
        promise = [self.guarantee] * bool(self.guarantee)
        part = [f"This is a selection of {len(self):,} of them."] * (self._found_count != len(self))
        return [sentences.reading(self.data), *notes, *self._findings(), *part, *promise]

    def write(
        self, stream: IO[bytes], format: str, columns: Chosen = None, title: str | None = None
    ) -> None:
        if format != "html":
            return super().write(stream, format, columns)
        from sigmine.output.report import write_report
        from sigmine.results.reporting import report_of

        return write_report(report_of(self, self._names(format, columns), title), stream)

    def plot(
        self, x: str | None = None, y: str | None = None, color: str | None = None
    ) -> "Figure":
        """The first 10,000 results as a plotly figure. Any of the measures may place or colour."""
        from sigmine.output.plot import scatter

        known = [
            k for k, each in self._all_columns.items() if isinstance(each, np.ndarray | PValues)
        ]
        asked = (given or own for given, own in zip((x, y, color), self.plotted, strict=True))
        names = [choose_columns([name], known)[0] for name in asked]
        measures = [(name, self._all_columns[name]) for name in names]
        return scatter(self._labels, measures, self._all_columns.get("accepted"))

    def filter(self, keep: Callable[[Record], object]) -> Self:
        """The results for which `keep` is true, as a result."""
        return self.take([bool(keep(each)) for each in self])

    @overload
    def __getitem__(self, chosen: int) -> Record: ...
    @overload
    def __getitem__(self, chosen: slice | Iterable[Any]) -> Self: ...
    def __getitem__(self, chosen: Any) -> Record | Self:
        """One record for a number; a result for a slice, positions, a mask or a data frame."""
        if isinstance(chosen, int | np.integer):
            at = range(len(self))[chosen]
            return self._records(at, at + 1)[0]
        if isinstance(chosen, slice):
            return self.take(np.arange(*chosen.indices(len(self))))
        return self.take(positions(chosen, self._labels))

    def __iter__(self) -> Iterator[Record]:
        for start in range(0, len(self), RECORD_BATCH_ROWS):
            yield from self._records(start, start + RECORD_BATCH_ROWS)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} from {self.run.command}: {len(self):,} {self.key}>"

    def _captions(self) -> list[str]:
        more = [f"The first {NOTEBOOK_ROWS} of {len(self):,}."] * (len(self) > NOTEBOOK_ROWS)
        return more + self.summary()

    def __getstate__(self) -> dict[str, Any]:
        cached = {k for k in vars(self) if isinstance(getattr(type(self), k, 0), cached_property)}
        state = {name: value for name, value in vars(self).items() if name not in cached}
        return state | dict.fromkeys(self.of_data)

    @cached_property
    def _all_columns(self) -> dict[str, OutputColumn]:
        return self._columns()

    @property
    def noun(self) -> str:
        return "finding" if self._has_sentences else self.key.removesuffix("s")

    @property
    def _has_sentences(self) -> bool:
        return "sentence" in self._all_columns

    @property
    def _labels(self) -> Columns:
        return {name: column for name, column in self._all_columns.items() if name in _LABELS}

    def _records(self, start: int, stop: int) -> list[Record]:
        columns = take_rows(self._all_columns, start, stop)
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        records: list[Record] = []
        for row in rows:  # several times quicker than a frozen dataclass's own __init__
            records.append(object.__new__(self.record))
            vars(records[-1]).update(zip(columns, row, strict=True))
        return records

    def _header(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            **self.run.members(),
            "guarantee": self.guarantee,
            "sigmine_version": __version__,
        }

    def _names(self, format: str, chosen: Chosen) -> list[str]:
        known = list(self._all_columns)
        is_display = format in ("table", "html")
        if chosen is None and format == "table" and self._has_sentences:
            return ["sentence", "related"]
        if chosen is None:
            return self.shown if is_display else known
        names = choose_columns(chosen, known)
        # An interval always comes with its level, and in a table with its estimate.
        ends = {name: name.rpartition("_")[0] for name in names if name.endswith(("_low", "_high"))}
        if is_display:
            whole = {end: [name, f"{name}_low", f"{name}_high"] for end, name in ends.items()}
            names = [each for name in names for each in whole.get(name, [name])]
        names += ["interval_level"] * (bool(ends) and "interval_level" not in names)
        # A table always says what each line is about, and a JSON result can always be loaded.
        if is_display:
            return list(dict.fromkeys([*self._labels, *names]))
        if format == "json":
            return [name for name in known if name in names or name in (self.stored or known)]
        return names

    def _batches(self, format: str, columns: Chosen) -> Iterator[Columns]:
        chosen = {name: self._all_columns[name] for name in self._names(format, columns)}
        chosen |= self._saved_columns() if format == "json" else {}
        for start in range(0, len(self) or 1, BATCH_ROWS):
            yield take_rows(chosen, start, start + BATCH_ROWS)
