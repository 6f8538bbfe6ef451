"""Cutting a benchmark's games into jobs, and playing one."""

import pickle
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from time import perf_counter
from typing import NamedTuple

from minesweeper.benchmarking.experiment import Ending, Record, Round, Setup, Task, game_seed
from minesweeper.benchmarking.referee import record_game
from minesweeper.benchmarking.time_limit import over_limit
from minesweeper.benchmarking.watchdog import call_as, watchdog
from minesweeper.errors import StrategyError
from minesweeper.helpers.wording import printable

# A longer job wastes less on messages; a shorter one loses less to a kill, and balances better.
SECONDS_A_JOB = 0.2
MAX_GAMES_A_JOB = 250
# Jobs handed out ahead of the oldest, so that one slow game leaves no worker idle.
JOBS_A_WORKER = 16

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
        in_time = int(SECONDS_A_JOB * self._games / self._seconds)
        fair_share = self._left // (2 * self.workers)
        size = max(min(in_time, fair_share, self._games, MAX_GAMES_A_JOB), 1)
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
