"""What the agents that count layouts have in common: all but the choice of a guess."""

from collections.abc import Callable
from functools import lru_cache

from minesweeper.analysis.certain import first_certainties
from minesweeper.analysis.estimate import estimate
from minesweeper.analysis.odds import Analysis, analyze
from minesweeper.core.grid import EXPLODED, FLAG, Cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position, Status
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.errors import TooComplexError


def next_moves(position: Position, choose: Callable[[Analysis], Move]) -> list[Move]:
    """Open what is certainly safe and flag the certain mines, or else make one guess."""
    safes, mines = first_certainties(position)
    cells, view = position._grid.cells, position._view
    flags = [_flag(cells[index]) for index in mines]
    if safes and EXPLODED not in view:
        unflags = [_unflag(cells[index]) for index in safes if view[index] == FLAG]
        return flags + unflags + [_reveal(cells[index]) for index in safes]
    if position.status is not Status.PLAYING:
        return []
    if not position.started:
        move, flags = _first_click(position.rules), []
    else:
        try:
            move = choose(analyze(position))
        except TooComplexError:
            move = _estimated_guess(position)
    flagged = view[position._grid.index(move.cell)] == FLAG
    return (
        [*flags, Move.unflag(move.cell, reason="to open it"), move] if flagged else [*flags, move]
    )


def guess(analysis: Analysis, index: int, reason: str) -> Move:
    """Return the move that reveals a grid index, with its exact risk."""
    return Move.reveal(analysis._grid.cells[index], reason=reason, risk=analysis._risk(index))


def opening_cell(rules: Rules) -> Cell:
    """Return the best cell to start on.

    A corner is the likeliest to show a zero. If a zero is promised, a cell a little way in does
    better: its opening has more edge to work from, and reaches the corner.
    """
    if rules.first_click is not FirstClick.OPENING:
        return 0, 0
    inset = 3 if rules.rows * rules.cols > 256 else 2
    return min(inset, (rules.rows - 1) // 2), min(inset, (rules.cols - 1) // 2)


def _first_click(rules: Rules) -> Move:
    cell = opening_cell(rules)
    if rules.first_click is FirstClick.UNPROTECTED:
        risk = rules.mines / (rules.rows * rules.cols)
        return Move.reveal(cell, reason="a corner is the likeliest to show a zero", risk=risk)
    return Move.reveal(cell, reason="the first click is protected", risk=0.0)


def _estimated_guess(position: Position) -> Move:
    risks = estimate(position)
    cell = min(risks, key=risks.__getitem__)
    reason = "estimate: too complex for exact odds, and this cell looks the safest"
    return Move.reveal(cell, reason=reason, risk=risks[cell])


# Most of a game is these moves, and looking one up is quicker than building it.
@lru_cache(maxsize=8192)
def _reveal(cell: Cell) -> Move:
    return Move.reveal(cell, reason="no layout that fits has a mine here", risk=0.0)


@lru_cache(maxsize=8192)
def _flag(cell: Cell) -> Move:
    return Move.flag(cell, reason="every layout that fits has a mine here")


def _unflag(cell: Cell) -> Move:
    return Move.unflag(cell, reason="the flag is wrong: no layout that fits has a mine here")
