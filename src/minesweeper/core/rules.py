"""What is fixed before a game starts: the size, the mine count and the first click."""

from enum import Enum
from fractions import Fraction
from operator import index as as_int

import attrs

from minesweeper.core.grid import WALL, Cell, as_cell, grid_of
from minesweeper.errors import RulesError
from minesweeper.wording import plural

MAX_SIDE = 1_000
MAX_CELLS = 250_000


class FirstClick(Enum):
    """What the first reveal is protected from."""

    OPENING = "opening"
    """The cell and its neighbours are clear, so the game starts with a zero."""
    SAFE = "safe"
    """The cell is clear."""
    UNPROTECTED = "unprotected"
    """The first click can lose."""


def whole_number(value: int) -> int:
    """Return a plain int, and refuse floats, strings and booleans."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise RulesError(f"sizes, mine counts and seeds are whole numbers, not {value!r}")
    return as_int(value)


class _NotWholeError(RulesError, TypeError):
    """A setting that is no whole number, which ``except TypeError`` catches too."""


def checked_count(name: str, value: int, least: int = 0, most: int | None = None) -> int:
    """Return a setting as a plain int, or refuse it by name."""
    whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not whole or value < least or (most is not None and value > most):
        limit = "" if most is None else f" to {most:,}"
        error = RulesError if whole else _NotWholeError
        raise error(f"{name} must be a whole number from {least}{limit}, not {value!r}")
    return int(value)


def checked_density(density: float | Fraction) -> Fraction:
    """Return a density of mines exactly as it was written, so that 0.2 is one fifth."""
    if not (hasattr(density, "__float__") and 0 < density < 1):
        raise RulesError(f"a density is a chance above 0 and below 1, not {density!r}")
    return Fraction(str(density))


def check_size(rows: int, cols: int) -> None:
    """Refuse a board outside the limits, before any memory is taken for it."""
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise RulesError(f"a board has 1 to {MAX_SIDE:,} rows and columns, not {rows}x{cols}")
    if rows * cols > MAX_CELLS:
        raise RulesError(f"a board has at most {MAX_CELLS:,} cells, not {rows * cols:,}")


def _first_click(value: FirstClick | str) -> FirstClick:
    try:
        return FirstClick(value)
    except ValueError:
        raise RulesError(f"a first click is opening, safe or unprotected, not {value!r}") from None


@attrs.frozen(kw_only=True, repr=False)
class Rules:
    """The size of the board, its mine count and the first-click rule.

    >>> from minesweeper import Rules
    >>> print(Rules(rows=5, cols=8, mines=6))
    5 rows x 8 columns, 6 mines, opening first click

    Raises:
        RulesError: If the board is past the limits, or the mines do not fit.
    """

    rows: int = attrs.field(converter=whole_number)
    """The height of the board."""
    cols: int = attrs.field(converter=whole_number)
    """The width of the board."""
    mines: int = attrs.field(converter=whole_number)
    """How many mines it holds."""
    first_click: FirstClick = attrs.field(default=FirstClick.OPENING, converter=_first_click)
    """What the first reveal is protected from."""

    def __attrs_post_init__(self) -> None:
        if type(self).neighbors is not Rules.neighbors or type(self).cells is not Rules.cells:
            raise RulesError(
                f"{type(self).__name__} changes the grid, but a game is always a rectangle with "
                "eight neighbours: describe another grid in Sentences, for analyze_sentences"
            )
        check_size(self.rows, self.cols)
        if self.mines < 0:
            raise RulesError(f"a board cannot have {self.mines} mines: use 0 or more")
        kept_clear, rule, way_out = {
            FirstClick.OPENING: (
                min(self.rows, 3) * min(self.cols, 3),
                " with an opening first click",
                ", or FirstClick.SAFE",
            ),
            FirstClick.SAFE: (1, " with a safe first click", ""),
            FirstClick.UNPROTECTED: (0, "", ""),
        }[self.first_click]
        cells = self.rows * self.cols
        if self.mines > cells - kept_clear:
            raise RulesError(
                f"{'1 mine does' if self.mines == 1 else f'{self.mines} mines do'} not fit a "
                f"{self.rows}x{self.cols} board{rule}: "
                f"use at most {cells - kept_clear}{way_out if self.mines < cells else ''}"
            )

    def cells(self) -> list[Cell]:
        """Return every cell, row by row."""
        return [(row, col) for row in range(self.rows) for col in range(self.cols)]

    def neighbors(self, cell: Cell) -> tuple[Cell, ...]:
        """Return the cells that touch this one, row by row."""
        grid = grid_of(self.rows, self.cols)
        index, cells, blank = grid.index(cell), grid.cells, grid.blank
        return tuple([cells[index + step] for step in grid.around if blank[index + step] != WALL])

    def protected(self, cell: Cell) -> frozenset[Cell]:
        """Return the cells that hold no mine if the first reveal is on this one."""
        cell = as_cell(cell)
        if self.first_click is FirstClick.OPENING:
            return frozenset((cell, *self.neighbors(cell)))
        return frozenset([cell] if self.first_click is FirstClick.SAFE else [])

    def with_first_click(self, first_click: FirstClick) -> "Rules":
        """Return the same board under another first-click rule."""
        return attrs.evolve(self, first_click=first_click)

    def __str__(self) -> str:
        return (
            f"{plural(self.rows, 'row')} x {plural(self.cols, 'column')}, "
            f"{plural(self.mines, 'mine')}, {self.first_click.value} first click"
        )

    def __repr__(self) -> str:
        return (
            f"Rules(rows={self.rows}, cols={self.cols}, mines={self.mines}, "
            f"first_click=FirstClick.{self.first_click.name})"
        )


def rules_json(rules: Rules) -> dict[str, object]:
    """Return the rules as every file and command writes them in JSON."""
    return {
        "rows": rules.rows,
        "cols": rules.cols,
        "mines": rules.mines,
        "first_click": rules.first_click.value,
    }


BEGINNER = Rules(rows=9, cols=9, mines=10)
INTERMEDIATE = Rules(rows=16, cols=16, mines=40)
EXPERT = Rules(rows=16, cols=30, mines=99)
LEVELS = {"beginner": BEGINNER, "intermediate": INTERMEDIATE, "expert": EXPERT}
