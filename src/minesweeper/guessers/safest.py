"""What a guesser is, and the simplest guesses: the first click and the lowest risk."""

from collections.abc import Callable, Iterable
from enum import Enum
from heapq import nsmallest
from random import Random

import attrs

from minesweeper.analysis.clues import MINE, SAFE
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.analysis.odds import Analysis, estimate, odds_of
from minesweeper.core import Cell, FirstClick, Move, Position, Rules
from minesweeper.core.grid import find_all

Guesser = Callable[[Analysis, Random], Move | None]
"""Chooses a move when no cell is safe, or returns None to pass to the next guesser."""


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
    """Its chance to win as a share of the first choice's, which scores 1. At the quick effort,
    it passes 1 for a cell that beats the default agent's choice."""
    exact: bool = False
    """Whether the score is exact. Otherwise it is a rating."""
    progress: float | None = None
    """For a guess, the chance that it is safe and also proves another cell safe, or wins."""
    win_probability: float | None = None
    """The exact chance to win after choosing it, with the best play from there."""

    @property
    def move(self) -> Move:
        """The move that opens the cell, with this reason and risk."""
        return Move.reveal(self.cell, reason=self.reason, risk=self.risk)


SAFE_REASON = "no layout that fits has a mine here"
MINE_REASON = "every layout that fits has a mine here"


def proven(cell: Cell, *, is_mine: bool = False) -> Candidate:
    """Rate a cell that is certainly safe, or certainly a mine."""
    if not is_mine:
        return Candidate(
            cell=cell, risk=0.0, kind=Kind.SAFE, reason=SAFE_REASON, score=1.0, exact=True
        )
    mine = Candidate(cell=cell, risk=1.0, kind=Kind.MINE, reason=MINE_REASON, exact=True)
    return attrs.evolve(mine, score=0.0, progress=0.0, win_probability=0.0)


def guess(odds: IndexedOdds, index: int, kind: Kind, reason: str) -> Candidate:
    """Return the candidate at a grid index, with its exact risk."""
    return Candidate(cell=odds.grid.cells[index], risk=odds.risk(index), kind=kind, reason=reason)


def is_dense(odds: IndexedOdds) -> bool:
    """Return whether the board is denser than Expert, where 20.6% of the cells are mines."""
    return odds.layouts.mines + odds.marks.count(MINE) > 0.21 * odds.grid.rows * odds.grid.cols


def opening_cell(rules: Rules) -> Cell:
    """Return the best cell to start on.

    A corner is the likeliest to show a zero. If a zero is promised, a cell a little way in does
    better: its opening has more edge to work from, and reaches the corner.
    """
    if rules.first_click is not FirstClick.OPENING:
        return 0, 0
    inset = 3 if rules.rows * rules.cols > 256 else 2
    return min(inset, (rules.rows - 1) // 2), min(inset, (rules.cols - 1) // 2)


def first_click(rules: Rules, cell: Cell | None = None) -> Candidate:
    """Rate the first click on a cell, or by default on the best one."""
    cell = opening_cell(rules) if cell is None else cell
    if rules.protected(cell):
        risk, reason = 0.0, "the first click is protected"
    else:
        risk = rules.mines / (rules.rows * rules.cols)
        in_corner = cell[0] in (0, rules.rows - 1) and cell[1] in (0, rules.cols - 1)
        reason = "a corner is the likeliest to show a zero" if in_corner else "the first click"
    return Candidate(cell=cell, risk=risk, kind=Kind.FIRST_CLICK, reason=reason)


def safest_cell(analysis: Analysis, rng: Random, /) -> Move | None:
    """Guess the cell with the lowest risk. It passes only if every hidden cell is a mine.

    Ties go to the cell with the fewest unknown neighbours, whose number is the likeliest to
    settle something. That alone is worth almost three points on Expert.

    >>> from random import Random
    >>> from minesweeper import Position, analyze
    >>> from minesweeper.guessers import safest_cell
    >>> position = Position.from_grid(["?1?????"], mines=2, hidden="?")
    >>> print(safest_cell(analyze(position), Random(0)))
    reveal (0, 6): calculated, risk 25.0%: no cell is safer
    """
    odds = odds_of(analysis)
    return safest_of(odds).move if SAFE in odds.marks or _lowest_risk(odds) < 1 else None


def safest_of(odds: IndexedOdds) -> Candidate:
    """Return the cell with the lowest risk, and of those the least crowded."""
    tied = find_all(odds.marks, SAFE)
    if not tied:
        lowest = _lowest_risk(odds)
        tied = [index for risk, group in odds.group_risks if risk == lowest for index in group]
        if odds.interior_risk == lowest:
            tied += odds.interior
    best = min(sorted(tied), key=odds.crowding.__getitem__)
    return guess(odds, best, Kind.RISK, "no cell is safer")


def _lowest_risk(odds: IndexedOdds) -> float:
    return min([odds.interior_risk, *[risk for risk, _ in odds.group_risks]])


def estimated_guesses(
    position: Position, most: int = 1, cells: Iterable[Cell] | None = None
) -> list[Candidate]:
    """Return up to so many of the cells, by default of all, the safest-looking first."""
    risks = estimate(position)
    lowest = min(risks.values())

    def rated(cell: Cell) -> Candidate:
        if risks[cell] in (0, 1):  # One or two numbers prove it.
            return proven(cell, is_mine=risks[cell] == 1)
        looks = ", and this cell looks the safest" if risks[cell] == lowest else ""
        reason = f"estimate: too complex for exact odds{looks}"
        return Candidate(cell=cell, risk=risks[cell], kind=Kind.ESTIMATE, reason=reason)

    return list(map(rated, nsmallest(most, risks if cells is None else cells, risks.__getitem__)))
