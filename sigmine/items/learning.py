"""Learns the items from rows: each column's kind, its values and its cut points."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from sigmine.columns.cells import Cells, Floats, distinct, fold, format_date, format_number
from sigmine.columns.kinds import FEW_VALUES, NOT_AVAILABLE, ColumnReader, Kind
from sigmine.columns.names import matches
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.items.codebook import Codebook, ColumnItems
from sigmine.items.ranges import Range, cut_ranges, even_ranges, tally
from sigmine.options.reading import MAX_ITEMS, ReadOptions
from sigmine.read.source import Source
from sigmine.wording import listing, option, plural, quote

_MAX_COLUMN_NOTES = 10
_WORTH_KEEPING = 1000  # so many numbers are slower to parse again than to store


def learn(source: Source, options: ReadOptions, exclude: Sequence[str] = ()) -> Codebook:
    """Columns that match a pattern in `exclude` are not looked at."""
    decimal = options.decimal or ("," if source.origin.decimal == "," else None)
    shared = Codebook(source.layout, (), options.missing, source.reading.order_columns, decimal)
    shared = replace(shared, ignore_case=options.ignore_case)
    if source.baskets:
        counts = source.baskets.counts(len(source.item_names)).tolist()
        if options.ignore_case:
            return replace(shared, item_names=_merge_cases(source.item_names, counts))
        names = list(compress(source.item_names, counts))
        return replace(shared, item_names=names, notes=_case_notes(names, "Items"))

    excluded = {name for name in source.column_names if matches(name, exclude)} if exclude else ()
    columns, notes = [], []
    for column in source.columns:
        if column.name in excluded:
            columns.append(ColumnItems(column.name, "ignored"))
        else:
            reader = source.reader(column, options)
            columns.append(_learn_column(reader))
            notes += reader.notes
    names = [item for column in columns for item in column.item_names]
    _check_names(names, source.name)
    if len(notes) > _MAX_COLUMN_NOTES:
        notes[_MAX_COLUMN_NOTES:] = [
            f"There are {len(notes) - _MAX_COLUMN_NOTES:,} more such notes."
        ]
    notes += _left_out_notes(columns)
    if not options.layout and len(names) > 4 and all(name[-2:] in ("=0", "=1") for name in names):
        notes.append(f"Both 0 and 1 are items. With {option('layout', 'onehot')} only 1 is.")
    return replace(
        shared, item_names=names, columns=columns, notes=notes, excluded=sorted(excluded)
    )


def _learn_column(reader: ColumnReader) -> ColumnItems:
    kind = reader.find_kind()
    if kind in ("number", "date"):
        return _learn_ordered(reader, kind)
    if kind in ("text", "boolean"):
        return _learn_words(reader, kind)
    return ColumnItems(reader.name, kind)


def _learn_words(reader: ColumnReader, kind: Kind) -> ColumnItems:
    words = reader.words(kind)
    values = sorted(set(words) - {""})
    if kind == "boolean":
        plain = {value.lower() for value in values}
        values = values if reader.options.bins == 0 and len(plain) == len(values) else sorted(plain)
    elif reader.options.ignore_case:
        values = _merge_cases(words, reader.cells.counts().tolist())
    else:
        reader.notes += _case_notes(values, f"Values of column {quote(reader.name)}")
    if unsure := [value for value in values if value in NOT_AVAILABLE]:
        reader.notes.append(
            f"{quote(unsure[0])} is read as a value in column {quote(reader.name)}. If it marks "
            f"missing cells, pass {option('missing', unsure[0])}: shared gaps make rules."
        )
    names = [f"{reader.name}={value}" for value in values]
    return ColumnItems(reader.name, kind if names else "empty", names, is_tick_box=len(names) == 1)


def _learn_ordered(reader: ColumnReader, kind: Kind) -> ColumnItems:
    spell = format_date if kind == "date" else format_number
    declared, bins = reader.column.declared, reader.options.bins
    bins = (declared and declared.bins) or bins
    most_unbinned = bins if reader.is_declared_numeric() else max(bins, FEW_VALUES)
    ranges: list[Range] = []
    if bins and len(reader.numbers) > most_unbinned:
        values, below = tally(reader.numbers, reader.cells)
        if len(values) > most_unbinned:
            ranges = even_ranges(values, below, bins, spell)
    else:
        values = distinct(reader.numbers)
    if not len(values):
        return ColumnItems(reader.name, "empty")
    if kind == "number" and len(values) > _WORTH_KEEPING and isinstance(reader.cells.values, Texts):
        reader.column.keep_parsed(Cells(reader.numbers, reader.cells.codes))
    if declared and declared.cuts:
        ranges = [found for found in cut_ranges(declared.cuts, spell) if _occurs(found, values)]
    if ranges:
        labels, *edges = zip(*ranges, strict=True)
        names, bounds = [reader.name + label for label in labels], np.array(edges)
    else:
        spelled = _spellings(reader) if bins == 0 else {}
        names = [f"{reader.name}={spelled.get(value) or spell(value)}" for value in values.tolist()]
        bounds = np.array([values, values])
    order = reader.date_order if kind == "date" else None
    return ColumnItems(reader.name, kind, names, bounds, bool(ranges), len(values) == 1, order)


def _occurs(span: Range, values: Floats) -> bool:
    return bool(values.searchsorted(span.low) < values.searchsorted(span.high, "right"))


def _spellings(reader: ColumnReader) -> dict[float, str]:
    """How the file spells each number, or a blank if it does so in several ways."""
    spellings: dict[float, str] = {}
    if not isinstance(texts := reader.cells.values, Texts):
        return spellings
    for number, text in zip(reader.numbers.tolist(), texts.tolist(), strict=True):
        if spellings.setdefault(number, text) != text:
            spellings[number] = ""
    return spellings


def _merge_cases(words: Iterable[str], counts: Iterable[int]) -> list[str]:
    """The commonest spelling of each word, whatever its letter case."""
    totals = Counter[str]()
    for word, count in zip(words, counts, strict=True):
        totals[word] += count
    rising = sorted((count, word) for word, count in totals.items() if word and count)
    return sorted({fold(word): word for _, word in rising}.values())


def _case_notes(words: Sequence[str], subject: str) -> list[str]:
    if len(set(map(fold, words))) == len(words):
        return []
    counts = Counter(map(fold, words))
    alike = sorted((word for word in words if counts[fold(word)] > 1), key=fold)
    return [
        f"{subject} that differ only in letter case stay apart: {listing(alike, 6)}. "
        f"{option('ignore_case', True)} merges them."
    ]


def _left_out_notes(columns: Sequence[ColumnItems]) -> list[str]:
    notes = []
    if names := [column.name for column in columns if column.kind == "identifier"]:
        notes.append(
            f"Left out {plural(len(names), 'identifier column')}: {listing(names)}. "
            f"{option('categorical')} or {option('numeric')} keeps one."
        )
    if names := [column.name for column in columns if column.kind == "empty"]:
        notes.append(f"Left out {plural(len(names), 'column')} with no values: {listing(names)}.")
    return notes


def _check_names(names: Sequence[str], source: str) -> None:
    if len(names) > MAX_ITEMS:
        raise DataError(f"{source} has more than the limit of {MAX_ITEMS:,} items.")
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise DataError(f"{source}: two columns give an item {quote(name)}. Rename one of them.")
