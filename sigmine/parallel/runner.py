"""Runs a job's tasks on threads. `cluster` runs the same jobs on Dask."""

import math
import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Protocol, Self, TypeVar

from sigmine.errors import ResourceError
from sigmine.parallel.cgroups import processor_quotas

Task = TypeVar("Task")
Hint = TypeVar("Hint")
Part = TypeVar("Part")
_Task_contra = TypeVar("_Task_contra", contravariant=True)
_Hint_contra = TypeVar("_Hint_contra", contravariant=True)
_Part_co = TypeVar("_Part_co", covariant=True)

Progress = Callable[[str, int, int], None]
"""Called now and then with the stage's name, the work done and the work in all."""
Stop = bytearray
"""One byte that is set to end running tasks early. Compiled code reads it with `stop.is_set`."""

POLL_SECONDS = 0.05


class Job(Protocol[_Task_contra, _Hint_contra, _Part_co]):
    """The data and settings that tasks share. A job, its tasks, hints and parts all pickle."""

    def run(self, task: _Task_contra, hint: _Hint_contra, stop: Stop) -> _Part_co:
        """Do one task, without the GIL. Return early, with what is done, once `stop[0]` is set.

        Many threads call this at once. The hint may only save work, never change the result.
        """


class Runner(ABC):
    """Spreads tasks over workers until they are done or the time limit has passed."""

    workers: int
    local: "Runner"  # runs in this process: for work that is not worth sending anywhere

    def __init__(self, time_limit: float | None, progress: Progress | None) -> None:
        self._deadline = math.inf if time_limit is None else time.monotonic() + time_limit
        self._progress = progress

    @abstractmethod
    def run(
        self,
        job: Job[Task, Hint, Part],
        tasks: Sequence[Task],
        collect: Callable[[Part], None],
        *,
        hint: Callable[[], Hint],
        stage: str,
        timed: bool = True,
        weights: Iterable[float] | None = None,
    ) -> bool:
        """Start the tasks in order, each with a fresh hint, and collect their parts as they end.

        `collect` and `hint` are never called at the same time. Returns False if the time limit
        cut the work short, which it does only to `timed` work. Progress counts the tasks, or sums
        their `weights`: the work expected of each, rounded up to a whole number.
        """

    def run_briefly(
        self, job: Job[Task, Hint, Part], task: Task, hint: Hint, collect: Callable[[Part], None]
    ) -> None:
        """Run in this thread a task that is too short to be worth a worker, or stopping."""
        collect(job.run(task, hint, Stop(1)))

    @abstractmethod
    def close(self) -> None:
        """Release the workers."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _out_of_time(self) -> bool:
        return time.monotonic() >= self._deadline

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(stage, done, total)


def task_sizes(tasks: Sequence[object], weights: Iterable[float] | None) -> list[int]:
    return [1] * len(tasks) if weights is None else [max(math.ceil(size), 1) for size in weights]


def usable_cores() -> int:
    """The cores that this process may run on, or as many as its quota of time keeps busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, processor_quotas())])


class ThreadRunner(Runner):
    """Runs tasks on threads of this process, while the caller's thread stays open to Ctrl-C."""

    def __init__(
        self,
        threads: int | None = None,
        time_limit: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(time_limit, progress)
        self.workers, self.local = threads or usable_cores(), self
        self._pool = ThreadPoolExecutor(self.workers, thread_name_prefix="sigmine")

    def run(
        self,
        job: Job[Task, Hint, Part],
        tasks: Sequence[Task],
        collect: Callable[[Part], None],
        *,
        hint: Callable[[], Hint],
        stage: str,
        timed: bool = True,
        weights: Iterable[float] | None = None,
    ) -> bool:
        stop, lock = Stop(1), threading.Lock()
        sizes = task_sizes(tasks, weights)
        started, done, total = 0, 0, sum(sizes)

        def work(number: int) -> None:
            nonlocal started, done
            while True:
                with lock:
                    if stop[0] or started == len(tasks) or number >= self.workers:
                        return
                    task, size, task_hint = tasks[started], sizes[started], hint()
                    started += 1
                part = job.run(task, task_hint, stop)
                with lock:
                    collect(part)
                    done += 0 if stop[0] else size

        stop[0] = timed and self._out_of_time()
        running = set()
        try:
            with lock:
                try:
                    for number in range(min(self.workers, len(tasks))):
                        running.add(self._pool.submit(copy_context().run, work, number))
                except RuntimeError:  # the pool keeps this work, but its number now ends it
                    self._make_do_with(len(running))
            while running:
                ended, running = wait(running, POLL_SECONDS, FIRST_EXCEPTION)
                for worker in ended:
                    worker.result()
                stop[0] = timed and self._out_of_time()
                self._report(stage, done, total)
        finally:
            stop[0] = True
            wait(running)
        return done == total

    def close(self) -> None:
        self._pool.shutdown()

    def _make_do_with(self, threads: int) -> None:
        if not threads:
            raise ResourceError(
                "Cannot start a thread: this process is at its limit of threads or of memory."
            ) from None
        self.workers = threads
