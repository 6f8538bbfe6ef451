"""Playing the games of a benchmark: here, in worker processes, or on the user's executor."""

import os
import pickle
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import ExitStack, suppress
from functools import lru_cache
from itertools import islice
from threading import Thread
from time import monotonic, perf_counter
from typing import Any, NamedTuple, TypeVar

import attrs

from minesweeper.benchmarking.experiment import Ending, Record, Round, Setup, Task, game_seed
from minesweeper.benchmarking.referee import record_game
from minesweeper.benchmarking.time_limit import call_as, over_limit, stack_on_crash, watchdog
from minesweeper.errors import StrategyError
from minesweeper.wording import printable

# A longer job wastes less on messages; a shorter one loses less to a kill, and balances better.
SECONDS_PER_JOB = 0.2
MAX_GAMES_PER_JOB = 250
# Jobs handed out ahead of the oldest, so that one slow game leaves no worker idle.
JOBS_PER_WORKER = 16

MAIN_GUARD = 'A script must call benchmark under `if __name__ == "__main__":`'

# The rounds of some games, by their numbers, in order.
Batch = dict[int, Round]


class Done(NamedTuple):
    """A finished job."""

    batch: Batch
    seconds: float


class Plan:
    """Cuts games into jobs, sized by the pace so far. No result depends on the cuts."""

    def __init__(self, tasks: Iterable[Task], count: int, workers: int) -> None:
        self.workers = max(min(workers, count), 1)
        self._tasks, self._left = iter(tasks), count
        self._games, self._seconds = 0, 1e-9

    def next_job(self) -> list[Task]:
        """Return the next few games, or none at the end."""
        in_time = int(SECONDS_PER_JOB * self._games / self._seconds)
        fair_share = self._left // (2 * self.workers)
        size = max(min(in_time, fair_share, self._games, MAX_GAMES_PER_JOB), 1)
        self._left -= size
        return list(islice(self._tasks, size))

    def note(self, done: Done) -> Batch:
        """Take in a job's pace, and return its games."""
        self._games += len(done.batch)
        self._seconds += done.seconds
        return done.batch


def play_job(
    setup: Setup,
    job: list[Task],
    starting: Callable[[str, int], None] | None = None,
    stuck: Collection[tuple[str, int]] = (),
) -> Done:
    """Play some games, and tell ``starting`` of each. Those that got ``stuck`` have timed out."""
    started = perf_counter()
    batch: Batch = {task.number: {} for task in job}
    with watchdog() as announce:
        # A strategy at a time: taking turns on a board, the second would find its odds cached.
        for name in setup.strategies:
            for task in job:
                if (name, task.number) in stuck:
                    batch[task.number][name] = _killed(setup)
                elif name in task.names:
                    if setup.time_limit is None:
                        announce(name, task.number, game_seed(setup.seed, task.number))
                    if starting is not None:
                        starting(name, task.number)
                    label = describe(setup, name, task.number)
                    batch[task.number][name] = call_as(label, record_game, setup, name, task)
    return Done(batch, perf_counter() - started)


def describe(setup: Setup, name: str, number: int) -> str:
    """Name a game, so that a person can play it again."""
    return f"game {number} (seed {game_seed(setup.seed, number)}) of {name!r}"


def _killed(setup: Setup) -> Record:
    error = f"{over_limit(setup.time_limit)}, and its moves were lost with the stuck process"
    return Record(0.0, Ending.TIMED_OUT, 0, setup.time_limit or 0, error, 0, 0, cleared=0.0)


def users_parts(setup: Setup) -> dict[str, object]:
    """Return what may fail to reach a worker, each under the name that an error should use."""
    strategies = {f"strategy {name!r}": one for name, one in setup.strategies.items()}
    return {**strategies, "the dealer": setup.dealer}


def undeliverable(label: str, cause: object) -> StrategyError:
    """Return the error for one of :func:`users_parts` that did not reach a worker."""
    return StrategyError(
        f"{label} cannot be sent to workers ({printable(str(cause))}): define it at the top "
        "level of a module or load it as file.py:name, or run without workers"
    )


def pickled(label: str, part: object) -> bytes:
    """Pickle something for a worker, or name it in an error."""
    try:
        return pickle.dumps(part)
    except Exception as error:
        raise undeliverable(label, error) from error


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
            while len(pending) < JOBS_PER_WORKER * plan.workers and (job := plan.next_job()):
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
    from concurrent.futures import ProcessPoolExecutor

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
    return play_job(_unpack_job(parcel), job)


def _receive(parcel: object) -> None:
    _unpack_job(parcel)


def _unpack_job(parcel: object) -> Any:
    return _unpickle(parcel) if isinstance(parcel, bytes) else parcel


_unpickle = lru_cache(maxsize=1)(pickle.loads)


# Playing a benchmark's games in processes of its own, which never outlive it.
# A pool from the standard library cannot say which game killed a worker, or end just one.

# How long past the time limit a worker has to end a game itself, before it is killed.
SECONDS_OF_GRACE = 5.0
_POLL_SECONDS = 0.2
_MOST_ON_WINDOWS = 61  # No more can be waited for there.
_NO_GAME = [-1, -1]


def play_in_processes(setup: Setup, plan: Plan) -> Iterator[Batch]:
    """Yield the games in order."""
    from multiprocessing import connection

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
                has_room = worker.order is None and len(orders) < JOBS_PER_WORKER * size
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
            connection.wait([worker.pipe for worker in busy], _POLL_SECONDS)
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
        import multiprocessing

        self._setup, self._parcels = setup, parcels
        self.order: _Order | None = None
        # The place of the strategy and the number of the game, which the process keeps current.
        self._playing = multiprocessing.RawArray("q", _NO_GAME)
        self._seen, self._seen_since = _NO_GAME, monotonic()
        self._start()

    def _start(self) -> None:
        import multiprocessing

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
        while not self.pipe.poll(_POLL_SECONDS) and self._process.is_alive():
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
    from multiprocessing import connection, parent_process

    parent = parent_process()
    assert parent is not None
    connection.wait([parent.sentinel])
    os._exit(1)


# An executor does not say how many workers it has. Too many jobs cost less than too few.
_LEAST_EXECUTOR_WORKERS = 8


def has_processes() -> bool:
    """Return whether this Python can start processes, which one in WebAssembly cannot."""
    return sys.platform not in ("emscripten", "wasi")


@attrs.frozen
class Workers:
    """The ``workers`` and ``executor`` that a benchmark was given."""

    count: int | None
    executor: Any = attrs.field()

    @executor.validator
    def _check(self, _: object, executor: object) -> None:
        if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
            raise TypeError(
                f"executor takes an Executor, such as ProcessPoolExecutor(), or a Dask Client, "
                f"not {executor!r}"
            )

    def play(self, setup: Setup, tasks: Iterable[Task], count: int) -> Generator[Batch, None, None]:
        """Yield ``count`` games in order, a few at a time. Closing this stops the work."""
        if not count:
            return
        setup = attrs.evolve(setup, boards=())
        # The first two ways load multiprocessing, which is slow to import.
        if self.executor is not None:
            pass

            guess = max(os.cpu_count() or 1, _LEAST_EXECUTOR_WORKERS)
            plan = Plan(tasks, count, self.count or capacity(self.executor) or guess)
            yield from play_on(self.executor, setup, plan)
        elif self.count and (self.count > 1 or setup.time_limit is not None):
            if not has_processes():
                raise StrategyError("this Python has no processes: leave workers out")
            pass

            yield from play_in_processes(setup, Plan(tasks, count, self.count))
        else:
            plan = Plan(tasks, count, workers=1)
            with stack_on_crash():
                while job := plan.next_job():
                    yield plan.note(play_job(setup, job))
