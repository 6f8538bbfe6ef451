"""Playing a benchmark's games in processes of its own, which never outlive it.

A pool from the standard library cannot say which game killed a worker, or end just one.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait
from threading import Thread
from time import monotonic
from typing import Any, NamedTuple

import attrs

from minesweeper.benchmarking.experiment import Setup, Task
from minesweeper.benchmarking.watchdog import stack_on_crash
from minesweeper.benchmarking.workers.jobs import (
    JOBS_A_WORKER,
    MAIN_GUARD,
    Batch,
    Done,
    Plan,
    describe,
    pickled,
    play_job,
    undeliverable,
    users_parts,
)
from minesweeper.errors import StrategyError

# How long past the time limit a worker has to end a game itself, before it is killed.
SECONDS_OF_GRACE = 5.0
_SECONDS_A_LOOK = 0.2
_MOST_ON_WINDOWS = 61  # No more can be waited for there.
_NO_GAME = [-1, -1]


def play_in_processes(setup: Setup, plan: Plan) -> Iterator[Batch]:
    """Yield the games in order."""
    parts = users_parts(setup) | {"the benchmark": setup}
    parcels = {label: pickled(label, part) for label, part in parts.items()}
    size = min(plan.workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else plan.workers
    orders: deque[_Order] = deque()
    with ExitStack() as stack:
        crew = []
        for _ in range(size):
            crew.append(worker := _Worker(setup, parcels))
            stack.callback(worker.stop)
        for worker in crew:  # Only now, so that they start up side by side.
            worker.brief()
        while True:
            for worker in crew:
                has_room = worker.order is None and len(orders) < JOBS_A_WORKER * size
                if has_room and (job := plan.next_job()):
                    orders.append(order := _Order(job))
                    worker.give(order)
            if not orders:
                return
            if (done := orders[0].done) is not None:
                orders.popleft()
                yield plan.note(done)
                continue
            busy = [worker for worker in crew if worker.order is not None]
            wait([worker.pipe for worker in busy], _SECONDS_A_LOOK)
            for worker in busy:
                worker.look()


@attrs.define
class _Order:
    """A job that has been handed out."""

    job: list[Task]
    stuck: set[tuple[str, int]] = attrs.Factory(set)
    done: Done | None = None


class _Raised(NamedTuple):
    """An error in a worker, with the traceback that pickling drops."""

    error: BaseException
    trace: str


class _Worker:
    """The parent's handle on one process."""

    def __init__(self, setup: Setup, parcels: dict[str, bytes]) -> None:
        self._setup, self._parcels = setup, parcels
        self.order: _Order | None = None
        # The place of the strategy and the number of the game, which the process keeps current.
        self._playing = multiprocessing.RawArray("q", _NO_GAME)
        self._seen, self._seen_since = _NO_GAME, monotonic()
        self._start()

    def _start(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(theirs, self._playing))
        try:
            with theirs:
                self._process.start()
        except (ConnectionError, EOFError) as error:  # The fork server died importing the script.
            raise StrategyError(f"a worker died as it started. {MAIN_GUARD}") from error

    def brief(self) -> None:
        """Send the strategies, and wait until they have been unpacked."""
        self._send(self._parcels)
        while not self.pipe.poll(_SECONDS_A_LOOK) and self._process.is_alive():
            pass
        self._receive()

    def give(self, order: _Order) -> None:
        """Set the process to work."""
        self.order, self._playing[:] = order, _NO_GAME
        self._send((order.job, order.stuck))

    def look(self) -> None:
        """Collect the job if it is done, and deal with a process that has died or is stuck."""
        assert self.order is not None
        playing, limit = list(self._playing), self._setup.time_limit
        if self.pipe.poll() or not self._process.is_alive():
            self.order.done = self._receive()
            self.order = None
        elif playing != self._seen or playing == _NO_GAME:
            self._seen, self._seen_since = playing, monotonic()
        elif limit is not None and monotonic() - self._seen_since > limit + SECONDS_OF_GRACE:
            self.order.stuck.add(self._game(playing))
            self.stop()
            self._playing[:] = _NO_GAME
            self._start()
            self.brief()
            self.give(self.order)

    def stop(self) -> None:
        """End the process. An idle one may first clean up after itself."""
        if self.order is None:
            self._send(None)
            self._process.join(1)
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # If it has died, waiting for its answer will say so.
            self.pipe.send(message)

    def _receive(self) -> Any:
        try:
            if not self.pipe.poll():
                raise EOFError
            answer = self.pipe.recv()
        except (EOFError, OSError):
            raise self._died() from None
        if isinstance(answer, _Raised):
            raise answer.error from RuntimeError(f"in a worker:\n{answer.trace}")
        return answer

    def _died(self) -> StrategyError:
        self._process.join(1)
        code, playing = self._process.exitcode or 0, list(self._playing)
        how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"
        if self.order is None:
            return StrategyError(f"a worker died as it started ({how}). {MAIN_GUARD}")
        game = "" if playing == _NO_GAME else f", at {describe(self._setup, *self._game(playing))}"
        return StrategyError(f"a worker died{game}: {how}")

    def _game(self, playing: list[int]) -> tuple[str, int]:
        place, number = playing
        return list(self._setup.strategies)[place], number


def _serve(pipe: Any, playing: Any) -> None:
    """Be a worker: unpack the strategies, and then play each job that comes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    sys.stdout = sys.stderr  # A strategy's prints must not land in the parent's JSON,
    with suppress(OSError):
        os.dup2(2, 1)  # nor those of its C code and its children.
    Thread(target=_exit_with_parent, daemon=True).start()

    def starting(name: str, number: int) -> None:
        playing[:] = list(setup.strategies).index(name), number

    try:
        if (parcels := pipe.recv()) is None:
            return
        setup = _unpack(parcels)
        pipe.send("ready")
        with stack_on_crash():
            while order := pipe.recv():
                job, stuck = order
                pipe.send(play_job(setup, job, starting, stuck))
    except BaseException as error:
        with suppress(OSError):
            pipe.send(_Raised(_portable(error), traceback.format_exc()))


def _unpack(parcels: dict[str, bytes]) -> Setup:
    """Try each part, so that one which cannot be rebuilt is named. The last is the whole."""
    for label, parcel in parcels.items():
        try:
            part: Setup = pickle.loads(parcel)
        except Exception as error:
            raise undeliverable(label, error) from error
    return part


def _portable(error: BaseException) -> BaseException:
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")
    return error


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)
