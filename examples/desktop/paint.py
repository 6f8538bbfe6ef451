"""How each part looks."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from minesweeper.render import Tile

BACKGROUND, PANEL, CONTROL, GAP = "#0f172a", "#182238", "#2b3a55", "#dfe5ee"
BRIGHT, MUTED, FADED, INK = "#f1f5f9", "#94a3b8", "#5b6b85", "#1e293b"
ACCENT, CLUE, GREEN, RED, FLAG = "#2563eb", "#9333ea", "#4ed39a", "#f87171", "#c9182b"
FONTS = "segoeui,helveticaneue,liberationsans,arial,dejavusans"
# Shapes are drawn this large and then scaled down, which smooths their edges.
CANVAS = 140


def text(on: Surface, words: str, size: int, color: str, **place: tuple[int, int]) -> None:
    """Write one bold line, placed by a ``Rect`` attribute such as ``center``."""
    image = _rendered(words, size, color, bold=True)
    on.blit(image, image.get_rect(**place))


def paragraph(on: Surface, words: str, size: int, color: str, rect: Rect) -> None:
    """Write centred lines in a box, in smaller type if they would not fit."""
    for smaller in range(size, 8, -1):
        image = _rendered(words, smaller, color, width=rect.width)
        if image.height <= rect.height:
            break
    on.blit(image, image.get_rect(center=rect.center))


def button(screen: Surface, rect: Rect, label: str, *, on: bool, enabled: bool) -> None:
    """Draw a button, lit if it is on, and lighter under the mouse."""
    fill = pygame.Color(ACCENT if on else CONTROL if enabled else PANEL)
    if enabled and rect.collidepoint(pygame.mouse.get_pos()):
        fill = fill.lerp("white", 0.12)
    pygame.draw.rect(screen, fill, rect, border_radius=8)
    text(screen, label, 13, BRIGHT if enabled else FADED, center=rect.center)


def switch(screen: Surface, rect: Rect, label: str, *, on: bool, enabled: bool) -> None:
    """Draw a labelled switch."""
    text(screen, label, 13, BRIGHT if enabled else FADED, midleft=rect.midleft)
    track = Rect(0, 0, 44, 24).move_to(midright=rect.midright)
    pygame.draw.rect(screen, ACCENT if on else CONTROL, track, border_radius=12)
    pygame.draw.aacircle(screen, BRIGHT, (track.left + (31 if on else 12), track.centery), 8)


def shortcut(screen: Surface, rect: Rect, key: str, label: str) -> None:
    """Draw a key, and what it does."""
    cap = Rect(0, 0, 22, 22).move_to(midleft=rect.midleft)
    pygame.draw.rect(screen, FADED, cap, 1, border_radius=5)
    text(screen, key, 12, BRIGHT, center=cap.center)
    text(screen, label, 12, MUTED, midleft=(cap.right + 8, cap.centery))


def counter(screen: Surface, label: str, value: str, rect: Rect) -> None:
    """Draw a labelled number."""
    pygame.draw.rect(screen, PANEL, rect, border_radius=8)
    text(screen, label, 11, MUTED, midleft=(rect.left + 12, rect.centery))
    text(screen, value, 22, BRIGHT, midright=(rect.right - 12, rect.centery))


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
    image.blit(icon(face, size))
    is_number = face == "open"
    digits = _rendered(label, round(size * (0.62 if is_number else 0.42)), ink, bold=is_number)
    image.blit(digits, digits.get_rect(center=image.get_rect().center))
    return image


@lru_cache(maxsize=512)
def _rendered(words: str, size: int, color: str, *, bold: bool = False, width: int = 0) -> Surface:
    return _font(size, bold).render(words, True, color, wraplength=width)


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> pygame.Font:
    font = pygame.font.SysFont(FONTS, size, bold)
    font.align = pygame.FONT_CENTER
    return font
