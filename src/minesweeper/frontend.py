"""What every front end needs: the meaning of a click, one agent move, odds to draw and a clock."""

from collections.abc import Callable, Mapping
from random import Random
from time import monotonic

import attrs

from minesweeper.analysis.odds import shown_odds
from minesweeper.core.events import Event, MoveMade, MoveUndone
from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status, check_position
from minesweeper.core.rules import whole_number
from minesweeper.playing import PATIENCE, check_batch, strategy_rng
from minesweeper.strategies.protocol import Strategy, check_callable, fresh


def move_for_click(position: Position, cell: Cell, *, flag: bool = False) -> Move:
    """Return the move that a click means.

    A number chords. A hidden cell opens, or with ``flag`` its flag is put on or taken off.

    >>> from minesweeper import BEGINNER, Position, move_for_click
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

    >>> from minesweeper import BEGINNER, Autopilot, Game, Safest
    >>> game, pilot = Game(BEGINNER, seed=1), Autopilot(Safest())
    >>> while move := pilot.next_move(game.position):
    ...     _ = game.apply(move)
    >>> game.status
    <Status.WON: 'won'>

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
            move = next((move for move in moves if position.targets(move)), None)
            if move or not moves:
                return move
        return None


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

    >>> from minesweeper import Position, overlay
    >>> overlay(Position.from_grid(["11", "??"], mines=1, hidden="?"))
    Overlay(odds={(1, 0): 0.5, (1, 1): 0.5}, exact=True)

    Raises:
        ContradictionError: If no layout fits the position.
    """
    check_position(position)
    odds, exact = shown_odds(position)
    return Overlay(dict(odds), exact)


class Stopwatch:
    """An observer that times one game, from its first reveal to its end.

    It runs on when the last move is undone, and goes back to zero when the first reveal is.

    >>> from minesweeper import EXPERT, Game, Stopwatch
    >>> watch = Stopwatch()
    >>> _ = Game(EXPERT, seed=1, observers=[watch]).reveal((3, 3))
    >>> watch.running, watch.times
    (True, (0.0,))

    Args:
        clock: Returns the time in seconds.
    """

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._banked = 0.0
        self._since: float | None = None
        self._times: list[float] = []

    @property
    def running(self) -> bool:
        """Whether time is being counted."""
        return self._since is not None

    @property
    def seconds(self) -> float:
        """The time played so far."""
        return self._banked + (0.0 if self._since is None else self._clock() - self._since)

    @property
    def times(self) -> tuple[float, ...]:
        """The time at each move that it saw and that still stands, for ``formats.save_game``."""
        return tuple(self._times)

    def __call__(self, event: Event, /) -> None:
        """Start, stop or reset, as the event's position asks."""
        started = event.position.started
        self._banked = self.seconds if started else 0.0
        self._since = self._clock() if started and event.status is Status.PLAYING else None
        if isinstance(event, MoveMade):
            self._times.append(self._banked)
        elif isinstance(event, MoveUndone):
            del self._times[-1:]
