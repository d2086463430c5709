"""Chooses where a job's tasks run."""

from typing import TYPE_CHECKING

from sigmine.parallel.runner import Progress, Runner, ThreadRunner

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster


def open_runner(
    threads: int | None = None,
    time_limit: float | None = None,
    scheduler: "str | Client | Cluster | None" = None,
    progress: Progress | None = None,
) -> Runner:
    """Threads of this process, or the workers of a Dask scheduler if one is given."""
    if scheduler is None:
        return ThreadRunner(threads, time_limit, progress)
    from sigmine.parallel.cluster import ClusterRunner

    return ClusterRunner(scheduler, threads, time_limit, progress)
