"""Naming the cause of an impossible position."""

from contextlib import suppress
from typing import TypeVar

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.clues import Clash, Clue, split
from minesweeper.analysis.counting import graph_of
from minesweeper.analysis.totals import MineTotal
from minesweeper.core.grid import Cell
from minesweeper.core.position import Position, grid_under
from minesweeper.errors import ContradictionError, TooComplexError
from minesweeper.wording import listed, plural

_Key = TypeVar("_Key")

_STEPS = 1_000_000
_MOST_NAMED = 8


def impossible_total(position: Position, layouts: MineTotal) -> ContradictionError:
    """Return the error for numbers that agree, but not with the mine total."""
    mines = position.rules.mines
    return ContradictionError(
        f"the position cannot hold {plural(mines, 'mine')}: "
        f"the numbers allow a total of {possible_totals(mines, layouts)}"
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
    row, col = grid_under(position).cells[index]
    clues = {cell: _clue(position, cell, number) for cell, number in position.numbers().items()}
    clues = {cell: clue for cell, clue in clues.items() if clue[0] or clue[1]}
    for cell, (hidden, number) in clues.items():
        if number > len(hidden):
            return ContradictionError(
                f"the {number} at {cell} touches only {plural(len(hidden), 'hidden cell')}"
            )
    nearest = sorted(clues, key=lambda cell: max(abs(cell[0] - row), abs(cell[1] - col)))
    culprits = fewest_that_clash(nearest, clues, grid_under(position).stride)
    names = [f"the {clues[cell][1]} at {cell}" for cell in sorted(culprits[:_MOST_NAMED])]
    if len(culprits) > _MOST_NAMED:
        names.append(plural(len(culprits) - _MOST_NAMED, "other number"))
    if len(culprits) == 2 and clues[culprits[0]][0] == clues[culprits[1]][0]:
        verdict = "touch the same hidden cells, so both cannot be right"
    else:
        verdict = f"cannot {'both' if len(culprits) == 2 else 'all'} be right"
    return ContradictionError(f"{listed(names)} {verdict}")


def fewest_that_clash(nearest: list[_Key], clues: dict[_Key, Clue], stride: int) -> list[_Key]:
    """Take ever more of the nearest clues until they clash, then drop each that is not needed."""
    budget = Budget(_STEPS)

    def clash(keys: list[_Key]) -> bool:
        budget.spend(10 * len(keys))
        try:
            for component in split([clues[key] for key in keys]):
                graph_of(component, stride, budget)
        except Clash:
            return True
        return False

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


def _clue(position: Position, cell: Cell, number: int) -> Clue:
    hidden = position.hidden.intersection(position.rules.neighbors(cell))
    return frozenset(map(grid_under(position).index, hidden)), number
