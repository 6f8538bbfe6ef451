"""Digits, flags, mines and other marks, in many styles."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont

Color = tuple[int, int, int]
SIDE = 48  # of the square in which a cell is drawn, before it is scaled
BLACK, WHITE, RED = (0, 0, 0), (255, 255, 255), (240, 10, 10)

FONT_FOLDER = Path("/usr/share/fonts")
# Debian's packages of openly licensed fonts, and the files taken from each.
FONTS = {
    "fonts-cantarell": "Cantarell-Regular Cantarell-Bold Cantarell-ExtraBold",
    "fonts-comic-neue": "ComicNeue-Bold",
    "fonts-crosextra-carlito": "Carlito-Regular Carlito-Bold",
    "fonts-dejavu-core": "DejaVuSans DejaVuSans-Bold DejaVuSansMono-Bold DejaVuSerif-Bold",
    "fonts-jetbrains-mono": "JetBrainsMono-Regular JetBrainsMono-ExtraBold",
    "fonts-lato": "Lato-Regular Lato-Black",
    "fonts-league-spartan": "LeagueSpartan-Medium LeagueSpartan-Black",
    "fonts-liberation": "LiberationSans-Regular LiberationSans-Bold LiberationSans-BoldItalic "
    "LiberationSerif-Regular LiberationSerif-Bold LiberationMono-Regular LiberationMono-Bold",
    "fonts-open-sans": "OpenSans-Light OpenSans-Regular OpenSans-Semibold OpenSans-ExtraBold",
    "fonts-quicksand": "Quicksand-Medium Quicksand-Bold",
    "fonts-roboto-unhinted": "Roboto-Regular Roboto-Bold Roboto-Black RobotoCondensed-Bold",
    "fonts-urw-base35": "C059-Bold NimbusSans-Bold NimbusMonoPS-Bold URWGothic-Demi",
    "fonts-noto-color-emoji": "NotoColorEmoji",
    "fonts-symbola": "Symbola_hint",
}
TEXT_FONTS = " ".join(FONTS.values()).split()[:-2]

# The digits 0 to 8, side by side.
_HEAVY = """
.########. ....##.... .########. #########. ..###.###. ########## .########. ########## .########.
########## ...###.... ########## ########## ..###.###. ########## #########. ########## ##########
###....### ..####.... ###....### .......### .###..###. ###....... ###....... .......### ###....###
###....### .#####.... .......### .......### .###..###. ###....... ###....... .......### ###....###
###....### ...###.... .....####. ...######. ########## #########. #########. ......###. .########.
###....### ...###.... ...#####.. ...######. ########## ########## ########## ......###. .########.
###....### ...###.... .#####.... .......### ......###. .......### ###....### .....###.. ###....###
###....### ...###.... ####...... .......### ......###. .......### ###....### .....###.. ###....###
########## .#######.. ########## ########## ......###. ########## ########## ....###... ##########
.########. .#######.. ########## #########. ......###. #########. .########. ....###... .########.
"""
_ARCADE = """
..###.. ...##.. .#####. .###### ...###. ######. ..####. ####### .#####.
.#..##. ..###.. ##...## ....##. ..####. ##..... .##.... ##...## ##...##
##...## ...##.. ....### ...##.. .##.##. ######. ##..... ....##. ##...##
##...## ...##.. ..####. ..####. ##..##. .....## ######. ...##.. .#####.
##...## ...##.. .####.. .....## ####### .....## ##...## ..##... ##...##
.##..#. ...##.. ###.... ##...## ....##. ##...## ##...## ..##... ##...##
..###.. .###### ####### .#####. ....##. .#####. .#####. ..##... .#####.
"""
_THIN = """
.###. ..#.. .###. .###. ...#. ##### ..##. ##### .###.
#...# .##.. #...# #...# ..##. #.... .#... ....# #...#
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...#
#...# ..#.. ...#. ..##. #..#. ....# ####. ...#. .###.
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...#
#...# ..#.. .#... #...# ...#. #...# #...# ..#.. #...#
.###. .###. ##### .###. ...#. .###. .###. ..#.. .###.
"""
_SQUARE = """
### .#. ### ### #.# ### ### ### ###
#.# .#. ..# ..# #.# #.. #.. ..# #.#
#.# .#. ### ### ### ### ### ..# ###
#.# .#. #.. ..# ..# ..# #.# ..# #.#
### .#. ### ### ..# ### ### ..# ###
"""
_TINY = """
.##. .##. ###. ###. #..# #### .##. #### .##.
#..# ..#. ...# ...# #..# #... #... ...# #..#
#..# ..#. .##. .##. #### ###. ###. ..#. .##.
#..# ..#. #... ...# ...# ...# #..# .#.. #..#
.##. .### #### ###. ...# ###. .##. .#.. .##.
"""
PIXEL_FONTS = _HEAVY, _ARCADE, _THIN, _SQUARE, _TINY


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """Open one of the fonts."""
    for path in sorted(FONT_FOLDER.rglob(f"{name}.[ot]tf")):
        return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    raise SystemExit(f"The font {name} is missing: run apt-get install {' '.join(FONTS)}")


@cache
def lettering(text: str, name: str, stroke: int = 0) -> Image.Image:
    """Return the mask of some text, cut to its ink."""
    mask = Image.new("L", (SIDE * (len(text) + 1), 2 * SIDE))
    ImageDraw.Draw(mask).text((8, 8), text, 255, font(name, SIDE), stroke_width=stroke)
    return mask.crop(mask.getbbox())


@cache
def emoji(character: str) -> Image.Image:
    """Return a coloured emoji that fills a cell."""
    image = Image.new("RGBA", (136, 128))
    ImageDraw.Draw(image).text(
        (0, 0), character, font=font("NotoColorEmoji", 109), embedded_color=True
    )
    return image.resize((SIDE, SIDE))


def pixel_digit(digit: int, sheet: str, rng: Random) -> Image.Image:
    """Return the mask of a pixel digit, sometimes with a pixel or two changed."""
    rows = [line.split()[digit] for line in sheet.strip().splitlines()]
    size = len(rows[0]), len(rows)
    ink = bytearray(255 * (pixel == "#") for pixel in "".join(rows))
    for _ in range(rng.choice([0, 0, 0, len(ink) // 40])):
        ink[rng.randrange(len(ink))] ^= 255
    mask = Image.frombytes("L", size, bytes(ink))
    return mask.resize((size[0] * 6, size[1] * 6), Image.Resampling.NEAREST)


def pips(count: int, radius: float, turn: float, as_dice: bool) -> Image.Image:
    """Return the mask of a number shown as dots, in a ring or as on dice."""
    if as_dice:
        spots = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678"][count]
        points = [(int(spot) % 3 - 1.0, int(spot) // 3 - 1.0) for spot in spots]
    else:
        angles = [turn + math.tau * at / count for at in range(count)]
        points = [(math.sin(a) * (count > 1), -math.cos(a) * (count > 1)) for a in angles]
    mask = Image.new("L", (SIDE, SIDE))
    for x, y in points:
        x, y, r = 24 + 15 * x, 24 + 15 * y, min(radius, 10 if count < 5 else 8 if count < 6 else 6)
        ImageDraw.Draw(mask).ellipse((x - r, y - r, x + r, y + r), 255)
    return mask


def tinted(mask: Image.Image, color: Color) -> Image.Image:
    """Return a mask as a picture in one colour."""
    image = Image.new("RGBA", mask.size, color)
    image.putalpha(mask)
    return image


def pixelated(image: Image.Image, high: int) -> Image.Image:
    """Return a picture redrawn in large pixels, so many in its height."""
    size = max(3, round(high * image.width / image.height)), high
    return image.resize(size, Image.Resampling.BOX).resize(image.size, Image.Resampling.NEAREST)


def character(sign: str, color: Color, size: float) -> Image.Image:
    """Return a cell with one character in it, as a terminal shows it."""
    mask, letters = Image.new("L", (SIDE, SIDE)), font("DejaVuSansMono-Bold", round(size * 10) * 4)
    ImageDraw.Draw(mask).text((SIDE / 2, SIDE / 2), sign, 255, letters, "mm")
    return tinted(mask, color)


def pattern(rng: Random) -> Image.Image:
    """Return a see-through ornament for a hidden cell: a shine, an inset, stripes or specks."""
    image = Image.new("RGBA", (SIDE, SIDE))
    draw, ink = ImageDraw.Draw(image), (*rng.choice([WHITE, WHITE, BLACK]), rng.randint(20, 110))
    inset, kind = rng.randint(5, 19), rng.randrange(7)
    box = inset, inset, SIDE - 1 - inset, SIDE - 1 - inset
    if kind == 0:
        draw.rectangle((0, 0, SIDE, rng.randint(12, 26)), ink)
    elif kind == 1:
        draw.polygon([(0, 0), (SIDE, 0), (0, SIDE)], ink)
    elif kind in (2, 3):
        draw.rounded_rectangle(box, rng.choice([0, 4, 24]), ink if kind == 2 else None, ink, 2)
    elif kind == 4:
        for at in range(0, 2 * SIDE, rng.choice([8, 12, 16, 24])):
            draw.line((at, 0, 0, at), ink, 3)
    else:
        for _ in range(rng.randint(3, 25)):
            x, y = rng.randrange(SIDE), rng.randrange(SIDE)
            draw.rectangle((x, y, x + rng.randint(1, 7), y + rng.randint(1, 7)), ink)
    return image


def classic_flag(rng: Random, cloth: Color, pole: Color) -> Image.Image:
    """Return a pennant of 16 by 16 pixels, on a stepped base."""
    image = Image.new("RGBA", (16, 16))
    draw = ImageDraw.Draw(image)
    x = rng.choice([8, 8, 8, 7, 9])
    draw.line((x, 4, x, 11), pole)
    draw.polygon([(x, 3), (x - 1, 3), (x - rng.choice([4, 4, 5]), 5), (x - 1, 7), (x, 7)], cloth)
    draw.line((x - 2, 10, x + 1, 10), pole)
    draw.rectangle((x - 4, rng.choice([11, 11, 12]), x + 3, 12), pole)
    return image.resize((SIDE, SIDE), Image.Resampling.NEAREST)


def flag(rng: Random, cloth: Color, pole: Color) -> Image.Image:
    """Return a flag: pointed, square or waving, to the left or the right."""
    image = Image.new("RGBA", (SIDE, SIDE))
    draw, between = ImageDraw.Draw(image), rng.uniform
    x, top, foot = between(9, 23), between(2, 8), between(39, 46)
    tip, low = min(x + between(17, 32), 46), top + between(16, 28)
    middle, wave, half = (top + low) / 2, between(-4, 4), (x + tip) / 2
    pointed = [(tip, rng.choice([middle, middle, middle, low]))]
    square = [(tip, top), (tip, low)]
    forked = [(tip, top), (tip - 7, middle), (tip, low)]
    waving = [(half, top - wave), (tip, top + wave), (tip, low + wave), (half, low - wave)]
    outline = [(x, top), *rng.choice([pointed, pointed, pointed, square, forked, waving]), (x, low)]
    is_hollow = rng.random() < 0.06
    border = cloth if is_hollow else pole if rng.random() < 0.2 else None
    draw.polygon(outline, None if is_hollow else cloth, border, 3 if is_hollow else 2)
    draw.line((x, top, x, foot), pole, rng.randint(2, 5))
    wide, high = between(5, 15), between(3, 8)
    base = rng.random()
    if base < 0.25:
        draw.rectangle((x - wide, foot - high * 0.7, x + wide, foot), pole)
    elif base < 0.45:
        draw.polygon([(x - wide, foot), (x, foot - high * 1.4), (x + wide, foot)], pole)
    elif base < 0.55:
        draw.ellipse((x - wide, foot - high, x + wide, foot), pole)
    if rng.random() < 0.25:
        image = image.rotate(between(-25, 25), Image.Resampling.BILINEAR)
    return image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if rng.random() < 0.35 else image


def mine(rng: Random, color: Color) -> Image.Image:
    """Return a ball with spikes or a fuse."""
    image = Image.new("RGBA", (SIDE, SIDE))
    draw = ImageDraw.Draw(image)
    radius, reach, width = rng.uniform(8, 17), rng.uniform(18, 23), rng.randint(2, 6)
    spikes = rng.choice([0, 1, 6, 8, 8, 8, 8, 12])
    for angle in (math.tau * at / spikes - (spikes == 1) for at in range(spikes)):
        draw.line(
            (24, 24, 24 + reach * math.cos(angle), 24 + reach * math.sin(angle)), color, width
        )
    draw.ellipse((24 - radius, 24 - radius, 24 + radius, 24 + radius), color)
    if rng.random() < 0.6:
        draw.rectangle((17, 17, 22, 22), WHITE)
    return image


def cross(color: Color, width: int) -> Image.Image:
    """Return the cross that marks a wrong flag."""
    image = Image.new("RGBA", (SIDE, SIDE))
    for line in (6, 6, 42, 42), (6, 42, 42, 6):
        ImageDraw.Draw(image).line(line, color, width)
    return image


def pointer(rng: Random) -> Image.Image:
    """Return a mouse pointer, or the ring that a recorder draws round one."""
    image = Image.new("RGBA", (SIDE, SIDE))
    draw = ImageDraw.Draw(image)
    fill, border = rng.choice([(WHITE, BLACK), (WHITE, BLACK), (BLACK, WHITE)])
    arrow = [(10, 2), (10, 39), (19, 31), (25, 46), (31, 43), (25, 29), (37, 29)]
    hand = [(16, 2), (22, 2), (22, 17), (40, 22), (37, 45), (18, 45), (6, 26), (16, 28)]
    shapes: list[Callable[[], None]] = [
        *[lambda: draw.polygon(arrow, fill, border, 2)] * 4,
        lambda: draw.polygon(hand, fill, border, 2),
        lambda: draw.ellipse((12, 12, 36, 36), None, rng.choice([RED, (250, 220, 0)]), 5),
        lambda: draw.ellipse((2, 2, 46, 46), (255, 240, 0, 110)),
    ]
    rng.choice(shapes)()
    return image
