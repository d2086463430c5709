"""The steps that the public functions share: getting data ready, and a place to run."""

import time
from collections.abc import Sequence
from typing import Any

from sigmine.engine.index import Index
from sigmine.items.encoder import encode
from sigmine.items.learning import learn
from sigmine.items.patterns import Literals
from sigmine.options.reading import ReadOptions
from sigmine.options.settings import RunOptions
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


class Prepared:
    """Rows whose items have been learnt, encoded and indexed."""

    def __init__(self, source: Source, reading: ReadOptions, exclude: Sequence[str]) -> None:
        self.codebook = learn(source, reading, exclude)
        self.dataset = encode(source, self.codebook)
        self.data = Data(**describe(source), items=len(self.dataset.item_names))
        self.notes = [*source.notes, *self.codebook.notes]
        self._started = time.perf_counter()
        self.index = Index(self.dataset)
        self.literals = Literals(self.dataset, self.index.item_counts, self.codebook)

    def seconds(self) -> float:
        """The time since the rows were encoded."""
        return time.perf_counter() - self._started
