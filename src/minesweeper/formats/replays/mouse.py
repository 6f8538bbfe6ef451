"""Replays record buttons, not moves. This is the one place that turns the first into the second."""

from collections import Counter

from minesweeper.core.board import Board
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import FLAG, Cell
from minesweeper.core.move import Action, Move
from minesweeper.formats.replays.recording import ButtonEvent


class Mouse:
    """Plays a game by buttons, as Windows Minesweeper and its clones do.

    A cell opens when the left button is released, and is flagged when the right one is pressed.
    With both held, the first release chords and the second does nothing.
    """

    def __init__(self, board: Board, *, question_marks: bool) -> None:
        self.game = Game.from_board(board)
        self.times: list[float] = []  # One for each move of the game's history.
        self.clicks: Counter[Action] = Counter()
        self._engine = engine_of(self.game)
        self._question_marks = question_marks
        self._queried: set[Cell] = set()
        self._left = self._right = self._middle = self._shift = False
        self._spent = False  # The left button has chorded, so releasing it opens nothing.
        self._idle_right = False  # The right button did nothing, so it may be half of a chord.

    def handle(self, event: ButtonEvent) -> None:
        """Follow one event. A release counts even if its press was not recorded."""
        match self._resolve(event.code):
            case "lc" | "sc" as code:
                self._left, self._shift, self._spent = True, code == "sc", False
            case "lr":
                if self._right or self._shift:
                    self._chord(event)
                elif not (self._spent or self._middle):
                    self._click(Action.REVEAL, event)
                self._left = self._shift = self._spent = False
            case "rc":
                self._right = True
                if not (self._left or self._middle):
                    self._idle_right = self._shown(event.cell) in range(9)
                    self._mark(event)
            case "rr":
                if self._left and self._right:
                    self._chord(event)
                    self._spent = True
                self._right = self._idle_right = False
            case "mc":
                self._middle = True
            case "mr":
                self._chord(event)
                self._middle, self._spent = False, self._left
            case "cc":
                self._left = self._right = True
            case "pf":
                self._mark(event)
            case "mt":
                self._question_marks = not self._question_marks

    def _resolve(self, code: str) -> str:
        """Tell whether a code that only names a button is its press or its release."""
        held = {"l": self._left, "r": self._right, "m": self._middle}.get(code)
        return code if held is None else code + ("r" if held else "c")

    def _chord(self, event: ButtonEvent) -> None:
        if self._idle_right:
            self.clicks[Action.FLAG] -= 1  # That press was not a click of its own.
        self._idle_right = False
        self._click(Action.CHORD, event)

    def _mark(self, event: ButtonEvent) -> None:
        """Step a cell from plain to flag, to question mark if those are on, and back."""
        cell = event.cell
        if cell in self._queried:
            self._queried.remove(cell)
            self.clicks[Action.FLAG] += 1
        elif self._shown(cell) == FLAG:
            self._click(Action.UNFLAG, event)
            if self._question_marks:
                self._queried.add(cell)
        else:
            self._click(Action.FLAG, event)

    def _click(self, action: Action, event: ButtonEvent) -> None:
        if self._shown(event.cell) is not None:
            self.clicks[action] += 1
            if self._engine.make(Move(action, event.cell)):
                self.times.append(event.time)

    def _shown(self, cell: Cell) -> int | None:
        """Return what the cell shows, as in a view, or None if it is off the board."""
        grid = self._engine.grid
        is_on_board = 0 <= cell[0] < grid.rows and 0 <= cell[1] < grid.cols
        return self._engine.view[grid.plain_index(cell)] if is_on_board else None
