"""Playing the games of a benchmark: in this process, or on an executor, which may be loky's."""

import logging
import os
import pickle
import signal
import struct
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from io import BytesIO
from itertools import islice
from math import inf
from time import monotonic, perf_counter
from types import FunctionType
from typing import Any

import attrs

from minesweeper.benchmarking.digest import Digest
from minesweeper.benchmarking.experiment import Batch, Ending, Record, Setup, Task, game_seed
from minesweeper.benchmarking.referee import record_game, stack_of, time_limit_error
from minesweeper.errors import StrategyError
from minesweeper.wording import printable

# A longer job wastes less on messages; a shorter one loses less to a kill, and balances better.
SECONDS_PER_JOB = 0.2
MAX_GAMES_PER_JOB = 250
# Jobs handed out ahead of the oldest, so that one slow game leaves no worker idle.
JOBS_PER_WORKER = 16
# An executor does not say how many workers it has. Too many jobs cost less than too few.
MIN_EXECUTOR_WORKERS = 8
# How long past the time limit a worker has to end a game itself, before the process ends.
GRACE_SECONDS = 5.0
# With no time limit, a game that lasts this long is logged.
WARNING_SECONDS = 30.0

_MAIN_GUARD = 'A script must call benchmark under `if __name__ == "__main__":`'
# Java and Julia use segmentation faults in normal running, so their handlers must stay.
_RUNTIMES_WITH_HANDLERS = {"jpype", "jnius", "juliacall", "julia"}

# What each process writes to shared memory: the strategy's index, the game's number, and when the
# game began. All zeros mean that it is outside any game.
_STATUS = struct.Struct("qqd")
_local = threading.local()  # What a worker keeps between jobs.

Job = list[Task]
Done = tuple[Batch, float]  # A finished job's games, and the seconds that they took.


def has_processes() -> bool:
    """Return whether this Python can start processes, which one in WebAssembly cannot."""
    return sys.platform not in ("emscripten", "wasi")


class Workers:
    """Plays games wherever ``workers`` and ``executor`` say. No result depends on where."""

    def __init__(self, setup: Setup, games: int, workers: int | None, executor: Any) -> None:
        self._payload = Payload(attrs.evolve(setup, boards=()))  # Each task brings its own board.
        self._dask = executor if hasattr(executor, "get_executor") else None
        if self._dask is not None:
            # Not pure, or Dask could answer from an earlier run, times and all.
            executor = self._dask.get_executor(pure=False)
            if self._dask.status == "running":
                workers = workers or sum(self._dask.nthreads().values())
        if executor is not None:
            workers = workers or max(os.cpu_count() or 1, MIN_EXECUTOR_WORKERS)
        self._count, self._executor = min(workers or 1, games), executor
        self._processes = None
        if executor is None and workers and (workers > 1 or setup.time_limit is not None):
            self._processes = Processes(self._payload, self._count)
        self._games, self._seconds = 0, 1e-9

    def play(self, tasks: Iterable[Task], count: int) -> Generator[Batch, None, None]:
        """Yield ``count`` games in order, a few at a time. Closing this withdraws the rest."""
        jobs = self._jobs(iter(tasks), count)
        with ExitStack() as stack:
            results: Iterator[Done]
            if self._executor is None and self._processes is None:
                stack.enter_context(_stack_on_crash())
                results = (play_job(self._payload, job) for job in jobs)
            else:
                stack.callback((results := self._share_out(jobs)).close)
            for batch, seconds in results:
                self._games, self._seconds = self._games + len(batch), self._seconds + seconds
                yield batch

    def close(self) -> None:
        """End the processes that were started. A user's executor is left open."""
        if self._processes:
            self._processes.shutdown()

    def _jobs(self, tasks: Iterator[Task], left: int) -> Iterator[Job]:
        """Cut games into jobs, sized by the pace so far."""
        while True:
            in_time = int(SECONDS_PER_JOB * self._games / self._seconds)
            size = min(in_time, left // (2 * self._count), self._games, MAX_GAMES_PER_JOB)
            if not (job := list(islice(tasks, max(size, 1)))):
                return
            left -= len(job)
            yield job

    def _share_out(self, jobs: Iterator[Job]) -> Generator[Done, None, None]:
        """Keep the executor busy, and yield its results in order."""
        queue: deque[Job] = deque()
        futures: dict[int, Future[Done]] = {}  # By the first game of the job.
        try:
            while True:
                queue.extend(islice(jobs, JOBS_PER_WORKER * self._count - len(queue)))
                if not queue:
                    return
                oldest = queue[0][0].number
                try:
                    for job in queue:
                        if job[0].number not in futures:
                            futures[job[0].number] = self._submit(job)
                    done = self._result(futures[oldest])
                except Exception as error:
                    self._recover(error, oldest)
                    futures = {n: f for n, f in futures.items() if f.done() and not f.exception()}
                else:
                    del queue[0], futures[oldest]
                    yield done
        finally:
            if not self._processes:  # Those are killed, and loky trips over a cancelled job.
                for future in futures.values():
                    future.cancel()

    def _submit(self, job: Job) -> "Future[Done]":
        try:
            if self._processes:
                return self._processes.submit(job)
            future: Future[Done] = self._executor.submit(play_job, self._payload, job)
        except (ConnectionError, EOFError) as error:  # The pipe to a new process broke.
            raise BrokenExecutor(error) from error
        return future

    def _result(self, future: "Future[Done]") -> Done:
        # In short spells, since on Windows Ctrl-C cannot break an endless wait.
        while wait([future], timeout=1).not_done and not future.done():
            if self._executor is not None:
                self._executor.submit(int)  # A lost cluster may never answer, but it refuses this.
        return future.result()

    def _recover(self, error: Exception, number: int) -> None:
        """Return if the workers can go on. Else name the cause of an executor's error."""
        if self._dask is not None and self._dask.status != "running":
            raise ConnectionError(f"lost the Dask scheduler, at game {number}") from error
        if isinstance(error, CancelledError):
            raise ConnectionError(
                f"the jobs were cancelled at game {number}, as when a cluster restarts or loses "
                "its scheduler: run again, and a results file resumes"
            ) from error
        if not (isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"):
            raise error
        if not self._processes:
            raise StrategyError(
                f"a worker died, at game {number} or later: run with workers and no executor or "
                f"cluster, and the game will be named. {_MAIN_GUARD}"
            ) from error
        self._processes.recover(error)


def _play_game(setup: Setup, name: str, task: Task) -> Record:
    """Call ``record_game`` from a frame named for the game: a crash prints only frames' names."""
    code = _call.__code__.replace(co_name=_describe(setup, name, task.number))
    record: Record = FunctionType(code, {})(record_game, setup, name, task)
    return record


def play_job(
    payload: Any, job: Job, play_game: Callable[[Setup, str, Task], Record] = _play_game
) -> Done:
    """Play some games, with the setup that ``payload.open()`` gives. Every worker runs this."""
    setup, started = payload.open(), perf_counter()
    batch: Batch = {task.number: {} for task in job}
    with _watchdog(setup) as playing:
        # A strategy at a time: taking turns on a board, the second would find its odds cached.
        for name in setup.strategies:
            for task in job:
                if name in task.names:
                    playing.append((name, task.number))
                    batch[task.number][name] = play_game(setup, name, task)
    return batch, perf_counter() - started


def _call(function: Callable[..., object], *arguments: object) -> object:
    return function(*arguments)


def _describe(setup: Setup, name: str, number: int) -> str:
    return f"game {number} (seed {game_seed(setup.seed, number)}) of {name!r}"


@contextmanager
def _watchdog(setup: Setup) -> Iterator[deque[tuple[str, int]]]:
    """Yield a place to put each game as it starts. With no time limit, a long one is logged."""
    player, finished = threading.get_ident(), threading.Event()
    playing: deque[tuple[str, int]] = deque(maxlen=1)

    def watch() -> None:
        seen: list[tuple[str, int]] = []
        while not finished.wait(WARNING_SECONDS if seen else 0.1):
            if seen and seen == list(playing):
                logging.getLogger("minesweeper").warning(
                    "%s has lasted over %g seconds, which a time limit would end. It is at:\n%s",
                    _describe(setup, *seen[0]),
                    WARNING_SECONDS,
                    "\n".join(map(printable, stack_of(player).splitlines())),
                )
                return
            seen = list(playing)

    with ExitStack() as stack:
        if setup.time_limit is None:
            with suppress(RuntimeError):  # Pyodide has no threads, and so no warning.
                (watcher := threading.Thread(target=watch)).start()
                stack.callback(watcher.join)
                stack.callback(finished.set)
        yield playing


@contextmanager
def _stack_on_crash() -> Iterator[None]:
    """Have a segmentation fault or an abort print the stack, which names the game."""
    import faulthandler  # A subinterpreter cannot load it.

    ours = not faulthandler.is_enabled() and _RUNTIMES_WITH_HANDLERS.isdisjoint(sys.modules)
    if ours:
        with suppress(OSError, RuntimeError, ValueError):  # There may be no standard error.
            faulthandler.enable(file=2)
    try:
        yield
    finally:
        if ours and _RUNTIMES_WITH_HANDLERS.isdisjoint(sys.modules):
            faulthandler.disable()


@attrs.frozen
class Pickled:
    """A setup as it reaches another process. A job opens it, so that a failure breaks no pool."""

    run: bytes
    """Tells this benchmark from the others that a worker has served."""
    labels: tuple[str, ...] = ()
    """What an error should call each of the pickles in the data. The last is the whole setup."""
    data: bytes = b""
    error: str = ""
    """Why it could not be pickled."""
    needs_main: bool = False
    """Whether it refers to the main script by name."""

    def open(self) -> Setup:
        """Return this thread's copy of the setup."""
        if self.error:
            raise StrategyError(self.error)
        if getattr(_local, "run", None) != self.run:
            unpickler = pickle.Unpickler(BytesIO(self.data))
            for label in self.labels:
                try:
                    _local.setup = unpickler.load()
                except Exception as error:
                    raise StrategyError(_unsendable(label, error)) from error
            _local.run = self.run
        setup: Setup = _local.setup
        return setup


class Payload:
    """A setup for workers. It is pickled once, and only for an executor that pickles its jobs."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def open(self) -> Setup:
        """Return the setup, to a worker that shares this memory."""
        return self._setup

    @cached_property
    def pickled(self) -> Pickled:
        """The setup by value. Failing that, as when a script has a global lock, it goes by name."""
        import cloudpickle

        by_value = self._pickle(cloudpickle.Pickler)
        if by_value.error and not (by_name := self._pickle(pickle.Pickler)).error:
            return attrs.evolve(by_name, needs_main=True)
        return by_value

    def _pickle(self, kind: type[pickle.Pickler]) -> Pickled:
        parts: dict[str, object] = {f"strategy {n!r}": s for n, s in self._setup.strategies.items()}
        parts |= {"the dealer": self._setup.dealer, "the benchmark": self._setup}
        pickler = kind(stream := BytesIO())
        for label, part in parts.items():
            try:
                pickler.dump(part)
            except Exception as error:
                return Pickled(b"", error=_unsendable(label, error))
        return Pickled(os.urandom(16), tuple(parts), stream.getvalue())

    def __reduce__(self) -> tuple[object, ...]:
        return Pickled, attrs.astuple(self.pickled, recurse=False)


def _unsendable(label: str, cause: Exception) -> str:
    return (
        f"{label} cannot be sent to workers ({printable(str(cause))}): load it as file.py:name, "
        "which each worker runs for itself, or run without workers"
    )


class Processes:
    """loky's executor, with processes that end with this one and show which game each is at."""

    def __init__(self, payload: Payload, count: int) -> None:
        if not has_processes():
            raise StrategyError("this Python has no processes: leave workers out")
        from multiprocessing import current_process

        if current_process().daemon:
            raise StrategyError(
                "a daemon process, such as a worker of multiprocessing.Pool, cannot start workers: "
                "leave workers out, or use concurrent.futures.ProcessPoolExecutor as the outer pool"
            )
        self._payload, self._count = payload, count
        self._stuck: set[tuple[str, int]] = set()
        self._pool: Any = None
        self._resources = ExitStack()
        self._unfinished: set[Future[Done]] = set()
        self._death: str | None = None  # Why the pool broke. It is empty if a game was stuck.

    def submit(self, job: Job) -> "Future[Done]":
        """Hand out a job. The processes start with the first, and get the payload only once."""
        if self._pool is None:
            self._start()
        with _ctrl_c_blocked():
            future: Future[Done] = self._pool.submit(_play_in_worker, job)
        self._unfinished.add(future)
        future.add_done_callback(self._finished)
        return future

    def recover(self, error: Exception) -> None:
        """After the pool broke: return if that was to end a stuck game, or else name the cause."""
        self.shutdown()
        if self._death != "":
            raise StrategyError(self._death or printable(f"a worker was lost: {error}")) from error

    def shutdown(self) -> None:
        """End the processes. Idle ones get a moment to clean up after themselves."""
        with self._resources:
            if self._pool is not None:
                (timer := threading.Timer(GRACE_SECONDS, self._parent_end.close)).start()
                self._resources.callback(timer.cancel)
                is_busy = not all(future.done() for future in self._unfinished.copy())
                self._pool.shutdown(kill_workers=is_busy)
                self._pool = None

    def _start(self) -> None:
        from multiprocessing import Pipe
        from multiprocessing.shared_memory import SharedMemory

        import loky

        setup, pickled = self._payload.open(), self._payload.pickled
        if pickled.error:
            raise StrategyError(pickled.error)
        self._started: list[Any] = []
        self._death = None
        self._memory: Any = SharedMemory(create=True, size=self._count * _STATUS.size)
        worker_end, self._parent_end = Pipe(duplex=False)
        self._resources.callback(self._memory.unlink)
        for resource in (self._memory, worker_end, self._parent_end):
            self._resources.callback(resource.close)

        def process(**options: object) -> object:
            new = loky.backend.process.LokyProcess(**options, init_main_module=pickled.needs_main)
            new.offset = len(self._started) * _STATUS.size
            new.kill = new.terminate  # Without psutil or pgrep, loky calls a kill() that it lacks.
            self._started.append(new)
            return new

        context = loky.backend.context.LokyContext()
        context.Process = process
        worker = _Worker(pickled, _variables(setup), self._stuck, GRACE_SECONDS, self._memory)
        self._pool = loky.ProcessPoolExecutor(
            self._count,
            context=context,
            initializer=worker.initialize,
            initargs=(worker_end,),
            env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"},  # A strategy's model is no leak.
        )

    def _finished(self, future: "Future[Done]") -> None:
        """Look for the dead process, before loky kills the rest of a broken pool."""
        self._unfinished.discard(future)
        if self._death is not None or not isinstance(future.exception(), BrokenExecutor):
            return
        setup = self._payload.open()
        for process in self._started:
            place, number, since = _STATUS.unpack_from(self._memory.buf, process.offset)
            name, code = list(setup.strategies)[place], process.exitcode
            if since and monotonic() - since >= (setup.time_limit or inf) + GRACE_SECONDS / 2:
                self._stuck.add((name, number))
                self._death = ""
            elif code is not None and self._death is None:
                how = f"signal {-code}" if code < 0 else f"exit status {code}"
                where = f"at {_describe(setup, name, number)}" if since else "outside any game"
                needs_guard = self._payload.pickled.needs_main and not since
                self._death = f"a worker died, {where}: {how}" + f". {_MAIN_GUARD}" * needs_guard


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Keep Ctrl-C from the processes that start here, which cannot ignore it while they import."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _variables(setup: Setup) -> list[bytes]:
    """Pickle the data in the user's modules and classes, which importing them would not restore."""
    import cloudpickle

    found = []
    parts: list[object] = [*setup.strategies.values(), setup.dealer]
    for part in parts:
        for (owner, name), value in Digest(part, trust_declared=False).variables.items():
            with suppress(Exception):  # What cannot be sent stays as the worker imports it.
                found.append(cloudpickle.dumps((owner, name, value)))
    return list(dict.fromkeys(found))


@attrs.frozen
class _Worker:
    """What a process of :class:`Processes` is sent, and does."""

    pickled: Pickled
    variables: list[bytes]
    stuck: set[tuple[str, int]]
    grace_seconds: float
    memory: Any

    def initialize(self, parent: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
        sys.stdout = sys.stderr  # A strategy's prints must not land in the parent's JSON,
        with suppress(OSError):
            os.dup2(2, 1)  # nor those of its C code and its children.
        threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
        _local.worker = self

    def open(self) -> Setup:
        import cloudpickle

        setup = self.pickled.open()
        while self.variables:
            with suppress(Exception):
                owner, name, value = pickle.loads(self.variables.pop())
                # An equal value stays, since other objects may refer to that very one.
                if cloudpickle.dumps(getattr(owner, name, None)) != cloudpickle.dumps(value):
                    setattr(owner, name, value)
        return setup

    def play_game(self, setup: Setup, name: str, task: Task) -> Record:
        import faulthandler
        from multiprocessing import current_process

        limit = setup.time_limit
        if (name, task.number) in self.stuck:
            error = f"{time_limit_error(limit)}, and its moves were lost with the stuck process"
            return Record(0.0, Ending.TIMED_OUT, 0, limit or 0, error, 0, 0, cleared=0.0)
        write = partial(_STATUS.pack_into, self.memory.buf, vars(current_process())["offset"])
        write(list(setup.strategies).index(name), task.number, monotonic())
        if limit is not None:  # This timer fires even while compiled code holds up every thread.
            seconds = min(limit + self.grace_seconds, threading.TIMEOUT_MAX - 1)
            faulthandler.dump_traceback_later(seconds, file=2, exit=True)
        try:
            return _play_game(setup, name, task)
        finally:
            faulthandler.cancel_dump_traceback_later()
            write(0, 0, 0)


def _play_in_worker(job: Job) -> Done:
    return play_job(_local.worker, job, _local.worker.play_game)


def _exit_with(parent: Any) -> None:
    """End this process once the parent closes its end of the pipe, or is killed."""
    with suppress(EOFError, OSError):
        parent.recv()
    os._exit(1)
