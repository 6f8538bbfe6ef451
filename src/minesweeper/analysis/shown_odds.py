"""The odds to draw over a position, whatever state it is in."""

from collections.abc import Mapping

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.analysis.estimate import estimate
from minesweeper.analysis.odds import analyze
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import FirstClick
from minesweeper.errors import TooComplexError


def shown_odds(
    position: Position, budget: int = DEFAULT_BUDGET
) -> tuple[Mapping[Cell, float], bool]:
    """Return the risks, which are none if no move can lose, and whether they are exact."""
    protected = not position.started and position.rules.first_click is not FirstClick.UNPROTECTED
    if protected or position.status is not Status.PLAYING:
        return {}, True
    try:
        return analyze(position, budget=budget).probabilities, True
    except TooComplexError:
        return estimate(position), False
