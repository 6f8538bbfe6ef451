"""Choosing where a benchmark's games are played."""

import os
import sys
from collections.abc import Generator, Iterable
from typing import Any

import attrs

from minesweeper.benchmarking.experiment import Setup, Task
from minesweeper.benchmarking.watchdog import stack_on_crash
from minesweeper.benchmarking.workers.jobs import Batch, Plan, play_job
from minesweeper.errors import StrategyError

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
            from minesweeper.benchmarking.workers.executors import capacity, play_on

            guess = max(os.cpu_count() or 1, _LEAST_EXECUTOR_WORKERS)
            plan = Plan(tasks, count, self.count or capacity(self.executor) or guess)
            yield from play_on(self.executor, setup, plan)
        elif self.count and (self.count > 1 or setup.time_limit is not None):
            if not has_processes():
                raise StrategyError("this Python has no processes: leave workers out")
            from minesweeper.benchmarking.workers.processes import play_in_processes

            yield from play_in_processes(setup, Plan(tasks, count, self.count))
        else:
            plan = Plan(tasks, count, workers=1)
            with stack_on_crash():
                while job := plan.next_job():
                    yield plan.note(play_job(setup, job))
