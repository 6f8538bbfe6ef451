"""A piece of a board, or a whole one whose mine total is not known."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from minesweeper.core.grid import Cell, as_cell
from minesweeper.core.position import NO_FLAGS, Position
from minesweeper.core.rules import FirstClick, Rules, checked_density
from minesweeper.errors import RulesError
from minesweeper.wording import listed, percent

SIDES = "top", "left", "bottom", "right"


@attrs.frozen(init=False, repr=False)
class Fragment:
    """A grid with no mine total. The board may go on past each side that is not a named edge.

    What :func:`analyze` calls certain in it is certain on every board that it could have been cut
    from. Its other odds assume the density. It prints as a :class:`Position` does.

    >>> from minesweeper import Fragment, analyze
    >>> corner = Fragment.from_grid(["11H", "HHH"], hidden="H", edges=["top", "left"])
    >>> sorted(analyze(corner).safes)
    [(0, 2), (1, 2)]

    Args:
        rows: Its height.
        cols: Its width.
        numbers: The number on each open cell.
        flags: The flagged cells, which are not trusted.
        known_mines: The cells that certainly hold a mine.
        edges: The sides where the board really ends: ``"top"``, ``"left"``, ``"bottom"`` or
            ``"right"``. A side that is wrongly named can make a mine look safe.
        density: The chance of a mine in a cell of which nothing is known. Expert's is 0.21.

    Raises:
        IllegalMoveError: If a cell is outside the grid.
        RulesError: If a number, an edge or the density is out of range.
    """

    rows: int
    """Its height."""
    cols: int
    """Its width."""
    edges: frozenset[str]
    """The sides where the board really ends."""
    density: float | Fraction
    """The chance of a mine that is assumed for a cell of which nothing is known."""
    _shown: Position  # Its cells, on a board whose total and edges mean nothing.

    def __init__(
        self,
        rows: int,
        cols: int,
        numbers: Mapping[Cell, int] | None = None,
        *,
        flags: Iterable[Cell] = (),
        known_mines: Iterable[Cell] = (),
        edges: Iterable[str] = (),
        density: float | Fraction = 0.2,
    ) -> None:
        rules = Rules(rows=rows, cols=cols, mines=0, first_click=FirstClick.UNPROTECTED)
        shown = Position(rules, numbers, flags=flags, known_mines=known_mines)
        edges = frozenset([edges] if isinstance(edges, str) else edges)
        if unknown := edges.difference(SIDES):
            raise RulesError(f"an edge is {listed(SIDES, 'or')}, not {min(map(repr, unknown))}")
        checked_density(density)
        self.__attrs_init__(rules.rows, rules.cols, edges, density, shown)

    @classmethod
    def from_grid(
        cls,
        grid: Iterable[Iterable[Any]],
        *,
        hidden: object = None,
        flag: object = NO_FLAGS,
        edges: Iterable[str] = (),
        density: float | Fraction = 0.2,
    ) -> "Fragment":
        """Return the fragment that another program keeps as rows of numbers.

        Args:
            grid: Lists, strings or a NumPy array, with 0 to 8 for each open cell.
            hidden: The value that stands for a hidden cell. It may be NaN.
            flag: The value that stands for a flag, if there is one.
            edges: The sides where the board really ends.
            density: The chance of a mine in a cell of which nothing is known.

        Raises:
            RulesError: If the rows differ in length, or a cell holds any other value.
        """
        shown = Position.from_grid(grid, mines=0, hidden=hidden, flag=flag)
        rows, cols = shown.rules.rows, shown.rules.cols
        return cls(rows, cols, shown.numbers(), flags=shown.flags, edges=edges, density=density)

    @property
    def hidden(self) -> frozenset[Cell]:
        """Its own cells that show no number, with flags and known mines."""
        return self._shown.hidden

    @property
    def flags(self) -> frozenset[Cell]:
        """The flagged cells. A flag is an opinion, and can be wrong."""
        return self._shown.flags

    @property
    def known_mines(self) -> frozenset[Cell]:
        """The cells that certainly hold a mine."""
        return self._shown.known_mines

    @property
    def assumption(self) -> str:
        """The sentence that goes with its odds, wherever they are shown."""
        return f"The odds assume a mine density of {percent(float(self.density))}."

    def number(self, cell: Cell) -> int | None:
        """Return the number that a cell shows, or None if it is hidden or past an open side."""
        row, col = as_cell(cell)
        return self._shown.number(cell) if 0 <= row < self.rows and 0 <= col < self.cols else None

    def numbers(self) -> dict[Cell, int]:
        """Return every open cell with its number, row by row."""
        return self._shown.numbers()

    def neighbors(self, cell: Cell) -> tuple[Cell, ...]:
        """Return the cells that touch this one, with those past an open side, such as row -1."""
        row, col = as_cell(cell)
        top, left, bottom, right = (side not in self.edges for side in SIDES)
        rows = range(max(row - 1, -top), min(row + 2, self.rows + bottom))
        cols = range(max(col - 1, -left), min(col + 2, self.cols + right))
        return tuple([(r, c) for r in rows for c in cols if (r, c) != (row, col)])

    def clues(self) -> Iterator[tuple[Cell, int]]:
        """Yield each open cell that touches a hidden one or an open side, with its number."""
        numbers = self.numbers()
        for cell, number in numbers.items():
            if any(near not in numbers for near in self.neighbors(cell)):
                yield cell, number

    def _repr_svg_(self) -> str:
        from minesweeper.render.svg import picture

        return picture(self)

    def __str__(self) -> str:
        return str(self._shown)

    def __repr__(self) -> str:
        flags = f", flags={sorted(self.flags)}" if self.flags else ""
        known = f", known_mines={sorted(self.known_mines)}" if self.known_mines else ""
        edges = [side for side in SIDES if side in self.edges]
        return (
            f"Fragment({self.rows}, {self.cols}, {self.numbers()}{flags}{known}, "
            f"edges={edges}, density={self.density!r})"
        )


def cells_of(fragment: Fragment) -> Position:
    """Return a fragment's cells as a position, to draw them. Its odds would be wrong."""
    return fragment._shown  # noqa: SLF001 (the one way in, which keeps it out of the API)
