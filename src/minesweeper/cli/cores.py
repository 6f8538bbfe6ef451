"""How many workers a command starts by default."""

import os


def cores() -> int:
    """Return how many cores this process may use, which can be fewer than the machine has."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
