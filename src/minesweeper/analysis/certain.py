"""The cheapest way to some certain progress."""

from contextlib import suppress
from typing import NamedTuple

from minesweeper.analysis.counting.bit_boards import first_step, read
from minesweeper.analysis.counting.clues import MINE, SAFE, Clash, settle
from minesweeper.analysis.indexed_odds import count_layouts
from minesweeper.core.grid import FLAG, HIDDEN, IS_FLAG, Cell, find_all
from minesweeper.core.position import Position, grid_under, position_of, view_of
from minesweeper.errors import TooComplexError

FULL = 4
"""A number that touches just so many hidden cells, which are therefore mines."""
SATISFIED = 8
"""A number that touches just so many proven mines."""


class Certainties(NamedTuple):
    """Some of what is certain in a position, by grid index and in order."""

    safes: list[int]
    mines: list[int]
    """Only those that have no flag yet."""
    clues: bytes
    """Has the bits ``FULL`` and ``SATISFIED`` set at the numbers that they describe."""


def first_certainties(position: Position) -> Certainties:
    """Try one number, then two, then a full count, and stop at the first to find a safe cell.

    So there is none only if a guess is due, or the position is too complex.
    """
    view, boards = view_of(position), first_step(position)
    if boards.safes:
        flags = read(view.translate(IS_FLAG))
        unflagged = (boards.mines | flags) ^ flags
        # Turning boards into bytes is slow, so all four go together, each with a bit of its own.
        clues = FULL * boards.full + SATISFIED * boards.satisfied
        marks = boards.as_bytes(boards.safes + 2 * unflagged + clues)
        return Certainties(find_all(marks, 1), find_all(marks, 2), marks)
    safes, mines = _harder_certainties(position)
    mined = bytearray(len(view))
    for index in mines:
        mined[index] = 1
    clues = FULL * boards.full + SATISFIED * boards.numbers_touching(read(mined))
    return Certainties(safes, [i for i in mines if view[i] != FLAG], boards.as_bytes(clues))


def _harder_certainties(position: Position) -> tuple[list[int], list[int]]:
    marks = b""
    with suppress(Clash):  # The full count raises the error that names the clues.
        marks = settle(position).marks
    if SAFE not in marks:
        with suppress(TooComplexError):
            odds = count_layouts(position)
            return sorted(odds.certain(SAFE)), sorted(odds.certain(MINE))
    return find_all(marks, SAFE), find_all(marks, MINE)


def certain(position: Position) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """Return what :func:`first_certainties` finds as cells, flagged mines included."""
    view = view_of(position).replace(bytes([FLAG]), bytes([HIDDEN]))
    found = first_certainties(position_of(position.rules, view))
    cells = grid_under(position).cells
    return frozenset([cells[i] for i in found.safes]), frozenset([cells[i] for i in found.mines])
