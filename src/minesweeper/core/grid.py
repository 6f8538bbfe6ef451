"""The flat layout of a board in memory: one byte a cell, inside a wall.

The wall is a row above, a row below and one spare column. Thanks to it, a cell's neighbours are
always at the same eight offsets, and no loop checks for an edge.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import compress
from operator import index as as_int

from minesweeper.errors import IllegalMoveError

Cell = tuple[int, int]

# What a byte of a view can hold, besides the numbers 0 to 8 of open cells. KNOWN is a mine on
# show in a game that goes on, and EXPLODED one that ended it.
HIDDEN, FLAG, EXPLODED, WALL, KNOWN = 9, 10, 11, 12, 13


def selector(*codes: int) -> bytes:
    """Return a table for ``bytes.translate`` that gives 1 for these codes and 0 for the rest."""
    return bytes(code in codes for code in range(256))


IS_HIDDEN = selector(HIDDEN, FLAG, EXPLODED, KNOWN)
IS_MINE = selector(EXPLODED, KNOWN)
IS_OPEN = selector(*range(9))
IS_FLAG = selector(FLAG)
_IS_NOT_ZERO = selector(*range(1, 256))


def find_all(marks: bytes | bytearray, code: int) -> list[int]:
    """Return the indexes that hold a code, in order."""
    found = []
    index = marks.find(code)
    while index >= 0:
        found.append(index)
        index = marks.find(code, index + 1)
    return found


def differences(one: bytes, other: bytes) -> list[int]:
    """Return the indexes at which two views differ, with no Python loop over the rest.

    Read as integers, equal bytes cancel in an exclusive or.
    """
    unequal = int.from_bytes(one, "little") ^ int.from_bytes(other, "little")
    return find_all(unequal.to_bytes(len(one), "little").translate(_IS_NOT_ZERO), 1)


def as_cell(cell: Iterable[int]) -> Cell:
    """Return a plain tuple of two ints, from any such pair (a list, or NumPy's integers)."""
    try:
        row, col = cell
        return as_int(row), as_int(col)
    except (TypeError, ValueError):
        raise IllegalMoveError(f"a cell is (row, col), two whole numbers, not {cell!r}") from None


class Grid:
    """Converts between cells and indexes for one board size. Get one from :func:`grid_of`."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.stride = stride = cols + 1
        self.size = (rows + 2) * stride + 1
        self.around = (-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1)
        wall = bytes([WALL])
        self.blank = wall * (stride + 1) + (bytes([HIDDEN]) * cols + wall) * rows + wall * stride

    def __reduce__(self) -> tuple[object, ...]:
        return grid_of, (self.rows, self.cols)

    def index(self, cell: Cell) -> int:
        """Return the index of a cell, which must be on the board."""
        return self.plain_index(as_cell(cell))  # NumPy's small integers would overflow.

    def plain_index(self, cell: Cell) -> int:
        """Do as :meth:`index`, more quickly, for a cell that is known to be two plain ints."""
        row, col = cell
        if 0 <= row < self.rows and 0 <= col < self.cols:
            return (row + 1) * self.stride + col + 1
        raise IllegalMoveError(
            f"({row}, {col}) is off the board: rows run from 0 to {self.rows - 1} "
            f"and columns from 0 to {self.cols - 1}"
        )

    @cached_property
    def cells(self) -> list[Cell]:
        """The cell at each index. Those of the wall are off the board."""
        cols = list(range(self.stride))
        return [(-1, -1)] + [(row, col) for row in range(-1, self.rows + 1) for col in cols]

    def select(self, view: bytes, table: bytes) -> frozenset[Cell]:
        """Return the cells of a view whose codes a :func:`selector` picks."""
        return frozenset(compress(self.cells, view.translate(table)))

    def block_sums(self, lanes: int) -> int:
        """Add up each 3x3 block, for the whole board at once.

        ``lanes`` is a view read as one little-endian integer, so a shift by 8 bits moves every
        cell one column. No sum may pass 255, or it would spill into the next cell.
        """
        row = 8 * self.stride
        across = lanes + (lanes << 8) + (lanes >> 8)
        return across + (across << row) + (across >> row)

    def count_around(self, marks: bytes | bytearray) -> bytes:
        """Return how many marks (bytes of 1) are in each cell's 3x3 block."""
        sums = self.block_sums(int.from_bytes(marks, "little"))
        return sums.to_bytes(self.size, "little")


@lru_cache(maxsize=8)
def grid_of(rows: int, cols: int) -> Grid:
    """Return the shared grid for a board size."""
    return Grid(rows, cols)
