"""The pictures that the library's objects show in a notebook."""

from typing import Any

from minesweeper.core.board import Board
from minesweeper.core.position import Position
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.render.vector import to_svg


def picture(thing: Any) -> str:
    """Draw a position, a board or an analysis."""
    if isinstance(thing, Position):
        return to_svg(thing)
    if isinstance(thing, Board):
        size = {"rows": thing.rows, "cols": thing.cols, "mines": len(thing.mines)}
        return to_svg(Position(Rules(**size, first_click=FirstClick.UNPROTECTED)), board=thing)
    return to_svg(thing.position, odds=thing.probabilities)
