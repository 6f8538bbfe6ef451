"""A game in progress: the one mutable object of the rules."""

import copy
from collections import deque
from collections.abc import Callable, Iterable
from itertools import count
from random import Random, SystemRandom
from typing import Any

import attrs

from minesweeper.core.board import Board, Dealer, uniform
from minesweeper.core.events import Event, GameEnded, GameStarted, MoveMade, MoveUndone, Observer
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, Cell, grid_of
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Position, Status, position_of
from minesweeper.core.rules import FirstClick, Rules, whole_number
from minesweeper.errors import IllegalMoveError, RulesError

# Looking up an enum's member is slow before Python 3.12, and every move needs these.
_PLAYING, _REVEAL, _FLAG = Status.PLAYING, Action.REVEAL, Action.FLAG
_game_ids = count(1)


@attrs.frozen
class MoveResult:
    """What a move did."""

    changed: bool
    """False for a harmless move, such as revealing an open cell."""
    opened: tuple[Cell, ...]
    """The safe cells that it opened."""
    status: Status
    """The game's status after it."""


class Game:
    """A game of Minesweeper. The mines are dealt at the first reveal.

    >>> game = Game(Rules(rows=3, cols=6, mines=3), seed=1)
    >>> game.reveal((2, 0)).status
    <Status.PLAYING: 'playing'>

    Args:
        rules: The size, mine count and first-click rule.
        seed: A whole number from 0. With the rules and the first click it fixes the board. If
            there is none, one is drawn.
        dealer: Places the mines.
        observers: Called in order with each :class:`Event`, after the move has taken effect.
    """

    def __init__(
        self,
        rules: Rules,
        *,
        seed: int | None = None,
        dealer: Dealer = uniform,
        observers: Iterable[Observer] = (),
    ) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(f"a game needs Rules, such as EXPERT, not {type(rules).__name__}")
        seed = SystemRandom().getrandbits(32) if seed is None else whole_number(seed)
        if seed < 0:
            raise RulesError(f"a seed is a whole number from 0, not {seed}")
        self._rules = rules
        self._seed: int | None = seed
        self._dealer: Dealer | None = dealer
        self._board: Board | None = None
        self._grid = grid_of(rules.rows, rules.cols)
        self._view = bytearray(self._grid.blank)
        self._position: Position | None = None
        self._status = Status.PLAYING
        self._open_count = 0
        self._safe_count = rules.rows * rules.cols - rules.mines
        # Each move with the indexes that it changed, which is all that undo needs.
        self._steps: list[tuple[Move, list[int]]] = []
        self._watch(observers)

    @classmethod
    def from_board(cls, board: Board, *, observers: Iterable[Observer] = ()) -> "Game":
        """Return a game on this layout, with no first-click protection and no seed."""
        rules = Rules(
            rows=board.rows,
            cols=board.cols,
            mines=len(board.mines),
            first_click=FirstClick.UNPROTECTED,
        )
        game = cls(rules, seed=0, observers=observers)
        game._seed, game._dealer, game._board = None, None, board
        return game

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._rules

    @property
    def seed(self) -> int | None:
        """The seed of the deal, or None for a game made by :meth:`from_board`."""
        return self._seed

    @property
    def status(self) -> Status:
        """Whether the game goes on, is won or is lost."""
        return self._status

    @property
    def board(self) -> Board | None:
        """Where the mines are, or None until they are dealt. Keep it from the player."""
        return self._board

    @property
    def position(self) -> Position:
        """What the player sees now. Later moves do not change it."""
        if self._position is None:
            self._position = position_of(self._rules, bytes(self._view))
        return self._position

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves that changed something, in order."""
        return tuple([move for move, _ in self._steps])

    def reveal(self, cell: Cell) -> MoveResult:
        """Open a cell, and cascade from a zero. An open or flagged cell is left alone."""
        return self.apply(Move(Action.REVEAL, cell))

    def flag(self, cell: Cell) -> MoveResult:
        """Flag a hidden cell, so that nothing opens it."""
        return self.apply(Move(Action.FLAG, cell))

    def unflag(self, cell: Cell) -> MoveResult:
        """Take a cell's flag away."""
        return self.apply(Move(Action.UNFLAG, cell))

    def chord(self, cell: Cell) -> MoveResult:
        """Open the unflagged neighbours of a number, if it has exactly that many flags around."""
        return self.apply(Move(Action.CHORD, cell))

    def apply(self, move: Move) -> MoveResult:
        """Make a move.

        Raises:
            IllegalMoveError: If the cell is off the board or the game is over. Nothing changes.
        """
        changed = self._make(move)
        return MoveResult(bool(changed), self._opened(changed), self._status)

    def undo(self) -> Move:
        """Take back the last move, even a losing one, and return it.

        Taking back the first reveal also takes back the deal, so the next is protected again.

        Raises:
            IllegalMoveError: If no move has been made.
        """
        if not self._steps:
            raise IllegalMoveError("there is no move to undo")
        move, changed = self._steps.pop()
        self._open_count -= len(self._opened(changed))
        for index in changed:
            self._view[index] = FLAG if move.action is Action.UNFLAG else HIDDEN
        self._status, self._position = Status.PLAYING, None
        if self._dealer is not None and not self._open_count:
            self._board = None
        self._queue(MoveUndone, self.position, move=move)
        self._deliver()
        return move

    def copy(self) -> "Game":
        """Return an independent game in the same state, with no observers."""
        return copy.copy(self)

    def subscribe(self, observer: Observer) -> Callable[[], None]:
        """Add an observer, and return a function that removes it."""
        if not callable(observer):
            raise TypeError(f"an observer is called with each event, and {observer!r} cannot be")
        observers, key = self._observers, object()
        observers[key] = observer

        def unsubscribe() -> None:
            observers.pop(key, None)

        return unsubscribe

    def _make(self, move: Move) -> list[int]:
        """Do the work of :meth:`apply`, and return the indexes that changed."""
        if not isinstance(move, Move):
            raise IllegalMoveError(f"{move!r} is not a Move: use Move.reveal(cell), for example")
        if self._status is not _PLAYING:
            raise IllegalMoveError(f"the game is already {self._status.value}")
        index, action = self._grid.index(move.cell), move.action
        if action is _REVEAL:
            changed = self._open(index) if self._view[index] == HIDDEN else []
        elif action is _FLAG:
            changed = self._mark(index, HIDDEN, FLAG)
        elif action is Action.UNFLAG:
            changed = self._mark(index, FLAG, HIDDEN)
        else:
            changed = self._chord(index)
        if changed:
            self._position = None
            self._steps.append((move, changed))
            if self._observers:
                self._announce(move, changed)
        return changed

    def _mark(self, index: int, old: int, new: int) -> list[int]:
        if self._view[index] != old:
            return []
        self._view[index] = new
        return [index]

    def _chord(self, index: int) -> list[int]:
        view, around = self._view, [index + step for step in self._grid.around]
        if view[index] != sum(view[near] == FLAG for near in around):
            return []
        return [shown for near in around if view[near] == HIDDEN for shown in self._open(near)]

    def _open(self, index: int) -> list[int]:
        board = self._board or self._deal(self._grid.cells[index])
        shown = board._uncover(self._view, index, self._grid.around)
        if self._view[index] == EXPLODED:
            self._status = Status.LOST
            return shown
        self._open_count += len(shown)
        if self._open_count == self._safe_count:
            self._status = Status.WON
            for mine in board.mines:
                shown += self._mark(self._grid.index(mine), HIDDEN, FLAG)
        return shown

    def _deal(self, first: Cell) -> Board:
        assert self._dealer is not None
        rules = self._rules
        board = self._dealer(rules, first, Random(self._seed))
        if not isinstance(board, Board):
            raise RulesError(f"a dealer returns a Board, not {type(board).__name__}")
        if (board.rows, board.cols, len(board.mines)) != (rules.rows, rules.cols, rules.mines):
            raise RulesError(
                f"the dealer gave {board.rows} rows x {board.cols} columns with "
                f"{len(board.mines)} mines, but the rules are {rules}"
            )
        if mined := board.mines & rules.protected(first):
            raise RulesError(f"the dealer mined {min(mined)}, which the first click protects")
        self._board = board
        return board

    def _opened(self, changed: list[int]) -> tuple[Cell, ...]:
        cells, view = self._grid.cells, self._view
        return tuple([cells[index] for index in changed if view[index] < HIDDEN])

    def _watch(self, observers: Iterable[Observer]) -> None:
        self._id = next(_game_ids)
        self._announced = bool(self._steps)
        self._observers: dict[object, Observer] = {}
        self._outbox: deque[Event] = deque()
        self._delivering = False
        for observer in observers:
            self.subscribe(observer)

    def _announce(self, move: Move, changed: list[int]) -> None:
        if not self._announced and len(self._steps) == 1:
            self._queue(GameStarted, Position(self._rules))
        self._announced = True
        self._queue(MoveMade, self.position, move=move, opened=self._opened(changed))
        if self._status is not Status.PLAYING:
            self._queue(GameEnded, self.position, board=self._board)
        self._deliver()

    def _queue(self, kind: type[Event], position: Position, **details: Any) -> None:
        self._outbox.append(kind(game_id=self._id, seed=self._seed, position=position, **details))

    def _deliver(self) -> None:
        # If an observer makes a move, its events wait their turn, so all see the same order.
        if self._delivering:
            return
        self._delivering = True
        try:
            while self._outbox:
                event = self._outbox.popleft()
                for observer in list(self._observers.values()):
                    observer(event)
        finally:
            self._delivering = False

    def __getstate__(self) -> dict[str, Any]:
        # Copies and pickles own their view and history, and leave the observers behind.
        own = {"_view": self._view[:], "_steps": self._steps[:], "_observers": {}, "_outbox": ()}
        return vars(self) | own

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._watch(())

    def __str__(self) -> str:
        return str(self.position)

    def __repr__(self) -> str:
        return f"<Game: {self._rules}, seed {self._seed}, {self._status.value}>"
