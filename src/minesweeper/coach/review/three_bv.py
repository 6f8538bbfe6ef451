"""How much of a board's 3BV a player solved."""

from minesweeper.core.board import Board, truth_of, uncover
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, find_all
from minesweeper.core.position import Position, grid_under, view_of


def three_bv_from(board: Board, start: Position, end: Position) -> tuple[int, int]:
    """Return the fewest reveals that clear a board from a start, and how many the end has made.

    An opening counts only once all its zeros are open, which a flag on one of them can hold up.
    """
    truth, around, reached = truth_of(board), grid_under(start).around, view_of(end)
    view = bytearray(view_of(start).replace(bytes([FLAG]), bytes([HIDDEN])))
    safe = [index for index in find_all(view, HIDDEN) if truth[index] != EXPLODED]
    reveals = solved = 0
    for index in sorted(safe, key=truth.__getitem__):  # Zeros first, as they open their edges.
        if shown := uncover(view, truth, index, around):
            reveals += 1
            solved += all(reached[near] < HIDDEN for near in shown if truth[near] == truth[index])
    return reveals, solved
