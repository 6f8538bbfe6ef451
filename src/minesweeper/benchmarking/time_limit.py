"""Timing a strategy, and giving up on a call that does not return."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from random import Random
from threading import Thread
from typing import Any, TypeVar

from minesweeper.benchmarking.watchdog import stack_of
from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.errors import RulesError
from minesweeper.strategies.protocol import Strategy, fresh

# Where there are no threads, as under Pyodide, the wall clock is the nearest thing.
cpu_seconds: Callable[[], float] = getattr(time, "thread_time", time.perf_counter)

_T = TypeVar("_T")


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
