"""Encodes rows as the items of a codebook, which may have been learnt from other rows."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sigmine.columns import ticks
from sigmine.columns.baskets import renamed
from sigmine.columns.cells import Codes, code_type, fold
from sigmine.columns.kinds import ColumnReader
from sigmine.columns.rows import hash_baskets, hash_columns, recode
from sigmine.columns.texts import Texts
from sigmine.errors import DataError
from sigmine.items.binning import code_ranges
from sigmine.items.codebook import Codebook, ColumnItems
from sigmine.items.dataset import FIRST_VALUE, MISSING, NO_ITEM, CodedColumn, Dataset
from sigmine.items.list_columns import option_codes, read_options
from sigmine.options.reading import DecimalMark
from sigmine.read.source import Source
from sigmine.wording import option, quote, suggestion


def encode(source: Source, codebook: Codebook, needed: ArrayLike | None = None) -> Dataset:
    """Given `needed` items, a column with none of them is not read, and is all missing."""
    is_table = codebook.layout == "table"
    names, ignore_case = codebook.item_names, source.reading.options.ignore_case
    ignore_case |= codebook.ignore_case
    if is_table != (source.baskets is None):
        raise DataError(
            f"{source.name} was read as {source.layout}, but the items are those of "
            f"{'a table' if is_table else 'baskets'}. Name its layout with {option('layout')}."
        )
    baskets, known = source.baskets, names[: codebook.basket_items]
    if baskets and (source.item_names != known or ignore_case):
        items = _positions(source.item_names, known, ignore_case, 0, -1)
        baskets = renamed(baskets.starts.copy(), baskets.items.copy(), items)
    return Dataset(
        source.rows, names, baskets, _encode_table(source, codebook, needed, ignore_case)
    )


def fingerprint(*datasets: Dataset) -> str:
    """The same for the same rows under one codebook, in any order and however they are split."""
    total = 0
    for dataset in datasets:
        if baskets := dataset.baskets:
            total += hash_baskets(baskets.starts, baskets.items, len(dataset.item_names))
        if dataset.columns or not baskets:
            total += hash_columns([column.codes for column in dataset.columns], dataset.rows)
    return f"{total % 2**64:016x}"


def unmatched_notes(dataset: Dataset) -> list[str]:
    """Point out baskets, or columns that have values, with no known item in any row."""
    places = ["the baskets"] if dataset.baskets and not len(dataset.baskets.items) else []
    places += sorted(
        f"column {quote(column.name)}"
        for column in dataset.columns
        if len(column.items) > 1 and column.codes.max(initial=MISSING) == NO_ITEM
    )
    return [
        f"No value in {place} is one that the rules know. Is it spelled or coded differently?"
        for place in places
    ]


def _encode_table(
    source: Source, codebook: Codebook, needed: ArrayLike | None, ignore_case: bool
) -> tuple[CodedColumn, ...]:
    wanted = None if needed is None else set(np.asarray(needed).tolist())
    by_name = {column.name: column for column in source.columns}
    coded, items = [], range(codebook.basket_items)
    codes: Iterator[Any]
    for learnt in codebook.columns:
        items = range(items.stop, items.stop + len(learnt.item_names))
        if not items:
            continue
        if wanted is not None and wanted.isdisjoint(items):
            codes = repeat(np.full(source.rows, MISSING, np.uint8))
        elif column := by_name.get(learnt.name):
            reader = source.reader((learnt.kind == "number" and column.parsed) or column)
            if learnt.kind == "number":
                _settle_decimal(reader, learnt.decimal or codebook.decimal, source)
            codes = _cell_codes(reader, learnt, ignore_case, is_new=source.reading.like is not None)
        else:
            hint = suggestion(learnt.name, by_name)
            raise DataError(f"{source.name} has no column {quote(learnt.name)}. {hint}")
        if learnt.kind == "list":
            for item, name in zip(items, learnt.item_names, strict=True):
                coded.append(
                    CodedColumn(name, range(item, item + 1), next(codes), False, learnt.name)
                )
        else:
            coded.append(CodedColumn(learnt.name, items, next(codes), learnt.is_cut))
    return tuple(coded)


def _cell_codes(
    reader: ColumnReader, learnt: ColumnItems, ignore_case: bool, is_new: bool
) -> Iterator[Any]:
    """A code for each row: once for the column, or once for each option of a list."""
    if learnt.kind != "list":
        return iter([recode(reader.cells.codes, _value_codes(reader, learnt, ignore_case, is_new))])
    words, chosen = read_options(reader)
    positions = _positions(words, learnt.values, ignore_case, 0, -1)
    return option_codes(reader, chosen, positions, len(learnt.values))


def _settle_decimal(reader: ColumnReader, saved: DecimalMark | None, source: Source) -> None:
    """The saved mark holds for numbers that somebody wrote, unless an option names the other."""
    values, origin = reader.cells.values, source.origin
    if reader.decimal or not isinstance(values, Texts):
        return
    if saved == "," == origin.delimiter:  # such a file seldom has decimal commas: 1,500 is in doubt
        reader.read_numbers(allow_codes=True)
    reader.decimal = saved if origin.delimiter or b"," in values.data else None


def _value_codes(
    reader: ColumnReader, learnt: ColumnItems, ignore_case: bool, is_new: bool
) -> Codes:
    dtype = code_type(FIRST_VALUE + len(learnt.item_names))
    blank = NO_ITEM if learnt.never_missing else MISSING
    if learnt.kind == "tick box":
        box = ticks.read_ticks(reader, learnt.values[0], strict=is_new or ticks.is_named(reader))
        return np.select(list(box), [FIRST_VALUE, MISSING], NO_ITEM).astype(dtype)
    if learnt.bounds is None:
        words, any_case = reader.words(learnt.kind), ignore_case or learnt.kind == "boolean"
        found = _positions(words, learnt.values, any_case, FIRST_VALUE, NO_ITEM)
        return np.array(
            [code if word else blank for word, code in zip(words, found, strict=True)], dtype
        )

    strays = None
    if learnt.kind == "scale":
        reader.read_levels(learnt.levels, ignore_case)
    elif learnt.kind == "date":
        reader.date_order = reader.date_order or learnt.date_order
        strays = reader.read_dates()
    else:
        strays = reader.read_numbers(allow_codes=True)
    if learnt.is_binned:
        reader.refuse(strays, f"a {learnt.kind}")
    lows, highs = learnt.bounds
    codes: Codes = np.empty(len(reader.numbers), dtype)
    code_ranges(reader.numbers, lows, highs, blank, codes)
    if strays is not None:
        codes[strays] = NO_ITEM
    return codes


def _positions(
    words: Sequence[str], known: Sequence[str], ignore_case: bool, first: int, unknown: int
) -> list[int]:
    """The position of each word among the known ones, counted from `first`."""
    position = {word: code for code, word in enumerate(known, first)}
    if ignore_case:
        by_fold = {fold(word): code for word, code in position.items()}
        position = {word: by_fold.get(fold(word), unknown) for word in words} | position
    return [position.get(word, unknown) for word in words]
