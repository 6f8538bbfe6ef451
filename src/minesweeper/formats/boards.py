"""Layouts of mines: MBF and ABF, a plain grid of ``*`` and ``.``, and codes."""

import os
import re
import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import BinaryIO

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.errors import FormatError, located
from minesweeper.formats.codes import parse_layout_code
from minesweeper.formats.files import Target, decode, read_bytes, suffix_of, write_bytes
from minesweeper.formats.grid_text import check_shape, read_grid_or_code
from minesweeper.formats.symbols import Legend, Table
from minesweeper.puzzles.puzzle import Puzzle
from minesweeper.wording import plural, quote

_MBF_SUFFIXES = (".mbf", ".abf")
_MBF_HEAD = struct.Struct(">BBH")  # Width, height, mine count.
_MBF_MAX_SIDE = 255
# MBF has no signature, but below 256 mines its third byte is 0. Text seldom starts like that.
_BROKEN_MBF = re.compile(rb"(?!\xfe\xff|\xff\xfe)[^\0]{2}\0")
_START = re.compile(r"(?i)\bstart at \((\d{1,9}), ?(\d{1,9})\)(?!, which is a mine)")
_AS_WRITTEN = re.compile(
    rb"(?:(?:[-\w ]+ of seed \d+: s|S)tart at \(\d+, \d+\)[a-z, ]*\r?\n)?"
    rb"(?:\d+x\d+x\d+\r?\n)?[.*][.*\r\n]*"
)


def read_board(source: str | os.PathLike[str] | BinaryIO) -> Board:
    """Read a layout from a file, whose content tells the format.

    >>> import io
    >>> from minesweeper.formats import read_board
    >>> read_board(io.BytesIO(bytes([3, 2, 0, 1, 2, 0])))
    Board(rows=2, cols=3, mines=[(0, 2)])

    Args:
        source: A path or a binary stream, with MBF, ABF or any text that :func:`parse_board` reads.

    Raises:
        FormatError: If the file is broken or too large.
        OSError: If it cannot be read.
    """
    return read_board_and_start(source)[0]


def read_board_and_start(source: str | os.PathLike[str] | BinaryIO) -> tuple[Board, Cell | None]:
    """Read a layout as :func:`read_board` does, with the cell to start from if it has one."""
    data = read_bytes(source)
    try:
        return _parse_mbf(data), None
    except FormatError:
        if _BROKEN_MBF.match(data):
            raise
    return _parse_text(decode(data))


def parse_board(text: str) -> Board:
    """Read a layout from text.

    >>> from minesweeper.formats import parse_board
    >>> parse_board("..*/*..")
    Board(rows=2, cols=3, mines=[(0, 2), (1, 0)])
    >>> parse_board("https://pttacgfans.github.io/Minesweeper-ZiNi-Calculator/?b=32&m=60")
    Board(rows=2, cols=3, mines=[(0, 2), (1, 0)])

    Args:
        text: A grid with ``*`` for a mine and ``.`` for a safe cell, which is how a board prints;
            a PTTACG link; a game id of Tatham's Mines; or the bytes of MBF in hexadecimal.

    Raises:
        FormatError: If the text is broken. The message names the line and the cause.
    """
    return _parse_text(text)[0]


def format_board(board: Board | Puzzle) -> str:
    r"""Return a layout as text, with ``*`` for a mine and ``.`` for a safe cell.

    >>> from minesweeper import Board
    >>> from minesweeper.formats import format_board
    >>> format_board(Board(rows=2, cols=3, mines=[(0, 2)]))
    '..*\n...\n'

    Raises:
        TypeError: If it is not a :class:`~minesweeper.Board`.
    """
    if isinstance(board, Puzzle):
        return f"Start at {board.start}\n{board.board}\n"
    _check_board(board)
    return f"{board}\n"


def write_board(board: Board | Puzzle, path: Target) -> None:
    """Write a layout. A file is replaced in one step, so a failure leaves the old one whole.

    >>> import sys
    >>> from minesweeper import Board
    >>> from minesweeper.formats import write_board
    >>> write_board(Board(rows=2, cols=3, mines=[(0, 2)]), sys.stdout)
    ..*
    ...

    Args:
        board: The layout.
        path: A path, or a text or binary stream, which stays open. A name that ends in ``.mbf`` or
            ``.abf`` gets MBF, and anything else gets the text of :func:`format_board`.

    Raises:
        FormatError: If the extension asks for a format that cannot hold the board.
        OSError: If the file cannot be written.
        TypeError: If the board is not a :class:`~minesweeper.Board`, or MBF would go to a text
            stream.
    """
    name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", None)
    if suffix_of(name) == ".mine":
        raise FormatError(".mine holds a position: write a layout as .mbf, .abf or .txt")
    if not is_mbf_name(name):
        write_bytes(path, format_board(board).encode())
    elif isinstance(board, Puzzle):
        raise FormatError("MBF cannot hold a start: write a .txt file, or only puzzle.board")
    elif hasattr(path, "encoding"):
        raise TypeError('MBF is binary: open the file with "wb"')
    else:
        _check_board(board)
        write_bytes(path, _format_mbf(board))


def is_mbf_name(path: object) -> bool:
    """Return whether :func:`write_board` writes MBF, which holds no start, under this name."""
    return suffix_of(path) in _MBF_SUFFIXES


def is_written_board(data: bytes) -> bool:
    """Return whether a file holds a board as the library writes one, and nothing else.

    The reader takes far more, such as a table of 0 and 1 or a board among notes. To replace
    such a file might lose what else it holds.
    """
    try:
        _parse_mbf(data)
    except FormatError:
        return _AS_WRITTEN.fullmatch(data) is not None
    return True


def board_of(rows: int, cols: int, mines: list[Cell], place: str) -> Board:
    """Build a board from a file's list of mines, in which none may appear twice."""
    with located(place):
        board = Board(rows=rows, cols=cols, mines=mines)
    if len(board.mines) != len(mines):
        twice = next(a for a, b in pairwise(sorted(mines)) if a == b)
        raise FormatError(f"{place}: the mine at {twice} is listed twice")
    return board


def mines_in(grid: Sequence[Sequence[str]]) -> list[Cell]:
    """Return the cells of a grid of text that hold a ``*``."""
    return [(r, c) for r, row in enumerate(grid) for c, symbol in enumerate(row) if symbol == "*"]


def _check_board(board: object) -> None:
    if not isinstance(board, Board):
        raise TypeError(
            f"expected a Board, such as game.board, not {type(board).__name__}"
            + ": a game has none until its first reveal" * (board is None)
        )


def _parse_text(text: str) -> tuple[Board, Cell | None]:
    if isinstance(text, str) and _is_hex(text):
        return _parse_mbf(bytes.fromhex(text)), None
    found = read_grid_or_code(text, Legend(), _board_in)
    if isinstance(found, str):
        return parse_layout_code(found)
    start = _START.search(text)
    return found[0], (int(start[1]), int(start[2])) if start else None


def _board_in(table: Table) -> Iterator[Board]:
    if strangers := table.symbols - set("*."):
        symbol = min(strangers, key=table.place_of)
        raise FormatError(
            f"line {table.place_of(symbol)[0]}: {quote(symbol)} is not a cell of a layout: "
            "write * for a mine and . for a safe cell"
        )
    check_shape(table)
    mines, header = mines_in([row.cells for row in table.rows]), table.block.header
    if header and header.mines not in (None, len(mines)):
        raise FormatError(
            f"line {header.number}: the header says {plural(header.mines or 0, 'mine')}, "
            f"but the grid has {len(mines):,}"
        )
    yield Board(rows=len(table.rows), cols=len(table.rows[0].cells), mines=mines)


def _is_hex(text: str) -> bool:
    if not re.fullmatch(r"[0-9a-fA-F \t\r\n]+", text):
        return False
    words = text.split(maxsplit=2**18)  # More than the largest MBF has.
    return len(words) >= _MBF_HEAD.size and all(len(word) == 2 for word in words)


def _parse_mbf(data: bytes) -> Board:
    if len(data) < _MBF_HEAD.size:
        raise FormatError(f"an MBF board has at least 4 bytes, but this has {len(data)}")
    cols, rows, count = _MBF_HEAD.unpack_from(data)
    if len(data) != (expected := _MBF_HEAD.size + 2 * count):
        raise FormatError(
            f"an MBF board of {plural(count, 'mine')} has {expected:,} bytes, "
            f"but this has {len(data):,}"
        )
    pairs = data[_MBF_HEAD.size :]
    return board_of(rows, cols, list(zip(pairs[1::2], pairs[::2], strict=True)), "the MBF board")


def _format_mbf(board: Board) -> bytes:
    if max(board.rows, board.cols) > _MBF_MAX_SIDE:
        raise FormatError(
            f"MBF holds up to {_MBF_MAX_SIDE} rows and columns, not {board.rows}x{board.cols}: "
            "write a .txt file"
        )
    pairs = bytes(part for row, col in sorted(board.mines) for part in (col, row))
    return _MBF_HEAD.pack(board.cols, board.rows, len(board.mines)) + pairs
