"""Measuring strategies on the same boards."""

import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from minesweeper.benchmarking.experiment import MAX_GAMES, Setup
from minesweeper.benchmarking.reporting.report import Report
from minesweeper.benchmarking.reporting.totals import Totals
from minesweeper.benchmarking.storage.writer import ResultsFile
from minesweeper.core.board import Dealer, uniform
from minesweeper.core.position import Position
from minesweeper.core.rules import Rules
from minesweeper.errors import RulesError
from minesweeper.playing.loop import check_callable
from minesweeper.strategies.protocol import Strategy

if TYPE_CHECKING:
    import concurrent.futures


class BenchmarkInterrupted(KeyboardInterrupt):
    """Ctrl-C during :func:`benchmark`. Left uncaught, it prints the report so far."""

    report: Report
    """The report of the games that were finished."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return f"the report so far\n\n{self.report}"


def benchmark(
    strategies: Mapping[str, Strategy],
    rules: Rules,
    *,
    games: int,
    seed: int = 0,
    workers: int | None = None,
    executor: "concurrent.futures.Executor | None" = None,
    method: Literal["plain", "weighted"] = "plain",
    dealer: Dealer = uniform,
    out: str | PathLike[str] | None = None,
    progress: Callable[[int], object] | None = None,
    start: Position | None = None,
) -> Report:
    """Play every strategy on the same boards, and report how each did and which is better.

    The figures are the same however the games are shared among workers. A game in which a
    strategy raises, stalls or moves illegally counts as lost, and the report shows why.

    >>> from minesweeper import BEGINNER, load_strategy
    >>> agents = {name: load_strategy(name) for name in ("safest", "random")}
    >>> print(benchmark(agents, BEGINNER, games=20, seed=1).comparisons[0])
    Settled: safest beats random by ...

    Args:
        strategies: The players, by the names that the report should use.
        rules: The rules of every game.
        games: How many games each strategy plays.
        seed: A whole number from 0. Game *i* depends on this and *i* alone.
        workers: How many processes to start. By default all is played in this one. With an
            executor, how many of its workers to keep busy; by default the number of cores here,
            and at least 8.
        executor: Runs the games, on threads, processes or a cluster. It is left open.
        method: ``"weighted"`` narrows the intervals; see :doc:`/explanation/weighted-games`.
        dealer: Places the mines. Weighted games need :func:`uniform`.
        out: A file that stores each game as it comes. Games that it holds are not played again.
        progress: Called with the number of games done: before play starts, and then often.
        start: Play on from this position, on layouts drawn uniformly from those that fit it.

    Raises:
        RulesError: If a setting is out of range.
        StrategyError: If a strategy cannot be sent to workers, or a worker dies.
        FormatError: If ``out`` is damaged, or is from other settings. It is left as it was.
        BenchmarkInterrupted: On Ctrl-C. It is a :class:`KeyboardInterrupt` that holds a report.
    """
    from minesweeper.benchmarking.workers import play_rounds

    games, seed = _count("games", games, 1, MAX_GAMES), _count("seed", seed, 0)
    workers = None if workers is None else _count("workers", workers, 1, 100_000)
    setup = Setup(
        strategies=_named(strategies),
        rules=rules,
        seed=seed,
        method=method,
        dealer=dealer,
        start=start,
    )
    _check(setup)
    totals, tell = Totals(setup), progress or (lambda done: None)
    try:
        with ExitStack() as stack:
            file = None
            if out is not None:
                file = ResultsFile(stack.enter_context(Path(out).open("a+b")), setup)
                for records in islice(file.resume(), games):
                    totals.add(records)
            tell(totals.games)
            if to_play := range(totals.games, games):
                batches = play_rounds(setup, to_play, workers, executor)
                for rounds in stack.enter_context(closing(batches)):
                    with _uninterrupted():
                        if file is not None:
                            file.append(totals.games, rounds)
                        for records in rounds:
                            totals.add(records)
                    tell(totals.games)
    except KeyboardInterrupt:
        raise BenchmarkInterrupted(totals.report()) from None
    return totals.report()


def _count(name: str, value: int, least: int, most: int | None = None) -> int:
    whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):
        limit = "" if most is None else f" to {most:,}"
        raise RulesError(f"{name} must be a whole number from {least}{limit}, not {value!r}")
    return int(value)


def _named(strategies: Mapping[str, Strategy]) -> dict[str, Strategy]:
    if not isinstance(strategies, Mapping) or not all(isinstance(key, str) for key in strategies):
        raise TypeError('give the strategies by name, as in {"mine": strategy}')
    if not strategies:
        raise RulesError("a benchmark needs at least one strategy")
    for strategy in strategies.values():
        check_callable(strategy)
    return dict(strategies)


def _check(setup: Setup) -> None:
    if not isinstance(setup.rules, Rules):
        raise TypeError(f"a benchmark needs Rules, such as EXPERT, not {setup.rules!r}")
    if setup.method not in ("plain", "weighted"):
        raise RulesError(f"a method is plain or weighted, not {setup.method!r}")
    if setup.method == "weighted" and setup.dealer is not uniform:
        raise RulesError(
            "weighted games need the uniform dealer, as their weights assume that every layout "
            "is equally likely: use the plain method"
        )


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends, so that no game is counted by halves."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    held: list[int] = []
    signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if held:
        raise KeyboardInterrupt
