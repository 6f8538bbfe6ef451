"""A board with its start, and its code: a game id of Simon Tatham's Mines.

In ``9x9:4,2,m71f...`` come the width and height, the column and row of the start, and then the
layout: one bit a cell, row by row, in hexadecimal. It is plain after ``u`` and scrambled after
``m``, so that a player cannot read the mines from it.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.core.board import Board, Redealer
from minesweeper.core.events import Observer
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell, as_cell, grid_of
from minesweeper.core.rules import FirstClick, Rules, check_size
from minesweeper.errors import FormatError, IllegalMoveError, RulesError, TooComplexError, located
from minesweeper.puzzles.dealer import Difficulty, Trial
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


@attrs.frozen(init=False, repr=False, slots=False)
class Puzzle:
    """A board, and the safe cell that is open when play begins. It prints as its :attr:`code`.

    >>> from minesweeper import Board
    >>> from minesweeper.puzzles import Puzzle
    >>> puzzle = Puzzle(Board(rows=3, cols=4, mines=[(0, 3), (2, 2)]), (2, 0))
    >>> puzzle.code, puzzle.difficulty
    ('4x3:0,2,m6a4', Difficulty.MEDIUM)

    Args:
        board: Any layout. It need not come from a no-guess dealer.
        start: Any safe cell. It need not be a zero.

    Raises:
        RulesError: If the start is off the board, or holds a mine.
    """

    board: Board
    """Where the mines are."""
    start: Cell
    """The cell that is given."""

    def __init__(self, board: Board, start: Cell) -> None:
        if not isinstance(board, Board):
            raise TypeError(
                "a puzzle needs a Board, such as game.board after the first reveal, "
                f"not {type(board).__name__}"
            )
        try:
            start = as_cell(start)
            if board.is_mine(start):
                raise RulesError(f"{start} holds a mine: start a puzzle on a safe cell")
        except IllegalMoveError as error:
            raise RulesError(f"the start is misplaced: {error}") from None
        self.__attrs_init__(board, start)

    @classmethod
    def from_code(cls, text: str) -> "Puzzle":
        """Return the puzzle of a :attr:`code`, or of any game id of Tatham's Mines with a start.

        The id may be plain or scrambled, and may be the end of a link. Nothing is downloaded.

        >>> from minesweeper.puzzles import Puzzle
        >>> Puzzle.from_code("4x3:0,2,m6a4")
        Puzzle(Board(rows=3, cols=4, mines=[(0, 3), (2, 2)]), (2, 0))

        Raises:
            FormatError: If the id is broken, has no start, or holds a seed in place of a layout.
        """
        if not isinstance(text, str):
            raise TypeError(f"a code is text, such as puzzle.code, not {type(text).__name__}")
        board, start = parse_game_id(text)
        if start is None:
            raise FormatError(
                "this game id has no start: choose one, with Puzzle(parse_board(text), start)"
            )
        return cls(board, start)

    @property
    def code(self) -> str:
        """One word to share, which Simon Tatham's Mines opens as the same puzzle.

        It is a scrambled game id, so nobody sees the mines by accident, but it is no secret.
        """
        return format_game_id(self.board, self.start)

    @cached_property
    def difficulty(self) -> Difficulty | None:
        """The hardest step that the board forces, or None if it cannot be cleared without a guess.

        Raises:
            TooComplexError: If a position on the way is too complex for exact odds. That never
                happens on a board from a no-guess dealer, with the start that it was dealt for.
        """
        index = grid_of(self.board.rows, self.board.cols).plain_index
        trial = Trial(self._rules(), set(map(index, self.board.mines)), index(self.start))
        try:
            while not trial.solve(Difficulty.HARD):
                if not trial.analyze(DEFAULT_BUDGET):
                    return None
        except TooComplexError:
            raise TooComplexError(
                "this puzzle is either hard or needs a guess, but it is too complex to tell which"
            ) from None
        return trial.hardest

    def game(
        self,
        *,
        redealer: Redealer | None = None,
        lives: int = 1,
        observers: Iterable[Observer] = (),
    ) -> Game:
        """Return a new game in which the start is already open.

        The start is given, and is no move: the history is empty, no review counts it as a guess,
        and no undo takes it back. If it clears the board, the game is already won.

        >>> from minesweeper.puzzles import Puzzle
        >>> print(Puzzle.from_code("4x3:0,2,m6a4").game())
        001H
        012H
        01HH

        Args:
            redealer: As for :class:`~minesweeper.Game`.
            lives: As for :class:`~minesweeper.Game`.
            observers: As for :class:`~minesweeper.Game`.
        """
        opening = Game(self._rules(), seed=0, dealer=lambda rules, first, rng: self.board)
        opening.reveal(self.start)
        return Game.from_position(
            opening.position, self.board, redealer=redealer, lives=lives, observers=observers
        )

    def _rules(self) -> Rules:
        board = self.board
        return Rules(
            rows=board.rows, cols=board.cols, mines=len(board.mines), first_click=FirstClick.SAFE
        )

    def _repr_svg_(self) -> str:
        from minesweeper.render.svg import picture

        return picture(self.game().position)

    def __str__(self) -> str:
        return self.code

    def __repr__(self) -> str:
        return f"Puzzle({self.board!r}, {self.start})"


def is_game_id(text: str) -> bool:
    """Return whether a text is meant as a game id or a link to one, sound or not."""
    return _head_of(text) is not None


def parse_game_id(text: str) -> tuple[Board, Cell | None]:
    """Return the board of a game id or a link to one, and its start if it has one.

    >>> from minesweeper.puzzles.puzzle import parse_game_id
    >>> parse_game_id("4x3:0,2,u102")
    (Board(rows=3, cols=4, mines=[(0, 3), (2, 2)]), (2, 0))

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
    return board, start


def format_game_id(board: Board, start: Cell) -> str:
    """Write a scrambled game id, as Tatham's Mines does.

    >>> from minesweeper.puzzles.puzzle import format_game_id, parse_game_id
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
    if stray := re.search("[^0-9a-fA-F]", digits):
        raise FormatError(
            f"{quote(stray[0])} has no place in the layout of a game id, which is hexadecimal"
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
