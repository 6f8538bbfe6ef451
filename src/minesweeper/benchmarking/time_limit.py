"""Timing a strategy, giving up on a call that does not return, and naming its game."""

import faulthandler
import logging
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from itertools import takewhile
from pathlib import Path
from random import Random
from threading import Thread
from types import FunctionType
from typing import Any, TypeVar

from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.errors import RulesError
from minesweeper.strategies.protocol import Strategy, fresh
from minesweeper.wording import printable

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


# Where there are no threads, as under Pyodide, the wall clock is the nearest thing.
cpu_seconds: Callable[[], float] = getattr(time, "thread_time", time.perf_counter)


class OutOfTime(BaseException):
    """A game reached its time limit. It is no ``Exception``, so that nothing retries it."""


class Deadline:
    """The time limit of one game, which runs from now."""

    def __init__(self, seconds: float) -> None:
        self._limit, self._end = seconds, time.monotonic() + seconds
        self.cpu_seconds = 0.0
        """The CPU time of the calls, which the caller's own clock misses."""

    def binding(self, strategy: Strategy) -> Strategy:
        """Return the strategy, ready for a new game, and raising OutOfTime once it is late."""
        player: Strategy = self._call(fresh, strategy)

        def timed(position: Position, rng: Random) -> Sequence[Move]:
            return self._call(player, position, rng)

        return timed

    def _call(self, function: Callable[..., _T], *arguments: object) -> _T:
        """Make the call in a thread, which can be left behind even while it waits on a socket."""
        outcome: dict[str, Any] = {}

        def work() -> None:
            started = cpu_seconds()
            try:
                outcome["answer"] = function(*arguments)
            except BaseException as error:
                outcome["error"] = error
            self.cpu_seconds += cpu_seconds() - started

        thread = Thread(target=copy_context().run, args=[work], daemon=True)
        try:
            thread.start()
        except RuntimeError as error:
            raise RulesError(f"a time limit needs a thread ({error}): leave it out") from error
        try:
            # In short spells, since on Windows Ctrl-C cannot break a wait.
            while thread.is_alive() and (left := self._end - time.monotonic()) > 0:
                thread.join(min(left, 1))
            if thread.is_alive() or time.monotonic() > self._end:
                place = stack_of(thread.ident or 0)
                raise OutOfTime(f"{over_limit(self._limit)}{place and ', at:'}\n{place}".rstrip())
        finally:
            _stop(thread)
        if "error" in outcome:
            raise outcome.pop("error")
        answer: _T = outcome["answer"]
        return answer


def over_limit(seconds: float | None) -> str:
    """Return the error of a game that timed out."""
    return f"the game passed its time limit of {seconds:g} s"


def _stop(thread: Thread) -> None:
    """Have a thread exit at its next line of Python, so that an endless loop frees the CPU."""
    if thread.is_alive():
        with suppress(ImportError, AttributeError):  # Only CPython can.
            from ctypes import c_ulong, py_object, pythonapi

            pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread.ident or 0), py_object(SystemExit))
        thread.join(0.1)
