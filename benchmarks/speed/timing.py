"""Measures time and peak memory, each in a process of its own."""

import functools
import inspect
import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

FEWEST_RUNS, MOST_RUNS, ENOUGH_SECONDS, LONG_SECONDS = 3, 21, 1.5, 5
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024

# A child's peak starts from its parent's memory, so children come from a small server process.
CONTEXT = multiprocessing.get_context("forkserver")


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    value: Any


def median_seconds(call: Callable[[], Any]) -> tuple[float, Any]:
    """The median time after one run to warm up; a long run is timed just once."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        value = call()
        times.append(time.perf_counter() - start)
        if times[0] > LONG_SECONDS:
            return times[0], value
        if len(times) > (MOST_RUNS if sum(times[1:]) < ENOUGH_SECONDS else FEWEST_RUNS):
            return statistics.median(times[1:]), value


def warm(function: Callable[..., Any], *args: Any, **keywords: Any) -> Measured:
    """Time a function in a new process that has run it before.

    A generator sets up, untimed, and then yields the call to be timed.
    """
    with ProcessPoolExecutor(1, CONTEXT) as process:
        return process.submit(_measure, resource.RUSAGE_SELF, function, args, keywords).result()


def whole_process(*words: Any, **environment: str) -> Measured:
    """Time `python WORDS` from start to exit. The value is its standard output."""
    with ProcessPoolExecutor(1, CONTEXT) as process:
        arguments = ([str(word) for word in words], environment)
        return process.submit(_measure, resource.RUSAGE_CHILDREN, _python, arguments, {}).result()


def _python(words: Sequence[str], environment: dict[str, str]) -> str:
    command = [sys.executable, *words]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def _measure(
    whose: int, function: Callable[..., Any], args: Sequence[Any], keywords: dict[str, Any]
) -> Measured:
    call = functools.partial(function, *args, **keywords)
    if inspect.isgeneratorfunction(function):
        set_up = call()  # kept, so that its files stay open
        call = next(set_up)
    seconds, value = median_seconds(call)
    return Measured(seconds, resource.getrusage(whose).ru_maxrss * PEAK_UNIT / 1e6, value)
