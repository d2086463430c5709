"""Describes how an input is read, without mining it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigmine.columns.cells import Integers
from sigmine.columns.kinds import Kind
from sigmine.columns.rows import count_codes
from sigmine.items.codebook import ColumnItems
from sigmine.items.dataset import FIRST_VALUE, MISSING, CodedColumn
from sigmine.items.encoder import encode
from sigmine.items.learning import learn
from sigmine.options.declare import takes
from sigmine.options.reading import Layout, ReadOptions
from sigmine.read.reader import read

_COMMONEST_VALUES = 5
_COMMONEST_ITEMS = 10


@dataclass(frozen=True)
class ItemCount:
    item: str
    count: int


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    missing: int
    items: int
    is_binned: bool
    commonest: tuple[ItemCount, ...]  # if it is binned, every range or upper bound, in order


@dataclass(frozen=True)
class BasketSizes:
    smallest: int
    mean: float
    largest: int


@dataclass(frozen=True)
class Inspection:
    """A table has `columns`. Baskets have `commonest` and `basket_sizes`, and may have some."""

    name: str
    layout: Layout
    description: str
    rows: int
    items: int
    columns: tuple[ColumnSummary, ...]
    commonest: tuple[ItemCount, ...]
    basket_sizes: BasketSizes | None
    notes: tuple[str, ...]


@takes(ReadOptions)
def inspect(data: object, options: ReadOptions) -> Inspection:
    """Show the layout, the rows, and each column's kind, ranges, missing cells and items."""
    source = read(data, options)
    codebook = learn(source, options)
    dataset, names = encode(source, codebook), codebook.item_names
    commonest: tuple[ItemCount, ...] = ()
    basket_sizes = None
    if cells := dataset.baskets:
        counts, sizes = cells.counts(codebook.basket_items), np.diff(cells.starts)
        commonest = _commonest(names, counts, _COMMONEST_ITEMS)
        basket_sizes = BasketSizes(int(sizes.min()), float(sizes.mean()), int(sizes.max()))
    coded = dict[str, list[CodedColumn]]()
    for column in dataset.columns:
        coded.setdefault(column.question or column.name, []).append(column)
    columns = tuple(_summary(each, coded.get(each.name), source.rows) for each in codebook.columns)
    read_as = source.name, source.layout, source.description, source.rows, len(names)
    return Inspection(*read_as, columns, commonest, basket_sizes, (*source.notes, *codebook.notes))


def _summary(learnt: ColumnItems, coded: list[CodedColumn] | None, rows: int) -> ColumnSummary:
    if coded is None:
        return ColumnSummary(
            learnt.name, learnt.kind, rows * (learnt.kind == "empty"), 0, False, ()
        )
    names = learnt.item_names
    counts, *options = (count_codes(each.codes, each.code_count) for each in coded)
    counts = np.concatenate([counts, *(each[FIRST_VALUE:] for each in options)])
    if learnt.is_cut:
        below = counts[FIRST_VALUE:].cumsum()[: len(names) // 2]
        shown = tuple(map(ItemCount, names, below.tolist()))
    elif learnt.is_binned:
        shown = tuple(map(ItemCount, names, counts[FIRST_VALUE:].tolist()))
    else:
        shown = _commonest(names, counts[FIRST_VALUE:], _COMMONEST_VALUES)
    missing = int(counts[MISSING])
    return ColumnSummary(learnt.name, learnt.kind, missing, len(names), learnt.is_binned, shown)


def _commonest(names: Sequence[str], counts: Integers, most: int) -> tuple[ItemCount, ...]:
    order = np.argsort(-counts, kind="stable")[:most]
    return tuple(ItemCount(names[item], int(counts[item])) for item in order)
