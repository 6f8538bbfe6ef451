"""Reading a position from rows of numbers, as other programs keep them."""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Any

from minesweeper.core.grid import Cell
from minesweeper.errors import RulesError

# Looked up by equality, so 2.0 and NumPy's 2 are found as well.
_NUMBERS = {key: number for number in range(9) for key in (number, str(number))}


def numbers_in(grid: Any, hidden: object) -> tuple[int, int, dict[Cell, int]]:
    """Return the rows, the columns and the open numbers of a grid."""
    if _is_nested(hidden) or _number(hidden) is not None:
        raise RulesError(
            f"hidden is the one value that marks a hidden cell, such as -1, not {brief(hidden)}"
        )
    rows = _rows(grid)
    numbers = {}
    for row, values in enumerate(rows):
        if len(values) != len(rows[0]):
            raise RulesError(f"row {row} has {len(values)} cells, but row 0 has {len(rows[0])}")
        for col, value in enumerate(values):
            if (number := _number(value)) is not None:
                numbers[row, col] = number
            elif _is_nested(value) or not _is_same(value, hidden):
                raise RulesError(
                    f"({row}, {col}) holds {brief(value)}, which is neither 0 to 8 nor the mark "
                    f"of a hidden cell, hidden={hidden!r}"
                )
    return len(rows), len(rows[0]) if rows else 0, numbers


def _rows(grid: Any) -> list[list[object]]:
    rows: list[Any]
    rows = list(grid.tolist() if hasattr(grid, "tolist") else grid) if _is_nested(grid) else [None]
    if not all(isinstance(row, Iterable) for row in rows):
        raise RulesError(
            f"a grid is a list of rows or a 2-D array, not {brief(grid)}: for text, use "
            "formats.parse_position"
        )
    return [list(row) for row in rows]


def _number(value: Any) -> int | None:
    return None if isinstance(value, bool) or _is_nested(value) else _NUMBERS.get(value)


def _is_nested(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _is_same(value: object, mark: object) -> bool:
    """Compare two values, taking NaN, the one that is unequal to itself, to match NaN."""
    return value == mark or (value != value and mark != mark)
