"""People who use the desktop example: through pygame's events, or with a real mouse and keys."""

import subprocess
import time
from contextlib import closing, contextmanager

import pygame

from examples.desktop.controller import Controller
from examples.desktop.window import LEFT, RIGHT, Window
from minesweeper import MoveLogger, analyze


class Person:
    """Uses the window through pygame's event queue."""

    def __init__(self, window):
        self.window, self.app = window, window.app
        self.point = (0, 0)

    @classmethod
    @contextmanager
    def at_a_window(cls, **settings):
        settings = {"level": "beginner", "mode": "classic", "seed": 1} | settings
        with (
            MoveLogger("log.txt") as log,
            closing(Window(Controller(log, **settings))) as window,
        ):
            yield cls(window)

    @property
    def game(self):
        return self.app.game

    @property
    def session(self):
        return self.app.session

    def marked(self, mark):
        return {cell for cell, its in self.session.note.marks.items() if its == mark}

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))
        self.window.frame()

    def move(self, point):
        self.point = point
        self.post(pygame.MOUSEMOTION, pos=point)

    def down(self, button=LEFT):
        self.post(pygame.MOUSEBUTTONDOWN, pos=self.point, button=button)

    def up(self, button=LEFT):
        self.post(pygame.MOUSEBUTTONUP, pos=self.point, button=button)

    def type(self, key):
        self.post(pygame.KEYDOWN, key=pygame.key.key_code(key), mod=0)

    def click_at(self, point, button):
        self.move(point)
        self.down(button)
        self.up(button)

    def on_screen(self, rect):
        zoom = self.window.layout.zoom
        return pygame.Rect([round(length * zoom) for length in rect])

    def cell(self, cell):
        return self.on_screen(self.window.layout.cell(cell))

    def button(self, label):
        (rect,) = [rect for button, rect in self.window.layout.buttons if button.label == label]
        return self.on_screen(rect)

    def click(self, cell, button=LEFT):
        self.click_at(self.cell(cell).center, button)

    def flag(self, cell):
        self.click(cell, RIGHT)

    def press(self, label):
        self.click_at(self.button(label).center, LEFT)

    def wait(self, until=None):
        deadline = time.monotonic() + 60
        while not (until() if until else not self.app.tasks.pending):
            assert time.monotonic() < deadline
            time.sleep(0.002)
            self.window.frame()

    def pixels(self, rect):
        return pygame.image.tobytes(self.window.screen.subsurface(rect), "RGB")

    def look(self, cell):
        return self.pixels(self.cell(cell))

    def begin(self):
        """Open a known game."""
        self.click((2, 2))

    def safe_cell(self):
        return min(analyze(self.game.position).safes)

    def mine(self):
        return min(self.game.board.mines)


class PersonAtAScreen(Person):
    """Works the mouse and keyboard of an X server, which passes them on to the window."""

    def __init__(self, window):
        super().__init__(window)
        self.id = pygame.display.get_wm_info()["window"]
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", self.id)
        self.wait(pygame.key.get_focused)
        time.sleep(0.02)  # SDL takes a click just after the focus as the one that gave it.

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True, timeout=30)
        self.window.frame()

    def move(self, point):
        self.xdotool("mousemove", *point)

    def down(self, button=LEFT):
        self.xdotool("mousedown", button)

    def up(self, button=LEFT):
        self.xdotool("mouseup", button)

    def type(self, key):
        self.xdotool("key", "--delay", 0, key)

    def click_at(self, point, button):
        self.xdotool("mousemove", *point, "mousedown", button, "mouseup", button)

    def resize(self, size):
        self.xdotool("windowsize", self.id, *size)
        self.wait(lambda: self.window.screen.get_size() == size)
