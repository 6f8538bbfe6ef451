"""The picture of a table."""

import re
from collections.abc import Iterable

import pygame
from pygame import Rect, Surface

from examples.desktop import paint
from examples.desktop.controls import Controls
from examples.desktop.layout import PAD, Layout
from examples.desktop.notes import Note, Ring
from examples.desktop.table import Table
from minesweeper import Cell, Status
from minesweeper.render import tiles

RING_COLORS = {Ring.CLUE: paint.PURPLE, Ring.MINE: paint.FLAG, Ring.UNDECIDED: paint.ORANGE}
OUTCOME_COLORS = {Status.WON: paint.GREEN, Status.LOST: paint.RED}


def picture(
    table: Table, layout: Layout, *, pointer: tuple[int, int], sunk: Iterable[Cell]
) -> Surface:
    """Draw everything. The ``sunk`` cells are those that the click under way would open."""
    canvas = Surface(layout.size)
    canvas.fill(paint.BACKGROUND)
    canvas.fill(paint.PANEL, layout.sidebar)
    paint.text(canvas, "Minesweeper", 24, paint.BRIGHT, midleft=(PAD, layout.header.centery))
    _header(canvas, table, layout.header)
    if table.note.sheet:
        paint.sheet(canvas, table.note.sheet, layout.middle)
    else:
        _board(canvas, table, layout, sunk)
        _rings(canvas, table.note, layout)
    legend = {ring.value: _color(ring) for ring, cells in table.note.rings.items() if cells}
    paint.legend(canvas, legend, table.caveat, layout.legend)
    _note(canvas, table.note, layout)
    _controls(canvas, Controls(table, layout), pointer)
    return canvas


def _header(canvas: Surface, table: Table, row: Rect) -> None:
    box, seconds = row.move_to(width=134), int(table.stopwatch.seconds)
    paint.counter(canvas, "MINES LEFT", str(table.game.position.mines_left), box)
    paint.counter(
        canvas, "TIME", f"{seconds // 60}:{seconds % 60:02}", box.move_to(right=row.right)
    )
    if table.automating:
        headline, color = "Playing...", paint.MUTED
    elif table.thinker.busy:
        headline, color = "Thinking...", paint.MUTED
    elif table.playing:
        headline, color = table.note.title, paint.MUTED
    else:
        headline, color = table.outcome, OUTCOME_COLORS[table.game.status]
    paint.fitted(canvas, headline, 22, color, row.inflate(-2 * box.width - PAD, 0), bold=True)


def _board(canvas: Surface, table: Table, layout: Layout, sunk: Iterable[Cell]) -> None:
    game, board, type_size = table.game, layout.board, min(11, layout.side // 2 + 1)
    pygame.draw.rect(canvas, paint.GAP, board.inflate(6, 6), border_radius=7)
    for col in range(game.rules.cols):
        x = layout.cell((0, col)).centerx
        paint.text(canvas, str(col), type_size, paint.MUTED, center=(x, board.top - 12))
    for row in range(game.rules.rows):
        y = layout.cell((row, 0)).centery
        paint.text(canvas, str(row), type_size, paint.MUTED, center=(board.left - 14, y))
    mines = None if table.playing else game.board
    for line in tiles(game.position, board=mines, odds=table.overlay.odds):
        canvas.fblits([(paint.tile(tile, layout.side), layout.cell(tile.cell)) for tile in line])
    for cell in sunk:
        canvas.fill(paint.GAP, layout.cell(cell))


def _rings(canvas: Surface, note: Note, layout: Layout) -> None:
    for ring, cells in note.rings.items():
        grow = 0 if ring in RING_COLORS else 4  # The cell to play stands out by its size too.
        for cell in cells:
            paint.ring(canvas, _color(ring), layout.cell(cell).inflate(grow, grow))


def _color(ring: Ring) -> str:
    return RING_COLORS.get(ring, paint.ACCENT)


def _note(canvas: Surface, note: Note, layout: Layout) -> None:
    room = layout.note
    if note.offer:
        pygame.draw.rect(canvas, paint.ACCENT, room, 2, border_radius=10)
        room = room.move_to(width=layout.answers.left - room.left).inflate(-2 * PAD, -8)
    text = re.sub(r"(?<=\d,) (?=\d)", "\N{NO-BREAK SPACE}", note.text)  # A cell stays on one line.
    paint.fitted(canvas, text, 15, paint.BRIGHT, room)


def _controls(canvas: Surface, controls: Controls, pointer: tuple[int, int]) -> None:
    for heading, rect in controls.headings:
        paint.text(canvas, heading, 11, paint.MUTED, midleft=rect.midleft)
    for button, rect in controls.buttons:
        paint.button(canvas, button, rect, hovered=rect.collidepoint(pointer))
