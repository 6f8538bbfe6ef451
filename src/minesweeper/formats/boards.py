"""Layouts of mines: MBF and ABF, and a plain grid of ``*`` and ``.``."""

import os
import re
import struct
from itertools import pairwise
from typing import BinaryIO

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.errors import FormatError
from minesweeper.formats.files import (
    decode,
    is_binary,
    located,
    quote,
    read_bytes,
    suffix_of,
)
from minesweeper.formats.pasted import check_shape, find_grid, split_rows
from minesweeper.helpers.atomic import write_atomically
from minesweeper.helpers.wording import plural

_MBF_SUFFIXES = (".mbf", ".abf")
_MBF_HEAD = struct.Struct(">BBH")  # Width, height, mine count.
_MBF_MAX_SIDE = 255


def read_board(source: str | os.PathLike[str] | BinaryIO) -> Board:
    """Read a layout from a path or a binary stream.

    The content tells the format: MBF or ABF, their bytes as hexadecimal text, or a grid with
    ``*`` for a mine and ``.`` for a safe cell.

    Raises:
        FormatError: If the file is broken or too large.
        OSError: If it cannot be read.
    """
    data = read_bytes(source)
    try:
        return _parse_mbf(data)
    except FormatError:
        text = decode(data)
        if is_binary(text):
            raise
    return _parse_mbf(bytes.fromhex(text)) if _is_hex(text) else parse_board(text)


def parse_board(text: str) -> Board:
    """Read a grid with ``*`` for a mine and ``.`` for a safe cell, which is how a board prints.

    >>> parse_board("..*/*..")
    Board(rows=2, cols=3, mines=[(0, 2), (1, 0)])

    Raises:
        FormatError: If the text is broken. The message names the line and the cause.
    """
    header, lines = find_grid(text)
    rows = split_rows(lines)
    for number, cells in rows:
        if stranger := re.search(r"[^*.]", cells):
            raise FormatError(
                f"line {number}: {quote(stranger[0])} is not a cell of a layout: "
                "write * for a mine and . for a safe cell"
            )
    check_shape(rows, header)
    mines = mines_in([row.cells for row in rows])
    if header and header.mines not in (None, len(mines)):
        raise FormatError(
            f"line {header.number}: the header says {plural(header.mines or 0, 'mine')}, "
            f"but the grid has {len(mines):,}"
        )
    return Board(rows=len(rows), cols=len(rows[0].cells), mines=mines)


def write_board(board: Board, path: str | os.PathLike[str]) -> None:
    """Write a layout atomically: as MBF for ``.mbf`` or ``.abf``, or else as a plain grid.

    Raises:
        FormatError: If the extension asks for a format that cannot hold the board.
        OSError: If the file cannot be written.
    """
    suffix = suffix_of(path)
    if suffix == ".mine":
        raise FormatError(".mine holds a position: write a layout as .mbf, .abf or .txt")
    write_atomically(path, _format_mbf(board) if suffix in _MBF_SUFFIXES else f"{board}\n".encode())


def board_of(rows: int, cols: int, mines: list[Cell], place: str) -> Board:
    """Build a board from a file's list of mines, in which none may appear twice."""
    with located(place):
        board = Board(rows=rows, cols=cols, mines=mines)
    if len(board.mines) != len(mines):
        twice = next(a for a, b in pairwise(sorted(mines)) if a == b)
        raise FormatError(f"{place}: the mine at {twice} is listed twice")
    return board


def mines_in(grid: list[str]) -> list[Cell]:
    """Return the cells of a grid of text that hold a ``*``."""
    return [(r, c) for r, row in enumerate(grid) for c, symbol in enumerate(row) if symbol == "*"]


def _is_hex(text: str) -> bool:
    if not re.fullmatch(r"[0-9a-fA-F \t\n]+", text):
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
