"""The numeric features and the two classes that `ctarone` finds in a table."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.columns.cells import format_number
from sigmine.columns.names import check_patterns, matches, names_identifier
from sigmine.columns.store import StoredColumn
from sigmine.errors import DataError, OptionError
from sigmine.options.reading import ReadOptions
from sigmine.read.reader import read_labels
from sigmine.read.source import Source
from sigmine.wording import listing, option, plural, quote

_REASONS = {
    "not_numeric": "as not numeric",
    "identifier": "as identifying the rows",
    "constant": "as constant",
    "excluded": "as asked",
}


class Classes(NamedTuple):
    source: Source  # the rows that have a class, without its column
    labels: NDArray[np.bool_]
    names: tuple[str, str]  # of False and of True


class Features(NamedTuple):
    columns: dict[str, NDArray[np.float64]]  # in the order of their names
    left_out: dict[str, list[str]]  # by reason
    notes: list[str]


def find_classes(
    source: Source, target: object, class_file: object, positive: object, reading: ReadOptions
) -> Classes:
    if (target is None) == (class_file is None):
        raise OptionError(
            f"Give the class with either {option('target')} or {option('class_file')}."
        )
    if isinstance(target, str | int):
        origin = f"Column {quote(source.column(target).name)}"
        codes, names = source.labels(target)
        source = source.without(target)
    else:
        given = class_file if target is None else target
        origin = str(given) if isinstance(given, str | os.PathLike) else "The target"
        codes, names = read_labels(given, reading)
        if len(codes) != source.rows:
            raise DataError(
                f"{origin} has {plural(len(codes), 'label')}, and {source.name} has "
                f"{plural(source.rows, 'row')}. There must be one label for each row. "
                f"Pass {option('no_header', True)} if the first line of the data is a row."
            )

    if len(names) < 2:
        raise DataError(f"{origin} needs two classes, and has {listing(names) or 'none'}.")
    if positive is None and len(names) > 2:
        raise OptionError(
            f"{origin} has {len(names):,} classes: {listing(names, 20)}. "
            f"Set one against the rest, as with {option('positive', names[0])}."
        )
    chosen = 1 if positive is None else _find_class(positive, names, origin)
    other = names[1 - chosen] if len(names) == 2 else f"not {names[chosen]}"
    if (codes < 0).any():
        source, codes = source.take(np.flatnonzero(codes >= 0)), codes[codes >= 0]
    return Classes(source, codes == chosen, (other, names[chosen]))


def _find_class(value: object, names: list[str], origin: str) -> int:
    """The reader spells 1.0 as 1, and TRUE as true."""
    spellings = [str(value), str(value).casefold()]
    with suppress(ValueError):
        spellings.append(format_number(float(str(value))))
    for spelling in spellings:
        if spelling in names:
            return names.index(spelling)
    raise OptionError(f"{origin} has no class {quote(str(value))}, only {listing(names, 20)}.")


def check_exclude(exclude: Sequence[str], names: Sequence[str]) -> None:
    check_patterns("exclude", exclude, names)


def find_features(source: Source, exclude: Sequence[str]) -> Features:
    found = Features({}, {}, [])
    for column in sorted(source.columns, key=lambda column: column.name):
        values = "excluded" if matches(column.name, exclude) else _read(source, column, found.notes)
        if isinstance(values, str):
            found.left_out.setdefault(values, []).append(column.name)
        else:
            found.columns[column.name] = values
    found.notes.extend(
        f"Left out {plural(len(names), 'column')} {_REASONS[reason]}: {listing(names)}."
        for reason, names in found.left_out.items()
    )
    if not found.columns:
        raise DataError(" ".join([f"{source.name} has no numeric feature.", *found.notes]))
    return found


def _read(source: Source, column: StoredColumn, notes: list[str]) -> NDArray[np.float64] | str:
    """A feature's values, or the reason that the column is none."""
    reader = source.reader(column)
    kind = reader.find_kind()
    if kind == "identifier":
        if column.is_unnamed or names_identifier(column.name):
            return "identifier"
        # The numbers 1 to n may as well be ranks, which must do what the raw values would.
        if (kind := reader.find_kind(strict=False)) == "number":
            advice = f"If so, pass {option('exclude', column.name)}."
            notes.append(f"Column {quote(column.name)} may number the rows. {advice}")
    notes.extend(reader.notes)
    if kind != "number":
        return "not_numeric"
    values: NDArray[np.float64] = reader.numbers[reader.cells.codes]
    return values if np.fmin.reduce(values) < np.fmax.reduce(values) else "constant"
