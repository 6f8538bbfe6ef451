"""From a picture to the position that it shows."""

import io
import os
import warnings
from collections.abc import Iterable
from typing import Any, BinaryIO, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from minesweeper.core import LEVELS, Cell, Fragment, Position
from minesweeper.core.fragment import SIDES
from minesweeper.core.grid import as_cell, grid_of
from minesweeper.errors import FormatError, RulesError, ScreenshotError
from minesweeper.formats.files import read_bytes
from minesweeper.screenshots.classifier import OUTSIDE, SYMBOLS, Floats, classify
from minesweeper.screenshots.lattice import MOST_CELLS, Lattice, locate, room
from minesweeper.screenshots.readings import NO_BOARD, cells_in, choose, doubtful, has_digits
from minesweeper.wording import listed

Picture: TypeAlias = str | os.PathLike[str] | BinaryIO | Image.Image | NDArray[Any]

MAX_PIXELS = 40_000_000
_FORMATS = "PNG", "JPEG", "GIF", "WEBP", "BMP"
_SMALLEST = 27  # pixels on a side: three cells of the smallest size
_MARGIN = 2  # cells around the board that the classifier is shown
# The lattice is classified in several places, since errors differ between them.
_NUDGES = (0, 0.03), (0.03, -0.02), (-0.03, -0.02)
_CELLS_NUDGED = 3_000  # A larger board has enough cells of each kind to outvote an error.
_EDGE_ROOM = 0.2  # the share of a cell that must show past a side, to tell that none is there
_SURE = 0.85  # the mean chance that settles a line of cells


@attrs.frozen
class Screenshot:
    """The board in a picture, as :func:`read_screenshot` read it. It prints as its rows."""

    rows: tuple[str, ...]
    """A string for each row, with ``0`` to ``8``, ``H`` for a hidden cell and ``F`` for a flag."""
    edges: frozenset[str]
    """The sides where the picture shows that the board ends, such as ``"top"``."""
    box: tuple[float, float, float, float]
    """The left, top, right and bottom of the cells, in pixels."""
    shown_mines: frozenset[Cell]
    """The cells that look like mines, as after a lost game. In :attr:`rows` they are hidden."""
    image: Image.Image = attrs.field(eq=False, repr=False)
    """The picture, upright and in RGB."""

    @property
    def standard_mines(self) -> int | None:
        """The mine total of the standard level of this size, either way up, if there is one."""
        size = {len(self.rows), len(self.rows[0])}
        return next((r.mines for r in LEVELS.values() if {r.rows, r.cols} == size), None)

    def center(self, cell: Cell) -> tuple[int, int]:
        """Return the ``(x, y)`` pixel in the middle of a ``(row, col)`` cell, to click it.

        Raises:
            IllegalMoveError: If the cell is not among those that were read.
        """
        row, col = as_cell(cell)
        grid_of(len(self.rows), len(self.rows[0])).index(cell)  # Refuses a cell off the board.
        left, top, right, bottom = self.box
        across, down = (col + 0.5) / len(self.rows[0]), (row + 0.5) / len(self.rows)
        return int(left + (right - left) * across), int(top + (bottom - top) * down)

    def position(self, mines: int | None = None, *, edges: Iterable[str] | None = None) -> Position:
        """Return the position of a whole board.

        Args:
            mines: The mine total, flagged ones included. A standard size implies its own.
            edges: In place of :attr:`edges`. A picture that is cropped close to a whole board needs
                all four named, unless ``mines`` is given and is the standard total for its size.

        Raises:
            RulesError: If the board may go on past the picture, or the total is needed.
        """
        known = self.fragment(edges=edges).edges
        unseen = [side for side in SIDES if side not in known]
        if unseen and (mines is None or mines != self.standard_mines):
            raise RulesError(
                f"the board may go on past the {listed(unseen)} of the picture: read it as a "
                "fragment, with no mine total, or name its edges"
            )
        if mines is None and (mines := self.standard_mines) is None:
            raise RulesError(
                f"{len(self.rows)}x{len(self.rows[0])} is no standard size: give the mine total, "
                "or read it as a fragment"
            )
        return Position.from_grid(self.rows, mines=mines, hidden="H", flag="F")

    def fragment(self, *, edges: Iterable[str] | None = None, density: float = 0.2) -> Fragment:
        """Return the cells as a fragment, which needs no mine total.

        Args:
            edges: The sides where you know that the board ends, in place of :attr:`edges`.
            density: The chance of a mine in a cell of which nothing is known.
        """
        edges = self.edges if edges is None else edges
        return Fragment.from_grid(self.rows, hidden="H", flag="F", edges=edges, density=density)

    def __str__(self) -> str:
        return "\n".join(self.rows)


def read_screenshot(source: Picture) -> Screenshot:
    """Find the board in a picture of any Minesweeper program, and read its cells.

    The reading is checked by the rules of the game. Of several boards, the largest is read.

    >>> from PIL import Image
    >>> from minesweeper.screenshots import read_screenshot
    >>> read_screenshot(Image.new("RGB", (200, 100), "white"))
    Traceback (most recent call last):
    minesweeper.errors.ScreenshotError: no board was found in the picture: ...

    Args:
        source: The path or binary stream of a PNG, JPEG, GIF, WebP or BMP file, a Pillow image, or
            an array of grey, RGB or RGBA pixels. Of an animation, the first frame is read.

    Raises:
        FormatError: If the file is damaged, is no picture, or has over 40 million pixels.
        ScreenshotError: If the picture has no board, or some cells are in doubt.
    """
    image = _in_rgb(_opened(source))
    board = locate(image) if min(image.size) >= _SMALLEST else None
    if board is None:
        raise ScreenshotError(NO_BOARD)
    if max(board.rows, board.cols) > MOST_CELLS:
        raise ScreenshotError(f"the board has over {MOST_CELLS} cells on a side: crop the picture")
    around = _chances(image, board)
    chances = around[1:-1, 1:-1]
    edges = _edges(around, room(board, image))
    if covered := cells_in(chances[..., : SYMBOLS.index("H")].sum(2) > _SURE):
        raise doubtful("may be covered", covered)
    rows = choose(chances, board.resample(image), edges)
    mines = cells_in(chances[..., SYMBOLS.index("*")] > 0.5)
    shown = frozenset((row, col) for row, col in mines if rows[row][col] == "H")
    return Screenshot(rows, edges, board.box, shown, image)


def _chances(image: Image.Image, board: Lattice) -> Floats:
    """Return the chances of each symbol, for the board's cells and one more on every side."""
    size = board.rows + 2 * _MARGIN, board.cols + 2 * _MARGIN
    nudges = _NUDGES[: 1 + _CELLS_NUDGED // (size[0] * size[1])]
    lattices = [board.part(row - _MARGIN, col - _MARGIN, *size) for row, col in nudges]
    chances = np.mean([classify(lattice.resample(image)).chances for lattice in lattices], 0)
    return np.asarray(chances[_MARGIN - 1 :, _MARGIN - 1 :][: board.rows + 2, : board.cols + 2])


def _edges(chances: Floats, gaps: Iterable[float]) -> frozenset[str]:
    """Return the sides past which the picture shows something other than cells."""
    edges = set()
    # Each side is turned to the top, so that row 0 lies outside the board and row 1 inside.
    for side, turns, gap in zip(SIDES, (0, -1, 2, 1), gaps, strict=True):
        outside, inside = np.rot90(chances, turns)[:2, 1:-1].mean(1)
        is_cell, was_cell = (line[SYMBOLS.index("H") :].sum() for line in (outside, inside))
        if was_cell < _SURE or (gap > 0.9 and is_cell > 1 - _SURE):
            unclear = f"it is not clear where the board ends at the {side}: crop the picture closer"
            raise ScreenshotError(unclear if has_digits(chances) else NO_BOARD)
        if gap >= _EDGE_ROOM and outside[SYMBOLS.index(OUTSIDE)] > _SURE:
            edges.add(side)
    return frozenset(edges)


def _opened(source: Picture) -> Image.Image:
    if isinstance(source, np.ndarray):
        return _from_array(source)
    if not (isinstance(source, str | os.PathLike | Image.Image) or hasattr(source, "read")):
        raise TypeError(
            "a picture is a path, a binary stream, a Pillow image or a NumPy array, not "
            f"{type(source).__name__}"
        )
    given = source if isinstance(source, Image.Image) else io.BytesIO(read_bytes(source))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About its size, which is checked here, or its tags.
            image = given if isinstance(given, Image.Image) else Image.open(given, formats=_FORMATS)
            if image.width * image.height <= MAX_PIXELS:
                image.load()
                return ImageOps.exif_transpose(image) or image
    except Image.DecompressionBombError:
        pass
    except UnidentifiedImageError:
        raise FormatError(f"this is no {listed(_FORMATS, 'or')} file, or a damaged one") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise FormatError(f"the picture is damaged ({error}): save it again") from None
    raise _too_large()


def _too_large() -> FormatError:
    return FormatError(f"the picture has over {MAX_PIXELS:,} pixels: crop it, or scale it down")


def _from_array(pixels: NDArray[Any]) -> Image.Image:
    """Take levels from 0 to 1, to 255 or to 65,535, whichever is the least that holds them all."""
    is_shaped = pixels.ndim in (2, 3) and pixels.shape[2:] in [(), (1,), (3,), (4,)]
    if not (is_shaped and pixels.size and pixels.dtype.kind in "buif"):
        raise FormatError(
            "an array of pixels holds numbers, by row, column and 1, 3 or 4 channels: this one "
            f"holds {pixels.dtype} in the shape {pixels.shape}"
        )
    if pixels.shape[0] * pixels.shape[1] > MAX_PIXELS:
        raise _too_large()
    if pixels.dtype != np.uint8:
        low, high = pixels.min(), pixels.max()
        if not 0 <= low <= high <= 65_535:
            raise FormatError(f"levels run from 0 to 1, 255 or 65,535, not from {low} to {high}")
        white = next(white for white in (1, 255, 65_535) if high <= white)
        pixels = (pixels.astype(np.float32) * (255 / white)).round().astype(np.uint8)
    return Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255.
        image = _from_array(np.asarray(image))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    if not image.getchannel("A").getbbox():  # Some screen grabbers leave the fourth byte at 0.
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
