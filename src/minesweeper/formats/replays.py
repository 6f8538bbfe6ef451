"""Games that people played in other programs: from a file's mouse buttons to a game."""

import math
import os
import re
from collections import Counter
from collections.abc import Mapping
from typing import BinaryIO

import attrs

from minesweeper.core import Action, Cell, FirstClick, Game, Move, Status
from minesweeper.core.game import engine_of, first_reveal, recorded_game
from minesweeper.core.grid import FLAG
from minesweeper.errors import FormatError
from minesweeper.formats.binary_replays import (
    is_avf,
    is_evf,
    is_rmv,
    parse_avf,
    parse_evf,
    parse_rmv,
)
from minesweeper.formats.files import decode, is_binary, read_bytes, suffix_of
from minesweeper.formats.rawvf import ButtonEvent, Recording, parse_rawvf
from minesweeper.formats.saved_games import parse_record

_MVF_SIGNATURE = b"\x11M"
_NON_ASCII_NAME = re.compile(rb"(?im)^player:([^\r\n\x80-\xff]*[\x80-\xff][^\r\n]*)")
_BY_SUFFIX = {".avf": parse_avf, ".rmv": parse_rmv, ".evf": parse_evf}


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


def read_replay(source: str | os.PathLike[str] | BinaryIO) -> Replay:
    r"""Read RAWVF, AVF, RMV, EVF or a saved game. The content tells the format.

    >>> import io
    >>> from minesweeper.formats import read_replay
    >>> rawvf = b"Width: 3\nHeight: 1\n0*0\n0.00 lr (8 8)\n0.75 lr (40 8)"
    >>> replay = read_replay(io.BytesIO(rawvf))
    >>> replay.game.status.value, replay.left_clicks, replay.times
    ('won', 2, (0.0, 0.75))

    Args:
        source: A path or a binary stream.

    Raises:
        FormatError: If the file is broken or too large, or its clicks do not lead to the result
            that it records.
        OSError: If it cannot be read.
    """
    data, suffix = read_bytes(source), suffix_of(source)
    if is_rmv(data):
        return _played(parse_rmv(data))
    if is_avf(data):
        return _played(parse_avf(data))
    # Some MVF files have no signature, and can begin just as EVF does.
    if data.startswith(_MVF_SIGNATURE) or (suffix == ".mvf" and b"\0" in data):
        raise FormatError(
            "this is MVF, from Minesweeper Clone, which is not read: convert it to RAWVF or EVF"
        )
    if is_evf(data):
        return _played(parse_evf(data))
    try:
        text = decode(data)
    except FormatError:
        text = ""  # Each reader below has a better message for a file that is not text.
    if suffix in _BY_SUFFIX and (not text or is_binary(text)):
        return _played(_BY_SUFFIX[suffix](data))  # Its own reader can say what is wrong with it.
    if text.lstrip().startswith(("{", "[")):
        game, times, player = parse_record(text)
        return replay_of(game, times=times, player=player)
    recording = parse_rawvf(text)
    if name := _NON_ASCII_NAME.search(data):  # Among so much ASCII, its encoding would be missed.
        recording = attrs.evolve(recording, player=decode(name[1].strip()))
    return _played(recording)


def replay_of(
    game: Game,
    clicks: Mapping[Action, int] | None = None,
    *,
    times: tuple[float, ...] | None = None,
    player: str = "",
    mode: str = "",
) -> Replay:
    """Return a game with its clicks counted. Unless they are given, each move was one click."""
    mines, moves = game.board.mines if game.board else frozenset(), game.history
    count = Counter(clicks or (move.action for move in moves))
    flagged = {move.cell for move in moves if move.action is Action.FLAG}
    opening = [move for move in moves if move.action in (Action.REVEAL, Action.CHORD)]
    return Replay(
        game=game,
        clicks=count.total(),
        times=times,
        player=player,
        mode=mode,
        left_clicks=count[Action.REVEAL],
        right_clicks=count[Action.FLAG] + count[Action.UNFLAG],
        chords=count[Action.CHORD],
        # As in ms-toollib, a fatal chord is effective, but a fatal reveal is not.
        effective_clicks=len(flagged & mines) + sum(move.cell not in mines for move in opening),
    )


def _played(recording: Recording) -> Replay:
    """Play a recording's buttons, and check that they lead to the result that it states."""
    mouse = _Mouse(recording)
    if recording.marks_in_doubt and recording.status not in (None, mouse.game.status):
        mouse = _Mouse(attrs.evolve(recording, question_marks=not recording.question_marks))
    game, board, moves = mouse.game, recording.board, mouse.game.history
    if recording.status and recording.status is not game.status:
        raise FormatError(
            f"the file says that the game was {recording.status.value}, but its clicks leave it "
            f"{game.status.value}: it is cut off, or was played by other rules"
        )
    first = first_reveal(moves)
    if first and not board.is_mine(first):  # Programs that record protect the first click.
        game = recorded_game(game.rules.with_first_click(FirstClick.SAFE), board, first)
        for move in moves:
            engine_of(game).make(move)
    # The game's own clock stands at 0 until a cell is opened.
    start = mouse.times[moves.index(Move.reveal(first))] if first else math.inf
    times = tuple(round(max(time - start, 0.0), 6) for time in mouse.times)
    return replay_of(game, mouse.clicks, times=times, player=recording.player, mode=recording.mode)


class _Mouse:
    """Plays a recording's buttons, as Windows Minesweeper and its clones do.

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
        self._questioned: set[Cell] = set()
        self._left = self._right = self._middle = self._shift = False
        self._left_chorded = False  # If so, releasing the left button opens nothing.
        self._idle_right = False  # The right button did nothing, so it may be half of a chord.
        for event in recording.events:
            if self.game.status is Status.PLAYING:
                self._handle(event)

    def _handle(self, event: ButtonEvent) -> None:
        """Follow one event. A release counts even if its press was not recorded."""
        match self._resolve(event.code):
            case "lc" | "sc" as code:
                self._left, self._shift, self._left_chorded = True, code == "sc", False
            case "lr":
                if self._right or self._shift:
                    self._chord(event)
                elif not (self._left_chorded or self._middle):
                    chords = self._recording.left_chords and self._shown(event.cell) in range(9)
                    self._click(Action.CHORD if chords else Action.REVEAL, event)
                self._left = self._shift = self._left_chorded = False
            case "rc":
                self._right = True
                if not (self._left or self._middle):
                    self._idle_right = self._shown(event.cell) in range(9)
                    self._mark(event)
            case "rr":
                if self._left and self._right:
                    self._chord(event)
                    self._left_chorded = True
                self._right = self._idle_right = False
            case "mc":
                self._middle = True
            case "mr":
                self._chord(event)
                self._middle, self._left_chorded = False, self._left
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
        if cell in self._questioned:
            self._questioned.remove(cell)
            self.clicks[Action.FLAG] += 1
        elif self._shown(cell) == FLAG:
            self._click(Action.UNFLAG, event)
            if self._question_marks:
                self._questioned.add(cell)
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
