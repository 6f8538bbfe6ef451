"""Whether a guess can be told from the best."""

from math import exp

from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core.grid import Cell
from minesweeper.guessers.candidate import Kind
from minesweeper.guessers.endgame import CHAMPION_LAYOUTS, searched_guess
from minesweeper.guessers.outlook.second_look import CLOSE_CALL
from minesweeper.guessers.ranking import best_move, rank_moves

# Within a close call, a second look often reverses the order of two outlooks.
_CLOSE_SCORE = exp(-CLOSE_CALL)


def is_close_enough(analysis: Analysis, cell: Cell) -> bool:
    """Return whether the ranking, or a longer search, rates a guess as good as its first."""
    position = analysis.position
    if cell == best_move(position).cell:
        return True
    (rated,) = rank_moves(position, cells=[cell])
    if (rated.score or 0) >= (_CLOSE_SCORE if rated.kind is Kind.OUTLOOK else 1):
        return True
    # Even for a poor score: the search now and then takes a guess that looking ahead rates low.
    searched = searched_guess(odds_of(analysis), CHAMPION_LAYOUTS)
    if searched is None or searched.risk != rated.risk:
        return False
    return rank_moves(position, cells=[searched.cell])[0].score == rated.score
