"""Where things go in a window of any size, and every button with its key and what it does."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect

from examples.desktop.controller import AGENTS, LEVELS, SPEEDS, Controller
from minesweeper import Cell
from minesweeper.frontend import MODES

# Everything fits in this size. A smaller window shows it scaled down.
SMALLEST = (800, 500)
# Without a limit, a sliver of a window would need a vast canvas.
LEAST_ZOOM = 0.25
SIDEBAR, PAD, GAP, AXIS, LARGEST_CELL = 232, 14, 6, 20, 64


class Button(NamedTuple):
    """A control. ``key`` presses it too."""

    label: str
    press: Callable[[], None]
    key: int | None = None
    on: bool = False
    enabled: bool = True


class Layout:
    """The place of each part, on a canvas that the window shows at a scale of ``zoom``."""

    def __init__(self, window: tuple[int, int], app: Controller) -> None:
        rules = app.game.rules
        self.zoom = max(min(1, window[0] / SMALLEST[0], window[1] / SMALLEST[1]), LEAST_ZOOM)
        width = max(round(window[0] / self.zoom), SMALLEST[0])
        height = max(round(window[1] / self.zoom), SMALLEST[1])
        self.size = width, height
        self.sidebar = Rect(0, 0, SIDEBAR, height)

        main = Rect(SIDEBAR, 0, width - SIDEBAR, height).inflate(-2 * PAD, -2 * PAD)
        self.header = main.move_to(height=36)
        actions = Rect(0, 0, min(main.width, 910), 42).move_to(midbottom=main.midbottom)
        self.note = actions.move_to(height=68).move(0, -68 - GAP)
        self.legend = main.move_to(height=22).move_to(bottom=self.note.top)
        self.middle = main.move_to(top=self.header.bottom + GAP)
        self.middle.height = self.legend.top - GAP - self.middle.top

        room = Rect(self.middle.move(AXIS, AXIS).topleft, self.middle.inflate(-AXIS, -AXIS).size)
        self.side = min(room.width // rules.cols, room.height // rules.rows, LARGEST_CELL)
        self.board = Rect(0, 0, rules.cols * self.side, rules.rows * self.side)
        self.board.center = room.center

        self.buttons: list[tuple[Button, Rect]] = []
        self.headings: list[tuple[str, Rect]] = []
        self._place_menus(app, step=min((height - self.header.bottom) // 14, 42))
        self._place(list(_actions(app)), actions)
        # A dialog's yes and no are clear of the board and the other buttons, for a double click.
        self.answers = Rect(0, 0, 230, 42).move_to(midright=self.note.move(-12, 0).midright)
        if dialog := app.dialog:
            yes = Button(dialog.yes, dialog.accept, pygame.K_RETURN, on=True)
            self._place([yes, Button(dialog.no, app.close_dialog, pygame.K_ESCAPE)], self.answers)

    def cell(self, cell: Cell) -> Rect:
        """Return where a cell is."""
        (row, col), side = cell, self.side
        return Rect(self.board.left + col * side, self.board.top + row * side, side, side)

    def cell_at(self, point: tuple[int, int]) -> Cell | None:
        """Return the cell at a point of the canvas, if there is one."""
        if not self.board.collidepoint(point):
            return None
        return (point[1] - self.board.top) // self.side, (point[0] - self.board.left) // self.side

    def on_canvas(self, point: tuple[int, int]) -> tuple[int, int]:
        """Return the point of the canvas that is shown at a point of the window."""
        return int(point[0] / self.zoom), int(point[1] / self.zoom)

    def _place_menus(self, app: Controller, step: int) -> None:
        row = Rect(PAD, self.header.bottom, SIDEBAR - 2 * PAD, step - GAP)
        for heading, columns, menu in _menus(app):
            self.headings.append((heading, row.copy()))
            row.top += step * 2 // 3
            for first in range(0, len(menu), columns):
                self._place(menu[first : first + columns], row)
                row.top += step

    def _place(self, buttons: list[Button], row: Rect) -> None:
        """Give the buttons equal parts of a row, with gaps between them."""
        step = (row.width + GAP) / len(buttons)
        for at, button in enumerate(buttons):
            self.buttons.append((button, Rect(row.left + at * step, row.top, step - GAP, row.h)))


def _menus(app: Controller) -> Iterator[tuple[str, int, list[Button]]]:
    """Yield each menu of the sidebar: its heading, its number of columns and its buttons."""
    levels, speeds = ({name: name.capitalize() for name in names} for names in (LEVELS, SPEEDS))
    modes = {name: mode.label for name, mode in MODES.items()}
    yield "BOARD", 2, _choices(levels, app.level, partial(app.new_game, mode=app.mode))
    yield "MODE", 2, _choices(modes, app.mode, partial(app.new_game, app.level))
    yield "AGENT", 2, _choices({name: name for name in AGENTS}, app.agent, app.choose_agent)
    yield "AUTOMATE", 3, _choices(speeds, app.speed, app.choose_speed)


def _choices(labels: Mapping[str, str], chosen: str, choose: Callable[[str], None]) -> list[Button]:
    return [Button(labels[name], partial(choose, name), on=name == chosen) for name in labels]


def _actions(app: Controller) -> Iterator[Button]:
    playing, automate = app.session.playing, "Stop" if app.automating else "Automate"
    hint = "Next step" if app.session.has_next_step else "Hint"
    yield Button("AI Move", app.ai_move, pygame.K_m, enabled=playing)
    yield Button(automate, app.toggle_automate, pygame.K_a, on=app.automating, enabled=playing)
    yield Button(hint, app.ask_hint, pygame.K_h, enabled=playing)
    yield Button("Odds", app.toggle_odds, pygame.K_o, on=app.shows_odds)
    yield Button("Undo", app.undo, pygame.K_u, enabled=bool(app.game.history))
    yield Button("Review", app.toggle_review, pygame.K_v, enabled=not playing)
    yield Button("Reset", partial(app.new_game, app.level, app.mode), pygame.K_r)
