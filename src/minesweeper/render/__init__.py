"""Pictures of positions, as text and as SVG, and the parts for drawing your own."""

from minesweeper.render.scene import Tile, tiles
from minesweeper.render.svg import Svg, to_svg
from minesweeper.render.terminal import supports_color, to_text
from minesweeper.wording import percent, plural, printable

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
