"""The rules at work on grid indexes. :class:`Game` is their public face."""

from collections.abc import Iterable
from functools import cached_property
from itertools import count
from random import Random
from typing import Any

from minesweeper.core.board import Board, Dealer, truth_of, uncover
from minesweeper.core.events import Event, GameEnded, GameStarted, MoveMade, MoveUndone, Outbox
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, IS_OPEN, Cell, grid_of
from minesweeper.core.move import Action, Move, not_a_move, targets
from minesweeper.core.position import Position, Status, position_of, view_of
from minesweeper.core.rules import Rules
from minesweeper.errors import IllegalMoveError, RulesError

# Looking up an enum's member is slow before Python 3.12, and every move needs these.
_PLAYING, _REVEAL, _FLAG = Status.PLAYING, Action.REVEAL, Action.FLAG
_game_ids = count(1)


class Engine:
    """The state of one game, and the moves that change it."""

    def __init__(self, rules: Rules, seed: int | None, dealer: Dealer | None) -> None:
        self.rules, self.seed, self.dealer = rules, seed, dealer
        self.grid = grid_of(rules.rows, rules.cols)
        self.view = bytearray(self.grid.blank)
        self.board: Board | None = None
        self.status = _PLAYING
        self.open_count = 0
        self.steps: list[tuple[Move, list[int]]] = []
        """Each move with the indexes that it changed, which is all that undo needs."""
        self._first_view, self._truth = self.grid.blank, b""
        self._safe_count = rules.rows * rules.cols - rules.mines
        self._position: Position | None = None
        self.outbox, self._id, self._announced = Outbox(), next(_game_ids), False

    def position(self) -> Position:
        """Return what the player sees now."""
        if self._position is None:
            self._position = position_of(self.rules, bytes(self.view))
            cached = vars(self._position)  # Telling it these spares it two scans of the board.
            cached["status"] = self.status
            cached["started"] = self.open_count > 0 or self.status is not _PLAYING
        return self._position

    def start(self) -> Position:
        """Return what the player saw before the first move."""
        return position_of(self.rules, self._first_view)

    def begin_at(self, position: Position) -> None:
        """Take a position that fits the board as the start."""
        self._first_view = view_of(position)
        self.view[:] = self._first_view
        self.open_count = self._first_view.translate(IS_OPEN).count(1)
        self.status, self._position = position.status, None

    def lay(self, board: Board) -> None:
        """Put these mines under the hidden cells."""
        self.board, self._truth = board, truth_of(board)

    def deal(self, first: Cell) -> Board:
        """Have the dealer place the mines, for this first reveal."""
        assert self.dealer is not None
        rules = self.rules
        board = self.dealer(rules, first, Random(self.seed or 0))
        if not isinstance(board, Board):
            raise RulesError(f"a dealer returns a Board, not {type(board).__name__}")
        if (board.rows, board.cols, len(board.mines)) != (rules.rows, rules.cols, rules.mines):
            raise RulesError(
                f"the dealer gave {board.rows} rows x {board.cols} columns with "
                f"{len(board.mines)} mines, but the rules are {rules}"
            )
        if mined := board.mines & rules.protected(first):
            raise RulesError(f"the dealer mined {min(mined)}, which the first click protects")
        self.lay(board)
        return board

    def make(self, move: Move) -> list[int]:
        """Make a move, tell the observers, and return the indexes that changed."""
        if not isinstance(move, Move):
            raise not_a_move(move)
        if self.status is not _PLAYING:
            raise IllegalMoveError(f"the game is already {self.status.value}")
        grid, view, action = self.grid, self.view, move.action
        index = grid.plain_index(move.cell)
        if action is _REVEAL:
            if view[index] != HIDDEN:
                return []
            changed = self._open(index)
        elif action is _FLAG:
            changed = self._mark(index, HIDDEN, FLAG)
        elif action is Action.UNFLAG:
            changed = self._mark(index, FLAG, HIDDEN)
        else:
            changed = self._open_all(targets(action, index, view, grid.around))
        if changed:
            self._position = None
            self.steps.append((move, changed))
            if self.outbox.observers:
                self._announce(move, changed)
        return changed

    def undo(self) -> Move:
        """Take back the last move, tell the observers, and return it."""
        if not self.steps:
            raise IllegalMoveError("there is no move to undo")
        move, changed = self.steps.pop()
        self.open_count -= len(self.opened(changed))
        for index in changed:
            self.view[index] = FLAG if move.action is Action.UNFLAG else HIDDEN
        self.status, self._position = _PLAYING, None
        if self.dealer is not None and not self.open_count:
            self.board = None
        if self.outbox.observers:
            self.outbox.send([self._event(MoveUndone, self.position(), move=move)])
        return move

    def opened(self, changed: list[int]) -> tuple[Cell, ...]:
        """Return the safe cells among the indexes that a move changed."""
        cells, view = self.grid.cells, self.view
        return tuple([cells[index] for index in changed if view[index] < HIDDEN])

    def _mark(self, index: int, old: int, new: int) -> list[int]:
        if self.view[index] != old:
            return []
        self.view[index] = new
        return [index]

    def _open_all(self, indexes: Iterable[int]) -> list[int]:
        # The cascade from one may open the next.
        return [shown for i in indexes if self.view[i] == HIDDEN for shown in self._open(i)]

    def _open(self, index: int) -> list[int]:
        board = self.board or self.deal(self.grid.cells[index])
        if code := self._truth[index]:  # Most cells are no zero, and so start no cascade.
            self.view[index], shown = code, [index]
        else:
            shown = uncover(self.view, self._truth, index, self.grid.around)
        if code == EXPLODED:
            self.status = Status.LOST
            return shown
        self.open_count += len(shown)
        if self.open_count == self._safe_count:
            self.status = Status.WON
            for mine in board.mines:
                shown += self._mark(self.grid.plain_index(mine), HIDDEN, FLAG)
        return shown

    def _announce(self, move: Move, changed: list[int]) -> None:
        events = []
        if not self._announced and len(self.steps) == 1:
            events.append(self._event(GameStarted, self.start()))
        self._announced = True
        position = self.position()
        events.append(self._event(MoveMade, position, move=move, opened=self.opened(changed)))
        if self.status is not _PLAYING:
            events.append(self._event(GameEnded, position, board=self.board))
        self.outbox.send(events)

    def _event(self, kind: type[Event], position: Position, **details: Any) -> Event:
        return kind(
            game_id=self._id, seed=self.seed, position=position, dealer=self._dealer_name, **details
        )

    @cached_property
    def _dealer_name(self) -> str | None:
        if self.dealer is None:
            return None
        return str(getattr(self.dealer, "__name__", None) or repr(self.dealer))

    def __getstate__(self) -> dict[str, Any]:
        # Copies and pickles own their view and history, and leave the observers behind.
        return vars(self) | {"view": self.view[:], "steps": self.steps[:], "outbox": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.outbox, self._id, self._announced = Outbox(), next(_game_ids), bool(self.steps)
