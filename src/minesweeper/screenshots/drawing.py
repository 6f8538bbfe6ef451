"""Odds and advice, drawn over the picture that they were read from."""

import io
from collections.abc import Mapping

from PIL import Image, ImageColor, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from minesweeper.core import Cell
from minesweeper.render.scene import BEST_COLOR, INK, PAPER, heat, whole_percent
from minesweeper.screenshots.reader import Screenshot
from minesweeper.wording import wrapped

_OPACITY = 225
_TICK = (-0.22, 0.02), (-0.06, 0.18), (0.24, -0.2)  # in cells, from the middle of one


def annotated_png(
    shot: Screenshot, odds: Mapping[Cell, float], best: Cell | None, caption: str = ""
) -> bytes:
    """Return the picture with a tick on each safe cell, a dot on each mine, and other odds.

    The best move has a frame. A caption goes below the picture, so no pixel changes its place.
    """
    image = shot.image.copy()
    draw = ImageDraw.Draw(image, "RGBA")
    left, top, right, bottom = shot.box
    width, height = (right - left) / len(shot.rows[0]), (bottom - top) / len(shot.rows)
    side = min(width, height)
    # A percent sign tells odds from a clue, but small cells have no room for one.
    sign, font = ("%", side * 0.4) if side >= 24 else ("", side * 0.62)
    letters, stroke = ImageFont.load_default(font), max(2, round(side / 10))

    def box(cell: Cell, share: float) -> tuple[float, float, float, float]:
        x, y = shot.center(cell)
        across, down = width * share / 2, height * share / 2
        return x - across, y - down, x + across - 1, y + down - 1

    for cell, chance in odds.items():
        if chance == 1 and shot.rows[cell[0]][cell[1]] == "F":
            continue
        x, y = shot.center(cell)
        draw.rectangle(box(cell, 0.9), (*ImageColor.getrgb(heat(chance)), _OPACITY))
        if chance == 0:
            draw.line([(x + a * side, y + b * side) for a, b in _TICK], INK, stroke)
        elif chance == 1:
            draw.ellipse(box(cell, 0.42), INK)
        else:
            draw.text((x, y), f"{whole_percent(chance)}{sign}", INK, letters, "mm")
    if best is not None:
        draw.rectangle(box(best, 1.35), outline=PAPER, width=2 * stroke)
        draw.rectangle(box(best, 1.3), outline=BEST_COLOR, width=stroke + 1)
    return _png(_captioned(image, caption) if caption else image)


def _captioned(image: Image.Image, caption: str) -> Image.Image:
    size = max(12, image.width // 70)
    lines = wrapped(caption, max(4, int(image.width / size * 1.7) - 2))
    taller = Image.new("RGB", (image.width, image.height + size * (3 * len(lines) + 2) // 2), PAPER)
    taller.paste(image)
    for at, line in enumerate(lines):
        corner = size / 2, image.height + size * (1.5 * at + 0.6)
        ImageDraw.Draw(taller).text(corner, line, INK, ImageFont.load_default(size))
    return taller


def _png(image: Image.Image) -> bytes:
    mark, stream = PngInfo(), io.BytesIO()
    mark.add_text("Software", "minesweeper-kit")  # A command replaces only a picture with this.
    image.save(stream, "PNG", pnginfo=mark, icc_profile=None)
    return stream.getvalue()
