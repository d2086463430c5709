"""Runs a job's tasks on a Dask cluster. Retries and transport are Dask's."""

import contextlib
import pickle
import pkgutil
import queue
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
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
from sigmine.wording import OPTION_SPELLING, option

try:
    import dask
    from distributed import Client, Future, KilledWorker
    from distributed.deploy.cluster import Cluster
except ImportError as error:
    raise OptionError(
        f"{option('scheduler')} needs Dask: install sigmine with its 'cluster' extra."
    ) from error

CONNECT_SECONDS = 5
WORKER_WAIT_SECONDS = 300  # a cloud or a job queue takes minutes to start a worker
ROLL_CALL_SECONDS = 0.5
TASKS_PER_THREAD = 2  # one running and one waiting, so that hints stay fresh and no thread idles


class ClusterRunner(Runner):
    """Gives each job to the scheduler once, and each task to a worker with the latest hint."""

    def __init__(
        self,
        scheduler: str | Client | Cluster,
        threads: int | None = None,
        time_limit: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(time_limit, progress)
        self._sent: tuple[object, Future[object]] | None = None
        self._threads: dict[str, int] = {}  # of each worker that is known to run this sigmine
        with contextlib.ExitStack() as opened, _cluster_errors():
            self._client = opened.enter_context(_connect(scheduler))
            self._call_roll()
            self.local = opened.enter_context(ThreadRunner(threads, time_limit, progress))
            self._opened = opened.pop_all()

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
        token, sizes = _new_key(), task_sizes(tasks, weights)
        ended: queue.SimpleQueue[tuple[Future[Part], Part | BaseException]] = queue.SimpleQueue()
        running: dict[Future[Part], tuple[str, int]] = {}  # each task's worker and size
        load = Counter[str]()
        started, done, total, stopping = 0, 0, sum(sizes), False
        with _cluster_errors(), contextlib.ExitStack() as at_end:
            at_end.callback(self._abandon, token, running)
            while running or (started < len(tasks) and not stopping):
                time_is_up = not stopping and timed and self._out_of_time()
                if time_is_up or time.monotonic() >= self._next_roll_call:
                    self._call_roll()
                    if stopping := stopping or time_is_up:  # each time, for workers that are new
                        self._client.run(_stop, token, on_error="ignore")
                while not stopping and started < len(tasks) and (worker := self._idlest(load)):
                    call = partial(_run_task, token, OPTION_SPELLING.get(), tasks[started], hint())
                    future = self._client.submit(
                        call,
                        self._send(job),
                        key=(token, started),
                        workers=[worker],
                        allow_other_workers=True,
                    )
                    future.add_done_callback(partial(_fetch, ended))
                    running[future] = worker, sizes[started]
                    load[worker] += 1
                    started += 1
                with contextlib.suppress(queue.Empty):
                    future, part = ended.get(timeout=POLL_SECONDS)
                    if isinstance(part, BaseException):
                        raise part
                    worker, size = running.pop(future)
                    load[worker] -= 1
                    collect(part)
                    done += 0 if stopping else size
                self._report(stage, done, total)
        return done == total

    def close(self) -> None:
        self._sent = None
        self._opened.close()

    def _call_roll(self) -> None:
        """Find out which workers there are now, and wait for one if there is none."""
        give_up, demand = min(time.monotonic() + WORKER_WAIT_SECONDS, self._deadline), None
        while not (threads := self._ready_workers()):
            if time.monotonic() >= give_up:
                raise ResourceError("The Dask scheduler has no workers, and none came in time.")
            # An adaptive cluster grows only while a task is waiting.
            demand = demand or self._client.submit(int, key=_new_key())
            self._report("Waiting for a worker", 0, 1)
            time.sleep(ROLL_CALL_SECONDS)
        self._threads, self.workers = threads, sum(threads.values())
        self._next_roll_call = time.monotonic() + ROLL_CALL_SECONDS

    def _ready_workers(self) -> dict[str, int]:
        threads: dict[str, int] = self._client.nthreads()
        if new := list(threads.keys() - self._threads.keys()):
            # A standard function, which a worker without sigmine can still unpickle.
            ask = pkgutil.resolve_name, "sigmine.version:__version__"
            for worker, version in self._client.run(*ask, workers=new, on_error="return").items():
                if isinstance(version, OSError):  # it has just left
                    del threads[worker]
                elif version != __version__:
                    found = f"sigmine {version}" if isinstance(version, str) else "no sigmine"
                    raise ResourceError(
                        f"The worker at {worker} has {found}. "
                        f"Every worker needs sigmine {__version__}."
                    )
        return threads

    def _idlest(self, load: Counter[str]) -> str | None:
        """A worker with room. Dask itself would choose only among those that hold the job."""
        worker = min(self._threads, key=lambda worker: load[worker] / self._threads[worker])
        return worker if load[worker] < TASKS_PER_THREAD * self._threads[worker] else None

    def _send(self, job: object) -> "Future[object]":
        """The job as a task's result. Dask keeps few copies, but can make this one again."""
        if self._sent is None or self._sent[0] is not job:
            unpack = partial(pickle.loads, pickle.dumps(job, pickle.HIGHEST_PROTOCOL))
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
                self._sent = job, self._client.submit(unpack, key=_new_key())
        return self._sent[1]

    def _abandon(self, token: str, running: Collection["Future[Any]"]) -> None:
        if running and self._client.status == "running":
            self._client.cancel(list(running))
            self._client.run(_stop, token, on_error="ignore")


def _connect(scheduler: object) -> contextlib.AbstractContextManager[Client]:
    """The caller's client, which stays open, or one of our own."""
    if isinstance(scheduler, Client):
        if scheduler.status != "running" or scheduler.asynchronous:
            raise OptionError("The Dask client must be open, and not asynchronous.")
        return contextlib.nullcontext(scheduler)
    if not isinstance(scheduler, str | Cluster):
        raise OptionError(f"{option('scheduler')} takes an address, a Dask client or a cluster.")
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise ResourceError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error


@contextlib.contextmanager
def _cluster_errors() -> Iterator[None]:
    try:
        yield
    except (CancelledError, KilledWorker, OSError) as error:
        raise ResourceError(f"The cluster could not finish the search: {error}") from error


def _fetch(ended: queue.SimpleQueue[Any], future: "Future[Any]") -> None:
    """Not in the caller's thread: if the worker has just died, this waits for another."""
    try:
        ended.put((future, future.result()))
    except BaseException as error:
        ended.put((future, error))


def _new_key() -> str:
    return f"sigmine-{uuid.uuid4().hex}"


# Dask cannot interrupt a running task, so each run has a stop flag in each worker process.
_flag_lock = threading.Lock()


@lru_cache(maxsize=1024)
def _stop_flag(token: str) -> Stop:
    return Stop(1)


def _stop(token: str) -> None:
    with _flag_lock:
        _stop_flag(token)[0] = True


def _run_task(
    token: str, spelling: Any, task: object, hint: object, job: Job[Any, Any, Part]
) -> Part:
    OPTION_SPELLING.set(spelling)
    with _flag_lock:
        stop = _stop_flag(token)
    return job.run(task, hint, stop)
