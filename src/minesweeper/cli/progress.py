"""Progress on standard error: a bar on a terminal if tqdm is installed, or else plain lines."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import Any

SECONDS_A_LINE = 5.0


@contextmanager
def show_progress(total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the games done. The first call gives those resumed."""
    try:
        from tqdm import tqdm
    except ImportError:
        has_bar = False
    else:
        has_bar = sys.stderr.isatty()
    if not has_bar:
        yield _Lines(total)
        return
    bar: Any = None

    def update(done: int) -> None:
        nonlocal bar
        if bar is None:
            tqdm.monitor_interval = 0  # No thread, as worker processes may be forked next.
            bar = tqdm(total=total, initial=done, unit=" games", smoothing=0, leave=False)
        bar.update(done - bar.n)

    try:
        yield update
    finally:
        if bar is not None:
            bar.close()


class _Lines:
    def __init__(self, total: int) -> None:
        self._total = total
        self._resumed: int | None = None
        self._started = self._last_line = monotonic()

    def __call__(self, done: int) -> None:
        now, count = monotonic(), f"{done:,} of {self._total:,} games"
        if self._resumed is None:
            self._resumed, self._started = done, now
            if done:
                print(f"{count} are already stored", file=sys.stderr)
        elif done == self._total:
            print(count, file=sys.stderr)
        elif now - self._last_line >= SECONDS_A_LINE:
            self._last_line = now
            left = (now - self._started) / (done - self._resumed) * (self._total - done)
            print(f"{count}, about {timedelta(seconds=round(left))} left", file=sys.stderr)
