"""From a position to the clues that need counting."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.bit_boards import first_step
from minesweeper.core.grid import selector
from minesweeper.core.position import Position, view_of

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
