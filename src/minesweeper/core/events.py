"""What a game tells its observers."""

from collections.abc import Callable

import attrs

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import Rules


@attrs.frozen(kw_only=True)
class Event:
    """Something that happened in a game. Ignore kinds that you do not know: more may come."""

    game_id: int = attrs.field(eq=False)
    """Tells apart the games of one process, for an observer that watches several."""
    seed: int | None
    """The game's seed, or None if it was given its board."""
    position: Position = attrs.field(repr=False)
    """What the player saw just after the event."""
    dealer: str | None = attrs.field(repr=False)
    """The name of the game's dealer, such as ``uniform``, or None if it was given its board."""
    redealer: str | None = attrs.field(repr=False)
    """The name of the game's redealer, such as ``forgiving``, or None if it has none."""
    lives: int = attrs.field(repr=False)
    """The lives that the game began with."""

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.position.rules

    @property
    def status(self) -> Status:
        """The status just after the event."""
        return self.position.status


@attrs.frozen(kw_only=True)
class GameStarted(Event):
    """Sent once, just ahead of the first move's event, with the position before that move."""


@attrs.frozen(kw_only=True)
class MoveMade(Event):
    """A move changed the position. Harmless moves send nothing."""

    move: Move
    """The move, with its reason and risk."""
    opened: tuple[Cell, ...]
    """The safe cells that it opened."""


@attrs.frozen(kw_only=True)
class BoardRedealt(Event):
    """The redealer moved the mines. Sent just ahead of the move's event."""

    cell: Cell
    """The cell of the reveal or the chord."""
    spared: bool
    """Whether the move would have hit a mine, and now does not."""


@attrs.frozen(kw_only=True)
class LifeLost(Event):
    """A mine was hit, in a game with several lives. Sent just after the move's event."""

    cell: Cell
    """Where the mine is."""
    lives_left: int
    """The lives that remain. At 0 the game is lost."""


@attrs.frozen(kw_only=True)
class MoveUndone(Event):
    """A move was taken back."""

    move: Move
    """The move that no longer stands."""


@attrs.frozen(kw_only=True)
class GameEnded(Event):
    """The game was won or lost."""

    board: Board = attrs.field(repr=False)
    """Where the mines were."""


Observer = Callable[[Event], object]
