"""The picture in the window."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from examples.desktop.controller import Controller
from examples.desktop.layout import PAD, Button, Layout
from minesweeper import Cell, Status
from minesweeper.render import tiles

BACKGROUND, PANEL, CONTROL, GAP = "#0f172a", "#182238", "#2b3a55", "#dfe5ee"
BRIGHT, MUTED, FADED, INK = "#f1f5f9", "#94a3b8", "#5b6b85", "#1e293b"
ACCENT, GREEN, RED, FLAG = "#2563eb", "#4ed39a", "#f87171", "#c9182b"
PURPLE, ORANGE, YELLOW = "#9333ea", "#d97706", "#fcd34d"
MARK_COLORS = {"clue": PURPLE, "mine": FLAG, "undecided": ORANGE}  # The others have ACCENT.
STATUS_COLORS = {Status.PLAYING: MUTED, Status.WON: GREEN, Status.LOST: RED}
FONTS = "segoeui,helveticaneue,liberationsans,arial,dejavusans"
FIXED_FONTS = "consolas,menlo,liberationmono,dejavusansmono,couriernew"
KEY_NAMES = {pygame.K_RETURN: "Enter", pygame.K_ESCAPE: "Esc"}
SMALLEST_TYPE = 7
# Shapes are drawn this large and then scaled down, which smooths their edges.
CANVAS = 140


def picture(
    app: Controller, layout: Layout, pointer: tuple[int, int], pressed: Iterable[Cell]
) -> Surface:
    """Draw everything. The ``pressed`` cells are those that the click under way would open."""
    on = Surface(layout.size)
    on.fill(BACKGROUND)
    on.fill(PANEL, layout.sidebar)
    _text(on, "Minesweeper", 24, BRIGHT, midleft=(PAD, layout.header.centery))
    _header(on, app, layout.header)
    if app.dialog and app.dialog.summary:
        _summary(on, app.dialog.summary, layout.middle)
    else:
        _board(on, app, layout, pressed)
        _legend(on, app, layout.legend)
    room, words = layout.note, (app.dialog or app.session.note).text
    if app.dialog:
        pygame.draw.rect(on, ACCENT, room, 2, border_radius=10)
        room = room.move_to(width=layout.answers.left - room.left).inflate(-2 * PAD, -8)
    words = re.sub(r"(?<=\d,) (?=\d)", "\N{NO-BREAK SPACE}", words)  # A cell stays on one line.
    _fitted(on, words, 15, BRIGHT, room)
    for heading, rect in layout.headings:
        _text(on, heading, 11, MUTED, midleft=rect.move(0, -2).midleft)
    for button, rect in layout.buttons:
        _button(on, button, rect, hovered=rect.collidepoint(pointer))
    return on


def _header(on: Surface, app: Controller, row: Rect) -> None:
    game, box, seconds = app.game, row.move_to(width=100), int(app.session.stopwatch.seconds)
    _counter(on, "MINES", str(game.position.mines_left), box)
    if game.lives > 1:
        _counter(on, "LIVES", str(game.lives_left), box.move_to(left=box.right + 6, width=76))
    _counter(on, "TIME", f"{seconds // 60}:{seconds % 60:02}", box.move_to(right=row.right))
    activity = "Playing..." if app.automating else "Thinking..." if app.tasks.pending else ""
    headline = activity or app.session.outcome or app.session.note.title
    _fitted(on, headline, 22, STATUS_COLORS[game.status], row.inflate(-372, 0), bold=True)


def _board(on: Surface, app: Controller, layout: Layout, pressed: Iterable[Cell]) -> None:
    game, board, type_size = app.game, layout.board, min(11, layout.side // 2 + 1)
    pygame.draw.rect(on, GAP, board.inflate(6, 6), border_radius=7)
    for col in range(game.rules.cols):
        _text(on, str(col), type_size, MUTED, center=(layout.cell((0, col)).centerx, board.y - 12))
    for row in range(game.rules.rows):
        _text(on, str(row), type_size, MUTED, center=(board.x - 14, layout.cell((row, 0)).centery))
    for line in tiles(game.position, board=app.session.shown_board, odds=app.overlay.odds):
        for t in line:
            on.blit(_tile(t.face, t.label, t.fill, t.ink, layout.side), layout.cell(t.cell))
    for cell in pressed:
        on.fill(GAP, layout.cell(cell))
    for cell, mark in reversed([*app.session.note.marks.items()]):
        grow = 0 if mark in MARK_COLORS else 4  # The cell to play is on top, and larger.
        _ring(on, mark, layout.cell(cell).inflate(grow, grow))


def _text(on: Surface, words: str, size: int, color: str, **place: tuple[int, int]) -> None:
    """Write one bold line, placed by a ``Rect`` attribute such as ``center``."""
    image = _rendered(words, size, color, bold=True)
    on.blit(image, image.get_rect(**place))


def _fitted(
    on: Surface, words: str, size: int, color: str, box: Rect, *, bold: bool = False
) -> None:
    """Write in the middle of a box, in smaller type if need be. Only plain type is wrapped."""
    for smaller in range(size, SMALLEST_TYPE - 1, -1):
        image = _rendered(words, smaller, color, bold=bold, width=0 if bold else box.width)
        if box.contains(place := image.get_rect(center=box.center)):
            break
    on.blit(image, place)


def _summary(on: Surface, lines: str, box: Rect) -> None:
    """Write a table of text on a panel, in type of one width that is as large as fits."""
    for size in range(18, SMALLEST_TYPE - 1, -1):
        image = _font(FIXED_FONTS, size, False, pygame.FONT_LEFT).render(lines, True, BRIGHT)
        place = image.get_rect(center=box.center)
        if box.contains(panel := place.inflate(2 * size, 2 * size)):
            break
    pygame.draw.rect(on, PANEL, panel, border_radius=10)
    on.blit(image, place)


def _button(on: Surface, what: Button, rect: Rect, *, hovered: bool) -> None:
    """Draw a button with its key. It is lit if it is on, and lighter under the mouse."""
    fill = pygame.Color(ACCENT if what.on else CONTROL if what.enabled else PANEL)
    if what.enabled and hovered:
        fill = fill.lerp("white", 0.12)
    pygame.draw.rect(on, fill, rect, border_radius=8)
    label = rect.inflate(-6, 0)
    if what.key:
        name = KEY_NAMES.get(what.key, chr(what.key).upper())
        color = BRIGHT if what.on else MUTED if what.enabled else FADED
        _text(on, name, 10, color, center=(rect.centerx, rect.bottom - 11))
        label.height -= 12
    _fitted(on, what.label, 13, BRIGHT if what.enabled else FADED, label, bold=True)


def _counter(on: Surface, label: str, value: str, rect: Rect) -> None:
    pygame.draw.rect(on, PANEL, rect, border_radius=8)
    _text(on, label, 10, MUTED, midleft=(rect.left + 10, rect.centery))
    _text(on, value, 20, BRIGHT, midright=(rect.right - 10, rect.centery))


def _ring(on: Surface, mark: str, rect: Rect) -> None:
    color = MARK_COLORS.get(mark, ACCENT)
    pygame.draw.rect(on, color, rect, max(rect.width // 8, 2), border_radius=rect.width // 6)


def _legend(on: Surface, app: Controller, row: Rect) -> None:
    """Say what each colour of ring means, in the middle of a row, and add the odds' caveat."""
    labels = {mark: _rendered(mark, 12, MUTED) for mark in app.session.note.marks.values()}
    caveat = _rendered(app.session.odds_caveat(app.overlay) if app.shows_odds else "", 12, YELLOW)
    x = row.centerx - (sum(label.width + 34 for label in labels.values()) + caveat.width) // 2
    for mark, label in labels.items():
        swatch = Rect(x, row.centery - 7, 14, 14)
        pygame.draw.rect(on, GAP, swatch, border_radius=3)
        _ring(on, mark, swatch)
        on.blit(label, label.get_rect(midleft=(x + 20, row.centery)))
        x += label.width + 34
    on.blit(caveat, caveat.get_rect(midleft=(x, row.centery)))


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
