"""The rules at work on grid indexes. :class:`Game` wraps them for users."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import count
from random import Random
from typing import Any

from minesweeper.core.board import Board, Dealer, Redealer, check_fit, truth_of, uncover
from minesweeper.core.events import (
    BoardRedealt,
    Event,
    GameEnded,
    GameStarted,
    LifeLost,
    MoveMade,
    MoveUndone,
    Observer,
)
from minesweeper.core.grid import EXPLODED, FLAG, HIDDEN, IS_OPEN, KNOWN, Cell, grid_of
from minesweeper.core.move import Action, Move, not_a_move, targets
from minesweeper.core.position import Position, Status, position_of, view_of
from minesweeper.core.rules import Rules, checked_count, whole_number
from minesweeper.errors import ContradictionError, IllegalMoveError, RulesError

# Looking up an enum's member is slow before Python 3.12, and every move needs these.
_PLAYING, _REVEAL, _FLAG = Status.PLAYING, Action.REVEAL, Action.FLAG
# How often a redealer is asked about one chord, whose cells may never all be safe together.
_MAX_REDEALS = 1_000
_game_ids = count(1)


class Engine:
    """The state of one game, and the moves that change it.

    It has a ``dealer``, or a ``board`` from the outset, or both: the board is then the record of
    the deal for a first reveal at ``first``, and the dealer serves any other.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int | None = None,
        dealer: Dealer | None = None,
        redealer: Redealer | None = None,
        lives: int = 1,
        start: Position | None = None,
        board: Board | None = None,
        first: Cell | None = None,
        observers: Iterable[Observer] = (),
    ) -> None:
        if seed is not None and (seed := whole_number(seed)) < 0:
            raise RulesError(f"a seed is a whole number from 0, not {seed}")
        if dealer is not None or board is None:
            _check_callable(dealer, "a dealer is a function such as uniform or no_guess")
        if redealer is not None:
            _check_callable(redealer, "a redealer is a function such as puzzles.forgiving")
        if not isinstance(observers, Iterable):
            raise TypeError(f"give a list of observers, such as [{observers!r}]")
        self.rules, self.seed, self.dealer, self.redealer = rules, seed, dealer, redealer
        self.lives = checked_count("lives", lives, 1)
        self.grid = grid_of(rules.rows, rules.cols)
        self._first_view = view_of(start) if start else self.grid.blank
        self.view = bytearray(self._first_view)
        self.status = start.status if start else _PLAYING
        self.open_count = self.view.translate(IS_OPEN).count(1)
        self.steps: list[tuple[Move, list[int]]] = []
        """Each move with the indexes that it changed."""
        self.forgiven: set[int] = set()
        """The steps, from 0, at which the redealer moved a mine out of the way."""
        self._boards_before: dict[int, Board | None] = {}  # By step, where a step changed it.
        self._recorded = {first: board} if dealer and board else {}
        self._set_board(None if dealer else board)
        self._safe_count = rules.rows * rules.cols - rules.mines
        self._position: Position | None = None
        self._observers: dict[object, Observer] = {}
        self._undelivered: deque[Event] = deque()
        self._id, self._announced = next(_game_ids), False
        for observer in observers:
            self.subscribe(observer)

    def subscribe(self, observer: Observer) -> Callable[[], None]:
        """Add an observer, and return a function that removes it."""
        if not callable(observer):
            raise TypeError(f"an observer is called with each event, and {observer!r} cannot be")
        key = object()
        self._observers[key] = observer

        def unsubscribe() -> None:
            self._observers.pop(key, None)

        return unsubscribe

    def position(self) -> Position:
        """Return what the player sees now."""
        if self._position is None:
            status = self.status if self.open_count else None
            self._position = position_of(self.rules, bytes(self.view), status)
        return self._position

    def start(self) -> Position:
        """Return what the player saw before the first move."""
        return position_of(self.rules, self._first_view)

    def lives_left(self) -> int:
        """Return the lives, less the mines that were hit."""
        hit = self.view.count(KNOWN) - self._first_view.count(KNOWN)
        return 0 if self.status is Status.LOST else self.lives - hit

    def make(self, move: Move, *, redeal: bool = True) -> list[int]:
        """Make a move, tell the observers, and return the indexes that changed.

        Without ``redeal`` the redealer is not asked, as when a recorded move is made again.
        """
        if not isinstance(move, Move):
            raise not_a_move(move)
        if self.status is not _PLAYING:
            raise IllegalMoveError(f"the game is already {self.status.value}")
        grid, view, action = self.grid, self.view, move.action
        index = grid.plain_index(move.cell)
        redealt = None
        if action is _REVEAL:
            if view[index] != HIDDEN:
                return []
            if self.redealer or self.board is None:
                redealt = self._place_mines(move, [index], redeal)
            changed = self._open(index)
        elif action is _FLAG:
            changed = self._mark(index, HIDDEN, FLAG)
        elif action is Action.UNFLAG:
            changed = self._mark(index, FLAG, HIDDEN)
        else:
            changed, around = [], targets(action, index, view, grid.around)
            if self.redealer and around:
                redealt = self._place_mines(move, around, redeal)
            for near in around:
                if view[near] == HIDDEN:  # The cascade from one may have opened the next.
                    changed += self._open(near)
        if changed:
            self._position = None
            self.steps.append((move, changed))
            if self._observers:
                self._announce(move, changed, redealt)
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
        self.forgiven.discard(len(self.steps))
        self._set_board(self._boards_before.pop(len(self.steps), self.board))
        if self._observers:
            self._send([self._event(MoveUndone, self.position(), move=move)])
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

    def _open(self, index: int) -> list[int]:
        code, shown = self._truth[index], [index]
        if code == EXPLODED:
            if self.lives_left() <= 1:
                self.view[index], self.status = EXPLODED, Status.LOST
                return shown
            self.view[index] = KNOWN
        elif code:  # Most cells are no zero, and so start no cascade.
            self.view[index] = code
            self.open_count += 1
        else:
            shown = uncover(self.view, self._truth, index, self.grid.around)
            self.open_count += len(shown)
        if self.open_count == self._safe_count and self.board:
            self.status = Status.WON
            for mine in self.board.mines:
                shown += self._mark(self.grid.plain_index(mine), HIDDEN, FLAG)
        return shown

    def _set_board(self, board: Board | None) -> None:
        self.board, self._truth = board, truth_of(board) if board else b""

    def _place_mines(self, move: Move, indexes: list[int], redeal: bool) -> Event | None:
        """Deal if that is due, then ask the redealer, and return the event if it moved the mines.

        Nothing changes until both have answered, so a refused board leaves the game as it was.
        """
        board = dealt = self.board or self._deal(move.cell)
        cells = [self.grid.cells[index] for index in indexes]
        if self.redealer and redeal:
            board = self._redeal(self.redealer, dealt, cells)
        if board is not self.board:
            self._boards_before[len(self.steps)] = self.board
            self._set_board(board)
        if board is dealt:
            return None
        spared = board.mines.isdisjoint(cells) and not dealt.mines.isdisjoint(cells)
        if spared:
            self.forgiven.add(len(self.steps))
        return self._event(BoardRedealt, self.position(), cell=move.cell, spared=spared)

    def _deal(self, first: Cell) -> Board:
        assert self.dealer is not None
        board = self._recorded.get(first) or self.dealer(self.rules, first, Random(self.seed or 0))
        return self._checked(board, first, "dealer")

    def _redeal(self, redealer: Redealer, board: Board, cells: list[Cell]) -> Board:
        """Ask about each cell of a move, and again about any that a later answer puts a mine on."""
        rng = Random(f"redeal {self.seed} {self.open_count} {cells[0]}")
        position, waiting = self.position(), list(cells)
        for _ in range(_MAX_REDEALS):
            cell = waiting.pop(0)
            answer = redealer(position, board, cell, rng)
            if answer is not board and answer != board:
                mined = self._checked(answer, cell, "redealer").mines - board.mines - {cell}
                waiting += [other for other in cells if other in mined and other not in waiting]
                board = answer
            if not waiting:
                break
        return board

    def _checked(self, board: object, cell: Cell, source: str) -> Board:
        """Refuse a board that breaks the rules, or does not fit what the player has seen."""
        if not isinstance(board, Board):
            raise RulesError(f"a {source} returns a Board, not {type(board).__name__}")
        rules = self.rules
        if (board.rows, board.cols, len(board.mines)) != (rules.rows, rules.cols, rules.mines):
            raise RulesError(
                f"the {source} gave {board.rows} rows x {board.cols} columns with "
                f"{len(board.mines)} mines, but the rules are {rules}"
            )
        if self.board is None:
            if mined := board.mines & rules.protected(cell):
                raise RulesError(f"the {source} mined {min(mined)}, which the first click protects")
            return board
        try:
            check_fit(self.position(), board)
        except ContradictionError as error:
            raise RulesError(f"the {source}'s board does not fit what was seen: {error}") from None
        return board

    def _announce(self, move: Move, changed: list[int], redealt: Event | None) -> None:
        events = [redealt] if redealt else []
        if not self._announced and len(self.steps) == 1:
            events.insert(0, self._event(GameStarted, self.start()))
        self._announced = True
        position = self.position()
        events.append(self._event(MoveMade, position, move=move, opened=self.opened(changed)))
        if self.lives > 1:
            events += self._lives_lost(changed)
        if self.status is not _PLAYING:
            events.append(self._event(GameEnded, position, board=self.board))
        self._send(events)

    def _lives_lost(self, changed: list[int]) -> list[Event]:
        """Return an event for each mine that a move hit while there was a life to lose."""
        hit = [index for index in changed if self.view[index] == KNOWN]
        hit += [index for index in changed if self.view[index] == EXPLODED][:1]
        before, cells = self.lives_left() + len(hit), self.grid.cells
        return [
            self._event(LifeLost, self.position(), cell=cells[index], lives_left=before - lost)
            for lost, index in enumerate(hit, 1)
        ]

    def _send(self, events: list[Event]) -> None:
        """Tell every observer of each event, and only then raise the first error of any."""
        is_delivering = bool(self._undelivered)
        self._undelivered += events
        if is_delivering:  # An observer has moved. Its events wait, so that all see one order.
            return
        errors = []
        try:
            while self._undelivered:
                for observer in list(self._observers.values()):
                    try:
                        observer(self._undelivered[0])
                    except Exception as error:
                        errors.append(error)
                self._undelivered.popleft()
        finally:
            self._undelivered.clear()  # After Ctrl-C, they would be out of place at a later move.
        if errors:
            raise errors[0]

    def _event(self, kind: type[Event], position: Position, **details: Any) -> Event:
        return kind(
            game_id=self._id,
            seed=self.seed,
            position=position,
            dealer="a record" if self._recorded else _name_of(self.dealer),
            redealer=_name_of(self.redealer),
            lives=self.lives,
            **details,
        )

    def __getstate__(self) -> dict[str, Any]:
        # Copies and pickles own their view and history, and leave the observers behind.
        mutable = "view", "steps", "forgiven", "_boards_before"
        own = {name: vars(self)[name].copy() for name in mutable}
        return vars(self) | own | {"_observers": {}, "_undelivered": deque()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _id=next(_game_ids), _announced=bool(state["steps"]))


def _check_callable(thing: object, wanted: str) -> None:
    if isinstance(thing, type) or not callable(thing):
        raise TypeError(f"{wanted}, not {thing!r}")


def _name_of(dealer: object) -> str | None:
    return None if dealer is None else str(getattr(dealer, "__name__", None) or repr(dealer))
