"""Playing one game of a benchmark, plain or weighted, and saying how it ended."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path
from random import Random
from threading import Thread
from typing import Any

import attrs

from minesweeper.analysis import Analysis, analyze
from minesweeper.analysis.clues import SAFE, first_step, settle
from minesweeper.analysis.indexed_odds import count_layouts
from minesweeper.benchmarking.experiment import (
    Ending,
    Record,
    Setup,
    Task,
    game_seed,
    new_game,
    trace_of,
)
from minesweeper.coach.grades import Judge, Verdict
from minesweeper.core import Action, Board, Cell, Game, Move, Position, Status
from minesweeper.core.game import engine_of
from minesweeper.core.grid import find_all
from minesweeper.core.move import targets
from minesweeper.efficiency import three_bv_from
from minesweeper.errors import IllegalMoveError, RulesError, TooComplexError
from minesweeper.playing import ErrorCounts, Stop, strategy_rng, take_turns
from minesweeper.strategies.protocol import Strategy, fresh

# A reveal is played for real above this risk, or once the game's weight is below this floor.
# Both bound the work of a game. They cost a little variance, and no bias.
MAX_WEIGHED_RISK = 0.9
MIN_WEIGHT = 0.001

MAX_ERROR_LENGTH = 4_000
_FRAMES_SHOWN = 8
_OUR_FOLDER = Path(__file__).parent
_REVEAL, _CHORD = Action.REVEAL, Action.CHORD

# Where there are no threads, as under Pyodide, the wall clock is the nearest thing.
cpu_seconds: Callable[[], float] = getattr(time, "thread_time", time.perf_counter)

_CAUSES = {
    Verdict.PROVABLE_MINE: Ending.PROVABLE_MINE,
    Verdict.NEEDLESS_GUESS: Ending.NEEDLESS_GUESS,
    Verdict.WORSE_ODDS: Ending.WORSE_ODDS,
    Verdict.NECESSARY_GUESS: Ending.BAD_LUCK,
}
_UNFINISHED = {
    Stop.ABSTAINED: (Ending.ABSTAINED, "the strategy returned no moves"),
    Stop.STALLED: (Ending.STALLED, "the strategy kept moving, but opened no cell"),
}


def record_game(setup: Setup, name: str, task: Task) -> Record:
    """Play one game of a benchmark. A fault of the strategy is recorded, not raised."""
    referee = Referee(setup, task)
    try:
        return referee.run(setup.strategies[name], guarded=True)
    except _StrategyRaised as raised:
        return referee.close(Ending.RAISED, str(raised))
    except IllegalMoveError as error:
        return referee.close(Ending.ILLEGAL_MOVE, f"IllegalMoveError: {error}")


class Referee:
    """Makes a strategy's moves, counts its guesses and, in a weighted game, spares it the mines."""

    def __init__(self, setup: Setup, task: Task) -> None:
        self.game = new_game(setup, task, self.weighted if setup.method == "weighted" else None)
        self._engine = engine_of(self.game)
        self._setup, self._seed = setup, game_seed(setup.seed, task.number)
        self._weight, self._errors = 1.0, ErrorCounts()
        self._guesses = self._stated_guesses = 0
        self._prover = Prover(self.game)
        self._first_mine: Record | None = None
        self._deadline = None if setup.time_limit is None else Deadline(setup.time_limit)
        self._clock = cpu_seconds()

    def run(self, strategy: Strategy, *, guarded: bool = False) -> Record:
        """Play the game, with the same ``rng`` as :func:`play` gives. Errors are raised."""
        call = partial(_call_strategy, guarded)
        if self._deadline:
            call = partial(self._deadline.call, call)

        def ask(position: Position, rng: Random) -> Any:
            self._prover.start_turn(position)
            return call(player, position, rng)

        try:
            player = call(fresh, strategy)
            stop = take_turns(
                self.game,
                ask,
                strategy_rng(self._seed),
                self._make,
                patience=self._setup.patience,
                retries=self._setup.retries,
                errors=self._errors,
            )
        except OutOfTime as late:
            return self.close(Ending.TIMED_OUT, str(late))
        if stop is not Stop.GAME_OVER:
            return self.close(*_UNFINISHED[stop])
        return self.close(Ending.WON if self.game.status is Status.WON else None)

    def close(self, ending: Ending | None, error: str = "") -> Record:
        """Return the game's record. No ending means that the last move hit a mine."""
        score = self._weight if ending is Ending.WON else 0.0
        error = error[-MAX_ERROR_LENGTH:]
        if self._first_mine is None:
            return self._record(self.game, self._seconds(), ending, score, error)
        whole = trace_of(self.game, record=self._setup.record)
        return attrs.evolve(self._first_mine, score=score, error=error, weighted_trace=whole)

    def _record(
        self, game: Game, seconds: float, ending: Ending | None, score: float, error: str
    ) -> Record:
        if ending is None:
            before = game.copy()
            move = before.undo()
            ending = cause_of_loss(before.position, move)
        engine, rules, errors = engine_of(game), game.rules, self._errors
        moves, safe_cells = len(engine.steps), rules.rows * rules.cols - rules.mines
        start, board, won = game.start, game.board, ending is Ending.WON
        three_bv = None
        if board is not None:  # What was open at the start came free.
            three_bv = three_bv_from(board, start, start)[0] if start.started else board.three_bv
        return Record(
            score=score,
            ending=ending,
            guesses=self._guesses,
            seconds=round(seconds + (self._deadline.cpu_seconds if self._deadline else 0), 6),
            error=error,
            moves=moves,
            wasted=errors.wasted,
            retries=errors.retries,
            cleared=round(engine.open_count / max(safe_cells, 1), 6),
            three_bv=three_bv,
            efficiency=three_bv / (moves + errors.wasted) if won and three_bv else None,
            trace=trace_of(game, record=self._setup.record),
            stated_guesses=self._stated_guesses,
        )

    def _seconds(self) -> float:
        return cpu_seconds() - self._clock

    def _make(self, move: Move) -> None:
        is_guess = False
        if isinstance(move, Move) and (move.risk or self._prover.may_be_guess(move)):
            self._move, self._paused_at = move, self._seconds()
            is_guess = bool(self._prover.unproven(move))
            self._guesses += is_guess
            is_stated = (
                self._prover.cells_at_risk(move) if move.risk else is_guess and move.risk is None
            )
            self._stated_guesses += bool(is_stated)
            self._clock = cpu_seconds() - self._paused_at  # The referee's time is not the player's.
        self._engine.make(move, redeal=is_guess and move.action is _REVEAL)

    def weighted(self, position: Position, board: Board, cell: Cell, rng: Random) -> Board:
        """As the redealer, multiply the weight by the chance that a guess is safe, and make it so.

        Whether a guess is weighed or played for real must never depend on where the mines are.
        """
        odds = None
        with suppress(TooComplexError):
            odds = analyze(position) if self._weight >= MIN_WEIGHT else None
        if odds is not None and (risk := odds.probability(cell)) <= MAX_WEIGHED_RISK:
            self._weight *= 1 - risk
            if board.is_mine(cell):
                if self._first_mine is None:  # Here the plain game on this seed ends.
                    plain = self.game.copy()
                    engine_of(plain).make(self._move, redeal=False)
                    self._first_mine = self._record(plain, self._paused_at, None, 0.0, "")
                    # A stream of its own, by which a seed gives the same game in every release.
                    self._redraws = Random(f"redraws {self._seed}")
                mines = redraw(odds, board.mines, cell, self._redraws)
                board = Board(rows=board.rows, cols=board.cols, mines=mines)
        self._clock = cpu_seconds() - self._paused_at
        return board


def redraw(odds: Analysis, old: frozenset[Cell], spared: Cell, rng: Random) -> frozenset[Cell]:
    """Return a uniform layout that looks the same and has no mine on the spared cell.

    The cells that touch no number keep their old mines, give or take a few to make up the total.
    So does any other component whose new mines would be as many. Nothing has been learnt of those
    mines, so they are as uniform as new ones. And two strategies that part ways still face much
    the same board, which keeps their comparison sharp.
    """
    new = odds.sample(rng)
    while spared in new:
        new = odds.sample(rng)
    for cells in odds.components:
        if spared not in cells and len(cells & old) == len(cells & new):
            new = new - cells | old & cells
    unseen = odds.interior - {spared}
    kept, wanted = sorted(unseen & old), len(unseen & new)
    if len(kept) > wanted:
        kept = rng.sample(kept, wanted)
    else:
        kept += rng.sample(sorted(unseen - old), wanted - len(kept))
    return (new - unseen).union(kept)


class Prover:
    """Tells a game's guesses from its certain moves, by the position and not by a stated risk."""

    def __init__(self, game: Game) -> None:
        self._engine = engine_of(game)
        self._safes: set[Cell] = set()  # Once safe, always safe, so each is proved only once.
        self._shown, self._opened = game.position, -1

    def start_turn(self, position: Position) -> None:
        """Note what the player is shown. What the player works out from that is cached for us."""
        self._shown, self._opened = position, self._engine.open_count

    def may_be_guess(self, move: Move) -> bool:
        """Return whether a move needs a proof. This quick test spares most certain moves one."""
        return move.action is _CHORD or (move.action is _REVEAL and move.cell not in self._safes)

    def cells_at_risk(self, move: Move) -> list[Cell]:
        """Return the cells that a move would open, unless it is a protected first click."""
        engine = self._engine
        if move.action not in (_REVEAL, _CHORD):
            return []
        grid = engine.grid
        found = targets(move.action, grid.index(move.cell), engine.view, grid.around)
        is_protected = engine.board is None and engine.rules.protected(move.cell)
        return [] if is_protected else [grid.cells[index] for index in found]

    def unproven(self, move: Move) -> set[Cell]:
        """Return the cells that the next move would open, and that are not provably safe."""
        cells, names = set(self.cells_at_risk(move)), self._engine.grid.cells
        searches = self._safe_indexes()
        while cells - self._safes and (found := next(searches, None)) is not None:
            self._safes.update([names[index] for index in found])
        return cells - self._safes

    def _safe_indexes(self) -> Iterator[list[int]]:
        """Yield the safe cells that one number shows, then two, and then a full count."""
        position = self._shown
        if self._opened >= 0:
            boards = first_step(position)
            yield boards.indexes(boards.safes)
            yield find_all(settle(position).marks, SAFE)
        if self._opened != self._engine.open_count:
            position = self._engine.position()
            yield find_all(settle(position).marks, SAFE)
        with suppress(TooComplexError):
            yield count_layouts(position).certain(SAFE)


@lru_cache(maxsize=32)  # Games from one position often end on their first move.
def cause_of_loss(position: Position, move: Move) -> Ending:
    """Say why a move that hit a mine lost the game."""
    judgement = Judge(advises=False)(position, move)
    if not judgement.exact and judgement.verdict in (Verdict.WORSE_ODDS, Verdict.NECESSARY_GUESS):
        return Ending.UNJUDGED
    return _CAUSES[judgement.verdict]


class _StrategyRaised(Exception):
    """Carries the traceback of a strategy's own error, as text."""


def _call_strategy(guarded: bool, function: Callable[..., Any], *arguments: object) -> Any:
    """Call a strategy. A guard marks its errors, so that it is not blamed for the dealer's."""
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        if not guarded:
            raise
        below_guard = error.__traceback__ and error.__traceback__.tb_next
        lines = traceback.format_exception(type(error), error, below_guard)
        raise _StrategyRaised("".join(lines).rstrip()) from None


class OutOfTime(BaseException):
    """A game reached its time limit. It is no ``Exception``, so that nothing retries it."""


class Deadline:
    """The time limit of one game, which runs from now."""

    def __init__(self, seconds: float) -> None:
        self._limit, self._end = seconds, time.monotonic() + seconds
        self.cpu_seconds = 0.0
        """The CPU time of the calls, which the caller's own clock misses."""

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Make the call in a thread, which can be left behind even while it waits on a socket."""
        answer: Future[Any] = Future()

        def work() -> None:
            started = cpu_seconds()
            try:
                answer.set_result(function(*arguments))
            except BaseException as error:
                answer.set_exception(error)
            self.cpu_seconds += cpu_seconds() - started

        try:
            thread = Thread(target=copy_context().run, args=[work], daemon=True)
            thread.start()
        except RuntimeError as error:
            raise RulesError(f"a time limit needs a thread ({error}): leave it out") from error
        try:
            # In short spells, since on Windows Ctrl-C cannot break a wait.
            while thread.is_alive() and (left := self._end - time.monotonic()) > 0:
                thread.join(min(left, 1))
            if thread.is_alive() or time.monotonic() > self._end:
                place = stack_of(thread.ident or 0)
                raise OutOfTime(
                    f"{time_limit_error(self._limit)}{place and ', at:'}\n{place}".rstrip()
                )
        finally:
            _stop(thread)
        return answer.result()


def time_limit_error(seconds: float | None) -> str:
    """Return the error of a game that timed out."""
    return f"the game passed its time limit of {seconds:g} s"


def _stop(thread: Thread) -> None:
    """Have a thread exit at its next line of Python, so that an endless loop frees the CPU."""
    if thread.is_alive():
        with suppress(ImportError, AttributeError):  # Only CPython can.
            from ctypes import c_ulong, py_object, pythonapi

            pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread.ident or 0), py_object(SystemExit))
        thread.join(0.1)


def stack_of(thread: int) -> str:
    """Return the innermost lines that a thread is running, short of the benchmark's own."""
    frame = sys._current_frames().get(thread)
    frames = traceback.extract_stack(frame, _FRAMES_SHOWN) if frame else []
    theirs = takewhile(lambda line: Path(line.filename).parent != _OUR_FOLDER, reversed(frames))
    return "".join(traceback.format_list(list(theirs)[::-1]))
