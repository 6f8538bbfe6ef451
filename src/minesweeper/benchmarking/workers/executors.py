"""Playing a benchmark's games on the user's executor or Dask client."""

import pickle
from collections import deque
from collections.abc import Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from functools import lru_cache
from typing import Any, TypeVar

from minesweeper.benchmarking.experiment import Setup, Task
from minesweeper.benchmarking.workers.jobs import (
    JOBS_A_WORKER,
    MAIN_GUARD,
    Batch,
    Done,
    Plan,
    pickled,
    play_job,
    undeliverable,
    users_parts,
)
from minesweeper.errors import StrategyError

_T = TypeVar("_T")


def capacity(executor: Any) -> int:
    """Return how many jobs a Dask client can run at once, or 0 if that is not known."""
    running = _is_dask_client(executor) and executor.status == "running"
    return sum(executor.nthreads().values()) if running else 0


def play_on(given: Any, setup: Setup, plan: Plan) -> Iterator[Batch]:
    """Yield the games in order. The executor is left open, with none of our jobs waiting."""
    # Not pure, or Dask could answer from an earlier run, times and all.
    executor: Executor = given.get_executor(pure=False) if _is_dask_client(given) else given
    pending: deque[tuple[int, Future[Done]]] = deque()
    try:
        parcel = _check_delivery(setup, executor)
        while True:
            while len(pending) < JOBS_A_WORKER * plan.workers and (job := plan.next_job()):
                pending.append((job[0].number, executor.submit(_play_parcel, parcel, job)))
            if not pending:
                return
            batch = plan.note(_result(pending[0][1], executor))
            pending.popleft()
            yield batch
    except Exception as error:
        if clearer := _explained(error, given, pending[0][0] if pending else 0):
            raise clearer from error
        raise
    finally:
        for _, future in pending:
            future.cancel()


def _is_dask_client(executor: object) -> bool:
    return hasattr(executor, "get_executor")


def _explained(error: Exception, executor: Any, number: int) -> Exception | None:
    """Name the cause behind an executor's own error, which is often blank."""
    if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
        return StrategyError(
            f"a worker died, at game {number} or later: run with workers and no executor or "
            f"cluster, and the game will be named. {MAIN_GUARD}"
        )
    if _is_dask_client(executor) and executor.status != "running":
        return ConnectionError(f"lost the Dask scheduler, at game {number}")
    if isinstance(error, CancelledError):
        return ConnectionError(
            f"the jobs were cancelled at game {number}, as when a cluster restarts or loses its "
            "scheduler: run again, and a results file resumes"
        )
    return None


def _result(future: Future[_T], executor: Executor) -> _T:
    # In short spells, since on Windows Ctrl-C cannot break an endless wait.
    while wait([future], timeout=1).not_done and not future.done():
        # A cluster that is gone can leave a job unanswered for ever, but it refuses a new one.
        executor.submit(int)
    return future.result()


def _check_delivery(setup: Setup, executor: Executor) -> Setup | bytes:
    """Try each part on a worker before any game is played, and return what jobs should carry."""

    def pack(label: str, part: _T) -> _T | bytes:
        # A process pool breaks for good if a job fails to unpickle, so ours unpickle themselves.
        # Other executors have their own ways: threads need none, and Dask can send a lambda.
        return pickled(label, part) if isinstance(executor, ProcessPoolExecutor) else part

    try:
        _result(executor.submit(int), executor)  # If this fails, no strategy is to blame.
    except (ConnectionError, EOFError) as error:
        if not isinstance(executor, ProcessPoolExecutor):
            raise
        raise BrokenExecutor from error  # Its fork server ended while importing the script.
    for label, part in users_parts(setup).items():
        parcel = pack(label, part)
        try:
            _result(executor.submit(_receive, parcel), executor)
        except CancelledError:
            raise
        except Exception as error:
            raise undeliverable(label, error) from error
    return pack("the benchmark", setup)


def _play_parcel(parcel: Setup | bytes, job: list[Task]) -> Done:
    return play_job(_unpack(parcel), job)


def _receive(parcel: object) -> None:
    _unpack(parcel)


def _unpack(parcel: object) -> Any:
    return _unpickle(parcel) if isinstance(parcel, bytes) else parcel


_unpickle = lru_cache(maxsize=1)(pickle.loads)
