"""Measures time and peak memory, here and in another install."""

import math
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.speed.worker import Job, Measured, Pace, python

FULL = Pace(fewest_runs=3, enough_seconds=1.5, long_seconds=5, limit=60)
QUICK = Pace(fewest_runs=1, enough_seconds=0.4, long_seconds=1, limit=10)
SLOWER = 1.1  # times the other install's
MOST_PATIENCE = 3  # times the limit

ROOT = Path(__file__).parents[2]
# The root leaves the path again, or another install would import this tree's sigmine.
START = (
    "import sys; sys.path.insert(0, sys.argv[1]); from benchmarks.speed import worker; "
    "del sys.path[0]; worker.main()"
)
# Both installs start as an installed package does, whatever the caller's environment says.
CACHED_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{ROOT}/build/bytecode"}
# A child's peak starts from its parent's memory, so children come from a small server process.
CONTEXT = multiprocessing.get_context("forkserver")


def measure(job: Job, pace: Pace, other: Path | None = None) -> Measured:
    """Time a job in a new process: of this tree, or of the Python `other`."""
    command = [other or sys.executable, "-P", "-c", START, ROOT]
    environment = os.environ | CACHED_BYTECODE | {"PYTHONPATH": "" if other else str(ROOT)}
    given = pickle.dumps((job, pace))
    with ProcessPoolExecutor(1, CONTEXT) as server:
        done = server.submit(
            subprocess.run, command, input=given, env=environment, capture_output=True
        ).result()
    if done.returncode == 0:
        return pickle.loads(done.stdout)
    if -done.returncode in (signal.SIGALRM, signal.SIGPROF):
        return Measured(pace.limit, stopped=True)
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return Measured(math.nan, error=last_words or f"exit status {done.returncode}")


@dataclass
class Bench:
    """What a run of the suites was asked for, and its cases in both installs."""

    pace: Pace
    quick: bool
    files: dict[str, Path]  # from the data folders, by name
    other: Path | None
    in_both: list[tuple[Job, Measured, Measured]] = field(default_factory=list)

    def warm(self, function: Callable[..., Any], *args: Any, **keywords: Any) -> Measured:
        """Time a job of the public API, in the other install too."""
        return self._both(Job(function, args, keywords), self.pace)

    def alone(self, function: Callable[..., Any], *args: Any, **keywords: Any) -> Measured:
        """Time a job that is of no interest in the other install, such as a peer's."""
        return measure(Job(function, args, keywords), self.pace)

    def whole_process(self, *words: Any, **environment: str) -> Measured:
        """Time `python WORDS` from start to exit. The value is its standard output."""
        return self._both(Job(python, words, environment), self.pace._replace(limit=0))

    def patient(self, seconds: float) -> Pace:
        """A pace that waits so long for a run, within reason: for a goal that needs it."""
        wanted = min(1.05 * seconds, MOST_PATIENCE * self.pace.limit)
        return self.pace._replace(limit=math.ceil(max(self.pace.limit, wanted)))

    def _both(self, job: Job, pace: Pace) -> Measured:
        for earlier, ours, _ in self.in_both:
            if earlier == job:
                return ours
        ours = measure(job, pace)
        if self.other:
            theirs = measure(job, pace, self.other)
            if SLOWER * theirs.seconds < ours.seconds < pace.long_seconds:  # noise, or not?
                theirs = min(theirs, measure(job, pace, self.other), key=seconds_of)
                ours = min(ours, measure(job, pace), key=seconds_of)
            self.in_both.append((job, ours, theirs))
        return ours


def seconds_of(measured: Measured) -> float:
    return math.inf if measured.error else measured.seconds
