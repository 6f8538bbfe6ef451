"""A board with its start, and its code: a game id of Simon Tatham's Mines.

In ``9x9:4,2,m71f...`` come the width and height, the column and row of the start, and then the
layout: one bit a cell, row by row, in hexadecimal. It is plain after ``u`` and scrambled after
``m``, so that a player cannot read the mines from it.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from hashlib import sha1
from itertools import count
from math import ceil
from urllib.parse import unquote

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.core import Board, Cell, FirstClick, Game, Observer, Redealer, Rules
from minesweeper.core.board import check_is_board
from minesweeper.core.grid import as_cell, grid_of
from minesweeper.core.rules import check_size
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
        check_is_board(board)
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
        if not isinstance(puzzle := parse_game_id(text), Puzzle):
            raise FormatError(
                "this game id has no start: choose one, with Puzzle(parse_board(text), start)"
            )
        return cls(puzzle.board, puzzle.start)

    @property
    def code(self) -> str:
        """One word to share, which Simon Tatham's Mines opens as the same puzzle.

        It is a scrambled game id, so nobody sees the mines by accident, but it is no secret.
        """
        board, (row, col) = self.board, self.start
        bits = _scrambled(str(board).replace("\n", "").translate(str.maketrans(".*", "01")))
        digits = _packed(bits).hex()[: ceil(len(bits) / 4)]
        return f"{board.cols}x{board.rows}:{col},{row},m{digits}"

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


def parse_game_id(text: str) -> Board | Puzzle:
    """Return the puzzle of a game id or a link to one, or only its board if it has no start."""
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
    rows, cols = int(head["rows"] or head["cols"]), int(head["cols"])
    digits = "".join(head.string[head.end() :].split())  # Mail and terminals wrap long lines.
    bits = layout_bits(digits.lower(), "0123456789abcdef", rows, cols, "game id")
    board = board_from_bits(_unscrambled(bits) if head["form"] == "m" else bits, cols)
    if not head["row"]:
        return board
    start = int(head["row"]), int(head["col"])
    with located("the start of the game id"):
        if board.is_mine(start):
            raise FormatError(f"the game id starts on a mine, at {start}: copy it again")
    return Puzzle(board, start)


def _head_of(text: str) -> re.Match[str] | None:
    return _HEAD.match(unquote(text.strip()))  # A link may spell : , and # with % signs.


def layout_bits(digits: str, alphabet: str, rows: int, cols: int, kind: str) -> str:
    """Return a 0 or a 1 for each cell, from the digits of a code. Errors name the code's kind."""
    with located(f"the {kind}"):
        check_size(rows, cols)
    cells, width = rows * cols, len(alphabet).bit_length() - 1
    if stray := re.search(f"[^{alphabet}]", digits):
        raise FormatError(f"{quote(stray[0])} has no place in the layout of a {kind}")
    if len(digits) != (expected := ceil(cells / width)):
        raise FormatError(
            f"a {cols}x{rows} {kind} has a layout of {plural(expected, 'character')}, "
            f"but this has {len(digits):,}: copy it again"
        )
    bits = "".join(f"{alphabet.index(digit):0{width}b}" for digit in digits)
    if "1" in bits[cells:]:
        raise FormatError(f"the {kind}'s last character runs past the board: copy it again")
    return bits[:cells]


def board_from_bits(bits: str, cols: int) -> Board:
    """Return the board with a mine for each 1, row by row."""
    mines = [divmod(index, cols) for index, bit in enumerate(bits) if bit == "1"]
    return Board(rows=len(bits) // cols, cols=cols, mines=mines)


def _packed(bits: str) -> bytes:
    """Return the bits as bytes, the last one padded with zeros."""
    return bytes(int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))


def _scrambled(bits: str) -> str:
    """Mask each half with a hash of the other, so that one mine changes every digit."""
    front, back = _halves(bits)
    front = _masked(front, key=back)
    return front + _masked(back, key=front)


def _unscrambled(bits: str) -> str:
    front, back = _halves(bits)
    back = _masked(back, key=front)
    return _masked(front, key=back) + back


def _halves(bits: str) -> tuple[str, str]:
    middle = 8 * (ceil(len(bits) / 8) // 2)  # In whole bytes.
    return bits[:middle], bits[middle:]


def _masked(bits: str, *, key: str) -> str:
    """XOR the bits with SHA-1(key + "0"), SHA-1(key + "1") and so on. Twice undoes it."""
    seed = _packed(key)
    blocks = (sha1(seed + b"%d" % n, usedforsecurity=False).digest() for n in count())
    mask = (bit for block in blocks for byte in block for bit in f"{byte:08b}")
    return "".join("0" if a == b else "1" for a, b in zip(bits, mask, strict=False))
