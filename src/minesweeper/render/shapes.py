"""The pieces of an SVG picture. Those of one cell are drawn from its top left corner."""

from collections.abc import Collection, Iterator
from html import escape

from minesweeper.core.grid import Cell
from minesweeper.render import palette
from minesweeper.render.tile import Tile
from minesweeper.render.window import Window

CELL = 28

# Icons are shapes, since an emoji depends on the reader's fonts.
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
ICONS = {"flag": _FLAG, "wrong flag": _FLAG + _CROSS, "mine": _MINE, "exploded": _MINE}

# A proven cell has no digit, which could pass for a clue. Its mine is hollow, since none was seen.
PROVEN_SAFE = (
    f'<path d="M9 14.5l3.5 3.5 6.5-8" fill="none" stroke="{palette.INK}" stroke-width="2"/>'
)
PROVEN_MINE = (
    f'<g stroke="{palette.INK}" stroke-width="1.5">'
    '<path d="M14 7v14M7 14h14M9.2 9.2l9.6 9.6M18.8 9.2l-9.6 9.6"/>'
    '<circle cx="14" cy="14" r="4.2" fill="#fff"/></g>'
)


def square(tile: Tile, label: str = "") -> str:
    """Draw a cell. A label takes its middle if that is free, and else its corner."""
    content = _content(tile)
    return (
        f'<rect x=".75" y=".75" width="26.5" height="26.5" rx="3" fill="{tile.fill}"/>{content}'
        + (label and (_badge(label) if content else _name(label)))
    )


def _content(tile: Tile) -> str:
    if tile.face in ICONS:
        return ICONS[tile.face]
    if tile.chance in (0, 1):
        return PROVEN_MINE if tile.chance else PROVEN_SAFE
    if not tile.label:
        return ""
    if tile.face == "open":
        style = f'y="20" font-size="17" font-weight="700" fill="{tile.ink}"'
        return f'<text x="14" {style}>{tile.label}</text>'
    style = f'y="18" font-size="11" fill="{tile.ink}"'
    return f'<text x="14" {style}>{tile.label}<tspan font-size="7.5">%</tspan></text>'


def _name(label: str) -> str:
    size = min(14, 34 / len(label))
    return (
        f'<text x="14" y="{14 + 0.35 * size:.3g}" font-size="{size:.3g}" font-style="italic" '
        f'fill="{palette.INK}">{escape(label)}</text>'
    )


def _badge(label: str) -> str:
    size = min(8, 34 / len(label))
    width = 4 + 0.65 * size * len(label)
    return (
        f'<rect x="2" y="2" width="{width:.3g}" height="9" rx="2.5" fill="#fff"/>'
        f'<text x="{2 + width / 2:.3g}" y="9.3" font-size="{size:.3g}" font-style="italic" '
        f'fill="{palette.INK}">{escape(label)}</text>'
    )


def ring(x: int, y: int, color: str, thickness: float) -> str:
    """Draw a ring round the cell whose corner is at x and y."""
    return (
        f'<rect x="{x + 1}" y="{y + 1}" width="26" height="26" rx="4" fill="none" '
        f'stroke="{color}" stroke-width="{thickness}"/>'
    )


def group_stroke(index: int) -> str:
    """Return the attributes of a group's line. Dashes keep groups apart without colour."""
    color = palette.GROUPS[index % len(palette.GROUPS)]
    dashes = ("none", "4 4", "0.1 3.5")[index % 3]
    return f'fill="none" stroke="{color}" stroke-width="2.2" stroke-dasharray="{dashes}"'


def outline(cells: Collection[Cell], inset: float, window: Window) -> str:
    """Return a path round some cells, this far inside their edge. Cell (0, 0) is at the origin.

    It stays open where the cells go on outside the window.
    """
    shown = sorted(cell for cell in cells if cell in window)
    return "".join(side for cell in shown for side in _sides(cell, cells, inset))


def _sides(cell: Cell, cells: Collection[Cell], inset: float) -> Iterator[str]:
    """Yield a line along each side of a cell that faces out of the set."""
    row, col = cell
    for down, right in (-1, 0), (0, 1), (1, 0), (0, -1):
        if (row + down, col + right) in cells:
            continue
        ends = []
        for along_row, along_col in (right, down), (-right, -down):
            # A line stops short at an outer corner, and runs on at an inner one.
            if (row + along_row, col + along_col) not in cells:
                reach = CELL / 2 - inset
            elif (row + along_row + down, col + along_col + right) in cells:
                reach = CELL / 2 + inset
            else:
                reach = CELL / 2
            x = (col + 0.5) * CELL + right * (CELL / 2 - inset) + along_col * reach
            y = (row + 0.5) * CELL + down * (CELL / 2 - inset) + along_row * reach
            ends.append(f"{x:g} {y:g}")
        yield "M{}L{}".format(*ends)
