"""The steps that the public functions share: sorting keywords, and getting data ready."""

import math
import os
import time
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from sigmine.engine.index import Index
from sigmine.errors import OptionError
from sigmine.items.encoder import encode
from sigmine.items.learning import learn
from sigmine.items.patterns import Literals, near_names
from sigmine.options.reading import ReadKeywords, ReadOptions
from sigmine.options.settings import RunOptions, Settings
from sigmine.read.source import Source

Own = TypeVar("Own", bound=Settings)


def sort_keywords(
    kind: type[Own], keywords: Mapping[str, Any]
) -> tuple[Own, ReadOptions, RunOptions]:
    """A command's own settings, how it reads and how it runs."""
    rest = dict(keywords)
    settings, running = kind.take(rest), RunOptions.take(rest)
    return settings, read_options(rest, [*kind.CHECKS, *RunOptions.CHECKS]), running


def read_options(keywords: Mapping[str, Any], others: Sequence[str] = ()) -> ReadOptions:
    """The keywords that no settings took must be options for reading."""
    for name in keywords.keys() - ReadKeywords.__optional_keys__:
        hint = near_names(name, [*others, *ReadKeywords.__optional_keys__])
        raise OptionError(f"There is no option {name!r}{hint}")
    return ReadOptions(**keywords)


def describe_settings(settings: Settings, reading: ReadOptions) -> dict[str, Any]:
    """Every setting that decides a result, as JSON values."""
    values = settings.as_dict()
    for name, value in vars(reading).items():
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        values[name] = list(value) if isinstance(value, tuple) else value
    return values


def describe_source(source: Source, items: int) -> dict[str, Any]:
    return {
        "rows": source.rows,
        "items": items,
        "layout": source.layout,
        "name": source.name,
        "description": source.description,
    }


def describe_space(
    space: Sequence[int], alpha: float, penalties: Sequence[float]
) -> dict[str, Any]:
    """The size of the search, and the critical value of each size that has any members."""
    levels = [(math.log(alpha) - penalty) / math.log(10) for penalty in penalties]
    return {
        "rule_space": sum(space),
        "log10_critical": [at if size else None for at, size in zip(levels, space, strict=True)],
    }


class Prepared:
    """Rows whose items have been learnt, encoded and indexed."""

    def __init__(self, source: Source, reading: ReadOptions, exclude: Sequence[str]) -> None:
        self.reading = reading
        self.encoding = learn(source, reading, exclude)
        self.dataset = encode(source, self.encoding)
        self.data = describe_source(source, len(self.dataset.item_names))
        self.notes = [*source.notes, *self.encoding.notes]
        self._started = time.perf_counter()
        self.index = Index(self.dataset)
        self.literals = Literals(self.dataset, self.index.item_counts, self.encoding)

    def seconds(self) -> float:
        """The time since the rows were encoded."""
        return time.perf_counter() - self._started
