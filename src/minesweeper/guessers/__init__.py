"""The ideas behind a good guess, as parts for an :class:`~minesweeper.ExactStrategy`.

Each is a :data:`~minesweeper.Guesser` as it stands. To change its effort, set its keywords with
``functools.partial``. :doc:`/explanation/guessing` explains the ideas.
"""

from minesweeper.guessers.candidate import Kind
from minesweeper.guessers.endgame import endgame_search
from minesweeper.guessers.fifty_fifty import forced_fifty_fifty
from minesweeper.guessers.outlook.best import best_outlook
from minesweeper.guessers.safest import safest_cell

__all__ = ["Kind", "best_outlook", "endgame_search", "forced_fifty_fifty", "safest_cell"]
