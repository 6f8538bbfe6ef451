"""What a player sees."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from itertools import compress

import attrs

from minesweeper.core.grid import (
    EXPLODED,
    FLAG,
    HIDDEN,
    IS_HIDDEN,
    IS_OPEN,
    Cell,
    Grid,
    grid_of,
    selector,
)
from minesweeper.core.rules import Rules
from minesweeper.errors import RulesError

_IS_FLAG, _IS_EXPLODED = selector(FLAG), selector(EXPLODED)
_SYMBOLS = b"012345678HFX\n".ljust(256)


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
    of each open cell. It prints with ``H`` for hidden, ``F`` for a flag and ``X`` for a mine
    that went off.

    >>> position = Position(Rules(rows=2, cols=4, mines=1), {(0, 0): 0, (0, 1): 1}, flags=[(1, 2)])
    >>> print(position)
    01HH
    HHFH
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
    ) -> None:
        grid = grid_of(rules.rows, rules.cols)
        view = bytearray(grid.blank)
        for cell, number in (numbers or {}).items():
            if number not in range(9):
                raise RulesError(f"an open cell shows 0 to 8, but {cell} shows {number!r}")
            view[grid.index(cell)] = number
        for cells, code in ((flags, FLAG), (exploded, EXPLODED)):
            for cell in cells:
                if view[grid.index(cell)] < HIDDEN:
                    raise RulesError(f"{cell} is open, so it holds no flag and no mine")
                view[grid.index(cell)] = code
        vars(self).update(rules=rules, _view=bytes(view), _grid=grid)

    @property
    def status(self) -> Status:
        """Whether the game goes on, is won or is lost."""
        if EXPLODED in self._view:
            return Status.LOST
        hidden = self._view.count(HIDDEN) + self._view.count(FLAG)
        return Status.WON if hidden == self.rules.mines and self.started else Status.PLAYING

    @property
    def started(self) -> bool:
        """Whether a cell has been revealed, so that the first click's protection is over."""
        return 1 in self._view.translate(IS_OPEN) or EXPLODED in self._view

    @cached_property
    def hidden(self) -> frozenset[Cell]:
        """The cells that show no number, flagged ones included."""
        return self._grid.select(self._view, IS_HIDDEN)

    @cached_property
    def flags(self) -> frozenset[Cell]:
        """The flagged cells. A flag is an opinion, and can be wrong."""
        return self._grid.select(self._view, _IS_FLAG)

    @cached_property
    def exploded(self) -> frozenset[Cell]:
        """The mines that were revealed, which lost the game. A chord can hit several."""
        return self._grid.select(self._view, _IS_EXPLODED)

    @property
    def mines_left(self) -> int:
        """The mine count less the flags. It is negative if there are too many flags."""
        return self.rules.mines - self._view.count(FLAG)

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

    def __reduce__(self) -> tuple[object, ...]:
        # Without the cached sets, so that equal positions have identical pickles.
        return position_of, (self.rules, self._view)

    def __str__(self) -> str:
        return self._view.translate(_SYMBOLS).decode().strip()

    def __repr__(self) -> str:
        flags = f", flags={sorted(self.flags)}" if self.flags else ""
        exploded = f", exploded={sorted(self.exploded)}" if self.exploded else ""
        return f"Position({self.rules!r}, {self.numbers()}{flags}{exploded})"


def position_of(rules: Rules, view: bytes) -> Position:
    """Wrap a view that is known to be sound, skipping the constructor's checks."""
    position = object.__new__(Position)
    vars(position).update(rules=rules, _view=view, _grid=grid_of(rules.rows, rules.cols))
    return position
