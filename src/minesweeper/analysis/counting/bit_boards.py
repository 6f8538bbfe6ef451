"""The single-number rules, for the whole board at once.

A set of cells is one integer with a byte (a lane) for each grid index, holding 1 or 0. One addition
or shift then works on every cell.
"""

from functools import lru_cache

from minesweeper.core.grid import HIDDEN, IS_HIDDEN, find_all
from minesweeper.core.position import Position, grid_under, view_of

_NUMBER = bytes(code if code < HIDDEN else 0x40 for code in range(256))


def read(marks: bytes | bytearray) -> int:
    """Return bytes as lanes."""
    return int.from_bytes(marks, "little")


@lru_cache(maxsize=8)
def _ones_and_127s(size: int) -> tuple[int, int]:
    return read(b"\1" * size), read(b"\x7f" * size)


class BitBoards:
    """A position's hidden cells, sorted into mines, safe cells and the still unknown."""

    def __init__(self, position: Position) -> None:
        self.grid = grid_under(position)
        view = view_of(position)
        self._ones, self._carry = _ones_and_127s(len(view))
        # A cell that is not open gets a number which no count can equal.
        self._numbers = read(view.translate(_NUMBER))
        self.unknown = read(view.translate(IS_HIDDEN))
        self.mines = self.safes = 0
        self.full = 0
        """The numbers that, in the last step, needed a mine in each cell that could hold one."""
        self.satisfied = 0
        """The numbers that, in the last step, touched all their mines."""

    def step(self) -> bool:
        """Apply both rules once, and return whether another round could find more."""
        self.full = self.numbers_touching(self.unknown | self.mines)
        mines = self._unknown_beside(self.full)
        self.mines |= mines
        self.unknown ^= mines
        self.satisfied = self.numbers_touching(self.mines)
        safes = self._unknown_beside(self.satisfied)
        self.unknown ^= safes
        self.safes |= safes
        return bool(safes)

    def numbers_touching(self, cells: int) -> int:
        """Return the open cells whose number is just how many of these cells they touch."""
        return self._nonzero(self.grid.block_sums(cells) ^ self._numbers) ^ self._ones

    def unfinished(self) -> list[int]:
        """Return the open cells that touch an unknown cell, or lack the right count of mines."""
        sums, ones = self.grid.block_sums, self._ones
        wanting = self._nonzero(sums(self.unknown) | (sums(self.mines) ^ self._numbers))
        return self.indexes(wanting & ~(self._numbers >> 6) & ones)

    def as_bytes(self, lanes: int) -> bytes:
        """Return lanes as bytes, to look cells up by index."""
        return lanes.to_bytes(self.grid.size, "little")

    def indexes(self, cells: int) -> list[int]:
        """Return the indexes of a set of cells."""
        return find_all(self.as_bytes(cells), 1) if cells else []

    def _unknown_beside(self, cells: int) -> int:
        return (self.grid.block_sums(cells) + self._carry) >> 7 & self.unknown

    def _nonzero(self, lanes: int) -> int:
        """Put 1 in each lane that is not 0: adding 127 carries into its top bit."""
        return (lanes + self._carry) >> 7 & self._ones


@lru_cache(maxsize=1)
def first_step(position: Position) -> BitBoards:
    """Return the boards after one step. They are shared, so copy them to take another."""
    boards = BitBoards(position)
    boards.step()
    return boards
