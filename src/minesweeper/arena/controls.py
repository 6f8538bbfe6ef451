"""What every front end needs: the meaning of a click, one agent move, odds to show, a clock."""

from collections.abc import Callable, Mapping
from random import Random
from time import monotonic

import attrs

from minesweeper.analysis.estimate import estimate
from minesweeper.analysis.odds import analyze
from minesweeper.arena.play import PATIENCE, check_batch, check_callable, strategy_rng
from minesweeper.core.events import Event
from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import FirstClick, whole_number
from minesweeper.errors import IllegalMoveError, TooComplexError
from minesweeper.strategies.protocol import Strategy, fresh


def move_for_click(position: Position, cell: Cell, *, flag: bool = False) -> Move:
    """Return the move that a click means.

    A number chords. A hidden cell opens, or with ``flag`` its flag is put on or taken off.

    >>> from minesweeper import BEGINNER
    >>> move_for_click(Position(BEGINNER, flags=[(0, 0)]), (0, 0), flag=True)
    Move.unflag((0, 0))

    Raises:
        IllegalMoveError: If the cell is off the board.
    """
    cell = as_cell(cell)
    if position.number(cell) is not None:
        return Move.chord(cell)
    if not flag:
        return Move.reveal(cell)
    return Move.unflag(cell) if cell in position.flags else Move.flag(cell)


class Autopilot:
    """A strategy taken one move at a time, so that a person can watch or play in between.

    It sees positions only, so it can think in another thread while the game stays in yours.

    Args:
        strategy: The player. If it has ``fresh()``, what that returns plays.
        seed: Seeds the strategy's ``rng``, as in :func:`play`. If there is none, one is drawn.
    """

    def __init__(self, strategy: Strategy, *, seed: int | None = None) -> None:
        check_callable(strategy)
        self._strategy = fresh(strategy)
        self._rng = Random() if seed is None else strategy_rng(whole_number(seed))

    def next_move(self, position: Position) -> Move | None:
        """Return the first of the strategy's moves that would change the position.

        The rest of its batch is dropped, since the position may be another by the next call.

        Returns:
            None if the game is over, or the strategy abstains or stalls.
        """
        if position.status is not Status.PLAYING:
            return None
        for _ in range(PATIENCE):
            moves = self._strategy(position, self._rng)
            check_batch(moves)
            move = next((move for move in moves if _changes(position, move)), None)
            if move or not moves:
                return move
        return None


def _changes(position: Position, move: Move) -> bool:
    if not isinstance(move, Move):
        raise IllegalMoveError(f"{move!r} is not a Move: use Move.reveal(cell), for example")
    number = position.number(move.cell)
    if move.action is Action.CHORD:
        around = position.hidden.intersection(position.rules.neighbors(move.cell))
        return len(around) > len(around & position.flags) == number
    return number is None and (move.cell in position.flags) == (move.action is Action.UNFLAG)


@attrs.frozen
class Overlay:
    """Odds to draw over a position."""

    odds: Mapping[Cell, float]
    """The chance of a mine under each hidden cell."""
    exact: bool
    """False if the position was too complex, so that the odds are an estimate."""


def overlay(position: Position) -> Overlay:
    """Return odds to show a player. Unlike :func:`analyze`, it never fails for complexity.

    There are no odds once the game is over, or while the first click is still protected.

    Raises:
        ContradictionError: If no layout fits the position.
    """
    protected = not position.started and position.rules.first_click is not FirstClick.UNPROTECTED
    if protected or position.status is not Status.PLAYING:
        return Overlay({}, exact=True)
    try:
        analysis = analyze(position)
    except TooComplexError:
        return Overlay(estimate(position), exact=False)
    return Overlay({cell: analysis.probability(cell) for cell in position.hidden}, exact=True)


class Stopwatch:
    """An observer that times one game, from its first reveal to its end.

    It runs on when the last move is undone, and goes back to zero when the first reveal is.

    Args:
        clock: Returns the time in seconds.
    """

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._banked = 0.0
        self._since: float | None = None

    @property
    def running(self) -> bool:
        """Whether time is being counted."""
        return self._since is not None

    @property
    def seconds(self) -> float:
        """The time played so far."""
        return self._banked + (0.0 if self._since is None else self._clock() - self._since)

    def __call__(self, event: Event, /) -> None:
        """Start, stop or reset, as the event's position asks."""
        started = event.position.started
        self._banked = self.seconds if started else 0.0
        self._since = self._clock() if started and event.status is Status.PLAYING else None
