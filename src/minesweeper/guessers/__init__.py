"""The ideas behind a good guess, as parts for an :class:`~minesweeper.ExactStrategy`.

Each is a :data:`~minesweeper.Guesser` as it stands. To change its effort, set its keywords with
``functools.partial``. :doc:`/explanation/guessing` explains the ideas.
"""

from minesweeper.guessers.endgame import endgame_search
from minesweeper.guessers.fifty_fifty import forced_fifty_fifty
from minesweeper.guessers.outlook import best_outlook
from minesweeper.guessers.ranking import HINT_EFFORT, rank_moves
from minesweeper.guessers.safest import Candidate, Guesser, Kind, safest_cell

__all__ = [
    "HINT_EFFORT",
    "Candidate",
    "Guesser",
    "Kind",
    "best_outlook",
    "endgame_search",
    "forced_fifty_fifty",
    "rank_moves",
    "safest_cell",
]
