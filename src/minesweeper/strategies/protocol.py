"""What an agent is."""

from collections.abc import Sequence
from random import Random
from reprlib import repr as brief
from typing import Protocol, TypeVar

import attrs

from minesweeper.core import Move, Position

_Player = TypeVar("_Player")


class Strategy(Protocol):
    """Anything that maps a position to moves, a plain function included.

    A strategy with per-game state also offers ``fresh()``, which returns one ready for a new game.
    """

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Return moves to make in order, or none to abstain. Draw all chance from ``rng``.

        A move that an earlier one overtook, by a cascade or by ending the game, is harmless.
        """


def fresh(player: _Player) -> _Player:
    """Return a strategy or a guesser, ready for a new game."""
    renew = getattr(player, "fresh", None)
    return player if renew is None else renew()


def check_callable(strategy: object) -> None:
    """Refuse the two usual stand-ins for a strategy: its name and its class."""
    if isinstance(strategy, type):
        raise TypeError(f"{strategy.__name__} is a class: pass {strategy.__name__}()")
    if not callable(strategy):
        raise TypeError(f"{brief(strategy)} is not a strategy; for a name, use load_strategy")


@attrs.frozen(init=False)
class FirstOf:
    """A strategy that asks each of several in turn, and plays the first that does not abstain.

    >>> from minesweeper import BEGINNER, FirstOf, Game, Move, Safest, play
    >>> def centre_start(position, rng):
    ...     return [] if position.started else [Move.reveal((4, 4))]
    >>> game = Game(BEGINNER, seed=1)
    >>> _ = play(game, FirstOf(centre_start, Safest()))
    >>> game.history[0]
    Move.reveal((4, 4))

    Args:
        *strategies: The strategies, in the order to ask them.
    """

    strategies: tuple[Strategy, ...]
    """The strategies, in the order they are asked."""

    def __init__(self, *strategies: Strategy) -> None:
        for strategy in strategies:
            check_callable(strategy)
        object.__setattr__(self, "strategies", strategies)

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Return the first batch that is not empty."""
        for strategy in self.strategies:
            if moves := strategy(position, rng):
                return moves
        return ()

    def fresh(self) -> "FirstOf":
        """Return the same composition, with every part ready for a new game."""
        return FirstOf(*map(fresh, self.strategies))
