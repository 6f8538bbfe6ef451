"""A position as text, or as pixels for videos of an episode."""

import numpy as np
from numpy.typing import NDArray

from minesweeper.core.position import Position
from minesweeper.env.observation import cells_of

_Color = tuple[int, int, int]

_OPEN, _COVERED, _BLAST, _LINE = (232, 232, 232), (160, 170, 184), (230, 60, 50), (112, 120, 132)
_BLACK, _RED = (0, 0, 0), (200, 0, 0)
_TILE = 8  # Dots a side: room for a line, a margin and a 5x5 glyph.
_MOST_ZOOM = 4  # Pixels a dot.
_LONG_SIDE = 2048  # Large boards get less zoom, to keep a frame within this many pixels if it can.


def _tile(paper: _Color, ink: _Color = _BLACK, glyph: str = "") -> NDArray[np.uint8]:
    tile = np.full((_TILE, _TILE, 3), paper, np.uint8)
    tile[0] = tile[:, 0] = _LINE
    for row, dots in enumerate(glyph.split(), start=2):
        for col, dot in enumerate(dots.center(5), start=2):
            if dot == "#":
                tile[row, col] = ink
    return tile


# In the order of a view's codes: 0 to 8, hidden, flag, exploded.
_TILES = np.stack(
    [
        _tile(_OPEN),
        _tile(_OPEN, (0, 0, 230), ".#. ##. .#. .#. ###"),
        _tile(_OPEN, (0, 120, 0), "### ..# ### #.. ###"),
        _tile(_OPEN, _RED, "### ..# ### ..# ###"),
        _tile(_OPEN, (0, 0, 120), "#.# #.# ### ..# ..#"),
        _tile(_OPEN, (120, 0, 0), "### #.. ### ..# ###"),
        _tile(_OPEN, (0, 120, 120), "### #.. ### #.# ###"),
        _tile(_OPEN, _BLACK, "### ..# ..# ..# ..#"),
        _tile(_OPEN, (96, 96, 96), "### #.# ### #.# ###"),
        _tile(_COVERED),
        _tile(_COVERED, _RED, "##. ### ##. #.. #.."),
        _tile(_BLAST, _BLACK, "#.#.# .###. ##### .###. #.#.#"),
    ]
)


def rendered(position: Position, render_mode: str) -> str | NDArray[np.uint8]:
    """Return the position in one of the environments' render modes."""
    return f"{position}\n" if render_mode == "ansi" else frame_of(position)


def frame_of(position: Position) -> NDArray[np.uint8]:
    """Return an RGB picture of the position, shaped (height, width, 3)."""
    rows, cols = position.rules.rows, position.rules.cols
    zoom = max(1, min(_MOST_ZOOM, _LONG_SIDE // (_TILE * max(rows, cols))))
    dots = _TILES[cells_of(position)].swapaxes(1, 2).reshape(rows * _TILE, cols * _TILE, 3)
    return dots.repeat(zoom, axis=0).repeat(zoom, axis=1)
