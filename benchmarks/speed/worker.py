"""Times one job, in a process of its own. It may run in another install's Python."""

import functools
import inspect
import os
import pickle
import resource
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

MOST_RUNS = 21
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


class Job(NamedTuple):
    """A call to time. A generator sets up, untimed, and then yields the call."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    keywords: dict[str, Any]


class Pace(NamedTuple):
    fewest_runs: int
    enough_seconds: float  # more runs are made until they add up to this
    long_seconds: float  # a first run that takes longer is the only one
    limit: float  # any one run is stopped after this; 0 for never
    cpu: bool = False  # count processor time, in place of the wall clock


class Measured(NamedTuple):
    seconds: float
    megabytes: float = 0
    value: Any = None
    stopped: bool = False  # at the limit, which `seconds` then is
    error: str = ""

    @property
    def finished(self) -> bool:
        return not (self.stopped or self.error)


class Elapsed(float):
    """Returned by a call that times a part of itself."""


def python(*words: Any, **environment: str) -> str:
    """The standard output of `python WORDS`."""
    command = [sys.executable, "-P", *map(str, words)]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def limited(call: Callable[[], Any], pace: Pace) -> tuple[float, Any]:
    # The timer's signal has no handler, so it ends the process even inside compiled code.
    timer = signal.ITIMER_PROF if pace.cpu else signal.ITIMER_REAL
    clock = processor_time if pace.cpu else time.perf_counter
    signal.setitimer(timer, pace.limit)
    start = clock()
    value = call()
    seconds = clock() - start
    signal.setitimer(timer, 0)
    return seconds, value


def median_seconds(call: Callable[[], Any], pace: Pace) -> tuple[float, Any]:
    """The median time after one run to warm up."""
    spent: list[float] = []
    times: list[float] = []
    while True:
        seconds, value = limited(call, pace)
        spent.append(seconds)
        times.append(float(value) if isinstance(value, Elapsed) else seconds)
        if spent[0] > pace.long_seconds:
            return times[0], value
        if len(times) > (MOST_RUNS if sum(spent[1:]) < pace.enough_seconds else pace.fewest_runs):
            return statistics.median(times[1:]), value


def measure(job: Job, pace: Pace) -> Measured:
    call = functools.partial(job.function, *job.args, **job.keywords)
    if inspect.isgeneratorfunction(job.function):
        set_up = call()  # kept, so that its files stay open
        _, call = limited(lambda: next(set_up), pace._replace(limit=3 * pace.limit))
    seconds, value = median_seconds(call, pace)
    whose = resource.RUSAGE_CHILDREN if job.function is python else resource.RUSAGE_SELF
    return Measured(seconds, resource.getrusage(whose).ru_maxrss * PEAK_UNIT / 1e6, value)


def main() -> None:
    answer, sys.stdout = sys.stdout.buffer, sys.stderr  # some peers print
    pickle.dump(measure(*pickle.load(sys.stdin.buffer)), answer)
    answer.flush()
