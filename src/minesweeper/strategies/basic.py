"""The ``basic`` agent. It uses public names only, so a copy is a start of your own."""

from collections import Counter
from random import Random

from minesweeper.core import Move, Position
from minesweeper.logic import all_mines, all_safe
from minesweeper.strategies.knowledge import Knowledge


class Basic(Knowledge):
    """Plays as a beginner is taught: it starts in a corner and reads one number at a time.

    When stuck, it guesses a cell that touches the fewest numbers. It flags the mines it proves.

    >>> from minesweeper import BEGINNER, Basic, Game, play
    >>> print(play(Game(BEGINNER, seed=1), Basic()))
    won
    """

    def __init__(self) -> None:
        super().__init__([all_safe, all_mines])

    def guess(self, position: Position, rng: Random) -> Move:
        """Draw by lot among the unknown cells that touch the fewest numbers."""
        rules, unknown = position.rules, self.knowledge.unknown
        numbers = Counter(near for clue, _ in position.clues() for near in rules.neighbors(clue))
        fewest = min(numbers[cell] for cell in unknown)
        cell = rng.choice(sorted(cell for cell in unknown if numbers[cell] == fewest))
        risk = self.rough_risk(cell)
        return Move.reveal(cell, reason="touches the fewest numbers", risk=risk, at_random=True)

    def fresh(self) -> "Basic":
        """Return an agent with no memory of earlier games."""
        return type(self)()

    def __repr__(self) -> str:
        return "Basic()"
