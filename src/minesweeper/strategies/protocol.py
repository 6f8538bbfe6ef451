"""What an agent is."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

import attrs

from minesweeper.core.move import Move
from minesweeper.core.position import Position


class Strategy(Protocol):
    """Anything that maps a position to moves, a plain function included.

    A strategy with per-game state also offers ``fresh()``, which returns one ready for a new game.
    """

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Return moves to make in order, or none to abstain. Draw all chance from ``rng``.

        A move that an earlier one overtook, by a cascade or by ending the game, is harmless.
        """


def fresh(strategy: Strategy) -> Strategy:
    """Return the strategy, ready for a new game."""
    renew = getattr(strategy, "fresh", None)
    return strategy if renew is None else renew()


@attrs.frozen(init=False)
class FirstOf:
    """A strategy that asks each of several in turn, and plays the first that does not abstain."""

    strategies: tuple[Strategy, ...]
    """The strategies, in the order they are asked."""

    def __init__(self, *strategies: Strategy) -> None:
        for strategy in strategies:
            if not callable(strategy):
                raise TypeError(f"{strategy!r} is not a strategy; for a name, use load_strategy")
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
