"""The first records of a text file, and the facts about them that layouts give as evidence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import itemgetter

from sigmine.columns.lists import BRACKETS, find_separator, has_marks
from sigmine.columns.records import Records
from sigmine.errors import DataError

NUMBER = re.compile(r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?")

_MOST_ROWS, _MOST_CELLS, _FEW_COLUMNS = 200, 2000, 20


@dataclass(frozen=True, eq=False, repr=False)
class Head:
    """Rows have lost their trailing blanks, which `sizes` still count."""

    name: str
    rows: Sequence[list[str]]
    sizes: Sequence[int]
    lines: Sequence[int]

    @staticmethod
    def of(name: str, records: Records) -> "Head":
        rows, sizes, cells = [], [], 0
        for record in range(min(len(records), _MOST_ROWS)):
            rows.append(row := records.cells(record))
            sizes.append(len(row))
            while len(row) > 1 and not row[-1]:
                row.pop()
            if (cells := cells + len(row)) > _MOST_CELLS and record >= 10:
                break
        return Head(name, rows, sizes, records.lines()[: len(rows)].tolist())

    def __getitem__(self, some: slice) -> "Head":
        if not some.start and some.stop is None:
            return self  # with what is known about it
        if (bounds := (some.start, some.stop)) not in self._slices:
            rows, sizes, lines = self.rows[some], self.sizes[some], self.lines[some]
            self._slices[bounds] = Head(self.name, rows, sizes, lines)
        return self._slices[bounds]

    @cached_property
    def _slices(self) -> dict[object, "Head"]:
        return {}

    def column(self, place: int) -> list[str]:
        return [row[place] if place < len(row) else "" for row in self.rows]

    def doubt(self, message: str) -> DataError:
        return DataError(f"{self.name}, line {self.lines[0]}: {message}")

    def has_suffix(self, *suffixes: str) -> bool:
        """Perhaps before that of a compressed file."""
        found = re.search(r"\.(\w+)(?:\.(\w+))?$", self.name.lower())
        return any(suffix in suffixes for suffix in found.groups()) if found else False

    @cached_property
    def values(self) -> set[str]:
        return set().union(*self.rows) - {""}

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows))

    @property
    def is_numeric(self) -> bool:
        return all(map(NUMBER.fullmatch, self.values))

    @property
    def has_gaps(self) -> bool:
        return any("" in row for row in self.rows)

    @property
    def repeat_share(self) -> float:
        """The share of rows that hold a value twice, as baskets seldom do."""
        return sum(len(set(row)) < len(row) for row in self.rows) / len(self.rows)

    @cached_property
    def values_wander(self) -> bool:
        """Whether values that recur tend to change position, as items do."""
        positions = set(chain.from_iterable(map(enumerate, self.rows)))
        moving = sum(count > 1 for count in Counter(map(itemgetter(1), positions)).values())
        return moving > self._recurring / 4

    @property
    def values_stay_put(self) -> bool:
        return self._recurring > 1 and not self.values_wander

    @cached_property
    def _recurring(self) -> int:
        return sum(n > 1 for n in Counter(chain.from_iterable(self.rows)).values())

    @cached_property
    def separators(self) -> dict[int, str]:
        """What joins the items in each column of lists, if the lines have a few columns."""
        if commonest(self.sizes)[1] < 0.9 or self.width > _FEW_COLUMNS:
            return {}
        if not has_marks("".join(self.values).encode()):
            return {}
        columns = [[*{*self.column(place)[1:]} - {""}] for place in range(self.width)]
        return {
            place: found for place, cells in enumerate(columns) if (found := find_separator(cells))
        }

    @cached_property
    def data_share(self) -> float:
        """The share of the first row's cells that are numbers or recur below it."""
        first = [cell for cell in self.rows[0] if cell]
        numbers = [cell for cell in first if NUMBER.fullmatch(cell)]
        are_names = _is_numbering(numbers) and len(self.rows[0]) == self.width
        data = self[1:].values - set(numbers) if are_names else self[1:].values | set(numbers)
        for place, separator in self.separators.items():
            marks = r"""[][{}()'",]""" if separator == BRACKETS else re.escape(separator)
            top, *below = ({*map(str.strip, re.split(marks, cell))} for cell in self.column(place))
            if len(top) > 1 or not top.isdisjoint(set().union(*below) - {""}):
                data.add(self.column(place)[0])
        return sum(cell in data for cell in first) / max(len(first), 1)


def commonest(sizes: Sequence[int]) -> tuple[int, float]:
    """The commonest size, the earliest of equals, and its share."""
    size, count = Counter(sizes).most_common(1)[0]
    return size, count / len(sizes)


def _is_numbering(cells: list[str]) -> bool:
    """Column names such as 0, 1, 2 or 2021, 2022."""
    if len(cells) < 2 or not (cells[0] == "0" or re.fullmatch(r"(19|20)\d\d", cells[0])):
        return False
    return cells == [str(int(cells[0]) + step) for step in range(len(cells))]
