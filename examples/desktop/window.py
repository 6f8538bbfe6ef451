"""The window: where things go, and which control an event reaches."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect

from examples.desktop import paint
from examples.desktop.table import AGENTS, LEVELS, Table
from minesweeper import Cell, Status
from minesweeper.render import tiles

SIZE, SMALLEST = (1200, 690), (960, 600)
SIDEBAR, PAD, AXIS, LARGEST_CELL = 252, 20, 22, 48
HEADLINES = {Status.WON: ("You won", paint.GREEN), Status.LOST: ("You lost", paint.RED)}


class Button(NamedTuple):
    """A control. ``key`` presses it too."""

    rect: Rect
    press: Callable[[], None]
    on: bool = False
    enabled: bool = True
    key: int | None = None


class Window:
    """Draws a table, and passes the mouse and keys on to it."""

    def __init__(self, table: Table) -> None:
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_caption("Minesweeper")
        pygame.display.set_icon(paint.icon("flag", 64))
        self.screen = pygame.display.set_mode(SIZE, pygame.RESIZABLE)
        self.table = table
        self._drawn: object = None

    def frame(self) -> bool:
        """Handle what has happened, and draw. Return False once the window is closed."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            self._handle(event)
            self._drawn = None
        self.table.tick()
        # An idle window costs nothing: it is drawn only when something on it has changed.
        table = self.table
        seconds = int(table.stopwatch.seconds)
        showing = (table.game.position, table.odds, table.message, table.thinking, seconds)
        if showing != self._drawn:
            self._drawn = showing
            self._draw()
        return True

    def close(self) -> None:
        """Close the window."""
        pygame.display.quit()

    def buttons(self) -> dict[str, Button]:
        """Return every control by its label."""
        table, main = self.table, self._main()
        width = min(140, (main.width + 8) // 6)
        left = main.centerx - 3 * width + 4
        slots = [Rect(left + i * width, main.bottom - 42, width - 8, 42) for i in range(6)]
        playing, can_undo = table.playing, bool(table.game.history)
        buttons = {
            "AI Move": Button(slots[0], table.ai_move, False, playing, pygame.K_m),
            "Stop" if table.automating else "Automate": Button(
                slots[1], table.toggle_automate, table.automating, playing, pygame.K_a
            ),
            "Hint": Button(slots[2], table.ask_hint, False, playing, pygame.K_h),
            "Odds": Button(slots[3], table.toggle_odds, table.shows_odds, key=pygame.K_o),
            "Undo": Button(slots[4], table.undo, False, can_undo, pygame.K_u),
            "Reset": Button(slots[5], table.reset, key=pygame.K_r),
            "No guessing": Button(Rect(PAD, 240, 212, 34), table.toggle_no_guess, table.guess_free),
        }
        for i, level in enumerate(LEVELS):
            press = partial(table.choose_level, level)
            buttons[level] = Button(_menu_slot(i, top=112), press, level == table.level)
        for i, agent in enumerate(AGENTS):
            press = partial(table.choose_agent, agent)
            buttons[agent] = Button(_menu_slot(i, top=330), press, agent == table.agent)
        return buttons

    def cell_rect(self, cell: Cell) -> Rect:
        """Return where a cell is on the screen."""
        (row, col), (board, size) = cell, self._board()
        return Rect(board.left + col * size, board.top + row * size, size, size)

    def _main(self) -> Rect:
        width, height = map(max, self.screen.get_size(), SMALLEST)
        return Rect(SIDEBAR, 0, width - SIDEBAR, height).inflate(-2 * PAD, -2 * PAD)

    def _board(self) -> tuple[Rect, int]:
        """Return the board's place, and the side of a cell."""
        main, rules = self._main(), self.table.game.rules
        room = Rect(main.left + AXIS, main.top + 44 + AXIS, main.width - AXIS, main.height - 180)
        size = min(room.width // rules.cols, room.height // rules.rows, LARGEST_CELL)
        return Rect(0, 0, rules.cols * size, rules.rows * size).move_to(center=room.center), size

    def _cell_at(self, point: tuple[int, int]) -> Cell | None:
        (x, y), (board, size) = point, self._board()
        if not board.collidepoint(point):
            return None
        return (y - board.top) // size, (x - board.left) // size

    def _handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else 0
        mouse = event.button if event.type == pygame.MOUSEBUTTONDOWN else 0
        if not (key or mouse in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)):
            return
        if mouse and (cell := self._cell_at(event.pos)):
            self.table.click(cell, flag=mouse == pygame.BUTTON_RIGHT)
            return
        for button in self.buttons().values():
            clicked = mouse == pygame.BUTTON_LEFT and button.rect.collidepoint(event.pos)
            if button.enabled and (clicked or button.key == key):
                button.press()

    def _draw(self) -> None:
        screen, table, main = self.screen, self.table, self._main()
        screen.fill(paint.BACKGROUND)
        screen.fill(paint.PANEL, (0, 0, SIDEBAR, screen.get_height()))
        paint.text(screen, "Minesweeper", 26, paint.BRIGHT, midleft=(PAD, 42))
        paint.text(screen, "BOARD", 12, paint.MUTED, midleft=(PAD, 96))
        paint.text(screen, "AGENT", 12, paint.MUTED, midleft=(PAD, 314))
        paint.text(screen, "KEYS", 12, paint.MUTED, midleft=(PAD, 476))
        buttons = self.buttons()
        for label, button in buttons.items():
            draw = paint.switch if label == "No guessing" else paint.button
            draw(screen, button.rect, label, on=button.on, enabled=button.enabled)
        keys = [(button.key, label) for label, button in buttons.items() if button.key]
        for i, (key, label) in enumerate(keys):
            paint.shortcut(screen, _menu_slot(i, top=488, step=30), chr(key).upper(), label)
        self._draw_header(main)
        self._draw_board()
        note = Rect(main.left, main.bottom - 106, main.width, 58)
        paint.paragraph(screen, table.message, 15, paint.BRIGHT, note)
        pygame.display.flip()

    def _draw_header(self, main: Rect) -> None:
        table, y = self.table, main.top + 20
        mines, seconds = table.game.position.mines_left, int(table.stopwatch.seconds)
        paint.counter(self.screen, "MINES LEFT", str(mines), Rect(main.topleft, (150, 40)))
        time = f"{seconds // 60}:{seconds % 60:02}"
        paint.counter(self.screen, "TIME", time, Rect(main.right - 150, main.top, 150, 40))
        busy = "Playing..." if table.automating else "Thinking..." if table.thinking else ""
        headline, color = HEADLINES.get(table.game.status, (busy, paint.MUTED))
        paint.text(self.screen, headline, 24, color, center=(main.centerx, y))

    def _draw_board(self) -> None:
        screen, table, game = self.screen, self.table, self.table.game
        board, size = self._board()
        pygame.draw.rect(screen, paint.GAP, board.inflate(6, 6), border_radius=7)
        for col in range(game.rules.cols):
            x = board.left + col * size + size // 2
            paint.text(screen, str(col), 11, paint.MUTED, center=(x, board.top - 14))
        for row in range(game.rules.rows):
            y = board.top + row * size + size // 2
            paint.text(screen, str(row), 11, paint.MUTED, center=(board.left - 15, y))
        rows = tiles(game.position, board=None if table.playing else game.board, odds=table.odds)
        screen.fblits(
            (paint.tile(tile, size), (board.left + col * size, board.top + row * size))
            for row, line in enumerate(rows)
            for col, tile in enumerate(line)
        )
        for cell in table.clues:
            pygame.draw.rect(screen, paint.CLUE, self.cell_rect(cell), 3, border_radius=5)
        if table.target:
            ring = self.cell_rect(table.target).inflate(4, 4)
            pygame.draw.rect(screen, paint.ACCENT, ring, 4, border_radius=7)


def _menu_slot(index: int, *, top: int, step: int = 40) -> Rect:
    column, row = divmod(index, 3)
    return Rect(PAD + column * 109, top + row * step, 103, 34)
