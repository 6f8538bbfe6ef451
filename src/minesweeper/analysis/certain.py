"""The cheapest way to some certain progress."""

from contextlib import suppress
from typing import NamedTuple

from minesweeper.analysis.counting.bit_boards import BitBoards, read
from minesweeper.analysis.counting.clues import MINE, SAFE, Clash, settle
from minesweeper.analysis.indexed_odds import count_layouts
from minesweeper.core.grid import FLAG, HIDDEN, IS_FLAG, Cell, find_all
from minesweeper.core.position import Position, grid_under, position_of, view_of
from minesweeper.errors import TooComplexError


class Certainties(NamedTuple):
    """Some of what is certain in a position, by grid index and in order."""

    safes: list[int]
    mines: list[int]
    """Only those that have no flag yet."""
    full: bytes
    """1 at each number that touches just so many hidden cells, which are therefore mines."""
    satisfied: bytes
    """1 at each number that touches just so many proven mines."""


def first_certainties(position: Position) -> Certainties:
    """Try one number, then two, then a full count, and stop at the first to find a safe cell.

    So there is none only if a guess is due, or the position is too complex.
    """
    view, boards = view_of(position), BitBoards(position)
    if boards.step():
        safes = boards.indexes(boards.safes)
        mines = boards.indexes(boards.mines & ~read(view.translate(IS_FLAG)))
        satisfied = boards.satisfied
    else:
        safes, mines = _harder_certainties(position)
        mined = bytearray(len(view))
        for index in mines:
            mined[index] = 1
        satisfied = boards.numbers_touching(read(mined))
        mines = [index for index in mines if view[index] != FLAG]
    return Certainties(safes, mines, boards.as_bytes(boards.full), boards.as_bytes(satisfied))


def _harder_certainties(position: Position) -> tuple[list[int], list[int]]:
    safes: list[int] = []
    mines: list[int] = []
    with suppress(Clash):  # The full count raises the error that names the clues.
        marks = settle(position).marks
        safes, mines = find_all(marks, SAFE), find_all(marks, MINE)
    if not safes:
        with suppress(TooComplexError):
            odds = count_layouts(position)
            safes, mines = sorted(odds.certain(SAFE)), sorted(odds.certain(MINE))
    return safes, mines


def certain(position: Position) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return what :func:`first_certainties` finds as cells, flagged mines included."""
    view = view_of(position).replace(bytes([FLAG]), bytes([HIDDEN]))
    found = first_certainties(position_of(position.rules, view))
    cells = grid_under(position).cells
    return frozenset([cells[i] for i in found.safes]), frozenset([cells[i] for i in found.mines])
