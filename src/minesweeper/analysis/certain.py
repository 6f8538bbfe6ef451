"""The cheapest way to some certain progress."""

from contextlib import suppress

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.analysis.counting.bit_boards import BitBoards, read
from minesweeper.analysis.counting.clues import MINE, SAFE, Clash, settle
from minesweeper.analysis.odds import analyze
from minesweeper.core.grid import FLAG, HIDDEN, Cell, find_all, selector
from minesweeper.core.position import Position, position_of
from minesweeper.errors import TooComplexError

_IS_FLAG = selector(FLAG)


def first_certainties(
    position: Position, budget: int = DEFAULT_BUDGET
) -> tuple[list[int], list[int]]:
    """Return the indexes of some safe cells, and of some mines that have no flag yet.

    It tries one number, then two, then a full count, and stops at the first to find a safe cell.
    So there is none only if a guess is due, or the position is too complex.
    """
    view = position._view
    lanes = BitBoards(position)
    if lanes.step():
        unflagged = lanes.mines & ~read(view.translate(_IS_FLAG))
        return lanes.indexes(lanes.safes), lanes.indexes(unflagged)
    safes: list[int] = []
    with suppress(Clash):  # The full count raises the error that names the clues.
        marks = settle(position).marks
        safes, mines = find_all(marks, SAFE), find_all(marks, MINE)
    if not safes:
        with suppress(TooComplexError):
            analysis = analyze(position, budget=budget)
            safes, mines = sorted(analysis._certain(SAFE)), sorted(analysis._certain(MINE))
    return safes, [index for index in mines if view[index] != FLAG]


def certain(position: Position) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return what :func:`first_certainties` finds as cells, flagged mines included."""
    view = position._view.replace(bytes([FLAG]), bytes([HIDDEN]))
    safes, mines = first_certainties(position_of(position.rules, view))
    cells = position._grid.cells
    return frozenset([cells[i] for i in safes]), frozenset([cells[i] for i in mines])
