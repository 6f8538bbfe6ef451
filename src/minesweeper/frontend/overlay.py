"""Odds to draw over a position."""

from collections.abc import Mapping

import attrs

from minesweeper.analysis.shown_odds import shown_odds
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position, check_position


@attrs.frozen
class Overlay:
    """Odds to draw over a position."""

    odds: Mapping[Cell, float]
    """The chance of a mine under each hidden cell."""
    exact: bool
    """False if the position was too complex, so that the odds are an estimate."""


def overlay(position: Position) -> Overlay:
    """Return odds to show a player. Unlike :func:`analyze`, it never fails for complexity.

    There are no odds once the game is over, or while the first click is still protected.

    >>> overlay(Position.from_grid(["11", "??"], mines=1, hidden="?"))
    Overlay(odds={(1, 0): 0.5, (1, 1): 0.5}, exact=True)

    Raises:
        ContradictionError: If no layout fits the position.
    """
    check_position(position)
    odds, exact = shown_odds(position)
    return Overlay(dict(odds), exact)
