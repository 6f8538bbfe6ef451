"""Paint a screenshot: a random position, in a random skin, in a window among other things."""

import io
from random import Random

import attrs
import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from examples.screenshots import glyphs
from examples.screenshots.glyphs import BLACK, RED, WHITE, Color
from examples.screenshots.skins import Skin, against, any_color, contrast, mix, shade

Box = tuple[float, float, float, float]  # left, top, right, bottom

_WORDS = "Game,Help,Options,New game,Mines: 10,Time 00:42,Expert,Pause,3/40,12,7,1,2,Score 318"
_SCALINGS = [Image.Resampling[name] for name in ("NEAREST", "BILINEAR", "BICUBIC", "LANCZOS")]


@attrs.frozen
class Painting:
    """A picture, and the truth about it."""

    image: Image.Image
    rows: list[str]  # of the whole board, even where it is out of view
    board: Box  # where the whole board lies
    view: Box  # what is left of it by a crop or a scrolled window
    cover: Box  # a dialog or a tooltip that lies over it; mostly empty

    @property
    def boxes(self) -> tuple[Box, Box, Box]:
        """The board, the view and the cover."""
        return self.board, self.view, self.cover


def deal(rng: Random, height: int, width: int) -> list[str]:
    """Return a position of a game that is fresh, under way, won or lost."""
    density = rng.choice([0.08, 0.12, 0.16, 0.2, 0.2, 0.25, rng.uniform(0.2, 0.7)])
    cells = [(row, col) for row in range(height) for col in range(width)]
    mines = {cell for cell in cells if rng.random() < density}

    def around(row: int, col: int) -> list[tuple[int, int]]:
        rows = range(max(row - 1, 0), min(row + 2, height))
        return [(r, c) for r in rows for c in range(max(col - 1, 0), min(col + 2, width))]

    clicks = [cell for cell in cells if rng.random() < 0.02] if rng.random() < 0.4 else []
    clicks += [cell for cell in cells if rng.random() < 0.15] if rng.random() < 0.08 else []
    for _ in range(rng.choice([0, *[1, 1, 2, 3] * 3])):
        row, col = rng.choice(cells)
        reach = rng.uniform(0.05, 0.7) * max(height, width)
        clicks += [(r, c) for r, c in cells if abs(complex(r - row, c - col)) < reach]
    shown: dict[tuple[int, int], str] = {}
    while clicks:
        cell = clicks.pop()
        if cell not in shown and cell not in mines:
            count = len(mines.intersection(around(*cell)))
            shown[cell] = str(count)
            clicks += [] if count else around(*cell)
    flagged, is_lost = rng.choice([0, 0.3, 0.7, 0.9, 1]), rng.random() < 0.12
    opened, asks = set(shown), rng.random() < 0.08
    for cell in cells:
        if cell in mines and opened.intersection(around(*cell)) and rng.random() < flagged:
            shown[cell] = "F"
        elif cell not in opened and is_lost:
            shown[cell] = "*" if cell in mines else "X" if rng.random() < 0.03 else "H"
        elif cell not in opened and asks and rng.random() < 0.08:
            shown[cell] = "?"
    return ["".join(shown.get((row, col), "H") for col in range(width)) for row in range(height)]


def paint(rng: Random, rows: list[str], margin: float = 3, largest: int = 34) -> Painting:
    """Paint a position, with so many cells' room around it, in cells up to a size in pixels."""
    skin = Skin(rng)
    wide = high = rng.choice([16, 16, 24, 32]) if skin.family == "classic" else 0
    if not wide or rng.random() < 0.3:
        wide = high = rng.randint(15, largest)
    if skin.family != "classic" and rng.random() < 0.12:
        wide = round(high * rng.uniform(0.75, 1.4))
    cells = _cells(rng, skin, rows, wide, high)
    left, top = round(margin * wide), round(margin * high)
    board = left, top, left + cells.width, top + cells.height
    view: Box = board
    if rng.random() < 0.05:
        view = _inset(board, [rng.choice([0, rng.uniform(0, 1.5) * high]) for _ in range(4)])
    size = board[2] + left, board[3] + top
    image = _window(rng, skin, size, view, board, (wide, high))
    shown = [round(side) for side in view]
    part = cells.crop((shown[0] - left, shown[1] - top, shown[2] - left, shown[3] - top))
    image.paste(part, (shown[0], shown[1]))
    _overlay(rng, image, view, high)
    cover = _dialog(rng, image, skin, view, high) if rng.random() < 0.05 else (0, 0, 0, 0)
    return _degrade(rng, _crop(rng, Painting(image, rows, board, view, cover), high), high)


def _inset(box: Box, by: list[float]) -> Box:
    return box[0] + by[0], box[1] + by[1], box[2] - by[2], box[3] - by[3]


def _cells(rng: Random, skin: Skin, rows: list[str], wide: int, high: int) -> Image.Image:
    image = Image.new("RGB", (wide * len(rows[0]), high * len(rows)))
    draw = ImageDraw.Draw(image)
    tiles: dict[tuple[str, bool, Color | None], Image.Image] = {}
    # Solvers colour hidden cells and print odds on them, and programs light up the last move.
    tinted, labelled = rng.choice([*[0] * 8, 0.02, 0.05, 0.5, 1]), rng.choice([*[0] * 40, 0.3, 1])
    label = rng.choice(["{}", "{}", "{}%", "{}%", ".{}", "0.{}"])
    letters = glyphs.font(skin.font, int(high * rng.uniform(0.3, 0.56 - 0.04 * len(label))) + 1)
    ringed, ring = rng.choice([*[0] * 14, 0.03]), any_color(rng)
    tints = [mix(skin.hidden.color, any_color(rng), rng.uniform(0.3, 1)) for _ in range(3)]
    tints = [against(rng, skin.opened.color, 15, tint) for tint in tints]
    faded = rng.choice([*[0] * 14, 0.4]) if skin.family != "classic" else 0
    for row, line in enumerate(rows):
        for col, symbol in enumerate(line):
            tint = rng.choice(tints) if symbol in "HF" and rng.random() < tinted else None
            if symbol == "*" and rng.random() < 0.1:
                tint = RED
            key = symbol, any(skin.checks) and (row + col) % 2 == 1, tint
            if key not in tiles:
                tiles[key] = skin.cell(*key).resize((wide, high), Image.Resampling.BOX)
            tile = tiles[key]
            if symbol.isdigit() and rng.random() < faded:
                blank = skin.cell("0", key[1]).resize(tile.size, Image.Resampling.BOX)
                tile = tile if skin.shows_zero else Image.blend(tile, blank, rng.uniform(0.4, 0.75))
            image.paste(tile, (col * wide, row * high))
            box = col * wide, row * high, (col + 1) * wide - 1, (row + 1) * high - 1
            if symbol == "H" and rng.random() < labelled:
                ink = BLACK if sum(tint or skin.hidden.color) > 300 else WHITE
                at = box[0] + wide / 2, box[1] + high / 2
                draw.text(at, label.format(rng.randint(10, 60)), ink, letters, "mm")
            if rng.random() < ringed:
                draw.rectangle(box, outline=ring, width=high // 9)
    if skin.family != "classic" and rng.random() < 0.07:
        image = _shadow_hidden(rng, image, rows)
    elif skin.family == "checks" and rng.random() < 0.6:
        _outline_hidden(draw, rows, wide, high, shade(skin.hidden.color, -35))
    if rng.random() < (0.6 if skin.family == "glossy" else 0.12):
        image = _relight(rng, image, rows)
    return image


def _outline_hidden(
    draw: ImageDraw.ImageDraw, rows: list[str], wide: int, high: int, color: Color
) -> None:
    for row, line in enumerate(rows):
        for col, symbol in enumerate(line):
            x, y = col * wide, row * high
            if col and symbol.isdigit() != line[col - 1].isdigit():
                draw.line((x, y, x, y + high), color, max(1, high // 11))
            if row and symbol.isdigit() != rows[row - 1][col].isdigit():
                draw.line((x, y, x + wide, y), color, max(1, high // 11))


def _shadow_hidden(rng: Random, image: Image.Image, rows: list[str]) -> Image.Image:
    """Let hidden cells cast a shadow on the open cells below and to the right."""
    is_open = np.array([[symbol.isdigit() for symbol in line] for line in rows])
    opened = np.kron(is_open, np.ones((8, 8), bool))
    shadow = opened & ~np.roll(opened, (rng.randint(1, 2), rng.randint(0, 2)), (0, 1))
    mask = Image.fromarray(shadow * np.uint8(rng.randint(30, 130)))
    mask = mask.resize(image.size, Image.Resampling.BILINEAR)
    return Image.composite(Image.new("RGB", image.size), image, mask)


def _relight(rng: Random, image: Image.Image, rows: list[str]) -> Image.Image:
    """Let the light change across the board: everywhere, or on hidden cells alone."""
    corners = bytes(rng.choice([0, rng.randint(0, 170)]) for _ in range(4))
    size = len(rows[0]), len(rows)
    light = np.array(Image.frombytes("L", (2, 2), corners).resize(size, Image.Resampling.BILINEAR))
    if rng.random() < 0.6:
        light[[[symbol.isdigit() for symbol in line] for line in rows]] //= 5
    else:
        light //= 2
    if rng.random() < 0.2:  # Each cell has a shade of its own.
        light = np.frombuffer(rng.randbytes(light.size), np.uint8).reshape(light.shape) // 8
    mask = Image.fromarray(light).resize(image.size, Image.Resampling.NEAREST)
    color = rng.choice([WHITE, (190, 235, 255), BLACK, any_color(rng)])
    return Image.composite(Image.new("RGB", image.size, color), image, mask)


def _window(
    rng: Random, skin: Skin, size: tuple[int, int], view: Box, board: Box, cell: tuple[int, int]
) -> Image.Image:
    """Paint everything but the cells: a desktop, a panel with its controls, and frames."""
    high = cell[1]
    like_cells = [skin.hidden.color, skin.opened.color, skin.opened.grout, skin.opened.grout]
    panel = rng.choice([*like_cells, any_color(rng), any_color(rng), any_color(rng)])
    if skin.family == "classic" and rng.random() < 0.8:
        panel = skin.hidden.color
    elif skin.family in ("checks", "plain") and contrast(panel, skin.hidden.color) < 10:
        panel = against(rng, panel, 20)
    image = Image.new("RGB", size, any_color(rng))
    if rng.random() < 0.25:
        side = rng.choice([2, 5, 30])
        image = Image.frombytes("RGB", (side, side), rng.randbytes(3 * side * side))
        image = image.resize(size, Image.Resampling.BILINEAR)
    draw = ImageDraw.Draw(image)
    clutter(rng, image, skin, high, rng.randint(0, 5))
    room = [-high * rng.choice([rng.uniform(0.1, 1.2), rng.uniform(0.5, 4), 9]) for _ in range(4)]
    room[1] -= high * rng.choice([0, 2, 3])
    _plate(draw, _inset(view, room), panel, rng.choice([0, 1, high // 6]), 60)
    frame = rng.choice([0, 0, 1, 2, high // 5, rng.randint(1, high)])
    if skin.family == "classic" and rng.random() < 0.8:
        frame = round(high * rng.uniform(0.12, 0.25))
    for side in range(4):
        if rng.random() < (0.85, 0.3, 0.4, 0.3)[side]:
            _controls(rng, image, skin, view, side, high, frame, panel)
    if rng.random() < 0.07:
        _coordinates(rng, draw, skin, board, cell, against(rng, panel, 60))
    around = _inset(view, [-frame] * 4)
    if skin.family == "classic" or rng.random() < 0.3:
        _plate(draw, around, panel, frame, -rng.uniform(40, 70))
    elif frame:
        draw.rectangle(around, rng.choice([skin.opened.grout, any_color(rng)]))
    return image


def _plate(draw: ImageDraw.ImageDraw, box: Box, color: Color, bevel: int, relief: float) -> None:
    draw.rectangle(box, color)
    for at in range(bevel):
        left, top, right, bottom = _inset(box, [at] * 4)
        draw.line([(left, bottom), (right, bottom), (right, top)], shade(color, -relief))
        draw.line([(left, bottom), (left, top), (right, top)], shade(color, relief))


def _controls(
    rng: Random,
    image: Image.Image,
    skin: Skin,
    view: Box,
    side: int,
    high: int,
    frame: int,
    panel: Color,
) -> None:
    """Paint a bar of counters and buttons above, left of, below or right of the board."""
    left, top, right, bottom = view
    near = frame + high * rng.choice([0, rng.uniform(0.05, 0.6), rng.uniform(0.3, 1.2)])
    far = near + high * rng.choice([1, rng.uniform(0.7, 2.6), rng.uniform(1.5, 2.6)])
    bar = [
        (left - frame, top - far, right + frame, top - near),
        (left - far, top - frame, left - near, bottom + frame),
        (left - frame, bottom + near, right + frame, bottom + far),
        (right + near, top - frame, right + far, bottom + frame),
    ][side]
    color = rng.choice([panel, panel, panel, skin.hidden.color, any_color(rng)])
    if rng.random() < 0.65:
        bevel = rng.choice([0, 1, high // 8, high // 8])
        _plate(ImageDraw.Draw(image), bar, color, bevel, rng.choice([-60, -60, 60]))
    for share in rng.choice([[0.15, 0.5, 0.85], [rng.random() for _ in range(rng.randint(0, 5))]]):
        across, down = (0.5, share) if side % 2 else (share, 0.5)
        at = bar[0] + (bar[2] - bar[0]) * across, bar[1] + (bar[3] - bar[1]) * down
        _widget(rng, image, skin, at, (far - near) * rng.uniform(0.5, 0.9), color)


def _widget(
    rng: Random, image: Image.Image, skin: Skin, at: tuple[float, float], high: float, on: Color
) -> None:
    """Paint a counter, a face, an icon, a button or a label."""
    draw, (x, y), kind = ImageDraw.Draw(image), at, rng.random()
    box = x - high / 2, y - high / 2, x + high / 2, y + high / 2
    long = _inset(box, [-high * rng.uniform(0.3, 1), 0] * 2)
    if kind < 0.25:
        draw.rectangle(long, rng.choice([BLACK, BLACK, any_color(rng)]))
        sheet, ink = rng.choice(glyphs.PIXEL_FONTS), rng.choice([RED, RED, any_color(rng)])
        for place in range(3):
            mask = glyphs.pixel_digit(rng.randrange(9), sheet, rng)
            corner = round(x + (place - 1.4) * high * 0.52), round(y - high * 0.42)
            image.paste(ink, corner, mask.resize((int(high * 0.42) + 1, int(high * 0.84) + 1)))
    elif kind < 0.5:
        if rng.random() < 0.6:
            _plate(draw, box, on, max(1, int(high / 12)), 60)
        icon = glyphs.emoji(rng.choice("🙂🙂🙂😎😵⏰🚩💣🔍🏆"))
        if rng.random() < 0.3:
            icon = rng.choice([glyphs.mine(rng, any_color(rng)), glyphs.flag(rng, RED, BLACK)])
        icon = icon.resize((int(high * 0.8) + 1,) * 2, Image.Resampling.BILINEAR)
        image.paste(icon, (round(x - high * 0.4), round(y - high * 0.4)), icon)
    else:
        if kind < 0.7:
            on = rng.choice([on, skin.hidden.color, any_color(rng)])
            _plate(draw, long, on, rng.randint(1, 2), rng.choice([60, -60]))
        letters = glyphs.font(skin.font, min(36, max(7, int(high * rng.uniform(0.4, 0.8)))))
        draw.text(at, rng.choice(_WORDS.split(",")), against(rng, on, 60), letters, "mm")


def _coordinates(
    rng: Random, draw: ImageDraw.ImageDraw, skin: Skin, box: Box, cell: tuple[int, int], ink: Color
) -> None:
    wide, high = cell
    letters, first = glyphs.font(skin.font, int(high * rng.uniform(0.4, 0.7))), rng.randint(0, 1)
    away, is_lettered = rng.uniform(0.4, 0.9), rng.random() < 0.3
    for at in range(int(box[2] - box[0]) // wide):
        name = chr(ord("A") + at % 26) if is_lettered else str(at + first)
        draw.text((box[0] + (at + 0.5) * wide, box[1] - away * high), name, ink, letters, "mm")
    for at in range(int(box[3] - box[1]) // high):
        place = box[0] - away * wide, box[1] + (at + 0.5) * high
        draw.text(place, str(at + first), ink, letters, "mm")


def clutter(rng: Random, image: Image.Image, skin: Skin, high: int, count: int) -> None:
    """Scatter other programs over a picture: panels, tables, lines of text and controls."""
    draw = ImageDraw.Draw(image)
    for _ in range(count):
        x, y = rng.uniform(-50, image.width), rng.uniform(-50, image.height)
        box = x, y, x + high * rng.uniform(1, 10), y + high * rng.uniform(1, 10)
        color, kind = any_color(rng), rng.random()
        _plate(draw, box, color, rng.randint(0, 2), 50)
        if kind < 0.35:
            ink, step = against(rng, color, 60), rng.randint(10, 26)
            letters = glyphs.font(skin.font, step * 3 // 4)
            for line in range(int(y), int(box[3]) - step, step):
                draw.text((x + 3, line), " ".join(rng.sample(_WORDS.split(","), 2)), ink, letters)
                if kind < 0.15:
                    draw.line((x, line, box[2], line), mix(ink, color, 0.6))
        elif kind < 0.7:
            _widget(rng, image, skin, (x + high, y + high), high * rng.uniform(0.7, 2), color)


def _overlay(rng: Random, image: Image.Image, view: Box, high: int) -> None:
    """Paint what lies over a board: pointers, and the marks that people draw."""
    draw = ImageDraw.Draw(image)

    def somewhere() -> tuple[int, int]:
        return round(rng.uniform(view[0], view[2])), round(rng.uniform(view[1], view[3]))

    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        side = round(high * rng.uniform(0.55, 1.3))
        mark = glyphs.pointer(rng).resize((side, side), Image.Resampling.BILINEAR)
        image.paste(mark, somewhere(), mark)
    if rng.random() < 0.08:
        (x, y), color = somewhere(), rng.choice([RED, any_color(rng)])
        box = x, y, x + high * rng.uniform(1, 4), y + high * rng.uniform(1, 4)
        shape = rng.choice([draw.ellipse, draw.rectangle])
        shape(box, outline=color, width=max(1, high // 12))
    if rng.random() < 0.04:
        for _ in range(rng.randint(1, 4)):
            draw.line([somewhere() for _ in range(rng.randint(2, 5))], any_color(rng), high // 15)


def _dialog(rng: Random, image: Image.Image, skin: Skin, view: Box, high: int) -> Box:
    """Paint a box with some words over a part of the board, and return where it lies."""
    x, y = rng.uniform(view[0], view[2]), rng.uniform(view[1], view[3])
    across, down = high * rng.uniform(1, 4), high * rng.uniform(0.4, 2.5)
    box, draw = (x - across, y - down, x + across, y + down), ImageDraw.Draw(image)
    color = rng.choice([WHITE, (240, 240, 240), any_color(rng)])
    draw.rectangle(box, color, against(rng, color, 40))
    letters = glyphs.font(skin.font, int(min(across / 3, high * rng.uniform(0.4, 1))) + 2)
    draw.text((x, y), rng.choice(_WORDS.split(",")), against(rng, color, 60), letters, "mm")
    return box


def _crop(rng: Random, painting: Painting, high: int) -> Painting:
    """Cut the picture close to the board, or through it."""
    style, view = rng.random(), painting.view
    if style < 0.6:
        return painting
    if style < 0.67:
        by = [rng.choice([0.0, 0, -1, -2]) for _ in range(4)]
    else:
        by = [high * rng.uniform(-1.5, 0 if style < 0.85 else 1.3) for _ in range(4)]
    left, top, right, bottom = map(round, _inset(view, by))
    image = painting.image.crop((left, top, max(right, left + high), max(bottom, top + high)))
    board, view, cover = (_inset(box, [-left, -top, left, top]) for box in painting.boxes)
    view = max(view[0], 0), max(view[1], 0), min(view[2], image.width), min(view[3], image.height)
    return Painting(image, painting.rows, board, view, cover)


def _degrade(rng: Random, painting: Painting, high: int) -> Painting:
    """Rescale, blur, dim and compress the picture, as sharing it might."""
    image, (wide, tall) = painting.image, painting.image.size
    if rng.random() < 0.45:
        scale = rng.uniform(max(12 / high, 0.55), 1.4)
        image = image.resize((round(wide * scale), round(tall * scale)), rng.choice(_SCALINGS))
    if rng.random() < 0.08:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.02, 0.045) * high))
    if rng.random() < 0.05:
        veil = Image.new("RGB", image.size, rng.choice([BLACK, WHITE]))
        image = Image.blend(image, veil, rng.uniform(0.2, 0.55))
    loss = rng.random()
    if loss < 0.3:
        stream = io.BytesIO()
        image.save(stream, "JPEG", quality=rng.randint(35, 95))
        image = Image.open(stream).convert("RGB")
    elif loss < 0.35:
        image = image.quantize(rng.choice([64, 256]), Image.Quantize.FASTOCTREE).convert("RGB")
    x, y = image.width / wide, image.height / tall
    boxes = ((a * x, b * y, c * x, d * y) for a, b, c, d in painting.boxes)
    return Painting(image, painting.rows, *boxes)
