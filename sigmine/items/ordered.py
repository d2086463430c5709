"""The items of numbers, dates and scales: values, ranges, or the two sides of each cut point."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from sigmine.columns.cells import Floats, Integers, distinct, format_date, format_number
from sigmine.columns.dates import read_dates
from sigmine.columns.decimals import parse_numbers
from sigmine.columns.kinds import FEW_VALUES, ColumnReader, Kind
from sigmine.columns.store import CutPoint
from sigmine.columns.texts import Texts
from sigmine.errors import OptionError
from sigmine.items.binning import best_cuts
from sigmine.items.codebook import ColumnItems
from sigmine.items.ranges import Range, cut_ranges, even_ranges, tally
from sigmine.items.thresholds import Bound, shortest_number, shortest_time
from sigmine.wording import listing, quote


class OrderedColumn:
    """A column whose reader has `numbers`. Those of a scale are positions among its levels."""

    def __init__(self, reader: ColumnReader, kind: Kind) -> None:
        self._reader, self._kind = reader, kind
        self._levels = reader.levels() if kind == "scale" else ()
        self._bins = reader.options.bins
        self._fixed = sorted({CutPoint(self._parse(text)) for text in reader.given("cut")})
        if declared := reader.column.declared:
            self._bins, self._fixed = declared.bins or self._bins, self._fixed or [*declared.cuts]
        few = len(reader.numbers) <= FEW_VALUES or not (self._bins or reader.options.cuts)
        self.values = distinct(reader.numbers) if few else self._tally[0]

    def learn(self, bounds: Sequence[Bound]) -> tuple[ColumnItems, dict[str, str]]:
        """The items, and the one that each bound names. A scale may get none, and stay text."""
        cuts = self._reader.options.cuts
        wanted = {b: CutPoint(self._parse(b.value), b.sign in ("<=", ">")) for b in bounds}

        def names(spell: Callable[[float], str]) -> dict[str, str]:
            return {b.pattern: self._reader.name + b.sign + spell(wanted[b].at) for b in bounds}

        if not (cuts and (self._fixed or len(self.values) > 2)):
            plain = self._plain()
            if set(names(self._spell).values()) <= set(plain.item_names):
                return plain, names(self._spell)
            is_few = len(self.values) <= FEW_VALUES
            cuts = cuts or (len(plain.item_names) - 1 if plain.is_binned else FEW_VALUES * is_few)
        # A cut that the user wrote takes the place of a found one that makes the same split.
        taken = {self._split(cut) for cut in wanted.values()}
        found = [] if self._fixed else self._even_splits(cuts)
        points = {*self._fixed, *wanted.values(), *map(self._cut_at, set(found) - taken)}
        for bound, cut in wanted.items():
            if self._split(cut) in (0, len(self.values)):
                self._reader.notes.append(f"All rows lie on one side of {quote(bound.pattern)}.")
        return self._one_sided(sorted(points)), names(self._spell_bound)

    def _plain(self) -> ColumnItems:
        reader, values, bins = self._reader, self.values, self._bins
        if self._fixed:
            return self._items(list(filter(self._occurs, cut_ranges(self._fixed, self._spell))))
        if self._levels:
            return ColumnItems(reader.name, "scale")
        if bins and len(values) > (bins if reader.is_declared_numeric() else max(bins, FEW_VALUES)):
            return self._items(even_ranges(*self._tally, bins, self._spell))
        spelled = {} if bins else self._spellings()
        labels = [f"={spelled.get(v) or self._spell(v)}" for v in values.tolist()]
        return self._labelled(labels, np.array([values, values]))._replace(is_binned=False)

    def _one_sided(self, cuts: Sequence[CutPoint]) -> ColumnItems:
        lower, upper = zip(*(cut_ranges([cut], self._spell_bound) for cut in cuts), strict=True)
        names = [self._reader.name + side.label for side in lower + upper]
        return self._items(cut_ranges(cuts, self._spell))._replace(item_names=names, is_cut=True)

    def _items(self, ranges: Sequence[Range]) -> ColumnItems:
        labels, *edges = zip(*ranges, strict=True)
        return self._labelled(labels, np.array(edges))

    def _labelled(self, labels: Sequence[str], edges: Floats) -> ColumnItems:
        reader = self._reader
        return ColumnItems(
            reader.name,
            self._kind,
            [reader.name + label for label in labels],
            edges,
            is_binned=True,
            date_order=reader.date_order if self._kind == "date" else None,
            levels=self._levels,
        )

    @cached_property
    def _tally(self) -> tuple[Floats, Integers]:
        return tally(self._reader.numbers, self._reader.cells)

    def _even_splits(self, cuts: int) -> Sequence[int]:
        """How many values lie below each of up to so many cuts."""
        if len(self.values) <= cuts + 1:
            return range(1, len(self.values))
        return best_cuts(self._tally[1], cuts + 1) if cuts else []

    def _split(self, cut: CutPoint) -> int:
        return int(self.values.searchsorted(cut.at, "right" if cut.closes_lower else "left"))

    def _cut_at(self, split: int) -> CutPoint:
        low, high = self.values[split - 1 : split + 1].tolist()
        shortest = shortest_time if self._kind == "date" else shortest_number
        return CutPoint(low if self._levels else shortest(low, high))

    def _occurs(self, span: Range) -> bool:
        return self._split(CutPoint(span.low, False)) < self._split(CutPoint(span.high))

    def _spell(self, number: float) -> str:
        if self._levels:
            return self._levels[int(number)]
        return format_date(number) if self._kind == "date" else format_number(number)

    def _spell_bound(self, number: float) -> str:
        """Among times, a bare date would seem to include its whole day."""
        text = self._spell(number)
        return text + "T00:00" * (self._kind == "date" and "T" not in text and self._has_times)

    @cached_property
    def _has_times(self) -> bool:
        return bool((self.values % 86400).any())

    def _parse(self, text: str) -> float:
        reader, expected = self._reader, f"a {self._kind}"
        if self._levels:
            if text in self._levels:
                return float(self._levels.index(text))
            expected = f"one of {listing(self._levels, 12)}"
        else:
            if self._kind == "date":
                [number], _ = read_dates([text], reader.date_order, lambda _, why: OptionError(why))
            else:
                [number], _ = parse_numbers(Texts.of([text] * ("," not in text) or [""]), ".", True)
            if np.isfinite(number):
                return float(number)
        raise OptionError(
            f"Column {quote(reader.name)} cannot be cut at {quote(text)}, which is not {expected}."
        )

    def _spellings(self) -> dict[float, str]:
        """How the file spells each number, or a blank if it does so in several ways."""
        spellings: dict[float, str] = {}
        if isinstance(texts := self._reader.cells.values, Texts):
            for number, text in zip(self._reader.numbers.tolist(), texts.tolist(), strict=True):
                if spellings.setdefault(number, text) != text:
                    spellings[number] = ""
        return spellings
