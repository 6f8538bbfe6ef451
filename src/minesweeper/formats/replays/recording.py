"""What every replay comes down to, a layout and mouse buttons, and how that becomes a game."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

import attrs

from minesweeper.core.board import Board
from minesweeper.core.game import Game, engine_of
from minesweeper.core.grid import FLAG, Cell
from minesweeper.core.move import Action, Move
from minesweeper.core.position import Status
from minesweeper.core.recorded import first_reveal, recorded_game
from minesweeper.core.rules import MAX_CELLS, FirstClick
from minesweeper.errors import FormatError

MAX_BUTTON_EVENTS = 2 * MAX_CELLS
"""A press and a release on each cell of the largest board."""

OFF_THE_BOARD = (-1, -1)


class ButtonEvent(NamedTuple):
    """A press or a release, by its RAWVF or EVF code. The cell may be off the board."""

    time: float
    code: str
    cell: Cell


@attrs.frozen(kw_only=True)
class Recording:
    """A replay as its file has it, before it is played."""

    board: Board
    events: list[ButtonEvent]
    player: str
    question_marks: bool
    marks_in_doubt: bool = False
    """Whether the format's writers disagree on how to say that question marks are on."""
    left_chords: bool = False
    """Whether a left click on a number chords."""
    openings_clear_flags: bool = False
    """Whether a cascade opens the flagged cells in its way."""
    mode: str = ""
    status: Status | None = None
    """How the file says that the game ended, if it does."""


def collect(events: Iterable[ButtonEvent]) -> list[ButtonEvent]:
    """Return the events as a list, and stop as soon as they prove too many."""
    found = list(islice(events, MAX_BUTTON_EVENTS + 1))
    check_event_count(len(found))
    return found


def check_event_count(count: int) -> None:
    """Refuse a replay past the limit."""
    if count > MAX_BUTTON_EVENTS:
        raise FormatError(
            f"the replay has too many moves: the limit is {MAX_BUTTON_EVENTS:,} presses and "
            "releases of the buttons"
        )


class Mouse:
    """Plays a game by buttons, as Windows Minesweeper and its clones do.

    A cell opens when the left button is released, and is flagged when the right one is pressed.
    With both held, the first release chords and the second does nothing.
    """

    def __init__(self, recording: Recording) -> None:
        self.game = Game.from_board(recording.board)
        self.times: list[float] = []  # One for each move of the game's history.
        self.clicks: Counter[Action] = Counter()
        self._engine = engine_of(self.game)
        self._recording = recording
        self._question_marks = recording.question_marks
        self._flagless = Game.from_board(recording.board)  # Shows how far a cascade would go.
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
                    chords = self._recording.left_chords and self._shown(event.cell) in range(9)
                    self._click(Action.CHORD if chords else Action.REVEAL, event)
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
        if self._shown(event.cell) is None:
            return
        self.clicks[action] += 1
        move = Move(action, event.cell)
        for each in [*map(Move.unflag, self._flags_cleared_by(move)), move]:
            if self._engine.make(each):
                self.times.append(event.time)

    def _flags_cleared_by(self, move: Move) -> list[Cell]:
        """Return the flags that the recording program would take off as the move's cascade ran."""
        if not self._recording.openings_clear_flags or move.action in (Action.FLAG, Action.UNFLAG):
            return []
        cells, opened = self.game.position.targets(move), list[Cell]()
        if self._recording.board.mines.isdisjoint(cells):
            for cell in cells:
                if self._flagless.status is Status.PLAYING:
                    opened += self._flagless.reveal(cell).opened
        return [cell for cell in opened if self._shown(cell) == FLAG]

    def _shown(self, cell: Cell) -> int | None:
        """Return what the cell shows, as in a view, or None if it is off the board."""
        grid = self._engine.grid
        is_on_board = 0 <= cell[0] < grid.rows and 0 <= cell[1] < grid.cols
        return self._engine.view[grid.plain_index(cell)] if is_on_board else None


@attrs.frozen(kw_only=True)
class Replay:
    """A recorded game, with what only a recording knows: the times, and the wasted clicks.

    :func:`read_replay` returns one. Build your own to review a game that you timed:

    >>> from minesweeper import Board, Game, review
    >>> from minesweeper.formats import Replay
    >>> game = Game.from_board(Board(rows=1, cols=3, mines=[(0, 1)]))
    >>> _ = game.reveal((0, 0)), game.reveal((0, 2))
    >>> review(Replay(game=game, clicks=3, times=(0.0, 0.8))).three_bv_per_second
    2.5
    """

    game: Game
    """The game as it stood when the recording ended."""
    clicks: int
    """Every left click, right click and chord on the board, whether or not it did anything."""
    times: tuple[float, ...] | None = None
    """The clock, in seconds, at each move of the game's history, or None for an untimed saved game.

    In another program's replay it starts at the first reveal.
    """
    player: str = ""
    """The player's name, just as the file has it. Escape it before you show it."""
    mode: str = ""
    """The game mode that the file names, such as ``Classic NG``. It is empty for a classic game."""
    left_clicks: int | None = None
    """The clicks that asked for a reveal. Each reader gives this count and the next three."""
    right_clicks: int | None = None
    """The clicks that asked to set or clear a mark. One that began a chord is not counted."""
    chords: int | None = None
    """The clicks that asked for a chord. With the left and right ones, they make ``clicks``."""
    effective_clicks: int | None = None
    """The reveals of safe cells, the chords that opened something and each mine's first flag."""


def replay_of(
    game: Game,
    clicks: Mapping[Action, int] | None = None,
    *,
    times: tuple[float, ...] | None = None,
    player: str = "",
    mode: str = "",
) -> Replay:
    """Return a game with its clicks counted. Unless they are given, each move was one click."""
    count = Counter(clicks or (move.action for move in game.history))
    return Replay(
        game=game,
        clicks=count.total(),
        times=times,
        player=player,
        mode=mode,
        left_clicks=count[Action.REVEAL],
        right_clicks=count[Action.FLAG] + count[Action.UNFLAG],
        chords=count[Action.CHORD],
        effective_clicks=_effective_clicks(game),
    )


def _effective_clicks(game: Game) -> int:
    """Count as ms-toollib does, which takes a fatal chord as effective but not a fatal reveal."""
    mines, moves = game.board.mines if game.board else frozenset(), game.history
    flagged = {move.cell for move in moves if move.action is Action.FLAG}
    opening = [move for move in moves if move.action in (Action.REVEAL, Action.CHORD)]
    return len(flagged & mines) + sum(move.cell not in mines for move in opening)


def played(recording: Recording) -> Replay:
    """Play a recording's buttons, and check that they lead to the result that it states."""
    mouse = _follow(recording)
    if recording.marks_in_doubt and recording.status not in (None, mouse.game.status):
        mouse = _follow(attrs.evolve(recording, question_marks=not recording.question_marks))
    if recording.status and recording.status is not mouse.game.status:
        raise FormatError(
            f"the file says that the game was {recording.status.value}, but its clicks leave it "
            f"{mouse.game.status.value}: it is cut off, or was played by other rules"
        )
    return replay_of(
        _with_safe_start(mouse.game, recording.board),
        mouse.clicks,
        times=_from_first_reveal(mouse),
        player=recording.player,
        mode=recording.mode,
    )


def _follow(recording: Recording) -> Mouse:
    mouse = Mouse(recording)
    for event in recording.events:
        if mouse.game.status is not Status.PLAYING:
            break
        mouse.handle(event)
    return mouse


def _from_first_reveal(mouse: Mouse) -> tuple[float, ...]:
    """Return the times on the game's own clock, which stands at 0 until a cell is opened."""
    timed = zip(mouse.game.history, mouse.times, strict=True)
    start = next((time for move, time in timed if move.action is Action.REVEAL), math.inf)
    return tuple(round(max(time - start, 0.0), 6) for time in mouse.times)


def _with_safe_start(unprotected: Game, board: Board) -> Game:
    """Give the game the rule of the programs that record, so that its first click is no gamble."""
    first = first_reveal(unprotected.history)
    if first is None or board.is_mine(first):
        return unprotected
    game = recorded_game(unprotected.rules.with_first_click(FirstClick.SAFE), board, first)
    for move in unprotected.history:
        engine_of(game).make(move)
    return game
