"""The ``safest`` agent. It uses public names only, so a copy is a start of your own."""

from minesweeper.guessers import safest_cell
from minesweeper.strategies.exact import ExactStrategy


class Safest(ExactStrategy):
    """Makes every certain move, and then guesses the cell with the lowest exact risk.

    >>> from minesweeper import BEGINNER, Game, Safest, play
    >>> print(play(Game(BEGINNER, seed=1), Safest()))
    won
    """

    def __init__(self) -> None:
        super().__init__(safest_cell)

    def __repr__(self) -> str:
        return "Safest()"
