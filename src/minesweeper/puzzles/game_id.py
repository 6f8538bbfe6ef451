"""Game ids of Simon Tatham's Mines: a layout and its first click, as one word.

In ``9x9:4,2,m71f...`` come the width and height, the column and row of the start, and then the
layout: one bit a cell, row by row, in hexadecimal. It is plain after ``u`` and scrambled after
``m``, so that a player cannot read the mines from it.
"""

import hashlib
import re
from typing import NamedTuple
from urllib.parse import unquote

from minesweeper.core.board import Board
from minesweeper.core.grid import Cell
from minesweeper.core.rules import check_size
from minesweeper.errors import FormatError, located
from minesweeper.wording import plural, quote

_HEAD = re.compile(
    r"""
    (?:https?://[^\s#]*\#)?             # The game's web page, in a link.
    (?P<cols>[0-9]{1,9})
    (?:x(?P<rows>[0-9]{1,9})            # A square may leave out its height. Then more must
       | (?=n[0-9]|a?:(?:[0-9]+,[0-9]+,)?[mu][0-9a-f]|:[0-9]+,[0-9]+,[0-9a-f]{3,}$)  # show an id.
    )
    (?:n[0-9]+)?a?(?:X[0-9]+)?(?:Y[0-9]+)?  # Settings of the generator, which a layout overrides.
    (?:(?P<seed>\#|:r)|:)(?=\S)
    (?:(?P<col>[0-9]{1,9}),(?P<row>[0-9]{1,9}),)?
    (?P<form>[mu]?)
    """,
    re.VERBOSE,
)


class GameId(NamedTuple):
    """What a game id holds."""

    board: Board
    start: Cell | None
    """The cell that is open when play begins. It is safe. An id may leave it out."""


def is_game_id(text: str) -> bool:
    """Return whether a text is meant as a game id or a link to one, sound or not."""
    return _head_of(text) is not None


def parse_game_id(text: str) -> GameId:
    """Read a game id, plain or scrambled, or a link that ends in one.

    >>> from minesweeper.puzzles.game_id import parse_game_id
    >>> parse_game_id("4x3:0,2,u102")
    GameId(board=Board(rows=3, cols=4, mines=[(0, 3), (2, 2)]), start=(2, 0))

    Raises:
        FormatError: If the id is broken, or holds a seed in place of a layout.
    """
    head = _head_of(text)
    if head is None:
        raise FormatError(
            f"{quote(text.strip())} is not a game id of Tatham's Mines, such as 4x3:0,2,u102"
        )
    if head["seed"]:
        raise FormatError(
            "this game id holds a seed for the generator of Tatham's Mines, and no layout: "
            "open it there, make the first click, and copy the id from Game > Specific"
        )
    board = _board_after(head)
    start = (int(head["row"]), int(head["col"])) if head["row"] else None
    with located("the start of the game id"):
        if start and board.is_mine(start):
            raise FormatError(f"the game id starts on a mine, at {start}: copy it again")
    return GameId(board, start)


def format_game_id(board: Board, start: Cell) -> str:
    """Write a scrambled game id, as Tatham's Mines does.

    >>> from minesweeper.puzzles.game_id import format_game_id, parse_game_id
    >>> format_game_id(*parse_game_id("4x3:0,2,u102"))
    '4x3:0,2,m6a4'
    """
    cells = board.rows * board.cols
    bits = str(board).replace("\n", "").translate(str.maketrans(".*", "01"))
    digits = _scrambled(_packed(bits), cells).hex()[: _digits_for(cells)]
    return f"{board.cols}x{board.rows}:{start[1]},{start[0]},m{digits}"


def _head_of(text: str) -> re.Match[str] | None:
    return _HEAD.match(unquote(text.strip()))  # A link may spell : , and # with % signs.


def _board_after(head: re.Match[str]) -> Board:
    rows, cols = int(head["rows"] or head["cols"]), int(head["cols"])
    with located("the game id"):
        check_size(rows, cols)
    cells = rows * cols
    digits = "".join(head.string[head.end() :].split())  # Mail and terminals wrap long lines.
    if stranger := re.search("[^0-9a-fA-F]", digits):
        raise FormatError(
            f"{quote(stranger[0])} has no place in the layout of a game id, which is hexadecimal"
        )
    if len(digits) != _digits_for(cells):
        raise FormatError(
            f"a {cols}x{rows} game id has a layout of {plural(_digits_for(cells), 'digit')}, "
            f"but this has {len(digits):,}: copy it again"
        )
    data = bytes.fromhex(digits + "0" * (len(digits) % 2))
    if "1" in _bits(data)[cells:]:
        raise FormatError("the game id's last digit runs past the board: copy it again")
    bits = _bits(_unscrambled(data, cells) if head["form"] == "m" else data)
    mines = [divmod(index, cols) for index in range(cells) if bits[index] == "1"]
    return Board(rows=rows, cols=cols, mines=mines)


def _digits_for(cells: int) -> int:
    return (cells + 3) // 4


def _bits(data: bytes) -> str:
    return "".join(f"{byte:08b}" for byte in data)


def _packed(bits: str) -> bytes:
    """Return the bits as bytes, the last one padded with zeros."""
    return bytes(int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))


def _scrambled(data: bytes, cells: int) -> bytes:
    """Mask each half with a hash of the other, so that one mine changes every digit."""
    front, back = _halves(data)
    front = _masked(front, key=back)
    return _packed(_bits(front + _masked(back, key=front))[:cells])


def _unscrambled(data: bytes, cells: int) -> bytes:
    front, back = _halves(data)
    # The mask spills into the padding, which was zero when this half was a key.
    back = _packed(_bits(_masked(back, key=front))[: cells - 8 * len(front)])
    return _masked(front, key=back) + back


def _halves(data: bytes) -> tuple[bytes, bytes]:
    return data[: len(data) // 2], data[len(data) // 2 :]


def _masked(data: bytes, *, key: bytes) -> bytes:
    """XOR the data with SHA-1(key + "0"), SHA-1(key + "1") and so on. Twice undoes it."""
    mask = bytearray()
    block = 0
    while len(mask) < len(data):
        mask += hashlib.sha1(key + b"%d" % block, usedforsecurity=False).digest()
        block += 1
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))
