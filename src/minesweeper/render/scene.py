"""What a picture is asked to show, checked once for every way of drawing it."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Protocol, TypeAlias

import attrs

from minesweeper.core.board import Board, truth_of
from minesweeper.core.game import Game
from minesweeper.core.grid import EXPLODED, HIDDEN, WALL, Cell, as_cell, grid_of
from minesweeper.core.position import Position, position_of
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.errors import RulesError
from minesweeper.render.window import Window


class HasProbabilities(Protocol):
    """An analysis, as far as a picture needs to know one."""

    @property
    def probabilities(self) -> Mapping[Cell, float]:
        """The chance of a mine under each hidden cell."""


Drawable: TypeAlias = Position | Game | Board
Odds: TypeAlias = Mapping[Cell, float] | HasProbabilities


@attrs.frozen
class Scene:
    """A position, what is known of its hidden cells, and the part of it to draw."""

    position: Position
    board: Board | None
    odds: Mapping[Cell, float]
    window: Window

    @property
    def is_cropped(self) -> bool:
        """Whether some of the board is left out."""
        return self.window != Window.whole(self.position.rules)

    def marked(self, cells: Iterable[Cell], argument: str) -> list[Cell]:
        """Return those of an argument's cells that are in the window, row by row."""
        return sorted(filter(self.window.__contains__, cells_on(self.position, cells, argument)))


def scene_of(
    subject: Drawable, board: Board | None, odds: Odds | None, crop: Iterable[Cell] = ()
) -> Scene:
    """Check the arguments that all pictures share."""
    position = _position_in(subject)
    board = subject if isinstance(subject, Board) else board
    _check_board(board, position.rules)
    kept = cells_on(position, crop, "crop")
    window = Window.holding(kept) if kept else Window.whole(position.rules)
    return Scene(position, board, _chances_in(odds), window)


def cells_on(position: Position, cells: Iterable[Cell], argument: str) -> frozenset[Cell]:
    """Return an argument's cells as a set, refusing any that is off the board."""
    given = list(cells) if isinstance(cells, Iterable) else None
    if given is None or any(isinstance(cell, Integral | str) for cell in given):
        raise TypeError(f"{argument} takes a collection of cells, such as [(0, 1)], not {cells!r}")
    checked = frozenset(map(as_cell, given))
    for cell in checked:
        position.number(cell)
    return checked


def _position_in(subject: Drawable) -> Position:
    if isinstance(subject, Position):
        return subject
    if isinstance(subject, Game):
        return subject.position
    if isinstance(subject, Board):
        return _cleared(subject)
    raise TypeError(
        f"a picture is of a Position, a Game or a Board, not {type(subject).__name__}: "
        "give odds as odds=, and read text with formats.parse_position"
    )


def _cleared(board: Board) -> Position:
    """Return the position in which every safe cell of a board is open."""
    mines, first_click = len(board.mines), FirstClick.UNPROTECTED
    rules = Rules(rows=board.rows, cols=board.cols, mines=mines, first_click=first_click)
    blank = grid_of(board.rows, board.cols).blank
    shown = truth_of(board).replace(bytes([EXPLODED]), bytes([HIDDEN]))
    view = (WALL if under == WALL else code for under, code in zip(blank, shown, strict=True))
    return position_of(rules, bytes(view))


def _check_board(board: Board | None, rules: Rules) -> None:
    if board is None:
        return
    if not isinstance(board, Board):
        raise TypeError(f"board takes a Board, such as game.board, not {type(board).__name__}")
    if (board.rows, board.cols) != (rules.rows, rules.cols):
        raise RulesError(
            f"the board is {board.rows}x{board.cols}, but the position is {rules.rows}x{rules.cols}"
        )


def _chances_in(odds: Odds | None) -> Mapping[Cell, float]:
    chances = {} if odds is None else getattr(odds, "probabilities", odds)
    if not isinstance(chances, Mapping):
        raise TypeError(
            "odds takes an Analysis, or a mapping from cells to chances such as "
            f"overlay(position).odds, not {type(odds).__name__}"
        )
    return chances
