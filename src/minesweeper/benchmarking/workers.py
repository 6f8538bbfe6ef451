"""Sharing a benchmark's games among workers, and getting them back in order.

This module loads ``multiprocessing``, so it is imported only when a benchmark runs.
"""

import multiprocessing
import multiprocessing.connection
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import Thread
from time import perf_counter
from typing import Any, TypeVar

from minesweeper.benchmarking.experiment import Record, Round, Setup, game_seed
from minesweeper.benchmarking.referee import record_game
from minesweeper.benchmarking.watchdog import watchdog
from minesweeper.errors import StrategyError
from minesweeper.helpers.wording import printable

# A longer job wastes less on messages; a shorter one loses less to a kill, and balances better.
SECONDS_A_JOB = 0.2
MAX_GAMES_A_JOB = 250
# Jobs handed out ahead of the oldest, so that one slow game leaves no worker idle.
JOBS_A_WORKER = 16

_T = TypeVar("_T")
_Job = tuple[list[Round], float]  # The games, and the seconds that they took.


def play_rounds(
    setup: Setup, numbers: range, workers: int | None, executor: Executor | None
) -> Generator[list[Round], None, None]:
    """Yield the games in order, a few at a time. Closing this stops the work."""
    if executor is None and workers in (None, 1):
        plan = _Plan(numbers, workers=1)
        while job := plan.next_job():
            yield plan.note(_play_job(setup, job))
        return
    workers = min(workers or max(os.cpu_count() or 1, 8), len(numbers))
    pending: deque[Future[_Job]] = deque()
    with ExitStack() as stack:
        if executor is None:
            executor = stack.enter_context(_process_pool(workers))
        else:
            stack.callback(lambda: [future.cancel() for future in pending])
        plan, oldest = _Plan(numbers, workers), numbers.start
        try:
            parcel = _check_delivery(setup, executor)
            while oldest < numbers.stop:
                while len(pending) < JOBS_A_WORKER * workers and (job := plan.next_job()):
                    pending.append(executor.submit(_play_job, parcel, job))
                rounds = plan.note(_result(pending[0], executor))
                pending.popleft()
                oldest += len(rounds)
                yield rounds
        except BrokenExecutor as error:
            raise StrategyError(
                f"a worker died, at game {oldest} or later: run with one worker to find the cause. "
                'A script must call benchmark under `if __name__ == "__main__":`'
            ) from error


class _Plan:
    """Cuts games into jobs, sized by the pace so far. No result depends on the cuts."""

    def __init__(self, numbers: range, workers: int) -> None:
        self._left, self._workers = numbers, workers
        self._games, self._seconds = 0, 1e-9

    def next_job(self) -> range:
        in_time = int(SECONDS_A_JOB * self._games / self._seconds)
        fair_share = len(self._left) // (2 * self._workers)
        size = max(min(in_time, fair_share, self._games, MAX_GAMES_A_JOB), 1)
        job, self._left = self._left[:size], self._left[size:]
        return job

    def note(self, done: _Job) -> list[Round]:
        rounds, seconds = done
        self._games += len(rounds)
        self._seconds += seconds
        return rounds


def _play_job(parcel: Setup | bytes, numbers: range) -> _Job:
    setup: Setup = _unpack(parcel)
    start = perf_counter()
    records: dict[str, list[Record]] = {name: [] for name in setup.strategies}
    with watchdog() as announce:
        # A strategy at a time: taking turns on a board, the second would find its odds cached.
        for name, strategy in setup.strategies.items():
            for number in numbers:
                announce(name, number, game_seed(setup.seed, number))
                records[name].append(record_game(setup, strategy, number))
    return list(zip(*records.values(), strict=True)), perf_counter() - start


def _result(future: Future[_T], executor: Executor) -> _T:
    # In short spells, since on Windows Ctrl-C cannot break an endless wait.
    while wait([future], timeout=1).not_done and not future.done():
        # A cluster that is gone can leave a job unanswered for ever, but it refuses a new one.
        executor.submit(int)
    return future.result()


def _check_delivery(setup: Setup, executor: Executor) -> Setup | bytes:
    """Try each part on a worker before any game is played, and return what jobs should carry."""

    def pack(thing: _T) -> _T | bytes:
        # A process pool breaks for good if a job fails to unpickle, so ours unpickle themselves.
        # Other executors have their own ways: threads need none, and Dask can send a lambda.
        return pickle.dumps(thing) if isinstance(executor, ProcessPoolExecutor) else thing

    parts: dict[str, object] = {f"strategy {name!r}": s for name, s in setup.strategies.items()}
    _result(executor.submit(int), executor)  # If this fails, no strategy is to blame.
    for label, part in (parts | {"the dealer": setup.dealer}).items():
        try:
            _result(executor.submit(_receive, pack(part)), executor)
        except Exception as error:
            raise StrategyError(
                f"{label} cannot be sent to workers ({printable(str(error))}): define it at the "
                "top level of a module or load it as file.py:name, or run with one worker"
            ) from error
    return pack(setup)


def _receive(parcel: object) -> None:
    _unpack(parcel)


def _unpack(parcel: object) -> Any:
    return _unpickle(parcel) if isinstance(parcel, bytes) else parcel


_unpickle = lru_cache(maxsize=1)(pickle.loads)


@contextmanager
def _process_pool(workers: int) -> Iterator[Executor]:
    """Run processes that never outlive the benchmark, even if a strategy hangs or we are killed."""
    if sys.platform == "win32":
        workers = min(workers, 61)  # The most that a pool can wait for there.
    alarm, raise_alarm = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(alarm,))
    with alarm, raise_alarm, pool:
        try:
            yield pool
        except BaseException:
            raise_alarm.send_bytes(b"stop")
            raise


def _start_worker(alarm: Any) -> None:
    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        multiprocessing.connection.wait([alarm, parent.sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    sys.stdout = sys.stderr  # A strategy's prints must not land in the parent's JSON.
    Thread(target=exit_with_parent, daemon=True).start()
