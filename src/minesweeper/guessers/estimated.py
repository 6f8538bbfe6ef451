"""Guessing in a position that is too complex for exact odds."""

from collections.abc import Iterable
from heapq import nsmallest

from minesweeper.analysis.estimate import estimate
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.guessers.candidate import Candidate, Kind


def estimated_guesses(
    position: Position, most: int = 1, cells: Iterable[Cell] | None = None
) -> list[Candidate]:
    """Return up to so many of the cells, by default of all, the safest-looking first."""
    risks = estimate(position)
    lowest = min(risks.values())

    def rated(cell: Cell) -> Candidate:
        looks = ", and this cell looks the safest" if risks[cell] == lowest else ""
        reason = f"estimate: too complex for exact odds{looks}"
        return Candidate(cell=cell, risk=risks[cell], kind=Kind.ESTIMATE, reason=reason)

    return list(map(rated, nsmallest(most, risks if cells is None else cells, risks.__getitem__)))
