"""The pictures that the library's objects show in a notebook."""

from collections.abc import Sequence
from typing import Any

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.render.scene import scene_of
from minesweeper.render.vector import to_svg
from minesweeper.render.window import surroundings

# Each cell is several SVG elements, and a notebook slows to a halt on a hundred thousand.
_MOST_CELLS = 2_500
_PART = (24, 36)


def picture(thing: Any) -> str:
    """Draw a position, a board or an analysis."""
    is_analysis = not isinstance(thing, Position | Board)
    subject, odds = (thing.position, thing) if is_analysis else (thing, None)
    position = scene_of(subject, None, None).position
    crop = affordable_crop(position)
    caption = (
        f"Part of a board of {position.rules.rows} rows x {position.rules.cols} columns. "
        "render.to_svg draws all of it, or another part."
    )
    return to_svg(subject, odds=odds, crop=crop, caption=caption if crop else "")


def affordable_crop(position: Position, cells: Sequence[Cell] = ()) -> Sequence[Cell]:
    """Return no crop, or for a huge board one around these cells, or else around its first clue."""
    rules = position.rules
    if rules.rows * rules.cols <= _MOST_CELLS:
        return ()
    first_clue, _ = next(position.clues(), ((0, 0), 0))
    return surroundings(rules, cells or [first_clue], margin=max(_PART), most=_PART).corners
