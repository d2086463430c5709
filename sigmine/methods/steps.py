"""The steps that the public functions share: getting data ready, and a place to run."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from sigmine.engine.index import Index
from sigmine.items.codebook import Codebook
from sigmine.items.dataset import Dataset
from sigmine.items.encoder import encode
from sigmine.items.learning import learn
from sigmine.items.patterns import Literals
from sigmine.methods.allowing import Allowance, count, repeated_people
from sigmine.options.reading import ReadOptions
from sigmine.options.settings import AllowingOptions, RunOptions, SearchSettings
from sigmine.parallel.launch import open_runner
from sigmine.parallel.runner import Runner
from sigmine.read.source import Source
from sigmine.results.run import Data


def runner_for(options: RunOptions) -> Runner:
    return open_runner(options.threads, options.time_limit, options.scheduler, options.progress)


def describe(source: Source, rows: int | None = None) -> dict[str, Any]:
    """The arguments that every record of the data starts with."""
    named = {"layout": source.layout, "name": source.name, "description": source.description}
    return {"rows": rows or source.rows, **named}


def describe_labels(allowance: Allowance, dataset: Dataset) -> dict[str, Any]:
    counts = {"strata": count(dataset.strata), "groups": count(dataset.groups)}
    return counts | {"ungrouped": allowance.ungrouped}


def count_items(source: Source, codebook: Codebook) -> int:
    """The items in these rows, known to the codebook or not. Ranges are the codebook's."""
    counts = source.baskets.counts(len(source.item_names)) if source.baskets else np.zeros(0)
    present = [column for column in codebook.columns if column.name in source.column_names]
    return int(np.count_nonzero(counts)) + sum(
        len(source.labels(column.name)[1]) if column.kind == "text" else len(column.item_names)
        for column in present
    )


class Prepared:
    """Rows whose items have been learnt, encoded and indexed, with their strata and groups."""

    def __init__(
        self,
        source: Source,
        settings: ReadOptions,
        exclude: Sequence[str],
        allowance: Allowance | None = None,
        wanted: Sequence[str] = (),  # items that will be asked for, beside those in the settings
    ) -> None:
        if allowance is None and isinstance(settings, AllowingOptions):
            allowance = Allowance.settle(source, settings)
        self.allowance = allowance or Allowance(ungrouped=next(iter(repeated_people(source)), None))
        if isinstance(settings, SearchSettings):
            wanted = [*wanted, *settings.lhs, *settings.rhs]
        self.allowance.refuse(wanted)
        self.codebook = learn(source, settings, [*exclude, *self.allowance.patterns], wanted)
        self.dataset = self.allowance.label(encode(source, self.codebook), source)
        labels = describe_labels(self.allowance, self.dataset)
        self.data = Data(**describe(source), **labels, items=len(self.dataset.item_names))
        self.notes = [*source.notes, *self.codebook.notes]
        self._started = time.perf_counter()
        self.index = Index(self.dataset)
        self.literals = Literals(self.dataset, self.index.literal_counts(), self.codebook)

    def seconds(self) -> float:
        """The time since the rows were encoded."""
        return time.perf_counter() - self._started
