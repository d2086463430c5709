"""A real scheduler and two worker processes, on loopback."""

import contextlib
import json
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
from distributed import Client, LocalCluster, get_worker

import sigmine
from sigmine.errors import OptionError, ResourceError
from sigmine.parallel.cluster import ClusterRunner

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Cluster:
    def __init__(self, folder, environment, processes):
        self.folder, self.environment, self.processes = folder, environment, processes
        contact = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]
        self.client = processes.enter_context(Client(self.address, set_as_default=False))
        self.workers = []

    def start(self, *words):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *LOOPBACK],
            env=self.environment,
            cwd=self.folder,
            stderr=subprocess.DEVNULL,
        )
        self.processes.enter_context(process)
        self.processes.callback(process.kill)
        return process

    def scale_to(self, count):
        while len(self.workers) < count:
            self.workers.append(self.start("worker", self.address, "--nthreads=1", "--no-nanny"))
        wait_until(lambda: len(self.client.nthreads()) == count)

    def busy(self):
        return any(self.client.run(lambda dask_worker: dask_worker.state.executing_count).values())


@pytest.fixture(scope="module")
def started(tmp_path_factory, environment):
    with contextlib.ExitStack() as processes:
        yield Cluster(tmp_path_factory.mktemp("cluster"), environment, processes)


@pytest.fixture
def cluster(started):
    started.scale_to(2)
    return started


@pytest.fixture(scope="module")
def table():
    """Wide enough that each search has many tasks."""
    rng = np.random.default_rng(0)
    cells = rng.random((3000, 24))
    cells[:, 1::2] += cells[:, ::2] * np.roll(cells[:, ::2], 1, axis=1)
    return np.column_stack([cells, cells[:, 0] * cells[:, 3] + rng.random(3000) > 0.9])


SEARCHES = {
    "mine": {"top": 500},
    "holdout": {},
    "itemsets": {"top": 300},
    "ctarone": {"target": "c25", "max_size": 5},
}


@pytest.mark.parametrize("name", SEARCHES)
def test_results_equal_the_local_ones_even_if_a_worker_is_killed(cluster, table, name):
    search, options = getattr(sigmine, name), SEARCHES[name]
    expected = list(search(table, **options))
    assert expected
    assert list(search(table, scheduler=cluster.address, **options)) == expected

    def kill_a_worker(stage, done, total):
        if 0 < done < total and len(cluster.workers) == 2:
            cluster.workers.pop().kill()

    found = search(table, scheduler=cluster.client, progress=kill_a_worker, **options)
    assert len(cluster.workers) == 1
    assert list(found) == expected
    wait_until(lambda: len(cluster.client.nthreads()) == 1)


def test_a_search_outlives_the_only_worker_that_holds_the_data(cluster, table):
    """Dask's memory manager may leave one copy. Here none is left."""
    first = list(cluster.workers)

    def replace_the_workers(stage, done, total):
        if 0 < done < total and cluster.workers == first:
            while cluster.workers:
                cluster.workers.pop().kill()
            wait_until(lambda: not cluster.client.nthreads())
            cluster.scale_to(1)

    found = sigmine.mine(table, scheduler=cluster.client, progress=replace_the_workers)
    assert len(cluster.workers) == 1
    assert list(found) == list(sigmine.mine(table))


@pytest.fixture
def empty():
    """A cluster with no workers yet. Those to come are threads of this process."""
    with LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster


def test_an_adaptive_cluster_may_start_empty(empty, table):
    empty.adapt(minimum=0, maximum=1, interval="50 ms", wait_count=1000)
    assert list(sigmine.mine(table, scheduler=empty)) == list(sigmine.mine(table))
    assert empty.status.name == "running"


class Where:
    def run(self, task, hint, stop):
        time.sleep(0.02)
        return get_worker().address


def test_a_worker_that_joins_later_gets_its_share(empty):
    def collect(worker):
        workers.append(worker)
        if len(workers) == 1:
            empty.scale(2)
            empty.wait_for_workers(2)

    workers = []
    empty.scale(1)
    with ClusterRunner(empty) as runner:
        assert runner.run(Where(), range(100), collect, hint=int, stage="Where")
        assert runner.workers == 2
    assert sum(worker != workers[0] for worker in workers) >= 20


def test_the_wait_for_a_worker_ends(empty, table):
    with pytest.raises(ResourceError, match="has no workers"):
        sigmine.mine(table, scheduler=empty, time_limit=0.2)


def test_what_is_no_scheduler_is_refused(empty, table):
    with Client(empty, set_as_default=False) as closed:
        pass
    for scheduler in (8786, closed):
        with pytest.raises(OptionError, match="client"):
            sigmine.mine(table, scheduler=scheduler)


@pytest.fixture
def endless(tmp_path):
    """The words of a search that would take days."""
    cells = np.random.default_rng(0).integers(0, 2, (5000, 100))
    header = ",".join(f"v{column}" for column in range(100))
    np.savetxt(tmp_path / "noise.csv", cells, "%d", ",", header=header, comments="")
    return ["mine", str(tmp_path / "noise.csv"), "--maxx", "8"]


def test_the_time_limit_cancels_remote_tasks(cluster, command, endless):
    command(*endless, "--scheduler", cluster.address, "--time-limit", 2, status=3)
    assert not cluster.busy()


def test_an_interrupt_cancels_remote_tasks(cluster, environment, endless):
    words = [sys.executable, "-m", "sigmine", *endless, "--scheduler", cluster.address]
    with subprocess.Popen(words, env=environment, stderr=subprocess.DEVNULL) as process:
        wait_until(cluster.busy)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    wait_until(lambda: not cluster.busy())


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("sigmine.version.__version__ = '0.0.0'", "has sigmine 0.0.0"),
        ("sys.modules['sigmine'] = sys.modules['sigmine.version'] = None", "has no sigmine"),
    ],
)
def test_a_worker_without_this_sigmine_is_refused(cluster, table, change, complaint):
    prelude = (
        "import sys, sigmine.version; sys.saved = dict(sys.modules), sigmine.version.__version__"
    )
    cluster.client.run(exec, f"{prelude}; {change}", {})
    try:
        with pytest.raises(ResourceError, match=complaint):
            sigmine.mine(table, scheduler=cluster.client)
    finally:
        undo = "sys.modules.update(sys.saved[0]); sys.modules['sigmine.version'].__version__"
        cluster.client.run(exec, f"import sys; {undo} = sys.saved[1]", {})


def test_an_unreachable_scheduler_is_a_clear_error(command, samples, monkeypatch):
    monkeypatch.setattr("sigmine.parallel.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = command("mine", samples / "baskets.csv", "--scheduler", address, status=1)
    assert f"Cannot reach a Dask scheduler at {address}" in done.stderr
