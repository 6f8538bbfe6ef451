"""A board with its start."""

from collections.abc import Iterable
from functools import cached_property

import attrs

from minesweeper.analysis.budget import DEFAULT_BUDGET
from minesweeper.core.board import Board, Redealer
from minesweeper.core.events import Observer
from minesweeper.core.game import Game
from minesweeper.core.grid import Cell, as_cell, grid_of
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.errors import FormatError, IllegalMoveError, RulesError, TooComplexError
from minesweeper.puzzles.game_id import format_game_id, parse_game_id
from minesweeper.puzzles.solver import Difficulty, Trial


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
