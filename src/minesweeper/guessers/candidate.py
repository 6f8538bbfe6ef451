"""A cell that might be opened, with what is known of it."""

from enum import Enum

import attrs

from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.core.grid import Cell
from minesweeper.core.move import Move


class Kind(str, Enum):
    """What the rating of a :class:`~minesweeper.Candidate` rests on. It equals its value."""

    FIRST_CLICK = "first click"
    """No cell is open yet."""
    SAFE = "safe"
    """No layout has a mine here."""
    FIFTY_FIFTY = "forced 50/50"
    """No later clue can settle it, so no guess is better."""
    ENDGAME = "endgame"
    """A search to the end of the game, or of a region that can be played apart."""
    OUTLOOK = "outlook"
    """Its risk, and the state that it would leave the game in."""
    RISK = "risk"
    """Its exact risk alone."""
    ESTIMATE = "estimate"
    """A rough risk, as the position is too complex for exact odds."""
    MINE = "mine"
    """Every layout has a mine here."""

    def __str__(self) -> str:
        return str(self.value)


@attrs.frozen(kw_only=True)
class Candidate:
    """A cell as :func:`rank_moves` rates it. What is not known is None."""

    cell: Cell
    """The cell to open."""
    risk: float
    """The chance that it holds a mine."""
    kind: Kind
    """What its rating rests on."""
    reason: str
    """What speaks for it, in words."""
    score: float | None = None
    """Its chance to win as a share of the default agent's choice's, which scores 1. It is an
    estimate, unless :attr:`win_probability` is known. It passes 1 for a cell that beats that."""
    progress: float | None = None
    """For a guess, the chance that it is safe and also proves another cell safe, or wins."""
    win_probability: float | None = None
    """The exact chance to win after choosing it, with the best play from there."""

    @property
    def move(self) -> Move:
        """The move that opens the cell, with this reason and risk."""
        return Move.reveal(self.cell, reason=self.reason, risk=self.risk)


def guess(odds: IndexedOdds, index: int, kind: Kind, reason: str) -> Candidate:
    """Return the candidate at a grid index, with its exact risk."""
    return Candidate(cell=odds.grid.cells[index], risk=odds.risk(index), kind=kind, reason=reason)
