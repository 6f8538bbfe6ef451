"""Layouts of mines: MBF and ABF, a plain grid of ``*`` and ``.``, and one-line codes and links."""

import os
import re
import struct
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, BinaryIO
from urllib.parse import parse_qs

from minesweeper.core import Board, Cell
from minesweeper.core.board import check_is_board
from minesweeper.errors import FormatError, located
from minesweeper.formats.files import Target, decode, read_bytes, suffix_of, write_bytes
from minesweeper.formats.grid_text import Table, is_prose
from minesweeper.formats.symbols import only_reading, table_of
from minesweeper.puzzles import Puzzle
from minesweeper.puzzles.puzzle import board_from_bits, is_game_id, layout_bits, parse_game_id
from minesweeper.wording import plural, quote

_PTTACG_SIZES = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}
_BASE_32 = "0123456789abcdefghijklmnopqrstuv"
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


def read_board(
    source: str | os.PathLike[str] | BinaryIO, *, symbols: Mapping[Any, str] | None = None
) -> Board:
    """Read a layout from a file, whose content tells the format.

    >>> import io
    >>> from minesweeper.formats import read_board
    >>> read_board(io.BytesIO(bytes([3, 2, 0, 1, 2, 0])))
    Board(rows=2, cols=3, mines=[(0, 2)])

    Args:
        source: A path or a binary stream, with MBF, ABF or any text that :func:`parse_board` reads.
        symbols: The meaning of any symbols, as for :func:`parse_board`.

    Raises:
        FormatError: If the file is broken or too large.
        OSError: If it cannot be read.
    """
    return without_start(read_board_or_puzzle(source, symbols))


def read_puzzle(source: str | os.PathLike[str] | BinaryIO) -> Puzzle:
    r"""Read a layout with its start, as :func:`write_board` writes a puzzle.

    >>> import io
    >>> from minesweeper.formats import read_puzzle
    >>> read_puzzle(io.BytesIO(b"Start at (0, 0)\n..*\n...\n"))
    Puzzle(Board(rows=2, cols=3, mines=[(0, 2)]), (0, 0))

    Args:
        source: A path or a binary stream, with such a text or a game id of Tatham's Mines.

    Raises:
        FormatError: If the file is broken, or has no start.
        OSError: If it cannot be read.
    """
    if not isinstance(puzzle := read_board_or_puzzle(source), Puzzle):
        raise FormatError("this board has no start: add a first line such as 'Start at (3, 4)'")
    return puzzle


def read_board_or_puzzle(
    source: str | os.PathLike[str] | BinaryIO, symbols: Mapping[Any, str] | None = None
) -> Board | Puzzle:
    """Read a layout as :func:`read_board` does. With a start, it is a puzzle."""
    data = read_bytes(source)
    try:
        return _parse_mbf(data)
    except FormatError as error:
        as_mbf = error
    try:
        return _parse_text(decode(data), symbols)
    except FormatError as as_text:
        raise (as_mbf if _BROKEN_MBF.match(data) else as_text) from None


def without_start(layout: Board | Puzzle) -> Board:
    """Return a board as it is, or that of a puzzle."""
    return layout.board if isinstance(layout, Puzzle) else layout


def parse_board(text: str, *, symbols: Mapping[Any, str] | None = None) -> Board:
    """Read a layout from text.

    >>> from minesweeper.formats import parse_board
    >>> parse_board("..*/*..")
    Board(rows=2, cols=3, mines=[(0, 2), (1, 0)])
    >>> parse_board("aab\\nbaa", symbols={"a": "safe", "b": "mine"})
    Board(rows=2, cols=3, mines=[(0, 2), (1, 0)])

    Args:
        text: A grid, such as one of ``*`` and ``.`` or of 1 and 0; a Metasweeper file; a PTTACG
            link; a game id of Tatham's Mines; or the bytes of MBF in hexadecimal.
        symbols: The meaning of any symbols: ``"mine"`` or ``"safe"``.

    Raises:
        FormatError: If the text is broken or ambiguous. The message names the line and the cause.
    """
    return without_start(_parse_text(text, symbols))


def format_board(board: Board | Puzzle) -> str:
    r"""Return a layout as text, with ``*`` for a mine and ``.`` for a safe cell.

    A puzzle's start goes on a line above its board, where :func:`read_puzzle` finds it.

    >>> from minesweeper import Board
    >>> from minesweeper.formats import format_board
    >>> format_board(Board(rows=2, cols=3, mines=[(0, 2)]))
    '..*\n...\n'

    Raises:
        TypeError: If it is not a :class:`~minesweeper.Board` or a puzzle.
    """
    if isinstance(board, Puzzle):
        return f"Start at {board.start}\n{board.board}\n"
    check_is_board(board)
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
        board: The layout, or a puzzle, whose start only text can hold.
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
        check_is_board(board)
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


def _parse_text(text: str, symbols: Mapping[Any, str] | None) -> Board | Puzzle:
    table = table_of(text, "board", None, symbols)
    if _is_hex(text):
        return _parse_mbf(bytes.fromhex(text))
    if code := code_in(table):
        return parse_layout_code(code)
    board = only_reading(table, lambda reading: None).board
    starts = sorted({(int(row), int(col)) for row, col in _START.findall(text)})
    if len(starts) > 1:
        raise FormatError(f"the board starts at both {starts[0]} and {starts[1]}: keep one")
    with located("the board's start"):
        return Puzzle(board, starts[0]) if starts else board


def _is_hex(text: str) -> bool:
    if not re.fullmatch(r"[0-9a-fA-F \t\r\n]+", text):
        return False
    words = text.split(maxsplit=2**18)  # More than the largest MBF has.
    if set(text) <= set("01\r\n"):
        return False  # A layout of 0 and 1 in two columns.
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


def is_code(text: str) -> bool:
    """Return whether a text is meant as a code or a link, sound or not."""
    keys = query_of(text).keys()
    return is_game_id(text) or "analysis" in keys or {"b", "m"} <= keys


def code_in(table: Table) -> str | None:
    """Return the code or link in a text that has no grid.

    Raises:
        FormatError: If it has several, or only a link of another kind.
    """
    text = "\n".join(line.text for line in table.lines)
    if is_code(text):
        return text
    lines = (line.text.strip("`> ") for line in table.written)
    if not all(not line or is_prose(line, table) or is_code(line) for line in lines):
        return None
    words = [word.strip(".,;:!") for word in re.findall(r"""[^\s<>()\[\]"'`*]+""", text)]
    codes = [word for word in dict.fromkeys(words) if re.search("[:=#%]", word) and is_code(word)]
    if len(codes) > 1:
        raise FormatError(f"there are {len(codes):,} codes or links: give one at a time")
    if not codes and (link := next(filter(is_address, words), None)):
        raise FormatError(
            f"the link {quote(link)} holds no board, and nothing is downloaded: save the file, or "
            "use a PTTACG link, an analysis link of JSMinesweeper or a game id of Tatham's Mines"
        )
    return codes[0] if codes else None


def is_address(text: str) -> bool:
    """Return whether a text is a web address."""
    return re.match(r"(?i)https?://", text) is not None


def parse_layout_code(code: str) -> Board | Puzzle:
    """Return the layout of a PTTACG link or a Tatham game id. With a start, it is a puzzle."""
    if is_game_id(code):
        return parse_game_id(code)
    query = query_of(code)
    if not {"b", "m"} <= query.keys():
        raise FormatError("an analysis link holds a position, not a layout: read it as a position")
    cols, rows = _pttacg_size(query["b"])
    return board_from_bits(layout_bits(query["m"], _BASE_32, rows, cols, "PTTACG link"), cols)


def query_of(text: str) -> dict[str, str]:
    """Return the parameters of a text that is one link, or the part of one after its ``?``."""
    link = text.strip().replace("&amp;", "&")
    if not re.fullmatch(r"[-\w.:/?#=&%~+]*", link):
        return {}
    query = link.rpartition("?")[2].partition("#")[0]
    return {key: values[0] for key, values in parse_qs(query).items()}


def _pttacg_size(size: str) -> tuple[int, int]:
    if size in _PTTACG_SIZES:
        return _PTTACG_SIZES[size]
    if not re.fullmatch("[0-9]{2,8}", size):
        raise FormatError(
            f"b={quote(size)} is not the size of a PTTACG link: expected 1, 2, 3, or the width "
            "and then the height, such as 3020"
        )
    # Of an odd number of digits, the width has the shorter half.
    return int(size[: len(size) // 2]), int(size[len(size) // 2 :])
