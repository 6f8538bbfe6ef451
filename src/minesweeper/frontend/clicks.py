"""What a click means."""

from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.move import Move
from minesweeper.core.position import Position


def move_for_click(position: Position, cell: Cell, *, flag: bool = False) -> Move:
    """Return the move that a click means.

    A number chords. A hidden cell opens, or with ``flag`` its flag is put on or taken off.

    >>> from minesweeper import BEGINNER
    >>> move_for_click(Position(BEGINNER, flags=[(0, 0)]), (0, 0), flag=True)
    Move.unflag((0, 0))

    Raises:
        IllegalMoveError: If the cell is off the board.
    """
    cell = as_cell(cell)
    if position.number(cell) is not None:
        return Move.chord(cell)
    if not flag:
        return Move.reveal(cell)
    return Move.unflag(cell) if cell in position.flags else Move.flag(cell)
