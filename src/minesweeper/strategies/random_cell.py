"""The ``random`` agent."""

from collections.abc import Sequence
from random import Random

import attrs

from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.strategies.notes import unflagging


@attrs.frozen
class RandomCell:
    """Opens any hidden cell, flagged or not: the floor that other agents are measured from."""

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Draw a hidden cell by lot."""
        if position.status is not Status.PLAYING:
            return []
        cell = rng.choice(sorted(position.hidden))
        protected = not position.started and position.rules.protected(cell)
        risk = 0 if protected else position.rules.mines / len(position.hidden)
        move = Move.reveal(cell, reason="any hidden cell", risk=risk, at_random=True)
        return unflagging(position, [move])
