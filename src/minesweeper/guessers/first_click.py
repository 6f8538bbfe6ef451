"""Where to start."""

from minesweeper.core.grid import Cell
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.guessers.candidate import Candidate, Kind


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
