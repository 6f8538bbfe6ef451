"""Letting a strategy play a game."""

from collections.abc import Callable, Sequence
from enum import Enum
from random import Random
from reprlib import repr as brief

import attrs

from minesweeper.core import Game, Move, Status
from minesweeper.core.game import engine_of
from minesweeper.core.rules import checked_count, whole_number
from minesweeper.errors import IllegalMoveError
from minesweeper.strategies.protocol import Strategy, check_callable, fresh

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
    wasted: int
    """The moves that changed nothing, leaving out those that an earlier move overtook."""
    retries: int
    """How often the strategy was asked again after an error or an illegal move."""

    @property
    def won(self) -> bool:
        """Whether the game was won."""
        return self.status is Status.WON

    def __str__(self) -> str:
        return str(self.status.value if self.stop is Stop.GAME_OVER else self.stop.value)


@attrs.define
class ErrorCounts:
    """The running counts behind :attr:`Result.wasted` and :attr:`Result.retries`."""

    wasted: int = 0
    retries: int = 0


def play(
    game: Game,
    strategy: Strategy,
    *,
    seed: int | None = None,
    patience: int = PATIENCE,
    retries: int = 0,
) -> Result:
    """Let a strategy play a game, new or under way, until it ends or the strategy is stuck.

    >>> from minesweeper import Game, Move, Rules, play
    >>> def first_hidden(position, rng):
    ...     return [Move.reveal(min(position.hidden))]
    >>> print(play(Game(Rules(rows=3, cols=3, mines=0)), first_hidden))
    won

    Args:
        game: The game, which is changed in place.
        strategy: The player. If it has ``fresh()``, what that returns plays.
        seed: Seeds the strategy's ``rng``, a stream apart from the dealer's. By default it is the
            game's seed, or 0 if the game has none, so one seed repeats the whole game.
        patience: The game stops as stalled at this many wasted turns with no cell opened between
            them. A turn is wasted if it neither opens a cell nor reaches a new number of flags.
        retries: How many times in a row to ask again, if the strategy raises or moves illegally.

    Raises:
        RulesError: If ``patience`` is below 1, or ``retries`` below 0.
        IllegalMoveError: If the strategy returns anything but a sequence of moves on the board.
            This and the strategy's own errors leave the game as it was after the last good move.
    """
    if not isinstance(game, Game):
        raise TypeError(f"play needs a Game, such as Game(EXPERT), not {type(game).__name__}")
    check_callable(strategy)
    patience, retries = checked_count("patience", patience, 1), checked_count("retries", retries, 0)
    rng = strategy_rng((game.seed or 0) if seed is None else whole_number(seed))
    make, errors = engine_of(game).make, ErrorCounts()
    stop = take_turns(
        game, fresh(strategy), rng, make, patience=patience, retries=retries, errors=errors
    )
    return Result(game.status, stop, wasted=errors.wasted, retries=errors.retries)


def strategy_rng(seed: int) -> Random:
    """Return a strategy's stream. A text seed is hashed, so it says nothing of the dealer's."""
    return Random(f"strategy {seed}")


def take_turns(
    game: Game,
    strategy: Strategy,
    rng: Random,
    make: Callable[[Move], object],
    *,
    patience: int = PATIENCE,
    retries: int = 0,
    errors: ErrorCounts | None = None,
) -> Stop:
    """Ask for moves and hand each to ``make``, until there is a reason to stop."""
    engine, playing, errors = engine_of(game), Status.PLAYING, errors or ErrorCounts()
    opened, wasted_turns, faults = engine.open_count, 0, 0
    flag_counts: set[int] = set()
    while engine.status is playing:
        shown, answered = engine.position(), False
        try:
            moves = strategy(shown, rng)
            answered = True
            check_batch(moves)
            if not moves:
                return Stop.ABSTAINED
            for move in moves:
                made = len(engine.steps)
                make(move)
                if engine.status is not playing:
                    return Stop.GAME_OVER
                if len(engine.steps) == made and not shown.targets(move):
                    errors.wasted += 1
        except Exception as error:
            # Once it has answered, any other error is the dealer's or an observer's.
            if faults == retries or (answered and not isinstance(error, IllegalMoveError)):
                raise
            faults += 1
            errors.retries += 1
            continue
        faults = 0
        if engine.open_count > opened:
            opened, wasted_turns = engine.open_count, 0
            flag_counts.clear()
            continue
        # A new number of flags is progress too. There are only so many, so every cycle ends.
        flag_counts.add(shown.mines_left)
        wasted_turns += game.position.mines_left in flag_counts
        if wasted_turns >= patience:
            return Stop.STALLED
    return Stop.GAME_OVER


def check_batch(moves: object) -> None:
    """Refuse what is not a sequence: a bare move, None, or a generator that might never end."""
    if not isinstance(moves, (list, tuple, Sequence)):
        raise IllegalMoveError(
            f"a strategy returns a list of moves, such as [Move.reveal(cell)], not {brief(moves)}"
        )
