"""Gives items the names that a product table has for their ids."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sigmine.columns.baskets import renamed
from sigmine.columns.cells import without_zero_decimals
from sigmine.columns.store import StoredColumn
from sigmine.errors import DataError, OptionError
from sigmine.read.source import Source
from sigmine.wording import listing, option, plural, quote

Labels = Mapping[str, Sequence[str]]  # the ids under each name


def find_labels(products: Source, source: Source) -> Labels:
    """The ids are in the column named like the items', else in the one that has most of them."""
    wanted = source.reading.options.item_label
    if wanted is None and len(products.columns) != 2:
        raise OptionError(
            f"Pass {option('item_label')} with the column of {products.name} that names the "
            f"items. It has {listing(products.column_names, 8)}."
        )
    label = products.column(2 if wanted is None else wanted)
    others = [column for column in products.columns if column is not label]
    same = {name.casefold() for name in source.reading.roles.items}
    items = set(source.item_names)
    keys = [column for column in others if column.name.casefold() in same] or others
    key = max(keys, key=lambda column: len(items.intersection(_ids(column))), default=label)
    reader = products.reader(label)
    words, names = reader.words("text"), dict[str, str]()
    for row, (item, code) in enumerate(zip(_ids(key), reader.cells.codes.tolist(), strict=True)):
        if item and words[code] and names.setdefault(item, words[code]) != words[code]:
            raise DataError(
                f"{products.place(row)}: {quote(item)} is named both {quote(names[item])} and "
                f"{quote(words[code])}."
            )
    if key is label or items.isdisjoint(names):
        raise DataError(
            f"No item of {source.name}, such as {listing(source.item_names, 3)}, has a "
            f"{quote(label.name)} in {products.name}."
        )
    labels = dict[str, list[str]]()
    for item, name in sorted(names.items()):
        labels.setdefault(name, []).append(item)
    return labels


def labelled(source: Source, labels: Labels) -> Source:
    """Items that share a name merge. Those with none keep their id."""
    assert source.baskets
    name_of = {item: name for name, items in labels.items() for item in items}
    new = [name_of.get(item, item) for item in source.item_names]
    names = sorted(set(new))
    position = {name: item for item, name in enumerate(names)}
    baskets = renamed(source.baskets.starts, source.baskets.items, [position[n] for n in new])
    known = {name: items for name, items in labels.items() if name in position}
    if unnamed := [
        item for item in source.item_names if item not in name_of and item not in labels
    ]:
        source = source.noting(
            f"The product table has no name for {plural(len(unnamed), 'item')}, "
            f"so the id stands: {listing(unnamed, 3)}."
        )
    return replace(source, item_names=names, baskets=baskets, labels_of_ids=known)


def _ids(column: StoredColumn) -> list[str]:
    cells = column.cells()
    return cells._replace(values=without_zero_decimals(cells.texts())).row_texts()
