"""Playing one game of a benchmark, plain or weighted, and saying how it ended."""

import traceback
from collections.abc import Sequence
from random import Random

import attrs

from minesweeper.analysis.indexed_odds import certain
from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.benchmarking.experiment import (
    Ending,
    Record,
    Setup,
    Task,
    game_seed,
    new_game,
    trace_of,
)
from minesweeper.benchmarking.time_limit import Deadline, OutOfTime, cpu_seconds
from minesweeper.coach.grades import Verdict, judge
from minesweeper.core.board import Board
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import Cell
from minesweeper.core.move import Action, Move, targets
from minesweeper.core.position import Position, Status
from minesweeper.efficiency import three_bv_from
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.playing import ErrorCounts, Stop, strategy_rng, take_turns
from minesweeper.strategies.protocol import Strategy, fresh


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


# A reveal is played for real above this risk, or once the game's weight is below this floor.
# Both bound the work of a game. They cost a little variance, and no bias.
MAX_WEIGHED_RISK = 0.9
MIN_WEIGHT = 0.001

MAX_ERROR_LENGTH = 4_000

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
        return referee.run(_Guarded(setup.strategies[name]))
    except _StrategyRaised as raised:
        return referee.close(Ending.RAISED, str(raised))
    except IllegalMoveError as error:
        return referee.close(Ending.ILLEGAL_MOVE, f"IllegalMoveError: {error}")


class Referee:
    """Makes a strategy's moves, counts its guesses and, in a weighted game, spares it the mines.

    Whether a reveal is weighed or played for real must never depend on where the mines are.
    """

    def __init__(self, setup: Setup, task: Task) -> None:
        self.game = new_game(setup, task)
        self._engine = engine_of(self.game)
        self._setup, self._seed = setup, game_seed(setup.seed, task.number)
        self._weight = 1.0
        self._guesses, self._errors = 0, ErrorCounts()
        self._proven: set[Cell] = set()  # Once safe, always safe, so each is proved only once.
        self._redraws: Random | None = None
        self._first_mine: Record | None = None
        self._deadline = None if setup.time_limit is None else Deadline(setup.time_limit)
        self._clock = cpu_seconds()

    def run(self, strategy: Strategy) -> Record:
        """Play the game, with the same ``rng`` as :func:`play` gives. Errors are raised."""
        try:
            stop = take_turns(
                self.game,
                self._deadline.binding(strategy) if self._deadline else fresh(strategy),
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
        three_bv, won = _three_bv(game), ending is Ending.WON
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
        )

    def _seconds(self) -> float:
        return cpu_seconds() - self._clock

    def _make(self, move: Move) -> None:
        # A move that claims to be safe is taken at its word: if it lies, it loses for real.
        if isinstance(move, Move) and move.risk != 0 and (cells := self._at_stake(move)):
            seconds = self._seconds()
            if move.risk is not None or not self._provably_safe(cells):
                self._guesses += 1
                if self._setup.method == "weighted" and move.action is Action.REVEAL:
                    self._weigh(move, seconds)
            self._clock = cpu_seconds() - seconds  # The referee's time is not the strategy's.
        self._engine.make(move)

    def _at_stake(self, move: Move) -> list[Cell]:
        """Return the cells that a move would open, less those that are known to be safe."""
        engine = self._engine
        if move.action in (Action.FLAG, Action.UNFLAG):
            return []
        if engine.board is None and engine.rules.protected(move.cell):
            return []
        grid = engine.grid
        found = targets(move.action, grid.index(move.cell), engine.view, grid.around)
        return [cell for index in found if (cell := grid.cells[index]) not in self._proven]

    def _provably_safe(self, cells: list[Cell]) -> bool:
        position = self.game.position
        safes, _ = certain(position)
        self._proven.update(safes)
        if safes and not self._proven.issuperset(cells) and (odds := _exact_odds(position)):
            self._proven.update(odds.safes)
        return self._proven.issuperset(cells)

    def _weigh(self, move: Move, seconds: float) -> None:
        """Pay for a reveal with its chance of being safe, and see to it that it is."""
        game, position = self.game, self.game.position
        odds = _exact_odds(position) if self._weight >= MIN_WEIGHT else None
        if odds is None or (risk := odds.probability(move.cell)) > MAX_WEIGHED_RISK:
            return
        self._weight *= 1 - risk
        board = game.board or self._engine.deal(move.cell)
        if board.is_mine(move.cell):
            if self._redraws is None:  # Here the plain game on this seed ends.
                self._redraws = Random(f"redraws {self._seed}")
                plain = game.copy()
                plain.apply(move)
                self._first_mine = self._record(plain, seconds, None, 0.0, "")
            mines = redraw(odds, board.mines, move.cell, self._redraws)
            self._engine.lay(Board(rows=board.rows, cols=board.cols, mines=mines))


def _three_bv(game: Game) -> int | None:
    """Return the 3BV that the strategy had to clear. What was open at the start came free."""
    if game.board is None:
        return None
    start = game.start
    return three_bv_from(game.board, start, start)[0] if start.started else game.board.three_bv


def _exact_odds(position: Position) -> Analysis | None:
    try:
        return analyze(position)
    except TooComplexError:
        return None


def cause_of_loss(position: Position, move: Move) -> Ending:
    """Say why a move that hit a mine lost the game."""
    judgement = judge(position, move)
    if not judgement.exact and judgement.verdict in (Verdict.WORSE_ODDS, Verdict.NECESSARY_GUESS):
        return Ending.UNJUDGED
    return _CAUSES[judgement.verdict]


class _StrategyRaised(Exception):
    """Carries the traceback of a strategy's own error, as text."""

    @classmethod
    def of(cls, error: BaseException) -> "_StrategyRaised":
        below_guard = error.__traceback__ and error.__traceback__.tb_next
        return cls("".join(traceback.format_exception(type(error), error, below_guard)).rstrip())


@attrs.frozen
class _Guarded:
    """Marks a strategy's errors, so that it is not blamed for those of the dealer."""

    strategy: Strategy

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        try:
            return self.strategy(position, rng)
        except (Exception, SystemExit) as error:
            raise _StrategyRaised.of(error) from None

    def fresh(self) -> "_Guarded":
        try:
            return _Guarded(fresh(self.strategy))
        except (Exception, SystemExit) as error:
            raise _StrategyRaised.of(error) from None
