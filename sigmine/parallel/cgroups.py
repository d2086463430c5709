"""Reads the limits that Linux control groups, and so containers, set on this process."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_MEMBERSHIPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def memory_limits() -> Iterator[int]:
    for group in _groups("memory"):
        limit = _text(group / "memory.max") or _text(group / "memory.limit_in_bytes")
        if limit.isdigit():
            yield int(limit)


def processor_quotas() -> Iterator[float]:
    """How many cores' worth of time each group that has a quota may use."""
    for group in _groups("cpu"):
        quota, _, period = _text(group / "cpu.max").partition(" ")
        if (quota := quota or _text(group / "cpu.cfs_quota_us")).isdigit():
            yield int(quota) / int(period or _text(group / "cpu.cfs_period_us"))


def _groups(controller: str) -> Iterator[Path]:
    """This process's groups and their ancestors. Version 2 has one tree for all controllers."""
    for membership in _text(_MEMBERSHIPS).splitlines():
        _, controllers, path = membership.split(":", 2)
        if not controllers or controller in controllers.split(","):
            tree, group = _GROUPS / controller if controllers else _GROUPS, PurePosixPath(path[1:])
            yield from (tree / folder for folder in (group, *group.parents))


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="surrogateescape").strip()
    except OSError:
        return ""
