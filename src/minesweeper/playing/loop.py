"""Letting a strategy play a game."""

from collections.abc import Callable, Sequence
from enum import Enum
from random import Random
from reprlib import repr as brief

import attrs

from minesweeper.core.game import Game, engine_of
from minesweeper.core.move import Move
from minesweeper.core.position import Status
from minesweeper.core.rules import whole_number
from minesweeper.errors import IllegalMoveError
from minesweeper.strategies.protocol import Strategy, fresh

# Wasted turns allowed between one opened cell and the next. More forgives a longer queue of moves
# that a cascade overtook; fewer ends a real stall sooner.
PATIENCE = 200


class Stop(Enum):
    """Why :func:`play` returned."""

    GAME_OVER = "game over"
    """The game was won or lost."""
    ABSTAINED = "abstained"
    """The strategy returned no moves."""
    STALLED = "stalled"
    """The strategy kept moving, but opened nothing."""


@attrs.frozen
class Result:
    """How a strategy's game came out. The moves are in :attr:`Game.history`."""

    status: Status
    """The game's status, which is still ``PLAYING`` if the strategy abstained or stalled."""
    stop: Stop
    """Why play stopped."""

    @property
    def won(self) -> bool:
        """Whether the game was won."""
        return self.status is Status.WON

    def __str__(self) -> str:
        return str(self.status.value if self.stop is Stop.GAME_OVER else self.stop.value)


def play(game: Game, strategy: Strategy, *, seed: int | None = None) -> Result:
    """Let a strategy play a game, new or under way, until it ends or the strategy is stuck.

    >>> from minesweeper import Rules
    >>> def first_hidden(position, rng):
    ...     return [Move.reveal(min(position.hidden))]
    >>> print(play(Game(Rules(rows=3, cols=3, mines=0)), first_hidden))
    won

    Args:
        game: The game, which is changed in place.
        strategy: The player. If it has ``fresh()``, what that returns plays.
        seed: Seeds the strategy's ``rng``, a stream apart from the dealer's. By default it is the
            game's seed, or 0 if the game has none, so one seed repeats the whole game.

    Raises:
        IllegalMoveError: If the strategy returns anything but a sequence of moves on the board.
            This and the strategy's own errors leave the game as it was after the last good move.
    """
    if not isinstance(game, Game):
        raise TypeError(f"play needs a Game, such as Game(EXPERT), not {type(game).__name__}")
    check_callable(strategy)
    rng = strategy_rng((game.seed or 0) if seed is None else whole_number(seed))
    stop = take_turns(game, fresh(strategy), rng, engine_of(game).make)
    return Result(game.status, stop)


def check_callable(strategy: object) -> None:
    """Refuse the two usual stand-ins for a strategy: its name and its class."""
    if isinstance(strategy, type):
        raise TypeError(f"{strategy.__name__} is a class: pass {strategy.__name__}()")
    if not callable(strategy):
        raise TypeError(f"{brief(strategy)} is not a strategy; for a name, use load_strategy")


def strategy_rng(seed: int) -> Random:
    """Return a strategy's stream. A text seed is hashed, so it says nothing of the dealer's."""
    return Random(f"strategy {seed}")


def take_turns(game: Game, strategy: Strategy, rng: Random, make: Callable[[Move], object]) -> Stop:
    """Ask for moves and hand each to ``make``, until there is a reason to stop."""
    engine, playing = engine_of(game), Status.PLAYING
    opened, wasted = engine.open_count, 0
    flag_counts: set[int] = set()
    while engine.status is playing:
        moves = strategy(engine.position(), rng)
        check_batch(moves)
        if not moves:
            return Stop.ABSTAINED
        for move in moves:
            make(move)
            if engine.status is not playing:
                return Stop.GAME_OVER
        if engine.open_count > opened:
            opened, wasted = engine.open_count, 0
            flag_counts.clear()
            continue
        # A new number of flags is progress too. There are only so many, so every cycle ends.
        flag_count = game.position.mines_left
        wasted += flag_count in flag_counts
        flag_counts.add(flag_count)
        if wasted >= PATIENCE:
            return Stop.STALLED
    return Stop.GAME_OVER


def check_batch(moves: object) -> None:
    """Refuse what is not a sequence: a bare move, None, or a generator that might never end."""
    if not isinstance(moves, (list, tuple, Sequence)):
        raise IllegalMoveError(
            f"a strategy returns a list of moves, such as [Move.reveal(cell)], not {brief(moves)}"
        )
