"""What every front end needs: the meaning of a click, one agent move, odds to draw and a clock."""

from collections.abc import Callable, Iterable, Mapping
from random import Random
from time import monotonic

import attrs

from minesweeper.analysis.odds import shown_odds
from minesweeper.core.events import Event, GameStarted, MoveMade, MoveUndone
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status, check_position
from minesweeper.core.rules import whole_number
from minesweeper.errors import RulesError
from minesweeper.playing import PATIENCE, check_batch, strategy_rng
from minesweeper.strategies.protocol import Strategy, check_callable, fresh
from minesweeper.wording import plural


def move_for_click(
    position: Position, cell: Cell, *, flag: bool = False, always_chord: bool = False
) -> Move:
    """Return the move that a click means.

    A click opens a hidden cell, and chords on a number. A right click never opens a cell: on a
    number, it gives a move that changes nothing.

    >>> from minesweeper import BEGINNER, Position, move_for_click
    >>> move_for_click(Position(BEGINNER, flags=[(0, 0)]), (0, 0), flag=True)
    Move.unflag((0, 0))

    Args:
        position: What the player saw when they clicked.
        cell: The cell that was clicked.
        flag: Whether it is a right click, which puts a flag on or takes it off.
        always_chord: Chord on a number even with ``flag``, as a touchscreen's flag mode does.

    Raises:
        IllegalMoveError: If the cell is off the board.
    """
    cell = as_cell(cell)
    if position.number(cell) is not None and (always_chord or not flag):
        return Move.chord(cell)
    if not flag:
        return Move.reveal(cell)
    return Move.unflag(cell) if position.is_flagged(cell) else Move.flag(cell)


class Autopilot:
    """A strategy taken one move at a time, so that a person can watch or play in between.

    It sees positions only, so it can think in another thread while the game stays in yours. Your
    game need not have flags: if a flag is missing from the next position, it moves on.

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
        self._previous: Position | None = None
        self._missing_flags: set[Cell] = set()  # It gave these, and no position has shown them.

    def next_move(self, position: Position) -> Move | None:
        """Return the first of the strategy's moves that would change the position.

        The rest of its batch is dropped, since the position may be another by the next call.

        Returns:
            None if the game is over, or the strategy abstains or stalls.
        """
        check_position(position)
        if position.status is not Status.PLAYING:
            return None
        flagged = self._with_missing_flags(position)
        move = self._first_useful_move(flagged)
        if move is None:
            return None
        if move.action is Action.FLAG:
            self._missing_flags.add(move.cell)
        elif move.action is Action.UNFLAG:
            self._missing_flags.discard(move.cell)
        elif move.action is Action.CHORD and position.targets(move) != flagged.targets(move):
            # The chord relies on flags that the caller's game lacks.
            return attrs.evolve(move, action=Action.REVEAL, cell=flagged.targets(move)[0])
        return move

    def _with_missing_flags(self, position: Position) -> Position:
        """Return the position as the strategy expects it, with every flag that it has placed."""
        previous, self._previous = self._previous, position
        self._missing_flags -= position.flags
        if previous is None or not self._missing_flags:
            return position
        numbers = position.numbers()
        if previous.rules != position.rules or not previous.numbers().items() <= numbers.items():
            self._missing_flags.clear()  # This is another game, or a move was taken back.
        self._missing_flags &= position.hidden
        return Position(position.rules, numbers, flags=position.flags | self._missing_flags)

    def _first_useful_move(self, position: Position) -> Move | None:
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
    """An observer that times a game, from its first reveal to its end.

    It runs on when the last move is undone, and goes back to zero when the first reveal is. To
    time a game that already has moves, use :meth:`resume`.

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
        self._elapsed = 0.0
        self._running_since: float | None = None
        self._times: list[float | None] = []  # None stands for a move that nobody timed.

    @classmethod
    def resume(
        cls, game: Game, times: Iterable[float] | None, clock: Callable[[], float] = monotonic
    ) -> "Stopwatch":
        """Return a stopwatch that observes a game, and goes on from its stored times.

        >>> import io
        >>> from minesweeper import EXPERT, Game, Stopwatch
        >>> from minesweeper.formats import format_game, read_replay
        >>> game = Game(EXPERT, seed=1)
        >>> _ = game.reveal((3, 3)), game.flag((15, 29))
        >>> saved = read_replay(io.BytesIO(format_game(game, times=[0, 40]).encode()))
        >>> watch = Stopwatch.resume(saved.game, saved.times)
        >>> watch.running, int(watch.seconds)
        (True, 40)

        Args:
            game: The game, which may be new, under way or over.
            times: The time at each move of its history, or None if those moves were not timed.
            clock: Returns the time in seconds.

        Raises:
            RulesError: If there is not one time for each move.
        """
        watch, moves = cls(clock), len(game.history)
        watch._times = [None] * moves if times is None else [float(time) for time in times]
        if len(watch._times) != moves:
            raise RulesError(
                f"the game has {plural(moves, 'move')} but {plural(len(watch._times), 'time')}: "
                "give the times that were stored with it, or None"
            )
        if moves:
            watch._elapsed = watch._times[-1] or 0.0
            watch._follow(game.position)
        game.subscribe(watch)
        return watch

    @property
    def running(self) -> bool:
        """Whether time is being counted."""
        return self._running_since is not None

    @property
    def seconds(self) -> float:
        """The time played so far."""
        since = self._running_since
        return self._elapsed + (0.0 if since is None else self._clock() - since)

    @property
    def times(self) -> tuple[float, ...] | None:
        """The time at each move that still stands, for ``formats.save_game``.

        It is None if the game was resumed from moves that were not timed.
        """
        known = tuple(time for time in self._times if time is not None)
        return known if len(known) == len(self._times) else None

    def __call__(self, event: Event, /) -> None:
        """Start, stop or reset, as the event's position asks."""
        if isinstance(event, GameStarted):
            self._elapsed, self._running_since, self._times = 0.0, None, []
        elif isinstance(event, MoveMade):
            self._follow(event.position)
            self._times.append(self._elapsed)
        elif isinstance(event, MoveUndone):
            self._follow(event.position)
            del self._times[-1:]

    def _follow(self, position: Position) -> None:
        self._elapsed = self.seconds if position.started else 0.0
        is_in_play = position.started and position.status is Status.PLAYING
        self._running_since = self._clock() if is_in_play else None
