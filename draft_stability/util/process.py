"""What we set in a process of our own, and never in a user's build."""

import atexit
import gc

# New objects between two of the collector's passes. A command keeps most of what it makes, so at
# Python's default a third of the time for a long history goes to passes that free nothing.
_COLLECTOR_THRESHOLD = 100_000


def collect_seldom() -> None:
    """Have the garbage collector run less often. Call it only where our own process starts."""
    gc.set_threshold(_COLLECTOR_THRESHOLD)
    atexit.register(gc.freeze)  # or Python walks every object once more as it exits
