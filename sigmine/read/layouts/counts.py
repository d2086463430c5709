"""Aggregated rows: each line stands for as many rows as its count says."""

import math

import numpy as np

from sigmine.columns.names import names_count
from sigmine.errors import DataError
from sigmine.options.choices import MAX_ROWS
from sigmine.read.parts import TablePart, check_size
from sigmine.read.reading import Evidence, Reading
from sigmine.read.source import Source
from sigmine.wording import option, plural, quote


def evidence(part: TablePart, reading: Reading) -> Evidence | None:
    """A column named like a count, beside rows that never repeat though by chance they would."""
    names = part.names()
    counts = [name for name in names if names_count(name)]
    if not counts or len(names) < 2 or reading.roles.count or reading.like:
        return None
    others = [cells.numbered() for cells in part.pick([n for n in names if n != counts[-1]])]
    combinations = math.prod(int(codes.max()) + 1 for codes in others)
    if part.rows**2 < 2 * combinations or len(np.unique(np.array(others), axis=1).T) < part.rows:
        return None
    if any(codes.max() + 1 == part.rows for codes in others) and not reading.roles.lists:
        return None
    if not any(text.replace(".", "").isdigit() for text in part.pick(counts)[-1].texts().tolist()):
        return None
    return Evidence(
        "table",
        doubt=f"may hold one line for each combination, since no two are alike but for "
        f"{quote(counts[-1])}. Pass {option('count_column', counts[-1])} if that counts the "
        f"cases, or {option('layout', 'table')} if each line is one case.",
    )


def expand(source: Source, name: str) -> Source:
    """Each row as often as the column says."""
    source.check_constant(name)
    reader = source.reader(source.column(name))
    reader.read_numbers(allow_codes=True)
    numbers = reader.numbers
    if (wrong := ~(numbers >= 0)).any():
        raise reader.error(wrong, "is not a count, which is a whole number from 0.")
    if (wrong := numbers != np.floor(numbers)).any():
        raise reader.error(
            wrong,
            "is not a whole number. Survey weights are not counts: the tests take each row for "
            "one independent case, and weights would void them.",
        )
    counts = numbers[reader.cells.codes]
    if (rows := counts.sum()) > MAX_ROWS:
        raise DataError(
            f"The counts in column {quote(name)} of {source.name} add up to more than the limit "
            f"of {MAX_ROWS:,} rows."
        )
    items = int(np.diff(source.baskets.starts) @ counts) if source.baskets else 0
    check_size(int(rows), int(rows) * (4 + len(source.columns)) + 4 * items, source.name)
    note = f"Its {plural(source.rows, 'line')} stand for as many rows as {quote(name)} says."
    lines = np.repeat(np.arange(source.rows), counts.astype(np.int64))
    return source.without(name).take(lines).noting(note)
