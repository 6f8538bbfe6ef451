"""Saving and loading games, as files or as text."""

import os
from collections.abc import Iterable
from typing import BinaryIO

from minesweeper.core.board import Dealer, uniform
from minesweeper.core.game import Game
from minesweeper.formats.files import Target, decode, read_bytes, write_bytes
from minesweeper.formats.saved.schema import format_record, parse_record


def save_game(
    game: Game, path: Target, *, times: Iterable[float] | None = None, player: str = ""
) -> None:
    """Write a game, finished or not, as JSON. A failure leaves an earlier file whole.

    >>> from minesweeper import BEGINNER
    >>> game = Game(BEGINNER, seed=1)
    >>> _ = game.reveal((4, 4))
    >>> save_game(game, "game.json")
    >>> load_game("game.json").position == game.position
    True

    Args:
        game: The game. Its observers and dealer are code, so they are not saved.
        path: A file to replace, or a text or binary stream, which is left open.
        times: As for :func:`format_game`.
        player: As for :func:`format_game`.

    Raises:
        FormatError: If the times do not fit the moves, or the record is too large to read back.
        OSError: If the file cannot be written.
    """
    write_bytes(path, format_game(game, times=times, player=player).encode())


def format_game(game: Game, *, times: Iterable[float] | None = None, player: str = "") -> str:
    """Return a game, finished or not, as JSON in plain ASCII, for a database or a message.

    >>> from minesweeper import Board
    >>> game = Game.from_board(Board(rows=1, cols=3, mines=[(0, 1)]))
    >>> _ = game.reveal((0, 0)), game.flag((0, 1))
    >>> print(format_game(game, times=[0, 1.5]))
    {
    ...
      "moves": [
        {"action": "reveal", "cell": [0, 0], "time": 0.0},
        {"action": "flag", "cell": [0, 1], "time": 1.5}
      ]
    }

    Args:
        game: The game. Its observers and dealer are code, so they are not saved.
        times: The game's clock, in seconds, at each move of its history.
        player: Who played. :func:`read_replay` gives this and the times back.

    Raises:
        FormatError: If the times do not fit the moves, or the record is too large to read back.
    """
    if not isinstance(game, Game):
        hint = ": pass its .game" if hasattr(game, "game") else ""
        raise TypeError(f"only a Game can be saved, not {type(game).__name__}{hint}")
    if not isinstance(player, str):
        raise TypeError(f"a player is given by name, as a str, not {type(player).__name__}")
    return format_record(game, times, player)


def load_game(source: str | os.PathLike[str] | BinaryIO, *, dealer: Dealer = uniform) -> Game:
    """Restore a game that :func:`save_game` wrote.

    >>> from minesweeper import BEGINNER, no_guess
    >>> save_game(Game(BEGINNER, seed=1, dealer=no_guess), "new.json")
    >>> load_game("new.json", dealer=no_guess)
    <Game: 9 rows x 9 columns, 10 mines, opening first click, seed 1, playing>

    Args:
        source: A path or a binary stream.
        dealer: As for :func:`parse_game`.

    Raises:
        FormatError: If the record is broken, too large or from a newer version.
        OSError: If it cannot be read.
    """
    return parse_game(decode(read_bytes(source)), dealer=dealer)


def parse_game(text: str, *, dealer: Dealer = uniform) -> Game:
    """Restore a game from what :func:`format_game` returned, to be played on or undone.

    >>> from minesweeper import BEGINNER
    >>> game = Game(BEGINNER, seed=1)
    >>> _ = game.reveal((4, 4))
    >>> parse_game(format_game(game)).history
    (Move.reveal((4, 4)),)

    Args:
        text: The record. Its moves are made again, so the rules check all of it.
        dealer: Places the mines if the game was saved before its first reveal, or if that is
            undone and another cell is opened. Otherwise the mines come from the record.

    Raises:
        FormatError: If the record is broken, too large or from a newer version.
    """
    if not isinstance(text, str):
        raise TypeError(f"expected the text that format_game returns, not {type(text).__name__}")
    return parse_record(text, dealer).game
