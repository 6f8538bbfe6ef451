"""Naming the game in which a strategy hangs or crashes the interpreter. It changes no result."""

import faulthandler
import logging
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from types import FunctionType
from typing import TypeVar

from minesweeper.helpers.wording import printable

SECONDS_OF_PATIENCE = 30.0
_FRAMES_SHOWN = 8
_OUR_FOLDER = Path(__file__).parent
# Java and Julia use segmentation faults in normal running, so their handlers must stay.
_FAULTING_RUNTIMES = {"jpype", "jnius", "juliacall", "julia"}

_T = TypeVar("_T")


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
    with suppress(RuntimeError):  # Pyodide has no threads, and so no warning.
        watcher.start()
    try:
        yield announce
    finally:
        finished.set()
        if watcher.is_alive():
            watcher.join()


def _warn(name: str, number: int, seed: int, thread: int) -> None:
    logging.getLogger("minesweeper").warning(
        "%r has spent over %g seconds on game %d (seed %d), which a time limit would end. "
        "It is at:\n%s",
        name,
        SECONDS_OF_PATIENCE,
        number,
        seed,
        "\n".join(map(printable, stack_of(thread).splitlines())),
    )


def stack_of(thread: int) -> str:
    """Return the innermost lines that a thread is running, short of the benchmark's own."""
    frame = sys._current_frames().get(thread)
    frames = traceback.extract_stack(frame, _FRAMES_SHOWN) if frame else []
    theirs = takewhile(lambda line: Path(line.filename).parent != _OUR_FOLDER, reversed(frames))
    return "".join(traceback.format_list(list(theirs)[::-1]))


@contextmanager
def stack_on_crash() -> Iterator[None]:
    """Have a segmentation fault or an abort print the stack, where :func:`call_as` shows."""
    ours = not faulthandler.is_enabled() and _FAULTING_RUNTIMES.isdisjoint(sys.modules)
    if ours:
        with suppress(OSError, RuntimeError, ValueError):  # There may be no standard error.
            faulthandler.enable(file=2)
    try:
        yield
    finally:
        if ours and _FAULTING_RUNTIMES.isdisjoint(sys.modules):
            faulthandler.disable()


def call_as(label: str, function: Callable[..., _T], *arguments: object) -> _T:
    """Call a function from a frame of this name. After a crash, only such names can be printed."""
    result: _T = FunctionType(_call.__code__.replace(co_name=label), {})(function, arguments)
    return result


def _call(function: Callable[..., _T], arguments: tuple[object, ...]) -> _T:
    return function(*arguments)
