"""Running a benchmark: checking its settings, and collecting its games in order."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from hashlib import sha256
from math import inf
from numbers import Real
from os import PathLike
from random import Random
from reprlib import repr as brief
from typing import Literal

import attrs

from minesweeper.analysis import analyze
from minesweeper.benchmarking.experiment import MAX_GAMES, Batch, GivenBoard, Round, Setup, Task
from minesweeper.benchmarking.report import Archive, Report, report_of
from minesweeper.benchmarking.resuming import ResultsFile, open_results
from minesweeper.benchmarking.statistics import Totals
from minesweeper.benchmarking.workers import Workers
from minesweeper.core import Board, Cell, Dealer, Game, Move, Position, Rules, Status, uniform
from minesweeper.core.grid import as_cell
from minesweeper.core.position import check_playing, check_position
from minesweeper.core.rules import checked_count
from minesweeper.errors import IllegalMoveError, RulesError
from minesweeper.playing import PATIENCE
from minesweeper.puzzles import Puzzle
from minesweeper.strategies import FirstOf, Lookahead, Strategy
from minesweeper.strategies.protocol import check_callable
from minesweeper.wording import plural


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
    executor: Executor | None = None,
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

    >>> from minesweeper import BEGINNER, benchmark, load_strategy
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
            but for a sample, which shows that the same strategy played them.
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
    if time_limit is not None and not (
        isinstance(time_limit, Real) and 0 < float(time_limit) < inf
    ):
        raise RulesError(f"a time limit is a number of seconds above 0, not {time_limit!r}")
    given = _given_boards(boards)
    layouts = "".join(f"{one.start} {one.board} " for one in given)
    setup = Setup(
        strategies=_checked_strategies(strategies),
        rules=_effective_rules(rules, start, given),
        seed=checked_count("seed", seed, 0),
        method=method,
        dealer=dealer,
        start=start,
        boards=given,
        boards_digest=sha256(layouts.encode()).hexdigest()[:16] if given else None,
        patience=checked_count("patience", patience, 1),
        retries=checked_count("retries", retries, 0),
        time_limit=None if time_limit is None else float(time_limit),
        record=bool(record),
    )
    _check_setup(setup)
    if redo_failed and out is None:
        raise RulesError("only stored games can be played again: name their results file")
    if games is None and not given:
        raise TypeError("say how many games to play, as in games=1000")
    games = (
        len(given) if games is None else checked_count("games", games, 1, len(given) or MAX_GAMES)
    )
    workers = None if workers is None else checked_count("workers", workers, 1, 100_000)
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise TypeError(f"executor takes an Executor or a Dask Client, not {executor!r}")
    collector, show = Collector(setup, games, redo_failed), progress or (lambda done: None)
    try:
        with ExitStack() as stack:
            file = None if out is None else stack.enter_context(open_results(out, setup))
            pool = Workers(file.setup if file else setup, games, workers, executor)
            stack.callback(pool.close)
            if file is not None:
                file.check_players(pool, redo_failed)
                collector.resume(file)
            show(collector.done)
            batches = pool.play(collector.tasks(), games - collector.done)
            for batch in stack.enter_context(closing(batches)):
                with _uninterrupted():
                    collector.add(batch)
                show(collector.done)
    except KeyboardInterrupt:
        raise BenchmarkInterrupted(collector.report()) from None
    return collector.report()


def play_out(
    position: Position,
    cells: Iterable[Cell],
    *,
    games: int,
    strategy: Strategy | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Measure what each of several cells wins, by opening it and playing to the end.

    Every cell is tried on the same layouts, drawn uniformly from those that fit, in weighted games.
    The report has a row for each cell, named ``str(cell)``, and compares each pair.

    >>> from minesweeper import Position, play_out
    >>> position = Position.from_grid(["?1?1???"], mines=2, hidden="?")
    >>> report = play_out(position, [(0, 2), (0, 4)], games=50)
    >>> f"{report.strategies['(0, 2)'].win_rate:.0%}"
    '33%'

    Args:
        position: What the player sees.
        cells: The hidden cells to compare. A flag on one is taken off.
        games: How many games to play from each cell.
        strategy: Makes every later move. By default it is ``lookahead``.
        seed: Picks the layouts.
        workers: How many processes to start, as in :func:`benchmark`.
        progress: Called with the number of games done, as in :func:`benchmark`.

    Raises:
        IllegalMoveError: If a cell is open, a known mine or off the board, or the game is over.
        ContradictionError: If no layout fits.
        TooComplexError: If the position is too complex to draw layouts for.
    """
    check_position(position)
    check_playing(position)
    strategy = Lookahead() if strategy is None else strategy
    players = {}
    for cell in map(as_cell, cells):
        if position.number(cell) is not None or position.is_known_mine(cell):
            raise IllegalMoveError(f"{cell} is already on show: name hidden cells to play out")
        players[str(cell)] = FirstOf(partial(_open_first, cell), strategy)
    if not players:
        raise RulesError("name at least one cell to play out")
    return benchmark(
        players,
        start=position,
        games=games,
        seed=seed,
        workers=workers,
        method="weighted",
        progress=progress,
    )


def _open_first(cell: Cell, position: Position, rng: Random) -> list[Move]:
    is_open = position.number(cell) is not None
    return [] if is_open else position.unflag_first([Move.reveal(cell, reason="to play it out")])


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends, so that no game is only partly counted."""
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


class Collector:
    """Merges stored games and new ones into the totals, in order."""

    def __init__(self, setup: Setup, games: int, redo_failed: bool) -> None:
        self.done = 0
        """How many games need no more play."""
        self._setup, self._games, self._redo_failed = setup, games, redo_failed
        self._totals, self._archive = Totals(setup), Archive(setup)
        self._file: ResultsFile | None = None

    def resume(self, file: ResultsFile) -> None:
        """Take in the games of a results file, and store new ones there."""
        self._file, self._setup = file, file.setup
        stored = range(min(file.stored.longest, self._games))
        self.done = sum(not self._still_to_play(number) for number in stored)
        self._catch_up()

    def tasks(self) -> Iterator[Task]:
        """Yield the games that are not stored."""
        for number in range(self._totals.games, self._games):
            if names := self._still_to_play(number):
                yield self._setup.task(number, names)

    def add(self, batch: Batch) -> None:
        """Store and count the next games that were played."""
        earlier = {number: self._stored(number) for number in batch}
        for number, played in batch.items():
            for name in played.keys() & earlier[number].keys():
                played[name] = attrs.evolve(played[name], redone=earlier[number][name].redone + 1)
        if self._file is not None:
            self._file.append(batch)
        for number, played in batch.items():
            if self._file is None:
                self._archive.add(played)
            self._totals.add(earlier[number] | played)
            self._catch_up()
        self.done += len(batch)

    def report(self) -> Report:
        """Return the report of the games so far."""
        in_file = self._file and Archive(self._setup, self._file.snapshot().rounds)
        return report_of(self._totals, in_file or self._archive)

    def _still_to_play(self, number: int) -> tuple[str, ...]:
        if self._file is None:
            return tuple(self._setup.strategies)
        stored = self._file.stored
        return tuple(
            name
            for name in self._setup.strategies
            if number >= stored.count(name) or (self._redo_failed and stored.failed[name][number])
        )

    def _stored(self, number: int) -> Round:
        return {} if self._file is None else self._file.stored.round(number)

    def _catch_up(self) -> None:
        """Count the stored games up to the next one that has to be played."""
        while self._totals.games < self._games and not self._still_to_play(self._totals.games):
            self._totals.add(self._stored(self._totals.games))


def _checked_strategies(strategies: Mapping[str, Strategy]) -> dict[str, Strategy]:
    """Return a copy of the mapping, which must give at least one strategy by name."""
    if not isinstance(strategies, Mapping) or not all(isinstance(key, str) for key in strategies):
        raise TypeError('give the strategies by name, as in {"mine": strategy}')
    if not strategies:
        raise RulesError("a benchmark needs at least one strategy")
    for strategy in strategies.values():
        check_callable(strategy)
    return dict(strategies)


def _given_boards(boards: Iterable[Board | Puzzle | Game] | None) -> tuple[GivenBoard, ...]:
    """Return a fixed list of boards, each with its start."""
    if boards is None:
        return ()
    if not isinstance(boards, Iterable):
        raise TypeError(f"boards takes a list, such as [board], not {type(boards).__name__}")
    given = tuple(_given(item, place) for place, item in enumerate(boards))
    if not given:
        raise RulesError("the list of boards is empty")
    return given


def _given(item: object, place: int) -> GivenBoard:
    if isinstance(item, Board):
        item = Game.from_board(item)
    elif isinstance(item, Puzzle):
        item = item.game()
    elif not isinstance(item, Game):
        raise TypeError(f"board {place} must be a Board, a Puzzle or a Game, not {brief(item)}")
    elif item.status is not Status.PLAYING:
        raise RulesError(f"board {place} is a game that is {item.status.value}: give its .board")
    if item.board is None:
        raise RulesError(f"board {place} has no mines yet: make that game's first move")
    return GivenBoard(item.position, item.board)


def _effective_rules(
    rules: Rules | None, start: Position | None, boards: tuple[GivenBoard, ...]
) -> Rules:
    """Return the rules, which a start or the boards bring with them."""
    if not isinstance(rules, Rules) and (rules is not None or (start is None and not boards)):
        raise TypeError(f"a benchmark needs Rules, such as EXPERT, not {rules!r}")
    if start is not None and boards:
        raise RulesError("give start or boards, not both: a Game among the boards has its start")
    if start is not None:
        check_position(start)
        _check_same_size("the start", start.rules, rules or start.rules)
        if rules not in (None, start.rules) and not start.started:
            raise RulesError(f"the start has {start.rules}, but the rules are {rules}")
        return start.rules
    if not boards:
        assert rules is not None
        return rules
    for place, given in enumerate(boards):
        _check_same_size(f"board {place}", given.start.rules, rules or boards[0].start.rules)
    return attrs.evolve(boards[0].start.rules, first_click="unprotected")


def _check_same_size(label: str, found: Rules, wanted: Rules) -> None:
    def size(rules: Rules) -> str:
        return f"{rules.rows}x{rules.cols} with {plural(rules.mines, 'mine')}"

    if size(found) != size(wanted):
        raise RulesError(f"{label} is {size(found)}, but this benchmark is of {size(wanted)}")


def _check_setup(setup: Setup) -> None:
    """Refuse settings that do not go together."""
    if setup.method not in ("plain", "weighted"):
        raise RulesError(f"a method is plain or weighted, not {setup.method!r}")
    if setup.method == "weighted" and (setup.dealer is not uniform or setup.boards):
        raise RulesError(
            "weighted games need the uniform dealer, as their weights assume that every layout "
            "is equally likely: use the plain method"
        )
    if setup.dealer is not uniform and (setup.boards or (setup.start and setup.start.started)):
        raise RulesError("a dealer has nothing to deal with a start or boards: leave it out")
    Game(setup.rules, seed=0, dealer=setup.dealer)  # It refuses what is no dealer.
    if setup.start is not None:
        if setup.start.status is not Status.PLAYING:
            raise RulesError(f"the start is already {setup.start.status.value}")
        analyze(setup.start)  # It refuses a position that no layout fits.
