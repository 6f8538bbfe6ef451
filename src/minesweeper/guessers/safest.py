"""The lowest risk."""

from random import Random

from minesweeper.analysis.counting.clues import SAFE
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.analysis.odds import Analysis, odds_of
from minesweeper.core.grid import find_all
from minesweeper.core.move import Move
from minesweeper.guessers.candidate import Candidate, Kind, guess


def safest_cell(analysis: Analysis, rng: Random, /) -> Move | None:
    """Guess the cell with the lowest risk. It passes only if every hidden cell is a mine.

    Ties go to the cell with the fewest unknown neighbours, whose number is the likeliest to
    settle something. That alone is worth almost three points on Expert.

    >>> from minesweeper import Position, analyze
    >>> position = Position.from_grid(["?1?????"], mines=2, hidden="?")
    >>> print(safest_cell(analyze(position), Random(0)))
    reveal (0, 6): calculated, risk 25.0%: no cell is safer
    """
    found = safest_guess(odds_of(analysis))
    return found.move if found else None


def safest_guess(odds: IndexedOdds) -> Candidate | None:
    """Return the cell with the lowest risk, and of those the least crowded."""
    tied = find_all(odds.marks, SAFE)
    if not tied:
        lowest = min([odds.interior_risk, *[risk for risk, _ in odds.group_risks]])
        if lowest == 1:
            return None
        tied = [index for risk, group in odds.group_risks if risk == lowest for index in group]
        if odds.interior_risk == lowest:
            tied += odds.interior
    best = min(sorted(tied), key=odds.crowding.__getitem__)
    return guess(odds, best, Kind.RISK, "no cell is safer")
