"""From a position to the clues that need counting: settle what one or two numbers decide.

Cells are grid indexes throughout.
"""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.core.grid import EXPLODED, HIDDEN, IS_HIDDEN, IS_MINE, KNOWN, find_all, selector
from minesweeper.core.position import Position, grid_under, view_of

# A cell that is not open gets the number 64, which no count can equal.
_NUMBER = bytes(code if code < HIDDEN else 64 for code in range(256))


def as_lanes(marks: bytes | bytearray) -> int:
    """Return bytes as one integer. Each byte of it, a lane, belongs to one grid index."""
    return int.from_bytes(marks, "little")


@lru_cache(maxsize=8)
def _ones_and_127s(size: int) -> tuple[int, int]:
    return as_lanes(b"\1" * size), as_lanes(b"\x7f" * size)


class BitBoards:
    """The single-number rules, applied to the whole board at once.

    The sets ``mines``, ``safes`` and ``unknown`` are lanes that hold 1 or 0, so one addition or
    shift works on every cell.
    """

    def __init__(self, position: Position) -> None:
        self.grid = grid_under(position)
        view = view_of(position)
        self._ones, self._carry = _ones_and_127s(len(view))
        self._numbers = as_lanes(view.translate(_NUMBER))
        self.unknown = as_lanes(view.translate(IS_HIDDEN))
        self.mines = self.safes = 0
        if KNOWN in view or EXPLODED in view:
            self.mines = as_lanes(view.translate(IS_MINE))
            self.unknown ^= self.mines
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
        is_open = ~(self._numbers >> 6) & ones
        return self.indexes(wanting & is_open)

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


Clue = tuple[frozenset[int], int]
"""Unknown cells, and how many mines they hold."""

# What is known of each hidden cell. Every other index holds 0.
UNKNOWN, SAFE, MINE = 1, 2, 3
IS_UNKNOWN = selector(UNKNOWN)

# A round costs the whole board, so a long chain of deductions is left to the per-clue rules.
_WHOLE_BOARD_ROUNDS = 6


class Clash(Exception):
    """The clues near a grid index cannot all be right."""

    def __init__(self, index: int) -> None:
        self.index = index


@attrs.frozen
class Settled:
    """What one or two numbers decide, and the clues that remain."""

    marks: bytes
    clues: list[Clue]


@lru_cache(maxsize=2)
def settle(position: Position) -> Settled:
    """Apply the rules for one number and for two, until they find no more."""
    boards = first_step(position)
    if boards.safes:
        boards = copy(boards)
        for _ in range(_WHOLE_BOARD_ROUNDS - 1):
            if not boards.step():
                break
    marks = bytearray(boards.as_bytes(boards.unknown + SAFE * boards.safes + MINE * boards.mines))
    view, around = view_of(position), boards.grid.around
    mines_around = boards.as_bytes(boards.grid.block_sums(boards.mines))
    clues: dict[frozenset[int], int] = {}
    for index in boards.unfinished():
        cells = frozenset([index + step for step in around if marks[index + step] == UNKNOWN])
        need = view[index] - mines_around[index]
        if not 0 <= need <= len(cells) or clues.setdefault(cells, need) != need:
            raise Clash(index)
    remaining = deduce(list(clues.items()), marks)
    return Settled(bytes(marks), remaining)


def deduce(
    clues: list[Clue], marks: bytearray | dict[int, int], budget: Budget | None = None
) -> list[Clue]:
    """Mark what follows from one clue or two, and return the clues without the marked cells.

    The rules in ``logic`` find the same, but ten times as slowly (tests/benchmarks/pairwise.py).
    On a board a clue meets only a few others. Sentences can all overlap, so they pass a budget.
    """
    clues_at = clues_by_cell(clues)
    if budget is not None:
        budget.spend(sum([len(touching) ** 2 for touching in clues_at.values()]) // 4)
    pending = dict.fromkeys(range(len(clues)))  # A stack that holds no clue twice.

    def mark(cells: frozenset[int], code: int) -> None:
        for cell in cells:
            marks[cell] = code
            for touched in clues_at[cell]:
                rest, need = clues[touched][0] - {cell}, clues[touched][1] - (code == MINE)
                if not 0 <= need <= len(rest):
                    raise Clash(cell)
                clues[touched] = rest, need
                pending[touched] = None

    while pending:
        current, _ = pending.popitem()
        cells, need = clues[current]
        if need == 0 or need == len(cells):
            mark(cells, MINE if need else SAFE)
            continue
        # A clue that is still pending will meet this one in its own turn.
        for other in {other for cell in cells for other in clues_at[cell] if other not in pending}:
            if other == current:
                continue
            other_cells, other_need = clues[other]
            more, fewer = (cells, other_cells) if need > other_need else (other_cells, cells)
            if need == other_need and cells < other_cells:
                more, fewer = cells, other_cells
            # If one clue's own cells are just enough for its extra mines, the other's own are safe.
            own = more - fewer
            if len(own) == abs(need - other_need) and more != fewer:
                mark(own, MINE)
                mark(fewer - more, SAFE)
                pending[current] = None
                break
    return [clue for clue in dict.fromkeys(clues) if clue[0]]


def split(clues: list[Clue]) -> list[list[Clue]]:
    """Return the components: lists of clues that share no cell with another list.

    Each is in the order of a depth-first walk, which keeps a chain of clues together.
    """
    clues_at = clues_by_cell(clues)
    unseen = [True] * len(clues)
    components = []
    for first in range(len(clues)):
        if unseen[first]:
            unseen[first] = False
            component, stack = [], [first]
            while stack:
                clue = clues[stack.pop()]
                component.append(clue)
                for cell in sorted(clue[0]):
                    for other in clues_at[cell]:
                        if unseen[other]:
                            unseen[other] = False
                            stack.append(other)
            components.append(component)
    return components


def clues_by_cell(clues: Iterable[Clue]) -> dict[int, list[int]]:
    """Return, for each cell, where its clues stand in the list."""
    found: dict[int, list[int]] = {}
    for number, (cells, _) in enumerate(clues):
        for cell in cells:
            if cell in found:
                found[cell].append(number)
            else:
                found[cell] = [number]
    return found
