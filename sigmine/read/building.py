"""Joins the parts of an input into a source, in the way that its reading has settled."""

from collections.abc import Iterator
from typing import Any

from sigmine.read.layouts import baskets, table
from sigmine.read.reading import Reading
from sigmine.read.source import Source


def build(parts: Iterator[Any], reading: Reading, products: Source | None, expand: bool) -> Source:
    """`products` is a table of the items' names. If `expand`, a counted line becomes its rows."""
    roles, like = reading.roles, reading.like
    source = table.join(parts, reading) if reading.has_columns else baskets.join(parts, reading)
    if reading.has_columns and reading.layout != "table":
        from sigmine.read.layouts import gathering, onehot

        source = gathering.gather(source) if roles.items else onehot.tick(source)
    for name in roles.beside:
        source.check_constant(name)
    if source.baskets and (products or (like and like.labels)):
        from sigmine.read.labels import find_labels, labelled

        saved = like.labels if like else {}
        source = labelled(source, find_labels(products, source) if products else saved)
    if expand and roles.count:
        from sigmine.read.layouts import counts

        source = counts.expand(source, roles.count)
    return baskets.within_size(source) if source.baskets else source
