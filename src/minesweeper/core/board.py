"""The hidden truth: where the mines are, and how they are dealt."""

from collections.abc import Callable, Iterable
from random import Random

import attrs

from minesweeper.core.grid import EXPLODED, HIDDEN, KNOWN, WALL, Cell, as_cell, differences, grid_of
from minesweeper.core.position import Position, grid_under, view_of
from minesweeper.core.rules import FirstClick, Rules, check_size, whole_number
from minesweeper.errors import ContradictionError, IllegalMoveError, RulesError
from minesweeper.wording import plural


@attrs.frozen(init=False, repr=False)
class Board:
    """A layout of mines. Agents never see one.

    >>> from minesweeper import Board
    >>> board = Board(rows=2, cols=3, mines=[(0, 2)])
    >>> board.number((1, 1)), board.three_bv
    (1, 2)
    >>> print(board)
    ..*
    ...

    Raises:
        RulesError: If the size is past the limits, or a mine is off the board.
    """

    rows: int
    """The height of the board."""
    cols: int
    """The width of the board."""
    mines: frozenset[Cell]
    """The cells that hold a mine."""
    # The view with every cell revealed: a number, or EXPLODED on a mine.
    _truth: bytes = attrs.field(eq=False)

    def __init__(self, *, rows: int, cols: int, mines: Iterable[Cell]) -> None:
        rows, cols = whole_number(rows), whole_number(cols)
        check_size(rows, cols)
        if not isinstance(mines, Iterable):
            raise TypeError(f"mines lists the cells that hold a mine, so it cannot be {mines!r}")
        grid = grid_of(rows, cols)
        try:
            cells = frozenset(map(as_cell, mines))
            indexes = list(map(grid.plain_index, cells))
        except IllegalMoveError as error:
            raise RulesError(f"a mine is misplaced: {error}") from None
        marks = bytearray(grid.size)
        for index in indexes:
            marks[index] = 1
        truth = bytearray(grid.count_around(marks))
        for index in indexes:
            truth[index] = EXPLODED
        self.__attrs_init__(rows, cols, cells, bytes(truth))

    def is_mine(self, cell: Cell) -> bool:
        """Return whether the cell holds a mine."""
        return self._truth[grid_of(self.rows, self.cols).index(cell)] == EXPLODED

    def number(self, cell: Cell) -> int:
        """Return how many of the cell's neighbours hold a mine."""
        grid = grid_of(self.rows, self.cols)
        index = grid.index(cell)
        return sum(self._truth[index + step] == EXPLODED for step in grid.around)

    @property
    def three_bv(self) -> int:
        """The fewest reveals that clear the board, one for each opening and each other number."""
        grid, truth = grid_of(self.rows, self.cols), self._truth
        view = bytearray(grid.blank)
        safe = [i for i in range(grid.size) if view[i] != WALL and truth[i] != EXPLODED]
        zeros_first = sorted(safe, key=truth.__getitem__)
        return sum(bool(uncover(view, truth, index, grid.around)) for index in zeros_first)

    def _repr_svg_(self) -> str:
        from minesweeper.render.svg import picture

        return picture(self)

    def __str__(self) -> str:
        return "\n".join(
            "".join("*" if (row, col) in self.mines else "." for col in range(self.cols))
            for row in range(self.rows)
        )

    def __repr__(self) -> str:
        return f"Board(rows={self.rows}, cols={self.cols}, mines={sorted(self.mines)})"


def truth_of(board: Board) -> bytes:
    """Return the view with every cell revealed, for the library's own index-level code."""
    return board._truth  # noqa: SLF001 (the one way in, which keeps indexes out of the API)


def uncover(view: bytearray, truth: bytes, index: int, around: tuple[int, ...]) -> list[int]:
    """Show a hidden cell in the view, cascade from zeros, and return what was shown."""
    if view[index] != HIDDEN:
        return []
    view[index] = truth[index]
    shown = [index]
    for index in shown:  # The list grows as we walk it, so there is no recursion.
        if truth[index] == 0:
            for step in around:
                if view[near := index + step] == HIDDEN:
                    view[near] = truth[near]
                    shown.append(near)
    return shown


def rules_of(board: Board) -> Rules:
    """Return the rules of a game that is given this board, where no first click is protected."""
    mines = len(board.mines)
    return Rules(rows=board.rows, cols=board.cols, mines=mines, first_click=FirstClick.UNPROTECTED)


def check_board(board: Board, rules: Rules) -> None:
    """Refuse a board of another size than the position that it goes with."""
    if (board.rows, board.cols) != (rules.rows, rules.cols):
        raise RulesError(
            f"the board is {board.rows}x{board.cols}, but the position is {rules.rows}x{rules.cols}"
        )


def check_fit(position: Position, board: Board) -> None:
    """Refuse mines that would show the player anything else."""
    if len(board.mines) != position.rules.mines:
        raise ContradictionError(
            f"the position has {plural(position.rules.mines, 'mine')}, not {len(board.mines):,}"
        )
    view, truth = view_of(position).replace(bytes([KNOWN]), bytes([EXPLODED])), truth_of(board)
    if misfits := [i for i in differences(view, truth) if view[i] < HIDDEN or view[i] == EXPLODED]:
        index = max(misfits, key=lambda index: EXPLODED in (view[index], truth[index]))
        cell = grid_under(position).cells[index]
        if truth[index] == EXPLODED:
            raise ContradictionError(f"{cell} is open, so it cannot hold a mine", [cell])
        if view[index] == EXPLODED:
            raise ContradictionError(f"{cell} shows a mine, but the mines leave it out", [cell])
        raise ContradictionError(
            f"the {view[index]} at {cell} would touch {plural(truth[index], 'mine')}", [cell]
        )


def check_is_board(board: object) -> None:
    """Refuse what is given in place of a board, most often that of a game with no move yet."""
    if not isinstance(board, Board):
        raise TypeError(
            "expected a Board, such as game.board after the first reveal, "
            f"not {type(board).__name__}"
        )


Dealer = Callable[[Rules, Cell, Random], Board]
Redealer = Callable[[Position, Board, Cell, Random], Board]


def uniform(rules: Rules, first: Cell, rng: Random) -> Board:
    """Deal so that every layout which spares the protected cells is equally likely.

    Each cell draws one key, row by row, and the lowest keys outside the protected zone are mined.
    This uses only ``Random.random``, whose sequence Python keeps stable, and two first clicks on
    one seed share almost the whole board.

    >>> from random import Random
    >>> from minesweeper import BEGINNER, uniform
    >>> uniform(BEGINNER, (4, 4), Random(1)).number((4, 4))
    0

    Args:
        rules: The size, the mine count and what the first click is protected from.
        first: The first cell to be revealed.
        rng: The source of chance.
    """
    draw = rng.random
    keys = [draw() for _ in range(rules.rows * rules.cols)]
    for row, col in rules.protected(first):
        keys[row * rules.cols + col] = 2.0  # Above every key that can be drawn.
    lowest = sorted(range(len(keys)), key=keys.__getitem__)[: rules.mines]
    return Board(rows=rules.rows, cols=rules.cols, mines=[divmod(i, rules.cols) for i in lowest])
