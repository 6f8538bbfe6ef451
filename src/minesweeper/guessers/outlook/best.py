"""Guessing the cell with the best outlook."""

from functools import lru_cache
from random import Random

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.indexed_odds import IndexedOdds, count_layouts
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core.grid import IS_OPEN
from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.errors import TooComplexError
from minesweeper.guessers.candidate import Candidate, Kind, guess
from minesweeper.guessers.coin_flips import coin_flips, defused
from minesweeper.guessers.outlook.prospect import TWO_MOVES
from minesweeper.guessers.outlook.second_look import CLOSE_CALL, close_calls, second_look
from minesweeper.guessers.outlook.shortlist import shortlist
from minesweeper.helpers.effort import checked_effort

DEFAULT_CANDIDATES = 8
# What looking ahead from one cell may cost. An Expert position needs some hundreds of steps.
STEPS_A_CANDIDATE = 100_000

# The same few openings come up again and again, so guesses are remembered while no more than this
# many cells are open. The size of the board is limited too, to bound the memory.
_BOOK_DEPTH, _BOOK_SIZE = 10, 1_000


def best_outlook(
    analysis: Analysis,
    rng: Random,
    /,
    *,
    candidates: int = DEFAULT_CANDIDATES,
    second_looks: int = 0,
) -> Move | None:
    """Guess the cell whose risk and aftermath together promise the most wins.

    It passes if no cell can tell anything, or if looking ahead would take too long.

    >>> from minesweeper import EXPERT, analyze
    >>> print(best_outlook(analyze(Position(EXPERT, {(0, 0): 1})), Random(0)).reason)
    best outlook: if it is safe, it proves another cell safe ...% of the time...

    Args:
        analysis: The odds of a position with no safe cell.
        rng: Not used: the choice is always the same.
        candidates: How many cells to look one move ahead from.
        second_looks: How many of those to follow for a second move, when the call is close.
    """
    candidates = checked_effort("candidates", candidates, 1)
    second_looks = checked_effort("second_looks", second_looks)
    odds = odds_of(analysis)
    found = foreseen_guess(analysis.position, odds, candidates, second_looks)
    return found.move if found else None


def foreseen_guess(
    position: Position,
    odds: IndexedOdds,
    candidates: int = DEFAULT_CANDIDATES,
    second_looks: int = 0,
) -> Candidate | None:
    """Return the best of the most promising cells."""
    if len(odds.view) <= _BOOK_SIZE and odds.view.translate(IS_OPEN).count(1) <= _BOOK_DEPTH:
        return _from_the_book(position, candidates, second_looks)
    return _look_ahead(odds, candidates, second_looks)


def _look_ahead(odds: IndexedOdds, candidates: int, second_looks: int) -> Candidate | None:
    budget = Budget(STEPS_A_CANDIDATE * candidates)
    margin = CLOSE_CALL if second_looks > 1 else 0.0
    try:
        prospects = shortlist(odds, defused(coin_flips(odds)), candidates, budget, margin)
        if not prospects:
            return None
        best = prospects[0]
        if len(rivals := close_calls(prospects, second_looks)) > 1:
            rivals = [second_look(rival, budget) for rival in rivals]
            best = max(rivals, key=lambda rival: rival.score(TWO_MOVES))
    except TooComplexError:
        return None
    return guess(odds, best.cell, Kind.OUTLOOK, f"best outlook: {best.reason()}")


@lru_cache(maxsize=4_096)
def _from_the_book(position: Position, candidates: int, second_looks: int) -> Candidate | None:
    return _look_ahead(count_layouts(position), candidates, second_looks)
