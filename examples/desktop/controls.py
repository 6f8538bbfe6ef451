"""Every button: its label, its place, its key and what it does."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

import pygame
from pygame import Rect

from examples.desktop.layout import Layout, split
from examples.desktop.table import AGENTS, LEVELS, SPEEDS, Table
from minesweeper.puzzles import Difficulty

Option = TypeVar("Option")


class Button(NamedTuple):
    """A control. ``key`` presses it too."""

    label: str
    press: Callable[[], None]
    key: int | None = None
    on: bool = False
    enabled: bool = True


class Controls:
    """The buttons and the menus' headings, each with its place, as the table stands now."""

    def __init__(self, table: Table, layout: Layout) -> None:
        self.buttons: list[tuple[Button, Rect]] = []
        self.headings: list[tuple[str, Rect]] = []
        top = layout.menu_step * 3 // 2
        for heading, columns, menu in _menus(table):
            self.headings.append((heading, layout.menu_row(top)))
            top += layout.menu_step * 3 // 4
            for first in range(0, len(menu), columns):
                self._place(menu[first : first + columns], layout.menu_row(top))
                top += layout.menu_step
            top += layout.menu_step // 4
        self._place(list(_actions(table)), layout.actions)
        if offer := table.note.offer:
            yes = Button(offer.yes, offer.accept, pygame.K_RETURN, on=True)
            self._place([yes, Button(offer.no, table.dismiss, pygame.K_ESCAPE)], layout.answers)

    def _place(self, buttons: list[Button], row: Rect) -> None:
        self.buttons += zip(buttons, split(row, len(buttons)), strict=True)


def _menus(table: Table) -> Iterator[tuple[str, int, list[Button]]]:
    """Yield each menu of the sidebar: its heading, its number of columns and its buttons."""
    levels = {name.capitalize(): name for name in LEVELS}
    grades = {"Off": None} | {grade.value.capitalize(): grade for grade in Difficulty}
    speeds = {name.capitalize(): name for name in SPEEDS}
    agents = {name: name for name in AGENTS}
    choose_level = partial(table.new_game, difficulty=table.difficulty)
    yield "BOARD", 2, _choices(levels, table.level, choose_level)
    yield "NO GUESSING", 2, _choices(grades, table.difficulty, partial(table.new_game, table.level))
    yield "AGENT", 2, _choices(agents, table.agent, table.choose_agent)
    yield "AUTOMATE", 3, _choices(speeds, table.speed, table.choose_speed)


def _choices(
    options: Mapping[str, Option], chosen: Option, choose: Callable[[Option], None]
) -> list[Button]:
    return [
        Button(label, partial(choose, option), on=option == chosen)
        for label, option in options.items()
    ]


def _actions(table: Table) -> Iterator[Button]:
    playing, automating, note = table.playing, table.automating, table.note
    automate, hint = "Stop" if automating else "Automate", "Next step" if note.has_steps else "Hint"
    yield Button("AI Move", table.ai_move, pygame.K_m, enabled=playing)
    yield Button(automate, table.toggle_automate, pygame.K_a, on=automating, enabled=playing)
    yield Button(hint, table.ask_hint, pygame.K_h, enabled=playing)
    yield Button("Odds", table.toggle_odds, pygame.K_o, on=table.shows_odds)
    yield Button("Undo", table.undo, pygame.K_u, enabled=bool(table.game.history))
    yield Button(
        "Review", table.toggle_review, pygame.K_v, on=bool(note.sheet), enabled=not playing
    )
    yield Button("Reset", partial(table.new_game, table.level, table.difficulty), pygame.K_r)
