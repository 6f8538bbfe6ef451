"""A readable record of games, written as they are played."""

import io
import os
from pathlib import Path
from threading import Lock
from typing import TextIO

from typing_extensions import Self

from minesweeper.core.events import Event, GameEnded, GameStarted, MoveMade, MoveUndone
from minesweeper.core.position import Status
from minesweeper.helpers.wording import plural

# A cascade can open a whole board. The seed and the moves give the rest.
_CELLS_LISTED = 8
# Bounds the memory of a long run. A game that outlasts this many others gets a new number.
_GAMES_REMEMBERED = 1_000


class MoveLogger:
    """An observer that writes each game's rules, seed, moves, result and final board.

    Every event is flushed at once, so what was played survives the process. One logger can watch
    many games, even interleaved ones: a heading marks each switch.

    >>> import sys
    >>> from minesweeper import Board, Game
    >>> board = Board(rows=1, cols=3, mines=[(0, 1)])
    >>> game = Game.from_board(board, observers=[MoveLogger(sys.stdout)])
    >>> _ = game.reveal((0, 0)), game.reveal((0, 1))
    Game 1: 1 row x 3 columns, 1 mine, unprotected first click, no seed
    reveal (0, 0) -> opened 1 cell: (0, 0)=1
    reveal (0, 1) -> hit a mine
    Game 1 lost
    1XH

    Args:
        path_or_stream: A file to append to, in UTF-8, or an open text stream.

    Raises:
        OSError: If the file cannot be opened.
    """

    def __init__(self, path_or_stream: str | os.PathLike[str] | TextIO) -> None:
        self._stream: TextIO
        if isinstance(path_or_stream, str | os.PathLike):
            self._stream = Path(path_or_stream).open("a", encoding="utf-8")  # noqa: SIM115
        elif _is_text_stream(path_or_stream):
            self._stream = path_or_stream
        else:
            raise TypeError(f"a log goes to a path or a text stream, not {path_or_stream!r}")
        self._owns_stream = self._stream is not path_or_stream
        self._closed = False
        self._lock = Lock()  # Keeps a heading with its lines when games run in several threads.
        self._names: dict[int, str] = {}
        self._games_seen = 0
        self._last_game: int | None = None

    def __call__(self, event: Event) -> None:
        """Write the event."""
        if self._closed:
            raise ValueError("this MoveLogger is closed: unsubscribe it before the game goes on")
        with self._lock:
            lines = self._heading(event) + _describe(event, self._names[event.game_id])
            self._stream.write("".join(f"{line}\n" for line in lines))
            self._stream.flush()

    def close(self) -> None:
        """Stop logging and close the file. A stream that was passed in stays open."""
        self._closed = True
        if self._owns_stream:
            self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def _heading(self, event: Event) -> list[str]:
        """Return a line that says which game this is, unless the last event was of the same one."""
        if event.game_id == self._last_game:
            return []
        self._last_game = event.game_id
        if event.game_id in self._names:
            return [f"{self._names[event.game_id]}, continued"]
        self._games_seen += 1
        name = self._names[event.game_id] = f"Game {self._games_seen}"
        if len(self._names) > _GAMES_REMEMBERED:
            del self._names[next(iter(self._names))]
        late = "" if isinstance(event, GameStarted) else ", joined in progress"
        seed = "no seed" if event.seed is None else f"seed {event.seed}"
        return [f"{name}{late}: {event.rules}, {seed}"]


def _is_text_stream(stream: object) -> bool:
    binary = isinstance(stream, io.RawIOBase | io.BufferedIOBase)
    return not binary and hasattr(stream, "write") and hasattr(stream, "flush")


def _describe(event: Event, game_name: str) -> list[str]:
    if isinstance(event, MoveMade):
        return [f"{event.move}{_effect(event)}"]
    if isinstance(event, MoveUndone):
        return [f"undo {event.move.action.value} {event.move.cell}"]
    if isinstance(event, GameEnded):
        return [f"{game_name} {event.status.value}", _final_board(event), ""]
    return []


def _effect(event: MoveMade) -> str:
    """Say what a move opened. A chord can both open cells and hit a mine."""
    effects = []
    if opened := event.opened:
        shown = ", ".join(f"{c}={event.position.number(c)}" for c in opened[:_CELLS_LISTED])
        more = ", ..." if len(opened) > _CELLS_LISTED else ""
        effects.append(f"opened {plural(len(opened), 'cell')}: {shown}{more}")
    if event.status is Status.LOST:
        effects.append("hit a mine")
    return "".join(f" -> {effect}" for effect in effects)


def _final_board(event: GameEnded) -> str:
    """Draw the last position, with ``*`` on each mine not found and ``!`` on each wrong flag."""
    position, mines = event.position, event.board.mines
    rows = [list(row) for row in str(position).splitlines()]
    for row, col in mines - position.flags - position.exploded:
        rows[row][col] = "*"
    for row, col in position.flags - mines:
        rows[row][col] = "!"
    return "\n".join(map("".join, rows))
