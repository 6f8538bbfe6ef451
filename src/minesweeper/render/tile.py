"""What each cell looks like, decided once for every way of drawing it."""

from typing import Literal

import attrs

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.errors import RulesError
from minesweeper.helpers.wording import percent
from minesweeper.render import palette
from minesweeper.render.scene import Drawable, Odds, Scene, scene_of

Face = Literal["open", "hidden", "flag", "wrong flag", "mine", "exploded"]


@attrs.frozen(kw_only=True)
class Tile:
    """One cell, ready to draw. ``str(tile)`` describes it, for a tooltip or a screen reader."""

    cell: Cell
    """Where it is."""
    face: Face
    """``open``, ``hidden``, ``flag``, ``wrong flag``, ``mine`` or ``exploded``."""
    number: int | None
    """The number on an open cell."""
    chance: float | None
    """The chance of a mine under a hidden or flagged cell, if odds were given."""

    @property
    def label(self) -> str:
        """Its digits, from a number other than zero or a hidden cell's chance in percent.

        Only a certainty reads 0 or 100.
        """
        if self.chance is None or self.face != "hidden":
            return str(self.number or "")
        return str(whole_percent(self.chance))

    @property
    def fill(self) -> str:
        """Its colour, as ``#rrggbb``. Odds run from green through yellow to red."""
        if self.face == "exploded":
            return palette.RED
        if self.face in ("open", "mine"):
            return palette.PAPER
        if self.chance is None or (self.face == "flag" and self.chance == 1):
            return palette.HIDDEN
        return palette.heat(self.chance)

    @property
    def ink(self) -> str:
        """The colour of its label, as ``#rrggbb``."""
        return palette.NUMBERS[self.number or 0]

    def __str__(self) -> str:
        shows = self.face if self.number is None else self.number or "empty"
        odds = "" if self.chance is None else f", {percent(self.chance)} chance of a mine"
        return f"{self.cell}: {shows}{odds}"


def whole_percent(chance: float) -> int:
    """Round a chance so that only a certainty gives 0 or 100."""
    whole = round(100 * chance)
    return whole if chance in (0, 1) else min(max(whole, 1), 99)


def tiles(
    position: Drawable, *, board: Board | None = None, odds: Odds | None = None
) -> list[list[Tile]]:
    """Return the rows of a position, ready to draw.

    A flag is shown as wrong if the board has no mine under it, or if its chance is 0.

    >>> [tile.face for tile in tiles(Board(rows=1, cols=3, mines=[(0, 2)]))[0]]
    ['open', 'open', 'mine']

    Args:
        position: What the player sees. A game stands for its position, without its mines. A board
            is drawn with every number and mine.
        board: Where the mines are, to show them too.
        odds: An analysis, or the chance of a mine for any of the hidden cells.

    Raises:
        RulesError: If the board has another size, or a chance is not from 0 to 1.
    """
    return tiles_in(scene_of(position, board, odds))


def tiles_in(scene: Scene) -> list[list[Tile]]:
    """Return the rows of a scene's window. The rest of the board costs nothing."""
    return [[tile_at(scene, (row, col)) for col in scene.window.cols] for row in scene.window.rows]


def tile_at(scene: Scene, cell: Cell) -> Tile:
    """Return one cell of a scene."""
    if (number := scene.position.number(cell)) is not None:
        return Tile(cell=cell, face="open", number=number, chance=None)
    chance = _chance(cell, scene.odds.get(cell))
    return Tile(cell=cell, face=_face(scene, cell, chance), number=None, chance=chance)


def _face(scene: Scene, cell: Cell, chance: float | None) -> Face:
    position, board = scene.position, scene.board
    if cell in position.exploded:
        return "exploded"
    if position.is_flagged(cell):
        wrong = cell not in board.mines if board else chance == 0
        return "wrong flag" if wrong else "flag"
    return "mine" if board and cell in board.mines else "hidden"


def _chance(cell: Cell, chance: float | None) -> float | None:
    if chance is None:
        return None
    if not (hasattr(chance, "__float__") and 0 <= chance <= 1):
        raise RulesError(f"a chance is from 0 to 1, but that of {cell} is {chance!r}")
    return float(chance)
