"""A readable record of games, written as they are played."""

import io
import os
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from threading import Lock
from time import time
from typing import Any, TextIO

import attrs
from typing_extensions import Self

from minesweeper.core.events import (
    BoardRedealt,
    Event,
    GameEnded,
    GameStarted,
    LifeLost,
    MoveMade,
    MoveUndone,
)
from minesweeper.core.position import Position, Status
from minesweeper.wording import plural, printable

# A cascade can open a whole board. The seed and the moves give the rest.
_CELLS_LISTED = 8
# Bounds the memory of a long run. A game that lies idle through this many others is given up.
_GAMES_REMEMBERED = 1_000


@attrs.define
class _LoggedGame:
    """What the log must remember of a game."""

    name: str
    last_played: float = 0.0
    is_over: bool = False


class MoveLogger:
    """An observer that writes each game's rules, seed, dealer, times, moves and result.

    Every event is flushed at once, so what was played survives the process. One logger can watch
    many games, even interleaved ones: a heading marks each switch. Closing it marks each
    unfinished game as abandoned.

    >>> import sys
    >>> from minesweeper import Board, Game, MoveLogger
    >>> board = Board(rows=1, cols=3, mines=[(0, 1)])
    >>> game = Game.from_board(board, observers=[MoveLogger(sys.stdout, player="Ada")])
    >>> _ = game.reveal((0, 0)), game.reveal((0, 1))
    Game 1: 1 row x 3 columns, 1 mine, unprotected first click, no seed, played by Ada, at ...
    reveal (0, 0) -> opened 1 cell: (0, 0)=1
    reveal (0, 1) -> hit a mine
    Game 1 lost at ...
    1XH

    Args:
        path_or_stream: A file to append to, in UTF-8, or an open text stream.
        player: Who plays, for the headings. Set the attribute of this name to change it.

    Raises:
        OSError: If the file cannot be opened.
    """

    def __init__(
        self, path_or_stream: str | os.PathLike[str] | TextIO, *, player: str = ""
    ) -> None:
        self.player = player
        """Who plays the games that start from now on."""
        stream: Any = path_or_stream
        self._owns_stream = isinstance(stream, str | os.PathLike)
        if self._owns_stream:
            stream = Path(stream).open("a", encoding="utf-8")  # noqa: SIM115
        is_binary = isinstance(stream, io.RawIOBase | io.BufferedIOBase)
        if is_binary or not (hasattr(stream, "write") and hasattr(stream, "flush")):
            raise TypeError(f"a log goes to a path or a text stream, not {stream!r}")
        self._stream: TextIO = stream
        self._closed = False
        self._lock = Lock()  # Keeps a heading with its lines when games run in several threads.
        self._games: dict[int, _LoggedGame] = {}  # The one played longest ago comes first.
        self._game_count = 0
        self._last_game: int | None = None

    def __call__(self, event: Event) -> None:
        """Write the event."""
        if self._closed:
            raise ValueError("this MoveLogger is closed: unsubscribe it before the game goes on")
        with self._lock:
            lines = self._heading(event)
            game = self._games[event.game_id]
            game.last_played, game.is_over = time(), event.status is not Status.PLAYING
            self._write(lines + _describe(event, game))

    def close(self) -> None:
        """Mark unfinished games as abandoned, and close the file. A given stream stays open."""
        with self._lock:
            games, self._games, self._closed = self._games, {}, True
            try:
                if games and not getattr(self._stream, "closed", False):
                    self._write(_abandoned(games.values()))
            finally:
                if self._owns_stream:
                    self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def _write(self, lines: list[str]) -> None:
        self._stream.write("".join(f"{line}\n" for line in lines))
        self._stream.flush()

    def _heading(self, event: Event) -> list[str]:
        """Return a line that says which game this is, unless the last event was of the same one."""
        if event.game_id == self._last_game:
            return []
        self._last_game = event.game_id
        if game := self._games.pop(event.game_id, None):
            self._games[event.game_id] = game
            return [f"{game.name}, continued"]
        lines = []
        if len(self._games) == _GAMES_REMEMBERED:
            lines = _abandoned([self._games.pop(next(iter(self._games)))])
        self._game_count += 1
        game = self._games[event.game_id] = _LoggedGame(f"Game {self._game_count}")
        late = "" if isinstance(event, GameStarted) else ", joined in progress"
        facts = [
            str(event.rules),
            "no seed" if event.seed is None else f"seed {event.seed}",
            event.dealer and f"dealt by {event.dealer}",
            event.redealer and f"redealt by {event.redealer}",
            f"{event.lives:,} lives" * (event.lives > 1),
            self.player and f"played by {self.player}",
            f"at {_date(time())}",
        ]
        return [*lines, printable(f"{game.name}{late}: {', '.join(filter(None, facts))}")]


def _date(moment: float) -> str:
    """Write a local date and time with its offset from UTC."""
    return datetime.fromtimestamp(moment).astimezone().isoformat(" ", "seconds")


def _abandoned(games: Iterable[_LoggedGame]) -> list[str]:
    unfinished = [game for game in games if not game.is_over]
    return [f"{g.name} abandoned, last played at {_date(g.last_played)}\n" for g in unfinished]


def _describe(event: Event, game: _LoggedGame) -> list[str]:
    if isinstance(event, GameStarted) and event.position != Position(event.rules):
        return ["starting from", str(event.position)]
    if isinstance(event, MoveMade):
        return [f"{event.move}{_effect(event)}"]
    if isinstance(event, BoardRedealt):
        return [f"the mines were redealt{', which spared the next move' * event.spared}"]
    if isinstance(event, LifeLost):
        return [f"the mine at {event.cell} cost a life: {event.lives_left:,} left"]
    if isinstance(event, MoveUndone):
        return [f"undo {event.move.action.value} {event.move.cell}"]
    if isinstance(event, GameEnded):
        result = f"{game.name} {event.status.value} at {_date(game.last_played)}"
        return [result, _final_board(event), ""]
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
    for row, col in mines - position.flags - position.exploded - position.known_mines:
        rows[row][col] = "*"
    for row, col in position.flags - mines:
        rows[row][col] = "!"
    return "\n".join(map("".join, rows))
