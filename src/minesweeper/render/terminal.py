"""A position as text, in plain ASCII or with terminal colours."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import TextIO

from minesweeper.core import Board, Cell
from minesweeper.core.grid import as_cell
from minesweeper.errors import UsageError
from minesweeper.render.scene import FLAG_COLOR, Drawable, Odds, Scene, Tile
from minesweeper.wording import WIDTH, wrapped

_SYMBOLS = {
    "open": ".",
    "hidden": "#",
    "flag": "F",
    "wrong flag": "!",
    "mine": "*",
    "exploded": "X",
}
_CERTAINTIES = {0.0: "S", 1.0: "M"}
_SHARED = {")(": " ", "](": "]"}  # What stands where two brackets need one space.
_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)  # Of each channel, in a 256-colour terminal.


def to_text(
    position: Drawable,
    *,
    board: Board | None = None,
    odds: Odds | None = None,
    highlight: Iterable[Cell] = (),
    best: Cell | None = None,
    color: bool = False,
    crop: Iterable[Cell] = (),
    narrow: bool = False,
) -> str:
    """Draw a position as lines of ASCII, with row and column numbers.

    ``#`` is hidden, ``.`` a zero, ``F`` a flag, ``!`` a wrong flag, ``*`` a mine, ``K`` a known
    mine and ``X`` one that went off. With odds, a hidden cell shows its chance, ``S`` if it is safe
    or ``M`` if it is certainly a mine.

    >>> from minesweeper import Position, Rules
    >>> from minesweeper.render import to_text
    >>> position = Position(Rules(rows=2, cols=4, mines=1), {(0, 0): 0, (0, 1): 1, (1, 1): 1})
    >>> print(to_text(position, odds={(0, 2): 0.5, (1, 2): 0.5, (0, 3): 0}, best=(0, 3)))
        0   1   2   3
    0   .   1 50%  [S]
    1   #   1 50%   #

    Args:
        position: What the player sees, or a game or a board, as for :func:`tiles`.
        board: Where the mines are, to show them and the wrong flags.
        odds: An analysis, or the chance of a mine for any of the hidden cells.
        highlight: Cells to put in round brackets, such as the clues behind a hint.
        best: A cell to put in square brackets.
        color: Whether to add ANSI colours. See :func:`supports_color`.
        crop: Cells, such as two corners, to draw only the rectangle that holds them. If that is
            not the whole board, the first line ends with ``(cropped)``.
        narrow: Whether to keep to two characters a cell, so that Expert fits 80 columns. Column
            numbers are then written downwards, and neighbours share their round brackets.

    Raises:
        IllegalMoveError: If a cell to mark is off the board.
        RulesError: If the board has another size, or a chance is not from 0 to 1.
        ValueError: If ``narrow`` is given with odds, which have no room in it.
    """
    scene = Scene(position, board, odds, crop)
    if narrow and scene.odds:
        raise UsageError("odds need three characters a cell: leave out narrow, or use crop")
    brackets = dict.fromkeys(scene.marked(highlight, "highlight"), "()")
    brackets |= dict.fromkeys(scene.marked([] if best is None else [as_cell(best)], "best"), "[]")
    rows, cols = scene.window.rows, scene.window.cols
    margin = len(str(rows[-1]))
    width, step = (1, 2) if narrow else _spacing(scene, brackets, color)
    lines = [" " * margin + line.rstrip() for line in _column_numbers(cols, width, step)]
    lines[0] += "  (cropped)" * scene.is_cropped
    for index, row in zip(rows, scene.tiles(), strict=True):
        symbols = ["K" if scene.position.is_known_mine(t.cell) else _symbol(t) for t in row]
        line = _line(symbols, [brackets.get(tile.cell) for tile in row], width, step)
        lines.append(f"{index:>{margin}}" + (_painted(line, row, step) if color else line))
    return "\n".join(line.rstrip() for line in [*lines, *wrapped(scene.caveat, WIDTH)])


def supports_color(stream: TextIO | None = None) -> bool:
    """Return whether a stream, by default standard output, is a terminal that wants colour.

    It is False if ``NO_COLOR`` is set, and in the old Windows console, which prints the codes.

    >>> import io
    >>> from minesweeper.render import supports_color
    >>> supports_color(io.StringIO())
    False
    """
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if os.name == "nt" and not {"WT_SESSION", "TERM", "TERM_PROGRAM"} & set(os.environ):
        return False
    return (stream or sys.stdout).isatty()


def _spacing(scene: Scene, brackets: Mapping[Cell, str], color: bool) -> tuple[int, int]:
    """Return the width of a cell's symbol, and the step from one cell to the next."""
    width = 3 if scene.odds else len(str(scene.window.cols[-1]))
    # A bracket takes the space beside a cell, unless two brackets would both need that space.
    crowded = any((row, col + 1) in brackets for row, col in brackets)
    return width, width + 2 if crowded or (color and width == 1) else width + 1


def _column_numbers(cols: range, width: int, step: int) -> Iterator[str]:
    """Yield one line, or one for each digit if the numbers are wider than the cells."""
    digits = max(len(str(cols[-1])), width)
    for start in range(0, digits, width):
        parts = (f"{col:>{digits}}"[start : start + width] for col in cols)
        yield "".join(f" {part}".ljust(step) for part in parts)


def _symbol(tile: Tile) -> str:
    if tile.face == "hidden" and tile.chance is not None:
        return _CERTAINTIES.get(tile.chance, f"{tile.label}%")
    return tile.label or _SYMBOLS[tile.face]


def _line(row: list[str], brackets: list[str | None], width: int, step: int) -> str:
    """Write a row, ``step`` characters a cell, with one to spare for a last closing bracket."""
    chars = [" "] * (len(row) * step + 1)
    for col, symbol in enumerate(row):
        end = col * step + 1 + width
        if pair := brackets[col]:
            opening = _SHARED.get(chars[end - len(symbol) - 1] + pair[0], pair[0])
            symbol, end = opening + symbol + pair[1], end + 1
        chars[end - len(symbol) : end] = symbol
    return "".join(chars)


def _painted(line: str, row: list[Tile], step: int) -> str:
    ends = [col * step for col in range(1, len(row) + 1)]
    ends = [end + (line[end] in ")]") for end in ends]  # A bracket has its own cell's colour.
    painted = ""
    for tile, (start, end) in zip(row, pairwise([0, *ends]), strict=True):
        ink = FLAG_COLOR if tile.face in ("flag", "wrong flag") else tile.ink
        painted += f"\x1b[38;5;{_nearest(ink)};48;5;{_nearest(tile.fill)}m{line[start:end]}"
    return painted + "\x1b[0m"


@lru_cache(maxsize=256)
def _nearest(color: str) -> int:
    """Return the closest of a terminal's 216 standard colours."""
    red, green, blue = (
        min(range(6), key=lambda level: abs(_CUBE_LEVELS[level] - channel))
        for channel in bytes.fromhex(color[1:])
    )
    return 16 + 36 * red + 6 * green + blue
