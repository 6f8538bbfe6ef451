"""Positions, layouts, saved games and replays, in the formats that other programs use.

``parse_`` functions take text, and the other readers a path or a binary stream. Each returns a
value or raises :class:`~minesweeper.FormatError`, and never guesses between two readings.
"""

from minesweeper.errors import MissingTotalError
from minesweeper.formats import symbols
from minesweeper.formats.boards import (
    format_board,
    parse_board,
    read_board,
    read_puzzle,
    write_board,
)
from minesweeper.formats.moves import parse_move
from minesweeper.formats.positions import (
    format_position,
    parse_fragment,
    parse_position,
    read_fragment,
    read_position,
)
from minesweeper.formats.replays import Replay, read_replay
from minesweeper.formats.saved_games import format_game, load_game, parse_game, save_game

DIALECTS: tuple[str, ...] = tuple(symbols.DIALECTS)
"""The names that ``dialect`` takes."""

__all__ = [
    "DIALECTS",
    "MissingTotalError",
    "Replay",
    "format_board",
    "format_game",
    "format_position",
    "load_game",
    "parse_board",
    "parse_fragment",
    "parse_game",
    "parse_move",
    "parse_position",
    "read_board",
    "read_fragment",
    "read_position",
    "read_puzzle",
    "read_replay",
    "save_game",
    "write_board",
]
