"""What a player sees."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from itertools import compress
from reprlib import repr as brief
from typing import Any

import attrs

from minesweeper.core.grid import (
    EXPLODED,
    FLAG,
    HIDDEN,
    IS_FLAG,
    IS_HIDDEN,
    IS_OPEN,
    KNOWN,
    Cell,
    Grid,
    differences,
    grid_of,
    selector,
)
from minesweeper.core.move import Action, Move, not_a_move, targets
from minesweeper.core.rules import FirstClick, Rules
from minesweeper.errors import IllegalMoveError, RulesError

_IS_EXPLODED, _IS_KNOWN = selector(EXPLODED), selector(KNOWN)
_IS_SEEN = selector(*range(9), EXPLODED, KNOWN)
_SYMBOLS = b"012345678HFX\nK".ljust(256)
# Looked up by equality, so 2.0 and NumPy's 2 are found as well.
_NUMBERS = {key: number for number in range(9) for key in (number, str(number))}
NO_FLAGS: Any = ...
"""The default of ``flag=``, since None may stand for a flag."""


class Status(Enum):
    """Whether a game goes on."""

    PLAYING = "playing"
    """Safe cells are still hidden."""
    WON = "won"
    """Every safe cell is open."""
    LOST = "lost"
    """A mine was revealed."""


@attrs.frozen(init=False, repr=False, slots=False)
class Position:
    """The open numbers and the flags: all that a player sees, and nothing else.

    Most positions come from :attr:`Game.position` or from a file. To build one, give the number
    of each open cell. It prints with ``H`` for hidden, ``F`` for a flag, ``K`` for a known
    mine and ``X`` for the mine that ended a game.

    >>> from minesweeper import Position, Rules
    >>> position = Position(Rules(rows=2, cols=4, mines=1), {(0, 0): 0, (0, 1): 1}, flags=[(1, 2)])
    >>> print(position)
    01HH
    HHFH

    Args:
        rules: The rules in force.
        numbers: The number on each open cell. By default none is open.
        flags: The flagged cells. The solver does not trust them.
        exploded: The mines that went off, and lost the game.
        known_mines: The mines on show in a game that goes on. The solver trusts them.

    Raises:
        IllegalMoveError: If a cell is off the board.
        RulesError: If a number is not 0 to 8, or an open cell has a flag. Whether any mines could
            give these numbers is for :func:`analyze` to say.
    """

    rules: Rules
    """The rules in force."""
    _view: bytes
    _grid: Grid = attrs.field(eq=False)

    def __init__(
        self,
        rules: Rules,
        numbers: Mapping[Cell, int] | None = None,
        *,
        flags: Iterable[Cell] = (),
        exploded: Iterable[Cell] = (),
        known_mines: Iterable[Cell] = (),
    ) -> None:
        if not (isinstance(rules, Rules) and (numbers is None or hasattr(numbers, "items"))):
            raise TypeError(
                "a position takes Rules and a dict of open cells: for rows of numbers, use "
                "Position.from_grid"
            )
        grid = grid_of(rules.rows, rules.cols)
        view = bytearray(grid.blank)
        for cell, number in (numbers or {}).items():
            if number not in range(9):
                raise RulesError(f"an open cell shows 0 to 8, but {cell} shows {number!r}")
            view[grid.index(cell)] = int(number)
        for cells, code in ((flags, FLAG), (known_mines, KNOWN), (exploded, EXPLODED)):
            for cell in cells:
                if view[grid.index(cell)] < HIDDEN:
                    raise RulesError(f"{cell} is open, so it holds no flag and no mine")
                view[grid.index(cell)] = code
        vars(self).update(rules=rules, _view=bytes(view), _grid=grid)

    @classmethod
    def from_grid(
        cls,
        grid: Iterable[Iterable[Any]],
        *,
        mines: int,
        hidden: object = None,
        flag: object = NO_FLAGS,
        first_click: FirstClick = FirstClick.UNPROTECTED,
    ) -> "Position":
        """Return the position that another program keeps as rows of numbers.

        >>> from minesweeper import Position
        >>> print(Position.from_grid([[0, 1, -1], [0, 1, -1]], mines=1, hidden=-1))
        01H
        01H

        Args:
            grid: Lists or a NumPy array, with 0 to 8 for each open cell.
            mines: The mine total, flagged ones included.
            hidden: The value that stands for a hidden cell. It may be NaN.
            flag: The value that stands for a flag, if there is one.
            first_click: The rule, which matters only while no cell is open.

        Raises:
            RulesError: If the rows differ in length, or a cell holds any other value.
        """
        rows, cols, numbers, flags = _read_grid(grid, hidden, flag)
        rules = Rules(rows=rows, cols=cols, mines=mines, first_click=first_click)
        return cls(rules, numbers, flags=flags)

    def to_grid(self, hidden: Any = None) -> list[list[Any]]:
        """Return the rows as lists of numbers, which ``numpy.array`` takes as they are.

        >>> from minesweeper import Position, Rules
        >>> Position(Rules(rows=1, cols=5, mines=1), {(0, 0): 1}).to_grid(hidden=-1)
        [[1, -1, -1, -1, -1]]

        Args:
            hidden: The value to put for a hidden cell, flagged or not.
        """
        starts = [self._grid.index((row, 0)) for row in range(self.rules.rows)]
        rows = [self._view[start : start + self.rules.cols] for start in starts]
        return [[code if code < HIDDEN else hidden for code in row] for row in rows]

    @cached_property
    def status(self) -> Status:
        """Whether the game goes on, is won or is lost."""
        if EXPLODED in self._view:
            return Status.LOST
        hidden = self._view.translate(IS_HIDDEN).count(1)
        return Status.WON if hidden == self.rules.mines and self.started else Status.PLAYING

    @cached_property
    def started(self) -> bool:
        """Whether a cell has been revealed, so that the first click's protection is over."""
        return 1 in self._view.translate(_IS_SEEN)

    @cached_property
    def hidden(self) -> frozenset[Cell]:
        """The cells that show no number, with flags and known mines."""
        return self._grid.select(self._view, IS_HIDDEN)

    @cached_property
    def flags(self) -> frozenset[Cell]:
        """The flagged cells. A flag is an opinion, and can be wrong."""
        return self._grid.select(self._view, IS_FLAG)

    @cached_property
    def exploded(self) -> frozenset[Cell]:
        """The mines that were revealed, which lost the game. A chord can hit several."""
        return self._grid.select(self._view, _IS_EXPLODED)

    @cached_property
    def known_mines(self) -> frozenset[Cell]:
        """The mines on show, such as those that cost a life. No move changes one."""
        return self._grid.select(self._view, _IS_KNOWN) if KNOWN in self._view else frozenset()

    @property
    def mines_left(self) -> int:
        """The mine count less the flags and known mines. Too many flags make it negative."""
        return self.rules.mines - self._view.count(FLAG) - self._view.count(KNOWN)

    def number(self, cell: Cell) -> int | None:
        """Return the number that the cell shows, or None if it is hidden."""
        code = self._view[self._grid.index(cell)]
        return code if code < HIDDEN else None

    def numbers(self) -> dict[Cell, int]:
        """Return every open cell with its number, row by row."""
        shown = zip(self._grid.cells, self._view, strict=True)
        return dict(compress(shown, self._view.translate(IS_OPEN)))

    def clues(self) -> Iterator[tuple[Cell, int]]:
        """Yield each open cell that touches a hidden one, with its number, row by row."""
        grid, view = self._grid, self._view
        touching = compress(range(grid.size), grid.count_around(view.translate(IS_HIDDEN)))
        return ((grid.cells[index], view[index]) for index in touching if view[index] < HIDDEN)

    def is_flagged(self, cell: Cell) -> bool:
        """Return whether the cell has a flag. Unlike :attr:`flags`, it does not scan the board."""
        return self._view[self._grid.index(cell)] == FLAG

    def is_known_mine(self, cell: Cell) -> bool:
        """Return whether the cell is among :attr:`known_mines`, without scanning the board."""
        return self._view[self._grid.index(cell)] == KNOWN

    def targets(self, move: Move) -> list[Cell]:
        """Return the cells that a move would open, flag or unflag, before any cascade.

        There are none if the move is harmless, such as a chord on a number that lacks a flag.

        >>> from minesweeper import Move, Position, Rules
        >>> position = Position(Rules(rows=1, cols=5, mines=1), {(0, 1): 1}, flags=[(0, 0)])
        >>> position.targets(Move.chord((0, 1))), position.targets(Move.reveal((0, 0)))
        ([(0, 2)], [])

        Raises:
            IllegalMoveError: If the move is off the board.
        """
        if not isinstance(move, Move):
            raise not_a_move(move)
        grid = self._grid
        found = targets(move.action, grid.index(move.cell), self._view, grid.around)
        return [grid.cells[index] for index in found]

    def unflag_first(self, moves: Iterable[Move]) -> list[Move]:
        """Return the moves, led by an unflag for each flag that would block one of their reveals.

        >>> from minesweeper import Move, Position, Rules
        >>> position = Position(Rules(rows=1, cols=5, mines=1), flags=[(0, 0)])
        >>> [move.kind for move in position.unflag_first([Move.reveal((0, 0), risk=0.2)])]
        ['unflag', 'calculated']
        """
        moves = list(moves)
        return [
            Move.unflag(move.cell, reason="the flag is wrong" if move.risk == 0 else "to open it")
            for move in moves
            if move.action is Action.REVEAL and self.is_flagged(move.cell)
        ] + moves

    def changes_since(self, earlier: "Position") -> list[Cell]:
        """Return the cells that look different from an earlier position, row by row.

        An agent that keeps notes needs to read only these, so a turn costs little on a large board.

        Raises:
            RulesError: If the two positions differ in size.
        """
        if (earlier.rules.rows, earlier.rules.cols) != (self.rules.rows, self.rules.cols):
            raise RulesError("positions of two sizes cannot be compared cell by cell")
        return [self._grid.cells[index] for index in differences(view_of(earlier), self._view)]

    def _repr_svg_(self) -> str:
        from minesweeper.render.svg import picture

        return picture(self)

    def __hash__(self) -> int:
        return hash(self._view)  # Bytes remember their hash, and caches ask for it at every turn.

    def __reduce__(self) -> tuple[object, ...]:
        # Without the cached sets, so that equal positions have identical pickles.
        return position_of, (self.rules, self._view)

    def __str__(self) -> str:
        return self._view.translate(_SYMBOLS).decode().strip()

    def __repr__(self) -> str:
        marked = {"flags": self.flags, "exploded": self.exploded, "known_mines": self.known_mines}
        keywords = "".join(f", {name}={sorted(cells)}" for name, cells in marked.items() if cells)
        return f"Position({self.rules!r}, {self.numbers()}{keywords})"


def check_position(position: object) -> None:
    """Refuse what is given in place of a position, which is most often its game."""
    if not isinstance(position, Position):
        raise TypeError(
            f"expected a Position, such as game.position, not {type(position).__name__}"
        )


def check_playing(position: Position) -> None:
    """Refuse a game that is over, where a move is asked for."""
    if position.status is not Status.PLAYING:
        raise IllegalMoveError(f"the game is already {position.status.value}: there is no move")


def position_from_rows(rules: Rules, rows: Iterable[str]) -> Position:
    """Return the position that prints as these rows."""
    symbols = [((r, c), symbol) for r, row in enumerate(rows) for c, symbol in enumerate(row)]
    return Position(
        rules,
        {cell: int(symbol) for cell, symbol in symbols if symbol not in "HFXK"},
        flags=[cell for cell, symbol in symbols if symbol == "F"],
        exploded=[cell for cell, symbol in symbols if symbol == "X"],
        known_mines=[cell for cell, symbol in symbols if symbol == "K"],
    )


def position_of(rules: Rules, view: bytes, status: Status | None = None) -> Position:
    """Wrap a view that is known to be sound. The status of a started game saves two scans."""
    position = object.__new__(Position)
    vars(position).update(rules=rules, _view=view, _grid=grid_of(rules.rows, rules.cols))
    if status:
        vars(position).update(status=status, started=True)
    return position


def view_of(position: Position) -> bytes:
    """Return a position's view, for the library's own index-level code."""
    return position._view  # noqa: SLF001 (the one way in, which keeps indexes out of the API)


def grid_under(position: Position) -> Grid:
    """Return the grid whose indexes a position's view follows."""
    return grid_of(position.rules.rows, position.rules.cols)


def _read_grid(
    grid: Any, hidden: object, flag: object
) -> tuple[int, int, dict[Cell, int], list[Cell]]:
    """Return the height, the width, the open numbers and the flags of rows of values."""
    rows = list(grid.tolist() if hasattr(grid, "tolist") else grid) if _is_nested(grid) else None
    if rows is None or not all(isinstance(row, Iterable) for row in rows):
        raise RulesError(
            f"a grid is a list of rows or a 2-D array, not {brief(grid)}: for text, use "
            "formats.parse_position"
        )
    rows = [list(row) for row in rows]
    for name, mark in (("hidden", hidden), ("flag", flag)):
        if _is_nested(mark) or _number(mark) is not None:
            raise RulesError(
                f"{name}= takes one value that marks a cell, such as -1, not {brief(mark)}"
            )
    if _is_same(hidden, flag):
        raise RulesError(f"hidden= and flag= cannot both be {brief(flag)}")
    numbers, flags = {}, []
    for row, values in enumerate(rows):
        if len(values) != len(rows[0]):
            raise RulesError(f"row {row} has {len(values)} cells, but row 0 has {len(rows[0])}")
        for col, value in enumerate(values):
            if (number := _number(value)) is not None:
                numbers[row, col] = number
            elif _is_same(value, flag):
                flags.append((row, col))
            elif not _is_same(value, hidden):
                raise RulesError(
                    f"({row}, {col}) holds {brief(value)}, which is neither 0 to 8 nor the mark "
                    f"of a hidden cell, hidden={hidden!r}: name a flag's mark with flag="
                )
    return len(rows), len(rows[0]) if rows else 0, numbers, flags


def _number(value: Any) -> int | None:
    return None if isinstance(value, bool) or _is_nested(value) else _NUMBERS.get(value)


def _is_nested(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _is_same(value: object, mark: object) -> bool:
    """Compare two values, taking NaN, the one that is unequal to itself, to match NaN."""
    return not _is_nested(value) and (value == mark or (value != value and mark != mark))
