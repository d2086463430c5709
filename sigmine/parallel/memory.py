"""How much more memory this process may use, so that a job too large is refused early."""

import math
import os
import sys
from collections.abc import Callable
from pathlib import Path

from sigmine.errors import ResourceError
from sigmine.parallel.cgroups import memory_limits

_ALWAYS_FITS = 32 * 2**20  # not worth asking the system about
_USAGE = Path("/proc/self/statm")


def require_memory(needed: int, job: str, advice: Callable[[int], str]) -> None:
    """Refuse `job` unless `needed` more bytes fit. `advice(free bytes)` says what would."""
    if needed > _ALWAYS_FITS and needed > (free := free_memory()):
        raise ResourceError(
            f"{job} needs about {format_bytes(needed)} of memory, and this process has "
            f"{format_bytes(free)} left. {advice(free)}"
        )


def free_memory() -> int:
    """The bytes left under the tightest of physical memory, cgroup limits and `ulimit -v`."""
    if sys.platform != "linux":
        import psutil

        return max(psutil.virtual_memory().total - psutil.Process().memory_info().rss, 0)
    import resource

    page = os.sysconf("SC_PAGE_SIZE")
    usage = _USAGE.read_bytes().split() if _USAGE.exists() else [b"0", b"0"]
    mapped, resident = int(usage[0]) * page, int(usage[1]) * page
    free = min([os.sysconf("SC_PHYS_PAGES") * page, *memory_limits()]) - resident
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        free = min(free, address_space - mapped)
    return max(free, 0)


def format_bytes(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{math.ceil(size / 1e6)} MB"
