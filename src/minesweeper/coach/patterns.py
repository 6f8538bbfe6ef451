"""The rows of numbers that players know by name."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from minesweeper.coach.deductions import Deduction
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position

# The numbers along the row, with the pattern's name and the steps that its proof takes.
_PATTERNS = {
    (1, 1): ("1-1", 1),
    (1, 2): ("1-2", 1),
    (2, 1): ("1-2", 1),
    (1, 2, 1): ("1-2-1", 2),
    (1, 2, 2, 1): ("1-2-2-1", 2),
}


class Pattern(NamedTuple):
    """A pattern on the board."""

    name: str
    clues: list[Cell]
    is_reduced: bool
    """Whether its numbers show only once their flagged mines are subtracted."""


def pattern_of(
    position: Position, proof: Sequence[Deduction], flagged: Set[Cell]
) -> Pattern | None:
    """Return the pattern that is the whole of a proof, if there is one."""
    is_plain = all(len(source.clues) == 1 for step in proof for source in step.sources)
    if not is_plain or len(proof[0].sources) != 2:
        return None
    row = _row_through({clue for step in proof for clue in step.clues})
    numbers = [number for cell in row if (number := position.number(cell)) is not None]
    if len(numbers) < len(row):
        return None
    found = [len(flagged & set(position.rules.neighbors(cell))) for cell in row]
    left = tuple(number - mines for number, mines in zip(numbers, found, strict=True))
    name, steps = _PATTERNS.get(left, ("", 0))
    return Pattern(name, row, any(found)) if steps == len(proof) else None


def _row_through(cells: Set[Cell]) -> list[Cell]:
    """Return the shortest stretch of a row or a column that holds the cells, or nothing."""
    (top, left), (bottom, right) = min(cells), max(cells)
    if len({row for row, _ in cells}) > 1 and len({col for _, col in cells}) > 1:
        return []
    return [(row, col) for row in range(top, bottom + 1) for col in range(left, right + 1)]
