"""Pictures of positions, as text and as SVG, and the parts for drawing your own."""

from minesweeper.helpers.wording import percent, plural, printable
from minesweeper.render.terminal import supports_color, to_text
from minesweeper.render.tile import Tile, tiles
from minesweeper.render.vector import Svg, to_svg

__all__ = [
    "Svg",
    "Tile",
    "percent",
    "plural",
    "printable",
    "supports_color",
    "tiles",
    "to_svg",
    "to_text",
]
