"""Naming the cause of an impossible position."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.clues import Clash, Clue, clues_by_cell, split
from minesweeper.analysis.components import count
from minesweeper.analysis.totals import MineTotal
from minesweeper.core import Cell, Position
from minesweeper.core.position import grid_under
from minesweeper.errors import ContradictionError, TooComplexError
from minesweeper.wording import listed, plural

_Key = TypeVar("_Key")
_STEPS = 1_000_000
_STEPS_FOR_A_TOTAL = 100_000  # The total is more often at fault than the numbers, so be brief.
_MAX_NAMED = 8


def impossible_total(position: Position, layouts: MineTotal) -> ContradictionError:
    """Return the error for numbers that agree, but not with the mine total."""
    mines, clues = position.rules.mines, _clues(position)
    shown = position.known_mines | position.exploded
    unknown, stride = len(position.hidden - shown), grid_under(position).stride
    total = unknown, mines - len(shown)
    return ContradictionError(
        f"the position cannot hold {plural(mines, 'mine')}: "
        f"the numbers allow a total of {possible_totals(mines, layouts)}",
        fewest_that_clash(list(clues), clues, stride, total),
    )


def possible_totals(given: int, layouts: MineTotal) -> str:
    """List the mine totals that some clues allow, in place of the one that they were given."""
    fewest = given - layouts.spare
    runs: list[list[int]] = []
    for total in (fewest + extra for extra, ways in enumerate(layouts.ways) if ways):
        if runs and total <= runs[-1][1] + 1:
            runs[-1][1] = total + layouts.interior
        else:
            runs.append([total, total + layouts.interior])
    return listed([str(low) if low == high else f"{low} to {high}" for low, high in runs], "or")


def clashing_clues(position: Position, index: int) -> ContradictionError:
    """Return the error for numbers that disagree near an index, naming as few as will do."""
    grid, clues, numbers = grid_under(position), _clues(position), position.numbers()
    for cell, (unknown, need) in clues.items():
        check_number(cell, numbers[cell], len(unknown), numbers[cell] - need)
    row, col = grid.cells[index]
    nearest = sorted(clues, key=lambda cell: max(abs(cell[0] - row), abs(cell[1] - col)))
    culprits = fewest_that_clash(nearest, clues, grid.stride)
    same_cells = len(culprits) == 2 and clues[culprits[0]][0] == clues[culprits[1]][0]
    return clashing_numbers(culprits, numbers, same_cells=same_cells)


def check_number(cell: Cell, number: int, unknown: int, known: int) -> None:
    """Refuse a number that its own unknown neighbours and known mines cannot make up."""
    if not known <= number <= known + unknown:
        room = plural(known + unknown, "hidden cell")
        touches = plural(known, "known mine") if number < known else f"only {room}"
        raise ContradictionError(f"the {number} at {cell} touches {touches}", [cell])


def clashing_numbers(
    culprits: list[Cell], numbers: Mapping[Cell, int], *, same_cells: bool = False
) -> ContradictionError:
    """Return the error that names some numbers, which may be two that touch the same cells."""
    names = [f"the {numbers[cell]} at {cell}" for cell in sorted(culprits[:_MAX_NAMED])]
    if len(culprits) > _MAX_NAMED:
        names.append(plural(len(culprits) - _MAX_NAMED, "other number"))
    verdict = f"cannot {'both' if len(culprits) == 2 else 'all'} be right"
    if same_cells:
        verdict = "touch the same hidden cells, so both cannot be right"
    return ContradictionError(f"{listed(names)} {verdict}", culprits)


def fewest_that_clash(
    nearest: list[_Key], clues: dict[_Key, Clue], stride: int, total: tuple[int, int] | None = None
) -> list[_Key]:
    """Take ever more of the nearest clues until they clash, then drop each that is not needed.

    With a ``total``, which is the count of unknown cells and of their mines, it may take part.
    """
    budget = Budget(_STEPS_FOR_A_TOTAL if total else _STEPS)

    def clash(keys: list[_Key]) -> bool:
        budget.spend(10 * len(keys))
        chosen = [clues[key] for key in keys]
        try:
            components = [count(part, stride, budget) for part in split(chosen)]
        except Clash:
            return True
        if total is None:
            return False
        interior = total[0] - len(clues_by_cell(chosen))
        return not MineTotal(components, interior, total[1], budget).total

    culprits = nearest
    with suppress(TooComplexError):  # Naming too many clues is still true.
        size = 4
        while size < len(nearest) and not clash(nearest[:size]):
            size *= 2
        culprits = nearest[:size]
        for key in culprits[::-1]:
            if clash(fewer := [other for other in culprits if other != key]):
                culprits = fewer
    return culprits


def _clues(position: Position) -> dict[Cell, Clue]:
    """Return what each number says of its unknown neighbours, if it says anything."""
    index, shown = grid_under(position).plain_index, position.known_mines | position.exploded
    clues = {}
    for cell, number in position.numbers().items():
        hidden = position.hidden.intersection(position.rules.neighbors(cell))
        clues[cell] = frozenset(map(index, hidden - shown)), number - len(hidden & shown)
    return {cell: clue for cell, clue in clues.items() if any(clue)}
