"""Runs a job's tasks on a Dask cluster. Scheduling, retries and transport are Dask's."""

import contextlib
import pkgutil
import queue
import threading
import uuid
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from functools import lru_cache, partial
from typing import Any

from sigmine.errors import OptionError, ResourceError
from sigmine.parallel.runner import (
    POLL_SECONDS,
    Hint,
    Job,
    Part,
    Progress,
    Runner,
    Stop,
    Task,
    ThreadRunner,
    task_sizes,
)
from sigmine.version import __version__
from sigmine.wording import option

try:
    from distributed import Client, Future, KilledWorker
except ImportError as error:
    raise OptionError(
        f"{option('scheduler')} needs Dask: install sigmine with its 'cluster' extra."
    ) from error

CONNECT_SECONDS = 5
TASKS_PER_THREAD = 2  # one running and one waiting, so that hints stay fresh and no thread idles


class ClusterRunner(Runner):
    """Sends each job to every worker once, and each task with the latest hint."""

    def __init__(
        self,
        scheduler: str | Client,
        threads: int | None = None,
        time_limit: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(time_limit, progress)
        with contextlib.ExitStack() as opened:
            self._client: Client = (
                opened.enter_context(_connect(scheduler))
                if isinstance(scheduler, str)
                else scheduler
            )
            self.workers = _check_workers(self._client)
            self.local = opened.enter_context(ThreadRunner(threads, time_limit, progress))
            self._opened = opened.pop_all()
        self._sent: tuple[object, Future[object]] | None = None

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
        token = f"sigmine-{uuid.uuid4().hex}"
        ended: queue.SimpleQueue[Future[Part]] = queue.SimpleQueue()
        running: dict[Future[Part], int] = {}
        sizes = task_sizes(tasks, weights)
        started, done, stopping = 0, 0, False
        try:
            while running or (started < len(tasks) and not stopping):
                if not stopping and timed and self._out_of_time():
                    stopping = True
                    self._client.run(_stop, token, on_error="ignore")
                room = TASKS_PER_THREAD * self.workers
                while not stopping and started < len(tasks) and len(running) < room:
                    call = partial(_run_task, token, tasks[started], hint())
                    future = self._client.submit(call, self._send(job), key=(token, started))
                    future.add_done_callback(ended.put)
                    running[future] = sizes[started]
                    started += 1
                with contextlib.suppress(queue.Empty):
                    future = ended.get(timeout=POLL_SECONDS)
                    size = running.pop(future)
                    collect(future.result())
                    done += 0 if stopping else size
                self._report(stage, done, sum(sizes))
        except (CancelledError, KilledWorker, OSError) as error:
            raise ResourceError(f"The cluster could not finish the search: {error}") from error
        finally:
            if running and self._client.status == "running":
                self._client.cancel(list(running))
                self._client.run(_stop, token, on_error="ignore")
        return done == sum(sizes)

    def close(self) -> None:
        self._sent = None
        self._opened.close()

    def _send(self, job: object) -> "Future[object]":
        if self._sent is None or self._sent[0] is not job:
            self._sent = job, self._client.scatter([job], broadcast=True, hash=False)[0]
        return self._sent[1]


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise ResourceError(f"Cannot reach a Dask scheduler at {address}: {error}") from error


def _check_workers(client: Client) -> int:
    """The number of worker threads, once every worker is known to run this sigmine."""
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError as error:
        raise ResourceError("The Dask scheduler has no workers.") from error
    # A standard function, which a worker without sigmine can still unpickle.
    versions = client.run(pkgutil.resolve_name, "sigmine.version:__version__", on_error="return")
    for worker, version in versions.items():
        if version != __version__:
            found = f"sigmine {version}" if isinstance(version, str) else "no sigmine"
            raise ResourceError(
                f"The worker at {worker} has {found}. Every worker needs sigmine {__version__}."
            )
    return int(sum(client.nthreads().values()))


# Dask cannot interrupt a running task, so each run has a stop flag in each worker process.
_flag_lock = threading.Lock()


@lru_cache(maxsize=1024)
def _stop_flag(token: str) -> Stop:
    return Stop(1)


def _stop(token: str) -> None:
    with _flag_lock:
        _stop_flag(token)[0] = True


def _run_task(token: str, task: object, hint: object, job: Job[Any, Any, Part]) -> Part:
    with _flag_lock:
        stop = _stop_flag(token)
    return job.run(task, hint, stop)
