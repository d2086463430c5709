"""Plans a search as sweeps over ever longer paths, and each sweep as tasks.

Short rules are cheap to find and raise the floor for the long ones. A sweep also tells the next
which roots are spent, and how much work lies below the others.
"""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigmine.engine.cover import Cover, root_cover
from sigmine.engine.index import Index
from sigmine.engine.query import RuleQuery
from sigmine.engine.ranking import Ranking
from sigmine.engine.root import RootLanes, lay_out
from sigmine.engine.walker import HOPELESS, OPEN, Walker
from sigmine.parallel.runner import Runner

TASKS_PER_WORKER = 48
LONGEST_SHARED = 4
SMALLEST_TASK = 1_000_000  # cycles, roughly; starting a task costs a tenth of that


class Sweep(NamedTuple):
    """All that a worker needs to build the same root as the planner."""

    shortest: int
    longest: int
    floor: bytes
    hopeful: bytes  # packed bits: the literals that may be on a path


class Task(NamedTuple):
    """Some of the root's extensions, or one of `shares` parts of what lies below one of them."""

    sweep: Sweep
    positions: NDArray[np.int32]
    share: int
    shares: int


class Walked(NamedTuple):
    positions: NDArray[np.int32]
    entries: bytes
    outcomes: NDArray[np.uint8]
    work: NDArray[np.int64]


class SearchJob:
    """A query on a data set. Each process builds its own walkers, and one root for each sweep."""

    def __init__(self, index: Index, query: RuleQuery, walker_type: type[Walker]) -> None:
        self.index, self.query, self.walker_type = index, query, walker_type
        self.totals = index.literal_counts()
        used = np.flatnonzero((query.in_antecedent | query.in_consequent) & (self.totals > 0))
        self.order = used[np.argsort(self.totals[used], kind="stable")].astype(np.int32)
        self._idle: list[tuple[Walker, Sweep | None]] = []
        self._root: tuple[Sweep, Cover] | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return SearchJob, (self.index, self.query, self.walker_type)

    def root_lanes(self, sweep: Sweep) -> RootLanes:
        walker = self._take_walker(None)
        walker.start(sweep.shortest, sweep.longest, sweep.floor)
        needs, (fewest, most) = walker.needs()[self.order], walker.cover_range()
        self._idle.append((walker, sweep))
        totals = self.totals[self.order]
        extends = np.unpackbits(np.frombuffer(sweep.hopeful, np.uint8)).view(bool)[self.order]
        extends &= (totals >= fewest) & (totals <= most)
        kept = extends | (needs > 0)
        known_sets = self.index.known_sets(self.order[(needs > 0) & self.query.on_known_rows])
        return lay_out(self.index, self.order[kept], needs[kept], extends[kept], known_sets)

    def run(self, task: Task, floor: bytes, stop: bytearray) -> Walked:
        with self._lock:
            if self._root is None or self._root[0] != task.sweep:
                self._root = None  # frees the last sweep's before the next is built
                self._root = task.sweep, root_cover(self.index, *self.root_lanes(task.sweep))
            root, walker = self._root[1], self._take_walker(task.sweep)
        found = walker.walk(root, task.positions, task.share, task.shares, floor, stop)
        self._idle.append((walker, task.sweep))
        return Walked(task.positions, *found)

    def _take_walker(self, sweep: Sweep | None) -> Walker:
        if self._idle:
            walker, last_sweep = self._idle.pop()
        else:
            walker, last_sweep = self.walker_type(self.index, self.query, self.order), None
        if sweep is not None and sweep != last_sweep:
            walker.start(sweep.shortest, sweep.longest, sweep.floor)
        return walker


class Search:
    """The planner's side: the ranking, and what the sweeps have learnt of each literal."""

    def __init__(self, job: SearchJob, runner: Runner) -> None:
        self.job, self.runner = job, runner
        self.ranking = Ranking(job.query, job.index.dataset)
        self.outcomes = np.where(job.query.in_antecedent, OPEN, HOPELESS).astype(np.uint8)
        self._is_sparse = False
        self._last_places = np.zeros(len(self.outcomes), np.intp)
        # Until a sweep has measured it, a root's work is that of one count, by lists or by bits.
        by_lists = job.totals * job.index.row_cost
        self.work = np.minimum(by_lists, job.index.rows * len(job.order) / 512) + 1000

    def run(self, stage: str) -> bool:
        """Fill the ranking. Returns False if the time limit cut that short."""
        shortest = self.job.query.shortest
        while shortest <= self.job.query.maxx and (self.outcomes == OPEN).any():
            longest = self._longest_with(shortest)
            if not self._sweep(shortest, longest, f"{stage} of up to {longest + 1} items"):
                return False
            shortest = longest + 1
        return True

    def _longest_with(self, shortest: int) -> int:
        """Below a sparse root most of a sweep goes into reading rows, so short lengths share one,
        as soon as there is a floor to prune by or measured work to plan by.

        Untested rules of the highest lift or confidence tie in hordes, which the shortest settle.
        """
        query = self.job.query
        if query.by in ("lift", "confidence") and query.filter != "significant":
            return shortest
        if self._is_sparse and (shortest > 2 or self.ranking.floor_entry()):
            return max(shortest, min(query.maxx, LONGEST_SHARED))
        return shortest

    def _reopen_moved(self, roots: NDArray[np.int32]) -> None:
        """A root starts the paths that go on with later roots. Twins come and go between sweeps,
        so a spent root can get ahead of others, and then has their paths to search."""
        places = self._last_places[roots]
        first_behind = np.minimum.accumulate(places[::-1])[::-1]
        self.outcomes[roots[first_behind < places]] = OPEN
        self._last_places[roots] = np.arange(len(roots))

    def _sweep(self, shortest: int, longest: int, stage: str) -> bool:
        hopeful = np.packbits(self.outcomes != HOPELESS).tobytes()
        sweep = Sweep(shortest, longest, self.ranking.floor_entry(), hopeful)
        lanes = self.job.root_lanes(sweep)
        roots = lanes.extensions()
        self._is_sparse = not (lanes.is_dense or (roots >= self.job.index.items).any())
        self._reopen_moved(roots)
        positions = np.flatnonzero(self.outcomes[roots] == OPEN)[::-1].astype(np.int32)
        if not len(positions):
            return True
        later = len(roots) - positions
        growth = 1 if longest == 1 else np.sqrt(later)
        work = self.work[roots[positions]] * growth
        # Every task reads the whole of a dense root, which should stay a small part of its work.
        reading = self.job.index.rows * lanes.literals.size / 32 if lanes.is_dense else 0
        size = max(work.sum() / (TASKS_PER_WORKER * self.runner.workers), SMALLEST_TASK, reading)
        tasks = plan_tasks(sweep, positions, work, size)
        if not lanes.is_dense:  # negations in nearly every row would do nothing for the floor
            unevenness = np.abs(self.job.totals[roots] - self.job.index.rows / 2)
            tasks.sort(key=lambda task: unevenness[task.positions[0]])
        self.outcomes[roots[positions]] = HOPELESS
        self.work[:] = 0

        def collect(part: Walked) -> None:
            self.ranking.merge(part.entries)
            done = roots[part.positions]
            self.outcomes[done] = np.maximum(self.outcomes[done], part.outcomes)
            self.work[done] += part.work

        if longest == 1 and work.sum() < SMALLEST_TASK and len(tasks) == 1:
            self.runner.run_briefly(self.job, tasks[0], sweep.floor, collect)
            return True
        expected = np.zeros(len(roots))
        expected[positions] = work
        weights = (expected[task.positions].sum() / task.shares for task in tasks)
        hint = self.ranking.floor_entry
        return self.runner.run(self.job, tasks, collect, hint=hint, stage=stage, weights=weights)


def plan_tasks(
    sweep: Sweep, positions: NDArray[np.int32], work: NDArray[np.float64], size: float
) -> list[Task]:
    """Tasks of about this much expected work: runs of light roots, and shares of heavy ones."""
    before = np.cumsum(work) - work
    heavy = work > size
    starts = np.flatnonzero(np.diff(before // size, prepend=-1) + heavy).tolist()
    tasks: list[Task] = []
    for start, end in zip(starts, [*starts[1:], len(positions)], strict=True):
        shares = round(work[start] / size) if heavy[start] and sweep.longest > 2 else 1
        tasks += (Task(sweep, positions[start:end], share, shares) for share in range(shares))
    return tasks
