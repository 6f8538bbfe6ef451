"""A position as an SVG picture."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from os import PathLike
from textwrap import wrap

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position
from minesweeper.helpers.atomic import write_atomically
from minesweeper.helpers.wording import printable
from minesweeper.render import palette
from minesweeper.render.tile import Tile, cells_on, tiles

_CELL, _MARGIN, _EDGE = 28, 28, 10
_CAPTION_LINE, _CAPTION_CHAR = 18, 7
_FONT = "'Segoe UI', 'Helvetica Neue', Arial, sans-serif"

# Icons are shapes, since an emoji depends on the reader's fonts. Each fits one cell.
_FLAG = (
    f'<path d="M11 6.5l10 4.5-10 4.5z" fill="{palette.FLAG}"/>'
    f'<path d="M11 6.5v15M8 21.5h8" stroke="{palette.INK}" stroke-width="1.8"/>'
)
_MINE = (
    f'<path d="M14 5v18M5 14h18M8 8l12 12M20 8L8 20" stroke="{palette.INK}" stroke-width="1.8"/>'
    f'<circle cx="14" cy="14" r="6.3" fill="{palette.INK}"/>'
    '<circle cx="12" cy="12" r="1.6" fill="#fff"/>'
)
_CROSS = f'<path d="M6 6l16 16M22 6L6 22" stroke="{palette.INK}" stroke-width="2"/>'
_ICONS = {"flag": _FLAG, "wrong flag": _FLAG + _CROSS, "mine": _MINE, "exploded": _MINE}


class Svg(str):
    """The text of an SVG picture, in ASCII. A notebook shows it as the picture."""

    __slots__ = ()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture to a file, atomically."""
        write_atomically(path, f"{self}\n".encode())

    def _repr_svg_(self) -> str:
        return str(self)


def to_svg(
    position: Position,
    *,
    board: Board | None = None,
    odds: Mapping[Cell, float] | None = None,
    highlight: Iterable[Cell] = (),
    best: Cell | None = None,
    caption: str = "",
) -> Svg:
    """Draw a position as a picture that needs no other file, with row and column numbers.

    >>> from minesweeper import BEGINNER
    >>> to_svg(Position(BEGINNER), best=(2, 2), caption="Start here")
    '<svg ...Start here...</svg>'

    Args:
        position: What the player sees.
        board: Where the mines are, to show them and the wrong flags.
        odds: The chance of a mine, for any of the hidden cells, to draw as a heat map.
        highlight: Cells to outline in purple, such as the clues behind a hint.
        best: A cell to ring in blue.
        caption: Text to put under the board.
    """
    rules = position.rules
    right, bottom = _corner((rules.rows, rules.cols))
    width = max(right + _EDGE, 240 if caption else 0)
    lines = _wrapped(printable(caption), (width - _MARGIN - _EDGE) // _CAPTION_CHAR)
    height = bottom + _EDGE + len(lines) * _CAPTION_LINE + 4 * bool(lines)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONT}" text-anchor="middle" '
        'stroke-linecap="round" role="img">',
        f"<title>Minesweeper: {rules.rows} rows, {rules.cols} columns, {rules.mines} mines</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>',
        f'<rect x="{_MARGIN - 1}" y="{_MARGIN - 1}" width="{right - _MARGIN + 2}" '
        f'height="{bottom - _MARGIN + 2}" rx="4" fill="{palette.GAP}"/>',
        *_axes(rules.rows, rules.cols),
        *(_tile(tile) for row in tiles(position, board=board, odds=odds) for tile in row),
        *(_ring(cell, palette.HIGHLIGHT, 2) for cell in sorted(cells_on(position, highlight))),
        *(_ring(cell, palette.BEST, 3.5) for cell in cells_on(position, [best] if best else [])),
        *_caption(lines, bottom + 4),
        "</svg>",
    ]
    return Svg("\n".join(parts).encode("ascii", "xmlcharrefreplace").decode())


def _corner(cell: Cell) -> tuple[int, int]:
    """Return the x and y of a cell's top left corner."""
    row, col = cell
    return _MARGIN + col * _CELL, _MARGIN + row * _CELL


def _axes(rows: int, cols: int) -> Iterator[str]:
    yield f'<g font-size="10" fill="{palette.MUTED}">'
    for col in range(cols):
        yield f'<text x="{_corner((0, col))[0] + _CELL // 2}" y="{_MARGIN - 8}">{col}</text>'
    for row in range(rows):
        yield f'<text x="{_MARGIN // 2}" y="{_corner((row, 0))[1] + 18}">{row}</text>'
    yield "</g>"


def _tile(tile: Tile) -> str:
    x, y = _corner(tile.cell)
    return (
        f'<g transform="translate({x} {y})"><title>{escape(str(tile))}</title>'
        f'<rect x=".75" y=".75" width="26.5" height="26.5" rx="3" fill="{tile.fill}"/>'
        f"{_ICONS.get(tile.face) or _label(tile)}</g>"
    )


def _label(tile: Tile) -> str:
    if not tile.label:
        return ""
    if tile.face == "open":
        style = 'y="20" font-size="17" font-weight="700"'
    else:
        style = 'y="18" font-size="11"'
    return f'<text x="14" {style} fill="{tile.ink}">{tile.label}</text>'


def _ring(cell: Cell, color: str, thickness: float) -> str:
    x, y = _corner(cell)
    return (
        f'<rect x="{x + 1}" y="{y + 1}" width="26" height="26" rx="4" fill="none" '
        f'stroke="{color}" stroke-width="{thickness}"/>'
    )


def _wrapped(text: str, width: int) -> list[str]:
    """Break text into lines, but never within a cell's name, such as ``(3, 4)``."""
    glue = "\N{NO-BREAK SPACE}"
    lines = wrap(re.sub(r"(?<=\d,) (?=\d)", glue, text), width)
    return [line.replace(glue, " ") for line in lines]


def _caption(lines: list[str], top: int) -> Iterator[str]:
    for count, line in enumerate(lines, 1):
        yield (
            f'<text x="{_MARGIN}" y="{top + count * _CAPTION_LINE}" font-size="13" '
            f'text-anchor="start" fill="{palette.INK}">{escape(line)}</text>'
        )
