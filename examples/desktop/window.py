"""The window: which control the mouse and the keys reach, and when to draw."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect

from examples.desktop import drawing
from examples.desktop.controller import Controller
from examples.desktop.layout import Layout
from minesweeper import Move, move_for_click

SIZE = (1200, 720)
LEFT, MIDDLE, RIGHT = pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT
# A key with one of these is a shortcut of the system's, such as Cmd+M.
MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI


class Press(NamedTuple):
    """Half a click. It takes effect only if the mouse is released where it went down."""

    rect: Rect
    act: Callable[[], None]
    move: Move | None = None


class Window:
    """Draws a controller's game, and passes the mouse and keys on to the controller."""

    def __init__(self, app: Controller) -> None:
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_caption("Minesweeper")
        pygame.display.set_icon(drawing.icon("flag", 64))
        room = Rect((0, 0), pygame.display.get_desktop_sizes()[0]).scale_by(0.9)
        size = min(SIZE[0], room.width), min(SIZE[1], room.height)
        self.screen = pygame.display.set_mode(size, pygame.RESIZABLE)
        self.app = app
        self._pointer = (-1, -1)
        self._held: set[int] = set()
        self._press: Press | None = None
        self._drawn: object = None

    @property
    def layout(self) -> Layout:
        """Where things are now."""
        return Layout(self.screen.get_size(), self.app)

    def frame(self) -> bool:
        """Handle what has happened, and draw. Return False once the window is closed."""
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return False
            self._handle(event)
            self._drawn = None
        app, session = self.app, self.app.session
        app.tick()
        # An idle window costs nothing: it is drawn only when something on it has changed.
        seconds, busy = int(session.stopwatch.seconds), bool(app.tasks.pending)
        showing = (app.game.position, app.overlay, app.dialog, session.note, busy, seconds)
        if showing != self._drawn:
            self._drawn = showing
            self._draw()
        return True

    def close(self) -> None:
        """Close the window."""
        pygame.display.quit()

    def _handle(self, event: pygame.Event) -> None:
        if hasattr(event, "pos"):
            self._pointer = self.layout.on_canvas(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in (LEFT, MIDDLE, RIGHT):
            self._held.add(event.button)
            self._press = self._press_on_board() or self._press_on_button()
        elif event.type == pygame.MOUSEBUTTONUP and event.button in self._held:
            self._held.remove(event.button)
            press, self._press = self._aimed_press(), None
            if press:
                press.act()
        elif event.type == pygame.KEYDOWN:
            self._press = None
            self._type(event.key, event.mod)
        elif event.type == pygame.WINDOWFOCUSLOST:  # The release may go to another window.
            self._held, self._press = set(), None

    def _press_on_board(self) -> Press | None:
        cell, app = self.layout.cell_at(self._pointer), self.app
        if cell is None or not app.session.playing:
            return None
        # Ctrl+click is the right click of a mouse with one button.
        if self._held == {RIGHT} or pygame.key.get_mods() & pygame.KMOD_CTRL:
            app.play(move_for_click(app.game.position, cell, flag=True))
            return None
        # The move is settled now, so it cannot turn into a chord if the agent opens the cell first.
        chords = self._held != {LEFT}  # The middle button, or two together.
        move = Move.chord(cell) if chords else move_for_click(app.game.position, cell)
        return Press(self.layout.cell(cell), partial(app.play, move), move)

    def _press_on_button(self) -> Press | None:
        for button, rect in self.layout.buttons:
            if self._held == {LEFT} and button.enabled and rect.collidepoint(self._pointer):
                return Press(rect, button.press)
        return None

    def _aimed_press(self) -> Press | None:
        """Return the press that a release would complete."""
        return self._press if self._press and self._press.rect.collidepoint(self._pointer) else None

    def _type(self, key: int, modifiers: int) -> None:
        for button, _ in self.layout.buttons:
            if button.enabled and button.key == key and not modifiers & MODIFIERS:
                button.press()

    def _draw(self) -> None:
        press = self._aimed_press()
        cells = self.app.game.position.targets(press.move) if press and press.move else []
        canvas = drawing.picture(self.app, self.layout, self._pointer, cells)
        self.screen.blit(pygame.transform.smoothscale(canvas, self.screen.get_size()), (0, 0))
        pygame.display.flip()
