"""The agent that always takes the best odds."""

from collections.abc import Sequence
from random import Random

import attrs

from minesweeper.analysis.odds import Analysis
from minesweeper.core.move import Move
from minesweeper.core.position import Position
from minesweeper.strategies.exact import guess, next_moves


@attrs.frozen
class Safest:
    """Guess the cell with the lowest exact risk.

    Ties go to the cell with the fewest unknown neighbours, whose number is the likeliest to
    settle something. That alone is worth almost three points on Expert.
    """

    def __call__(self, position: Position, rng: Random, /) -> Sequence[Move]:
        """Make the certain moves, or else the safest guess."""
        return next_moves(position, safest_guess)


def safest_guess(analysis: Analysis) -> Move:
    """Return the guess with the lowest risk, and of those the least crowded."""
    risks = analysis._frontier_risks
    lowest = min([analysis._interior_risk, *risks.values()])
    tied = [index for index, risk in risks.items() if risk == lowest]
    if analysis._interior_risk == lowest:
        tied += analysis._interior
    crowding = analysis._crowding
    best = min(sorted(tied), key=crowding.__getitem__)
    return guess(analysis, best, "no cell is safer")
