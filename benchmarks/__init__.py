"""Each module measures one claim of docs/benchmarks.md. Run one as `python -m benchmarks.NAME`."""

import sys
import time
from collections.abc import Callable

from tests.support.samples import DATA, load

__all__ = ["DATA", "best_time", "forget_cached_work", "load"]


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """Give the shortest wall time of a few runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def forget_cached_work(prefix: str) -> None:
    """Clear the in-memory caches of every loaded module whose name starts with `prefix`."""
    for name, module in list(sys.modules.items()):
        if name.startswith(prefix):
            for member in vars(module).values():
                if hasattr(member, "cache_clear"):
                    member.cache_clear()
