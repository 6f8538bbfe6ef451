"""A random look for the cells of a board."""

import colorsys
import math
from random import Random

import attrs
import numpy as np
from PIL import Image, ImageDraw

from examples.screenshots import glyphs
from examples.screenshots.glyphs import BLACK, RED, SIDE, WHITE, Color

# The customary colours of the digits 0 to 8.
_INKS = [
    *[(128, 128, 128), (0, 0, 255), (0, 128, 0), (255, 0, 0), (0, 0, 128)],
    *[(128, 0, 0), (0, 128, 128), (0, 0, 0), (128, 128, 128)],
]
_FAMILIES = {
    **{"classic": 24, "buttons": 17, "tiles": 21, "lines": 14},
    **{"checks": 7, "glossy": 13, "plain": 4},
}


def any_color(rng: Random) -> Color:
    """Return a colour, often a grey or a pale one."""
    saturation = rng.choice([0, 0, rng.uniform(0, 0.2), rng.random(), rng.random()])
    value = rng.choice(
        [rng.random(), rng.uniform(0.1, 1), rng.uniform(0.7, 1), rng.uniform(0.9, 1)]
    )
    red, green, blue = colorsys.hsv_to_rgb(rng.random(), saturation, value)
    return int(255 * red), int(255 * green), int(255 * blue)


def mix(first: Color, second: Color, share: float) -> Color:
    """Return the colour that lies this share of the way from one to the other."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def shade(color: Color, by: float) -> Color:
    """Return a colour lighter by so many levels, or darker."""
    red, green, blue = (min(255, max(0, round(level + by))) for level in color)
    return red, green, blue


def contrast(first: Color, second: Color) -> float:
    """Return how far apart two colours look, in levels."""
    red, green, blue = (a - b for a, b in zip(first, second, strict=True))
    return abs(0.3 * red + 0.59 * green + 0.11 * blue) + 0.2 * max(map(abs, (red, green, blue)))


def against(rng: Random, ground: Color, least: float, wish: Color | None = None) -> Color:
    """Return a colour that shows on a ground: the one wished for, if it does."""
    color = wish or any_color(rng)
    if wish and contrast(color, ground) < least:
        color = mix(color, WHITE if sum(ground) < 380 else BLACK, 0.55)
    while contrast(color, ground) < least:
        color = any_color(rng)
    return color


@attrs.define
class Face:
    """The background of a cell. Lengths are in a square of ``SIDE`` pixels."""

    color: Color
    grout: Color  # between cells
    gap: int = 0
    wider_gap: int = 0  # more of it at the left and the right
    line: int = 0  # along the top and the left only
    radius: int = 0
    bevel: int = 0
    relief: float = 0  # how much lighter the top left is; negative if sunken
    border: Color | None = None
    slope: tuple[float, float, float] = (0, 0, 0)  # of the light: across, down and outwards
    grain: float = 0
    shadow: int = 0
    pattern: Image.Image | None = None  # laid over the colour

    def draw(self, color: Color, seed: int) -> Image.Image:
        """Return the face in this colour."""
        image = Image.new("RGB", (SIDE, SIDE), color)
        draw = ImageDraw.Draw(image)
        low, high = self.gap + self.line, SIDE - 1 - self.gap
        for at in range(self.bevel):
            near, far = low + at, high - at
            draw.line([(near, far), (far, far), (far, near)], shade(color, -self.relief))
            draw.line([(near, far), (near, near), (far, near)], shade(color, self.relief))
        if self.shadow:
            draw.rectangle((0, high - self.shadow, SIDE, SIDE), shade(color, -45))
        if self.pattern:
            image.paste(self.pattern, mask=self.pattern)
        if any(self.slope) or self.grain:
            y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
            light = self.slope[0] * x + self.slope[1] * y + self.slope[2] * (x**4 + y**4)
            grain = np.random.default_rng(seed).normal(0, self.grain, (16, 16))
            light += grain.repeat(3, 0).repeat(3, 1)
            image = Image.fromarray((image + light[..., None]).clip(0, 255).astype(np.uint8))
        box = low + self.wider_gap, low, high - self.wider_gap, high
        if self.border:
            ImageDraw.Draw(image).rounded_rectangle(box, self.radius, None, self.border, 2)
        mask = Image.new("L", image.size)
        ImageDraw.Draw(mask).rounded_rectangle(box, self.radius, 255)
        return Image.composite(image, Image.new("RGB", image.size, self.grout), mask)


def _faces(rng: Random, family: str) -> tuple[Face, Face]:
    """Return the faces of a hidden and an open cell."""
    between, chance = rng.uniform, rng.random
    if family == "classic":
        grey = shade(BLACK, between(180, 204))
        color = grey if chance() < 0.7 else mix(any_color(rng), (110, 110, 110), 0.4)
        floor = shade(color, rng.choice([0, 0, 0, between(-25, 15)]))
        grout = shade(floor, -between(30, 75))
        hidden = Face(color, grout, bevel=rng.choice([6, 6, 6, 5, 4, 3]), relief=between(35, 70))
        return hidden, Face(floor, grout, line=rng.choice([3, 3, 3, 2, 1]))
    floor = any_color(rng) if chance() < 0.6 else shade(BLACK, between(190, 255))
    color = against(rng, floor, 22, shade(floor, between(-70, 50)) if chance() < 0.35 else None)
    grout = rng.choice([any_color(rng), shade(floor, between(-90, 30)), shade(floor, -50), WHITE])
    if contrast(grout, color) < 12 and family != "checks":
        grout = against(rng, color, 20)
    hidden, opened = Face(color, grout), Face(floor, grout)
    if family == "plain":
        return _plain_faces(rng, hidden, opened)
    if family == "lines" or (family != "checks" and chance() < 0.4):
        hidden.line = opened.line = rng.randint(1, 4)
    elif family == "tiles" or (family != "checks" and chance() < 0.6):
        hidden.gap = opened.gap = rng.choice([1, 1, 1, 2, 2, 3, 4, 5, 6])
        hidden.wider_gap = opened.wider_gap = rng.choice([*[0] * 10, 2, 4])
        hidden.radius = opened.radius = rng.choice([0, 0, 2, 4, 6, 9, rng.randint(0, 22)])
        hidden.shadow = rng.choice([0, 0, 0, 0, 3, 5])
        if chance() < 0.15:
            opened.grout = floor
        elif chance() < 0.15:
            opened.grout = hidden.grout = floor
    if family == "buttons":
        hidden.bevel, hidden.relief = rng.randint(1, 7), between(25, 110)
        if chance() < 0.5:
            hidden.color = shade(floor, rng.choice([0, between(-20, 20)]))
            hidden.bevel = max(hidden.bevel, 2)
        elif chance() < 0.25:  # An open cell is still a button, in another colour.
            opened.bevel, opened.relief = hidden.bevel, hidden.relief
            return hidden, opened
        if chance() < 0.35:
            opened.bevel, opened.relief = rng.randint(1, 3), -between(15, 70)
        elif not (opened.gap or opened.line) and chance() < 0.8:
            opened.line = rng.randint(1, 3)
    if family == "glossy":
        hidden.slope = between(-25, 8), between(-40, 12), between(-30, 20)
        hidden.bevel, hidden.relief = rng.randint(0, 4), between(10, 60)
        if chance() < 0.25:
            hidden.color = shade(floor, between(-15, 25))
            hidden.slope = between(-20, 0), between(-35, -15), between(-25, 0)
        opened.slope = between(-4, 8), between(-4, 8), between(-12, 3)
        opened.bevel, opened.relief = rng.choice([0, 0, 2, 4]), -between(10, 50)
        if not (opened.gap or opened.line):
            hidden.line = opened.line = rng.randint(1, 3)
    if family != "checks" and chance() < 0.2:
        hidden.border = shade(hidden.color, rng.choice([-90, -40, 50]))
        opened.border = rng.choice([None, hidden.border, shade(floor, -30)])
    if chance() < 0.1:
        hidden.grain, opened.grain = between(2, 22), between(0, 10)
    if family != "checks" and chance() < 0.14:
        hidden.pattern = glyphs.pattern(rng)
    return hidden, opened


def _plain_faces(rng: Random, hidden: Face, opened: Face) -> tuple[Face, Face]:
    """Return faces with no lines between them: flat colours, or characters as in a terminal."""
    if rng.random() < 0.4:
        hidden.color, ink = opened.color, against(rng, opened.color, 60)
        hidden.pattern = glyphs.character(rng.choice("#■■□▒·-"), ink, rng.uniform(0.6, 1.1))
    elif rng.random() < 0.5:
        opened.gap, opened.radius = rng.randint(1, 3), rng.randint(0, 6)
        opened.grout = shade(opened.color, rng.uniform(-20, 20))
    return hidden, opened


class Skin:
    """The look of one program. It draws each kind of cell once."""

    def __init__(self, rng: Random) -> None:
        chance, between = rng.random, rng.uniform
        self.rng = rng
        self.family = rng.choices(list(_FAMILIES), list(_FAMILIES.values()))[0]
        is_classic = self.family == "classic"
        self.hidden, self.opened = _faces(rng, self.family)
        self.checks = (0.0, 0.0)  # how much darker every other hidden and open cell is
        if self.family == "checks" or chance() < {"classic": 0, "plain": 0.4}.get(
            self.family, 0.07
        ):
            self.checks = rng.choice([0, *[between(4, 16)] * 5]), between(4, 22)
        self.font = rng.choice(glyphs.TEXT_FONTS)
        self.stroke = rng.choice([0, 0, 0, 1, 2])
        self.sheet = rng.choice(glyphs.PIXEL_FONTS) if chance() < 0.14 else None
        self.coarseness = rng.randint(9, 14) if chance() < 0.08 else 0  # pixels in a digit's height
        self.height = rng.triangular(0.22, 0.9, 0.56)
        self.stretch = rng.choice([1, 1, between(0.8, 1.35)])
        spread = rng.choice([1, 1, 1, 1, 3])
        self.shift = rng.gauss(0, 1.3 * spread), rng.gauss(0, 1.6 * spread)
        if is_classic and chance() < 0.65:
            self.sheet = glyphs.PIXEL_FONTS[rng.choice([0, 0, 0, 0, 1])]
            self.height, self.stretch = rng.choice([0.625, between(0.52, 0.72)]), 1
            self.shift = between(-0.5, 2), between(-0.5, 2)
        self.pips = (
            (between(5, 10), rng.randrange(4) * math.pi / 2, chance() < 0.5)
            if chance() < 0.02
            else None
        )
        self.halo = any_color(rng) if not is_classic and chance() < 0.12 else None
        self.shows_zero = not is_classic and chance() < 0.08
        self.colors_cells = not is_classic and chance() < 0.13
        palette, one = chance() * (0.55 if is_classic else 1), any_color(rng)
        self.inks = [
            mix(ink, any_color(rng), between(0, 0.1 if is_classic else 0.4))
            if palette < 0.5
            else (any_color(rng) if palette < 0.8 else one)
            for ink in _INKS
        ]
        self.faintest = rng.choice([25, 40, 50, 60, 60, 70])
        self._cells: dict[str, tuple[Face, Color, Image.Image | None]] = {}

    def cell(self, symbol: str, is_odd: bool = False, tint: Color | None = None) -> Image.Image:
        """Draw a digit, ``H``, ``F``, ``?``, a mine ``*`` or a wrong flag ``X``."""
        if symbol not in self._cells:
            self._cells[symbol] = self._design(symbol)
        face, color, mark = self._cells[symbol]
        color = shade(tint or color, -self.checks[face.color == self.opened.color] * is_odd)
        image = face.draw(color, self.rng.getrandbits(32))
        if mark:
            x, y = self.shift if symbol.isdigit() else (0, 0)
            corner = round((SIDE - mark.width) / 2 + x), round((SIDE - mark.height) / 2 + y)
            image.paste(mark, corner, mark)
        return image

    def _design(self, symbol: str) -> tuple[Face, Color, Image.Image | None]:
        rng, hidden, opened = self.rng, self.hidden, self.opened
        if symbol == "H":
            return hidden, hidden.color, None
        if symbol == "0" and not self.shows_zero:
            return opened, opened.color, None
        if symbol.isdigit():
            color = mix(opened.color, any_color(rng), 0.5 * self.colors_cells)
            ink = against(rng, color, self.faintest, self.inks[int(symbol)])
            return opened, color, self._digit(int(symbol), ink)
        face = opened if rng.random() < (0.6 if symbol in "*X" else 0.1) else hidden
        face, color = attrs.evolve(face, pattern=None), face.color
        if self.family != "classic" and rng.random() < 0.2:
            color = any_color(rng)
        if symbol == "?":
            mask = glyphs.lettering("?", self.font, self.stroke)
            return face, color, self._fit(glyphs.tinted(mask, against(rng, color, 60)), self.height)
        if symbol == "F":
            return face, color, self._flag(color)
        mark = self._mine(color) if symbol == "*" or rng.random() < 0.6 else self._flag(color)
        if symbol == "X":
            crossing = glyphs.cross(against(rng, color, 50, RED), rng.randint(3, 6))
            mark = mark.copy()
            mark.alpha_composite(crossing.resize(mark.size))
        return face, color, mark

    def _digit(self, digit: int, ink: Color) -> Image.Image:
        if self.pips and digit:
            return self._fit(glyphs.tinted(glyphs.pips(digit, *self.pips), ink), 0.85)
        if self.sheet:
            mask = glyphs.pixel_digit(digit, self.sheet, self.rng)
        else:
            mask = glyphs.lettering(str(digit), self.font, self.stroke)
        if self.coarseness and not self.sheet:
            mask = glyphs.pixelated(mask, self.coarseness).point(lambda level: 255 * (level > 110))
        mark = self._fit(glyphs.tinted(mask, ink), self.height, self.stretch)
        if not self.halo or contrast(self.halo, ink) < 50:
            return mark
        haloed = Image.new("RGBA", (mark.width + 4, mark.height + 4))
        for corner in [(0, 2), (4, 2), (2, 0), (2, 4), (4, 4)][-1 if self.stroke else 0 :]:
            haloed.paste(self.halo, corner, mark)
        haloed.alpha_composite(mark, (2, 2))
        return haloed

    def _flag(self, ground: Color) -> Image.Image:
        rng = self.rng
        cloth = against(rng, ground, 45, RED if rng.random() < 0.65 else any_color(rng))
        pole = against(rng, ground, 25, rng.choice([BLACK, BLACK, cloth, cloth, WHITE]))
        style = rng.random()
        if style < (0.7 if self.family == "classic" else 0.08):
            return glyphs.classic_flag(rng, cloth, pole)
        if style < 0.8:
            mark = glyphs.flag(rng, cloth, pole)
        elif style < 0.89:
            mark = glyphs.emoji(rng.choice("🚩🚩🚩🚩🏴🏁⛳"))
        else:
            sign = rng.choice("⚑⚑⚑⚐🏲🏴✔✓▶⚠!FFP")
            name = self.font if sign.isascii() else "Symbola_hint"
            mark = glyphs.tinted(glyphs.lettering(sign, name, 1), cloth)
        mark = self._fit(mark, rng.triangular(0.3, 1, 0.75))
        return glyphs.pixelated(mark, rng.randint(8, 14)) if rng.random() < 0.12 else mark

    def _mine(self, ground: Color) -> Image.Image:
        rng = self.rng
        color = against(rng, ground, 50, BLACK if rng.random() < 0.7 else None)
        mark = glyphs.mine(rng, color)
        if rng.random() < 0.2:
            mark = glyphs.emoji(rng.choice("💣💣💥"))
        elif rng.random() < 0.1:
            mark = glyphs.tinted(glyphs.lettering(rng.choice("**X"), self.font), color)
        return self._fit(mark, rng.uniform(0.45, 0.95))

    @staticmethod
    def _fit(mark: Image.Image, height: float, stretch: float = 1) -> Image.Image:
        width = min(SIDE - 4, SIDE * height * stretch * mark.width / mark.height)
        return mark.resize((max(2, round(width)), round(SIDE * height)), Image.Resampling.BILINEAR)
