"""How each part looks."""

from collections.abc import Mapping
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from examples.desktop.controls import Button
from minesweeper.render import Tile

BACKGROUND, PANEL, CONTROL, GAP = "#0f172a", "#182238", "#2b3a55", "#dfe5ee"
BRIGHT, MUTED, FADED, INK = "#f1f5f9", "#94a3b8", "#5b6b85", "#1e293b"
ACCENT, GREEN, RED, FLAG = "#2563eb", "#4ed39a", "#f87171", "#c9182b"
PURPLE, ORANGE, YELLOW = "#9333ea", "#d97706", "#fcd34d"
FONTS = "segoeui,helveticaneue,liberationsans,arial,dejavusans"
FIXED_FONTS = "consolas,menlo,liberationmono,dejavusansmono,couriernew"
KEY_NAMES = {pygame.K_RETURN: "Enter", pygame.K_ESCAPE: "Esc"}
SMALLEST_TYPE = 7
# Shapes are drawn this large and then scaled down, which smooths their edges.
CANVAS = 140


def text(on: Surface, words: str, size: int, color: str, **place: tuple[int, int]) -> None:
    """Write one bold line, placed by a ``Rect`` attribute such as ``center``."""
    image = _rendered(words, size, color, bold=True)
    on.blit(image, image.get_rect(**place))


def fitted(
    on: Surface, words: str, size: int, color: str, box: Rect, *, bold: bool = False
) -> None:
    """Write in the middle of a box, in smaller type if need be. Only plain type is wrapped."""
    for smaller in range(size, SMALLEST_TYPE - 1, -1):
        image = _rendered(words, smaller, color, bold=bold, width=0 if bold else box.width)
        if box.contains(place := image.get_rect(center=box.center)):
            break
    on.blit(image, place)


def sheet(on: Surface, lines: str, box: Rect) -> None:
    """Write a table of text on a panel, in type of one width that is as large as fits."""
    for size in range(18, SMALLEST_TYPE - 1, -1):
        image = _font(FIXED_FONTS, size, False, pygame.FONT_LEFT).render(lines, True, BRIGHT)
        place = image.get_rect(center=box.center)
        if box.contains(panel := place.inflate(2 * size, 2 * size)):
            break
    pygame.draw.rect(on, PANEL, panel, border_radius=10)
    on.blit(image, place)


def button(on: Surface, what: Button, rect: Rect, *, hovered: bool) -> None:
    """Draw a button with its key. It is lit if it is on, and lighter under the mouse."""
    fill = pygame.Color(ACCENT if what.on else CONTROL if what.enabled else PANEL)
    if what.enabled and hovered:
        fill = fill.lerp("white", 0.12)
    pygame.draw.rect(on, fill, rect, border_radius=8)
    label = rect.inflate(-6, 0)
    if what.key:
        name = KEY_NAMES.get(what.key, chr(what.key).upper())
        color = BRIGHT if what.on else MUTED if what.enabled else FADED
        text(on, name, 10, color, center=(rect.centerx, rect.bottom - 11))
        label.height -= 12
    fitted(on, what.label, 13, BRIGHT if what.enabled else FADED, label, bold=True)


def counter(on: Surface, label: str, value: str, rect: Rect) -> None:
    """Draw a labelled number."""
    pygame.draw.rect(on, PANEL, rect, border_radius=8)
    text(on, label, 10, MUTED, midleft=(rect.left + 10, rect.centery))
    text(on, value, 20, BRIGHT, midright=(rect.right - 10, rect.centery))


def ring(on: Surface, color: str, rect: Rect) -> None:
    """Mark a cell."""
    pygame.draw.rect(on, color, rect, max(rect.width // 8, 2), border_radius=rect.width // 6)


def legend(on: Surface, colors: Mapping[str, str], caveat: str, row: Rect) -> None:
    """Say what each colour of ring means, in the middle of a row, and add a caveat."""
    labels = {color: _rendered(meaning, 12, MUTED) for meaning, color in colors.items()}
    warning = _rendered(caveat, 12, YELLOW)
    width = sum(label.get_width() + 34 for label in labels.values()) + warning.get_width()
    x = row.centerx - width // 2
    for color, label in labels.items():
        swatch = Rect(x, row.centery - 7, 14, 14)
        pygame.draw.rect(on, GAP, swatch, border_radius=3)
        ring(on, color, swatch)
        on.blit(label, label.get_rect(midleft=(x + 20, row.centery)))
        x += label.get_width() + 34
    on.blit(warning, warning.get_rect(midleft=(x, row.centery)))


def tile(what: Tile, size: int) -> Surface:
    """Return the picture of a cell."""
    return _tile(what.face, what.label, what.fill, what.ink, size)


def icon(face: str, size: int) -> Surface:
    """Return a flag, a crossed flag or a mine, on a clear background."""
    image = Surface((CANVAS, CANVAS), pygame.SRCALPHA)
    if face in ("flag", "wrong flag"):
        pygame.draw.polygon(image, FLAG, [(55, 30), (108, 54), (55, 78)])
        pygame.draw.rect(image, INK, (50, 28, 9, 80), border_radius=4)
        pygame.draw.rect(image, INK, (35, 102, 50, 9), border_radius=4)
    if face in ("mine", "exploded"):
        for x, y in ((0, 46), (46, 0), (32, 32), (32, -32)):
            pygame.draw.line(image, INK, (70 - x, 70 - y), (70 + x, 70 + y), 10)
        pygame.draw.circle(image, INK, (70, 70), 32)
        pygame.draw.circle(image, "white", (60, 60), 8)
    if face == "wrong flag":
        pygame.draw.line(image, INK, (28, 28), (112, 112), 13)
        pygame.draw.line(image, INK, (112, 28), (28, 112), 13)
    return pygame.transform.smoothscale(image, (size, size))


@lru_cache(maxsize=1024)
def _tile(face: str, label: str, fill: str, ink: str, size: int) -> Surface:
    large = Surface((CANVAS, CANVAS))
    large.fill(GAP)
    pygame.draw.rect(large, fill, large.get_rect().inflate(-8, -8), border_radius=16)
    image = pygame.transform.smoothscale(large, (size, size))
    image.blit(icon(face, size), (0, 0))
    is_number = face == "open"
    # Odds are in smaller type than numbers, but stay legible as long as they fit the cell.
    type_size = size * 0.62 if is_number else max(size * 0.42, min(10, size / 1.9))
    digits = _rendered(label, round(type_size), ink, bold=is_number)
    image.blit(digits, digits.get_rect(center=image.get_rect().center))
    return image


@lru_cache(maxsize=512)
def _rendered(words: str, size: int, color: str, *, bold: bool = False, width: int = 0) -> Surface:
    return _font(FONTS, size, bold, pygame.FONT_CENTER).render(words, True, color, wraplength=width)


@lru_cache(maxsize=64)
def _font(names: str, size: int, bold: bool, align: int) -> pygame.Font:
    font = pygame.font.SysFont(names, size, bold)
    font.align = align
    return font
