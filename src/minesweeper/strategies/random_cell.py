"""The ``random`` agent. It uses public names only, so a copy is a start of your own."""

from collections.abc import Sequence
from random import Random

import attrs

from minesweeper.core import Move, Position, Status


@attrs.frozen
class RandomCell:
    """Opens any hidden cell, flagged or not: the floor that other agents are measured from.

    >>> from minesweeper import EXPERT, Game, RandomCell, play
    >>> print(play(Game(EXPERT, seed=1), RandomCell()))
    lost
    """

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Draw a hidden cell by lot."""
        if position.status is not Status.PLAYING:
            return []
        cells, known = sorted(position.hidden - position.known_mines), len(position.known_mines)
        cell = rng.choice(cells)
        protected = not position.started and position.rules.protected(cell)
        risk = 0 if protected else (position.rules.mines - known) / len(cells)
        move = Move.reveal(cell, reason="any hidden cell", risk=risk, at_random=True)
        return position.unflag_first([move])
