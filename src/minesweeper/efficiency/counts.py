"""Counts of a board's openings and islands, and of how much of its 3BV is solved."""

from minesweeper.core.board import Board
from minesweeper.core.grid import HIDDEN
from minesweeper.core.position import Position, view_of
from minesweeper.efficiency.terrain import Terrain, connected


def openings(board: Board) -> int:
    """Return how many openings a board has: groups of zeros that touch, at a corner or a side.

    One click opens a whole opening, with the numbers at its edge.

    >>> openings(Board(rows=1, cols=7, mines=[(0, 3)]))
    2

    Raises:
        TypeError: If ``board`` is not a :class:`~minesweeper.Board`.
    """
    return len(Terrain(board).openings)


def islands(board: Board) -> int:
    """Return how many islands a board has: touching groups of the numbers that touch no zero.

    No opening uncovers these numbers, so each adds one to :attr:`~minesweeper.Board.three_bv`.

    >>> islands(Board(rows=1, cols=7, mines=[(0, 1), (0, 4)]))
    2

    Raises:
        TypeError: If ``board`` is not a :class:`~minesweeper.Board`.
    """
    terrain = Terrain(board)
    return len(connected(terrain.isolated, terrain.safe_around))


def three_bv_from(board: Board, start: Position, end: Position) -> tuple[int, int]:
    """Return the fewest reveals that clear a board from ``start``, and how many ``end`` has made.

    An opening counts only once all its zeros are open, which a flag on one of them can hold up.
    """
    terrain, before, after = Terrain(board), view_of(start), view_of(end)
    closed = [index for index in terrain.safe if before[index] >= HIDDEN]
    zeros = [index for index in closed if terrain.truth[index] == 0]
    cascaded = {near for zero in zeros for near in [zero, *terrain.safe_around(zero)]}
    goals = connected(zeros, terrain.safe_around) + [[i] for i in closed if i not in cascaded]
    return len(goals), sum(all(after[index] < HIDDEN for index in goal) for goal in goals)
