"""Pointing out a game that does not end. It only warns, so that no result depends on a clock."""

import logging
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from minesweeper.helpers.wording import printable

SECONDS_OF_PATIENCE = 30.0
_FRAMES_SHOWN = 8


@contextmanager
def watchdog() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function to call with a strategy's name, a game and its seed as each game starts.

    If one game lasts too long, a warning is logged with the line that this thread is on.
    """
    player, finished = threading.get_ident(), threading.Event()
    playing: tuple[str, int, int] | None = None

    def announce(name: str, number: int, seed: int) -> None:
        nonlocal playing
        playing = name, number, seed

    def watch() -> None:
        seen = None
        while not finished.wait(SECONDS_OF_PATIENCE if seen else 0.1):
            if seen and seen == playing:
                _warn(*seen, player)
                return
            seen = playing

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield announce
    finally:
        finished.set()
        watcher.join()


def _warn(name: str, number: int, seed: int, thread: int) -> None:
    stack = "".join(traceback.format_stack(sys._current_frames()[thread], _FRAMES_SHOWN))
    logging.getLogger("minesweeper").warning(
        "%r has spent over %g seconds on game %d (seed %d), and is still at:\n%s",
        name,
        SECONDS_OF_PATIENCE,
        number,
        seed,
        "\n".join(map(printable, stack.splitlines())),
    )
