"""Cuts the work into tasks for a runner."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sigmine.parallel.runner import Runner

Task = TypeVar("Task")
Part = TypeVar("Part")

TASKS_PER_WORKER = 8
FEWEST_OPERATIONS = 2e7  # a smaller task would be mostly overhead
MOST_OPERATIONS = 1e10
MOST_SETS = 2**17  # bounds what one task can hold
MOST_TASKS = 2**16


class TimeUpError(Exception):
    """The time limit passed. A family that is not finished has no critical value."""


class Crew:
    """Runs functions of the form `step(shared, task, hint, stop)`, sending `shared` only once."""

    def __init__(self, runner: Runner, shared: object) -> None:
        self._runner, self._job = runner, _Job(shared)

    def task_count(self, sets: float, operations: float) -> int:
        wanted = min(operations / FEWEST_OPERATIONS, TASKS_PER_WORKER * self._runner.workers)
        needed = max(sets / MOST_SETS, operations / MOST_OPERATIONS)
        return int(min(max(wanted, needed, 1), MOST_TASKS))

    def run(
        self,
        stage: str,
        step: Callable[[Any, Task, Any, bytearray], Part],
        tasks: Sequence[Task],
        collect: Callable[[Part], None],
        hint: Callable[[], object] = lambda: None,
    ) -> None:
        steps = [(step, task) for task in tasks]
        if not self._runner.run(self._job, steps, collect, hint=hint, stage=stage):
            raise TimeUpError


class _Job:
    def __init__(self, shared: object) -> None:
        self._shared = shared

    def run(self, task: tuple[Callable[..., Any], Any], hint: object, stop: bytearray) -> Any:
        step, argument = task
        return step(self._shared, argument, hint, stop)


class Subtree(NamedTuple):
    """The sets that start with `prefix` and go on with a feature from `first` to before `end`.

    The subtree that ends with the last feature also holds the prefix itself.
    """

    prefix: tuple[int, ...]
    first: int
    end: int


def split_tree(features: int, tried: Sequence[float], pieces: int) -> list[Subtree]:
    """Subtrees that hold every set once, of about equal work if `tried` sets of each size are."""
    # work[k][e]: the sets tried at and below a set of size k that has e features after its last.
    work = np.zeros((len(tried) + 2, features + 1))
    for size in range(len(tried), -1, -1):
        work[size, 1:] = work[size + 1, :-1].cumsum()
        work[size] += min(tried[size - 1] / math.comb(features, size), 1) if size else 0
    target = max(work[0, features] / pieces, 1)

    def split(prefix: tuple[int, ...], first: int) -> Iterator[Subtree]:
        size = len(prefix)
        while work[size + 1, features - first - 1] > target:
            yield from split((*prefix, first), first + 1)
            first += 1
        while first < features:
            left = work[size].searchsorted(work[size, features - first] - target)
            end = max(features - int(left), first + 1)
            yield Subtree(prefix, first, end)
            first = end

    return list(split((), 0))
