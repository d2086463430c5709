import sys

import pytest

from sigmine.errors import ResourceError
from sigmine.parallel.memory import free_memory, require_memory
from sigmine.parallel.runner import usable_cores


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Puts the process in control groups, on a machine of 64 cores."""

    def enter(memberships, files):
        for name, text in (files | {"memberships": memberships}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(f"{text}\n".encode())

    monkeypatch.setattr("sigmine.parallel.cgroups._MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr("sigmine.parallel.cgroups._GROUPS", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    return enter


@pytest.mark.parametrize(
    ("memberships", "files", "cores"),
    [
        ("0::/", {}, 64),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "9000000 100000"}, 64),
        ("0::/a/b", {"a/cpu.max": "200000 100000", "a/b/cpu.max": "400000 100000"}, 2),
        ("2:cpu,cpuacct:/a", {"cpu/cpu.cfs_quota_us": 200, "cpu/cpu.cfs_period_us": 50}, 4),
        ("2:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 50}, 64),
        ("3:cpuset:/a\n2:cpu:/", {"cpu/a/cpu.cfs_quota_us": 1, "cpu/a/cpu.cfs_period_us": 1}, 64),
    ],
)
def test_threads_follow_the_quota(container, memberships, files, cores):
    container(memberships, files)
    assert usable_cores() == cores


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has control groups")
@pytest.mark.parametrize(
    ("memberships", "file"),
    [("0::/a/b", "a/memory.max"), ("4:memory:/a", "memory/a/memory.limit_in_bytes")],
)
def test_memory_follows_the_limit(container, memberships, file):
    container(memberships, {file: 1000})
    assert free_memory() == 0


def test_a_job_larger_than_the_machine_is_refused():
    require_memory(2**26, "A small job", str)
    with pytest.raises(ResourceError, match=r"This needs about 1,000,000\.0 GB"):
        require_memory(10**15, "This", str)
