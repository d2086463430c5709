"""Learns the items from rows: each column's kind, its values and its cut points."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

from sigmine.columns import ticks
from sigmine.columns.cells import Cells, fold
from sigmine.columns.kinds import ColumnReader, Kind
from sigmine.columns.markers import markers_in_text
from sigmine.columns.names import matches
from sigmine.columns.texts import Texts
from sigmine.errors import DataError, OptionError
from sigmine.items.codebook import Codebook, ColumnItems
from sigmine.items.list_columns import read_options
from sigmine.items.ordered import OrderedColumn
from sigmine.items.thresholds import Bound, find_bounds
from sigmine.options.reading import MAX_ITEMS, ReadOptions
from sigmine.read.source import Source
from sigmine.wording import listing, option, plural, quote

_MAX_COLUMN_NOTES = 10
_WORTH_KEEPING = 1000  # so many numbers are slower to parse again than to store
_MOST_TICK_SPELLINGS = 4


def learn(
    source: Source, options: ReadOptions, exclude: Sequence[str] = (), wanted: Iterable[str] = ()
) -> Codebook:
    """Columns that match a pattern in `exclude` are not looked at.

    Each pattern in `wanted` that is a bound, such as `visits>10`, gets an item.
    """
    names, notes = _learn_baskets(source, options)
    beside = source.reading.roles.beside
    mined = [column for column in source.columns if not source.baskets or column.name in beside]
    excluded = [column.name for column in mined if matches(column.name, exclude)]
    learner = _Learner(source, find_bounds(wanted, [column.name for column in mined]))
    columns = [
        ColumnItems(column.name, "ignored")
        if exclude and matches(column.name, exclude)
        else learner.learn(source.reader(column, options))
        for column in mined
    ]
    if columns:
        names += [item for column in columns for item in column.item_names]
        _check_names(names, source.name)
        notes += learner.notes(columns)
    is_binary = columns and len(names) > 4 and all(name[-2:] in ("=0", "=1") for name in names)
    if is_binary and not options.layout and any(name[-1] == "0" for name in names):
        notes.append(f"Both 0 and 1 are items. With {option('layout', 'onehot')} only 1 is.")
    return Codebook(
        layout=source.layout,
        item_names=names,
        missing=options.missing,
        not_missing=options.not_missing,
        decimal=options.decimal or ("," if source.origin.decimal == "," else None),
        delimiter=options.delimiter,
        header_rows=options.header_rows,
        roles=source.reading.roles,
        labels=source.labels_of_ids,
        columns=columns,
        ignore_case=options.ignore_case,
        notes=notes,
        excluded=sorted(excluded),
        aliases=learner.aliases,
    )


def _learn_baskets(source: Source, options: ReadOptions) -> tuple[list[str], list[str]]:
    counts = source.baskets.counts(len(source.item_names)).tolist() if source.baskets else []
    if options.ignore_case:
        return _merge_cases(source.item_names, counts), []
    names = list(compress(source.item_names, counts))
    return names, _case_notes(names, "Items")


class _Learner:
    """Learns one column after another, and gathers what there is to say about them."""

    def __init__(self, source: Source, bounds: Mapping[str, Sequence[Bound]]) -> None:
        self.aliases: dict[str, str] = {}
        self._is_text, self._bounds = bool(source.origin.delimiter), bounds
        self._notes: list[str] = []
        self._constants: list[str] = []  # with empty cells
        self._marked: dict[str, str] = {}  # a marker of missing cells in each text column

    def learn(self, reader: ColumnReader) -> ColumnItems:
        is_named = ticks.is_named(reader)
        learnt = ColumnItems(reader.name, "empty") if is_named else self._by_kind(reader)
        is_plain = not learnt.is_binned and learnt.kind != "list"
        may_be_box = is_plain and 0 < len(learnt.item_names) <= _MOST_TICK_SPELLINGS
        has_blanks = may_be_box and "" not in reader.missing and reader.cells.blanks().any()
        if (is_named or has_blanks) and (tick := ticks.find_tick(reader)):
            ticks.read_ticks(reader, tick, strict=True)
            tick = learnt.values[0] if len(learnt.item_names) == 1 else tick
            return ColumnItems(reader.name, "tick box", [f"{reader.name}={tick}"])
        if has_blanks and len(learnt.item_names) == 1:
            self._constants.append(reader.name)
        self._notes += reader.notes
        return learnt

    def _by_kind(self, reader: ColumnReader) -> ColumnItems:
        bounds = self._bounds.get(reader.name, ())
        is_cut = bounds or reader.given("cut")
        kind = reader.find_kind()
        if is_cut and kind == "identifier":
            kind = reader.find_kind(strict=False)
        if kind == "text" and (levels := reader.levels()):
            reader.read_levels(levels, reader.options.ignore_case)
            if reader.given("order") and not (is_cut or reader.options.cuts):
                reader.notes.append(f"An order makes a difference only with {option('cuts')}.")
            scale = self._ordered(reader, "scale", bounds)
            return scale if scale.item_names else self._words(reader, kind)
        if kind in ("number", "date"):
            return self._ordered(reader, kind, bounds)
        if is_cut:
            raise _not_ordered(reader, kind, bounds)
        if kind in ("text", "boolean"):
            return self._words(reader, kind)
        return _learn_options(reader) if kind == "list" else ColumnItems(reader.name, kind)

    def _ordered(self, reader: ColumnReader, kind: Kind, bounds: Sequence[Bound]) -> ColumnItems:
        column = OrderedColumn(reader, kind)
        if not len(column.values):
            return ColumnItems(reader.name, "empty")
        learnt, aliases = column.learn(bounds)
        self.aliases |= aliases
        if kind != "number" or not isinstance(reader.cells.values, Texts):
            return learnt
        if len(column.values) > _WORTH_KEEPING:
            reader.column.keep_parsed(Cells(reader.numbers, reader.cells.codes))
        # Numbers that were stored as such are spelt with a point, which says nothing of new data.
        is_written = self._is_text or reader.decimal == ","
        return learnt._replace(decimal=reader.decimal if is_written else None)

    def _words(self, reader: ColumnReader, kind: Kind) -> ColumnItems:
        words, options = reader.words(kind), reader.options
        values = sorted(set(words) - {""})
        if kind == "boolean":
            plain = {value.lower() for value in values}
            values = values if options.bins == 0 and len(plain) == len(values) else sorted(plain)
        elif options.ignore_case:
            values = _merge_cases(words, reader.cells.counts().tolist())
        else:
            reader.notes += _case_notes(values, f"Values of column {quote(reader.name)}")
        if kind == "text" and values and "" in words:
            unasked = set(markers_in_text(options)) - {"?", *options.missing}
            if found := unasked.intersection(reader.cells.texts().tolist()):
                self._marked[reader.name] = min(found)
        names = [f"{reader.name}={value}" for value in values]
        return ColumnItems(reader.name, kind if names else "empty", names)

    def notes(self, columns: Sequence[ColumnItems]) -> list[str]:
        def of_kind(kind: Kind) -> list[str]:
            return [column.name for column in columns if column.kind == kind]

        notes = list(dict.fromkeys(self._notes))
        if (more := len(notes) - _MAX_COLUMN_NOTES) > 0:
            notes[_MAX_COLUMN_NOTES:] = [f"There are {more:,} more such notes."]
        if markers := sorted(set(self._marked.values())):
            where = f"{plural(len(self._marked), 'text column')}: {listing(list(self._marked))}"
            advice = f"{option('not_missing', markers[0])} makes it a value"
            notes.append(f"Read {listing(markers)} as missing in {where}. {advice}.")
        if names := of_kind("tick box"):
            boxes = plural(len(names), "tick box", "tick boxes")
            notes.append(f"An empty cell means no in {boxes}: {listing(names)}.")
        if names := self._constants:
            notes.append(
                f"No rule can use {plural(len(names), 'column')} with one value and empty cells: "
                f"{listing(names)}. If empty means no, pass {option('tick_box', names[:5])}."
            )
        if names := of_kind("identifier"):
            notes.append(
                f"Left out {plural(len(names), 'identifier column')}: {listing(names)}. "
                f"{option('categorical', names[0])} keeps one."
            )
        if names := of_kind("empty"):
            notes.append(
                f"Left out {plural(len(names), 'column')} with no values: {listing(names)}."
            )
        return notes


def _learn_options(reader: ColumnReader) -> ColumnItems:
    words, chosen = read_options(reader)
    values = sorted(set(words) - {""})
    if reader.options.ignore_case:
        values = _merge_cases(words, chosen.counts(len(words)).tolist())
    else:
        reader.notes += _case_notes(values, f"Options of column {quote(reader.name)}")
    names = [f"{reader.name}={value}" for value in values]
    return ColumnItems(reader.name, "list" if names else "empty", names)


def _not_ordered(reader: ColumnReader, kind: Kind, bounds: Sequence[Bound]) -> OptionError:
    asked = quote(bounds[0].pattern) if bounds else option("cut")
    values = sorted(set(reader.words("text")) - {""})
    example = ",".join(values[:3]) + ",..." * (len(values) > 3)
    advice = f"If its values have an order, give it: {option('order', f'{reader.name}={example}')}."
    return OptionError(
        f"{asked} needs numbers, dates or a scale, but column {quote(reader.name)} is {kind}. "
        + " ".join(reader.notes or [advice])
    )


def _merge_cases(words: Iterable[str], counts: Iterable[int]) -> list[str]:
    """The commonest spelling of each word, whatever its letter case."""
    totals = Counter[str]()
    for word, count in zip(words, counts, strict=True):
        totals[word] += count
    rising = sorted((count, word) for word, count in totals.items() if word and count)
    return sorted({fold(word): word for _, word in rising}.values())


def _case_notes(words: Sequence[str], subject: str) -> list[str]:
    whole = "".join(words)
    if fold(whole) == whole or len(set(map(fold, words))) == len(words):
        return []
    counts = Counter(map(fold, words))
    alike = sorted((word for word in words if counts[fold(word)] > 1), key=fold)
    return [
        f"{subject} that differ only in letter case stay apart: {listing(alike, 6)}. "
        f"{option('ignore_case', True)} merges them."
    ]


def _check_names(names: Sequence[str], source: str) -> None:
    if len(names) > MAX_ITEMS:
        raise DataError(f"{source} has more than the limit of {MAX_ITEMS:,} items.")
    if len(set(names)) < len(names):
        [(name, _)] = Counter(names).most_common(1)
        raise DataError(f"{source}: two columns give an item {quote(name)}. Rename one of them.")
