"""A Dask cluster against local threads, and what the tasks' times project for larger ones."""

import heapq
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.speed import inputs, jobs
from benchmarks.speed.report import Comparison, print_comparisons, print_header, print_row
from benchmarks.speed.timing import Bench

WORKERS = (8, 16, 32, 64, 128, 256)


def run(bench: Bench) -> list[Comparison]:
    path = inputs.noise(10_000, 60 if bench.quick else 80, 2)
    rows = print_comparisons(against_threads(bench, path, maxx=5))
    print("\nProjected from the times of the tasks planned for each number of workers:\n")
    path = inputs.noise(10_000, 100, 2)
    print_header("workers", "tasks", "largest task's share of the work", "projected speed-up")
    for workers in WORKERS[:: 5 if bench.quick else 1]:
        sweeps = task_seconds(path, workers)
        tasks = [seconds for sweep in sweeps for seconds in sweep]
        finish = sum(finish_time(sweep, workers) for sweep in sweeps)
        share, speed_up = max(tasks) / sum(tasks), sum(tasks) / finish
        print_row([workers, f"{len(tasks):,}", f"{share:.2%}", f"{speed_up:.1f}x"])
    return rows


def against_threads(bench: Bench, path: Path, **options: Any) -> Iterator[Comparison]:
    from distributed import LocalCluster

    local = bench.warm(jobs.search, "mine", path, threads=2, **options)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        remote = bench.alone(
            jobs.search, "mine", path, scheduler=cluster.scheduler_address, **options
        )
    yield Comparison(f"{path.stem}, two one-thread workers", remote, "two local threads", local)


def task_seconds(path: Path, workers: int) -> list[list[float]]:
    """Plan a search for so many workers, and time its tasks one by one, sweep by sweep."""
    from sigmine.methods.rules.mine import Mining
    from sigmine.methods.rules.search import find_rules
    from sigmine.methods.steps import Prepared
    from sigmine.options.settings import MineSettings
    from sigmine.parallel.runner import ThreadRunner
    from sigmine.read.reader import read

    sweeps: list[list[float]] = []

    class TimingRunner(ThreadRunner):
        def run(self, job: Any, tasks: Any, collect: Any, *, hint: Any, **_: Any) -> bool:
            sweeps.append([])
            for task in tasks:
                start = time.perf_counter()
                collect(job.run(task, hint(), bytearray(1)))
                sweeps[-1].append(time.perf_counter() - start)
            return True

    settings = MineSettings(threads=workers)
    mining = Mining(Prepared(read(path, settings), settings, ()), settings)
    with TimingRunner(workers) as runner:
        find_rules(mining.prepared.index, mining.query, runner)
    return sweeps


def finish_time(tasks: Sequence[float], workers: int) -> float:
    """When the last task ends, if each goes in turn to the first free worker."""
    free = [0.0] * workers
    for seconds in tasks:
        heapq.heapreplace(free, free[0] + seconds)
    return max(free)
