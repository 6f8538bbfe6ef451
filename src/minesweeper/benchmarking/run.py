"""Measuring strategies on the same boards."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Literal

from minesweeper.benchmarking import settings
from minesweeper.benchmarking.experiment import Setup
from minesweeper.benchmarking.ledger import Ledger
from minesweeper.benchmarking.reporting.report import Report
from minesweeper.benchmarking.workers.dispatch import Workers
from minesweeper.core.board import Board, Dealer, uniform
from minesweeper.core.game import Game
from minesweeper.core.position import Position
from minesweeper.core.rules import Rules, checked_count
from minesweeper.errors import RulesError
from minesweeper.playing.loop import PATIENCE
from minesweeper.puzzles import Puzzle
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
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    executor: "concurrent.futures.Executor | None" = None,
    method: Literal["plain", "weighted"] = "plain",
    dealer: Dealer = uniform,
    out: str | PathLike[str] | None = None,
    progress: Callable[[int], object] | None = None,
    start: Position | None = None,
    boards: Iterable[Board | Puzzle | Game] | None = None,
    record: bool = False,
    patience: int = PATIENCE,
    retries: int = 0,
    time_limit: float | None = None,
    redo_failed: bool = False,
) -> Report:
    """Play every strategy on the same boards, and report how each did and which is better.

    The figures are the same however the games are shared among workers. A game in which a
    strategy raises, abstains, stalls, moves illegally or runs out of time has *failed*. It counts
    as lost, and the report shows why.

    >>> from minesweeper import BEGINNER, load_strategy
    >>> agents = {name: load_strategy(name) for name in ("safest", "random")}
    >>> print(benchmark(agents, BEGINNER, games=20, seed=1).comparisons[0])
    Settled: safest beats random by ...

    Args:
        strategies: The players, by the names that the report should use.
        rules: The rules of every game. ``start`` and ``boards`` bring their own.
        games: How many games each strategy plays. With ``boards``, by default one on each.
        seed: A whole number from 0. Game *i* depends on this and *i* alone.
        workers: How many processes to start. By default all is played in this one. With an
            executor, how many of its workers to keep busy; by default all of a Dask client's, or
            else the number of cores here, and at least 8.
        executor: Runs the games, on threads, processes or a cluster. It may be a Dask ``Client``,
            and is left open.
        method: ``"weighted"`` narrows the intervals; see :doc:`/explanation/weighted-games`.
        dealer: Places the mines. Weighted games need :func:`uniform`.
        out: A file that stores each game as it comes. Games that it holds are not played again,
            provided that the same strategy played them.
        progress: Called with the number of games done: before play starts, and then often.
        start: Play on from this position, on layouts drawn uniformly from those that fit it.
        boards: Play these in order, all of one size and mine count. A board protects no first
            click, a puzzle begins at its start, and a game goes on from where it stands.
        record: Keep every game's moves: in ``out`` if there is one, or else in memory.
        patience: The wasted turns that stall a game, as in :func:`play`.
        retries: How many times in a row to ask again after an error or an illegal move.
        time_limit: The seconds, by the wall clock, after which a game ends as failed.
        redo_failed: Play the failed games in ``out`` again, and keep the new results.

    Raises:
        RulesError: If a setting is out of range, or two do not go together.
        ContradictionError: If no layout fits ``start``.
        TooComplexError: If ``start`` is too complex to draw layouts for.
        StrategyError: If a strategy cannot be sent to workers, or a worker dies.
        ConnectionError: If a cluster is lost or restarted.
        FormatError: If ``out`` is damaged, or is from other settings or another strategy of the
            same name. It is left as it was.
        BenchmarkInterrupted: On Ctrl-C. It is a :class:`KeyboardInterrupt` that holds a report.
    """
    given = settings.given_boards(boards)
    setup = Setup(
        strategies=settings.named(strategies),
        rules=settings.rules_in_force(rules, start, given),
        seed=checked_count("seed", seed, 0),
        method=method,
        dealer=dealer,
        start=start,
        boards=given,
        boards_digest=settings.boards_digest(given),
        patience=checked_count("patience", patience, 1),
        retries=checked_count("retries", retries, 0),
        time_limit=settings.checked_time_limit(time_limit),
        record=bool(record),
    )
    settings.check_setup(setup)
    if redo_failed and out is None:
        raise RulesError("only stored games can be played again: name their results file")
    ledger = Ledger(setup, settings.checked_games(games, setup), redo_failed)
    count = None if workers is None else checked_count("workers", workers, 1, 100_000)
    crew, tell = Workers(count, executor), progress or (lambda done: None)
    try:
        with ExitStack() as stack:
            if out is not None:
                stack.enter_context(ledger.resumed_from(out, crew))
            tell(ledger.done)
            for batch in stack.enter_context(closing(ledger.play_the_rest(crew))):
                with _uninterrupted():
                    ledger.add(batch)
                tell(ledger.done)
    except KeyboardInterrupt:
        raise BenchmarkInterrupted(ledger.report()) from None
    return ledger.report()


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
