"""The parts of a position that can be played apart, and the layouts of each."""

from collections.abc import Iterable, Iterator
from itertools import combinations

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.counting.clues import SAFE, UNKNOWN
from minesweeper.analysis.counting.component import Component
from minesweeper.analysis.counting.mine_total import MineTotal
from minesweeper.analysis.indexed_odds import IndexedOdds
from minesweeper.core.grid import find_all

# What listing layouts costs: so many additions make a step, an addition costs one more for every
# so many cells, and numbering the cells is like so many layouts.
_ADDITIONS, _CELLS_A_WORD, _SETTING_UP = 20, 500, 20


@attrs.frozen
class Region:
    """Hidden cells that touch no others, and hold a known number of mines.

    Nothing done elsewhere says anything about them, so the chance of winning a game is the product
    of the chances of clearing its regions.
    """

    cells: list[int]
    interior: list[int]
    total: MineTotal

    def layouts(self, budget: Budget) -> list[int]:
        """List the layouts, each with bit ``i`` set for a mine on ``cells[i]``."""
        total = self.total
        # A layout takes an addition for each cell, and the integers grow with the region.
        size = len(self.cells)
        budget.spend(
            (total.count() + _SETTING_UP) * size * (1 + size // _CELLS_A_WORD) // _ADDITIONS
        )
        bit_of = {cell: 1 << place for place, cell in enumerate(self.cells)}
        weights = dict(total.weighted())
        # Partial layouts by their extra mines, keeping only those that can be completed.
        found = {0: [0]}
        for component, rest in zip(total.components, total.remainders(), strict=True):
            own = component.layouts(bit_of, list(map(bool, weights[component])), budget)
            joined: dict[int, list[int]] = {}
            for used, starts in found.items():
                for extra, ends in enumerate(own, used):
                    if ends and rest[extra]:
                        joined.setdefault(extra, []).extend(a + b for a in starts for b in ends)
            found = joined
        bits = [bit_of[cell] for cell in self.interior]
        return [
            start + placing
            for used, starts in found.items()
            for placing in map(sum, combinations(bits, total.spare - used))
            for start in starts
        ]


def regions(odds: IndexedOdds, budget: Budget) -> list[Region]:
    """Split the unsettled cells into regions. The one that the mine total ties together is last."""
    left = {*odds.owners, *find_all(odds.marks, SAFE)}
    found = []
    tied: list[Component] = []
    for cells, components, enclosed in _patches(odds, set(left)):
        if enclosed and all(len(component.ways) == 1 for component in components):
            left.difference_update(cells)
            found.append(_region(cells, [], components, _fewest(components), budget))
        else:
            tied += components
    interior, mines = odds.interior, odds.layouts.spare + _fewest(tied)
    return [*found, _region([*left, *interior], interior, tied, mines, budget)]


def _patches(
    odds: IndexedOdds, unvisited: set[int]
) -> Iterator[tuple[list[int], list[Component], bool]]:
    """Yield each patch of touching cells, its components, and whether it touches no interior."""
    owners, marks, around = odds.owners, odds.marks, odds.grid.around
    for first in sorted(owners):
        if first not in unvisited:
            continue
        unvisited.remove(first)
        cells, enclosed = [first], True
        components: dict[Component, None] = {}
        for cell in cells:
            near = [cell + step for step in around]
            if cell in owners and owners[cell] not in components:
                components[owners[cell]] = None
                near += [other for group in owners[cell].groups for other in group]
            for other in near:
                if other in unvisited:
                    unvisited.remove(other)
                    cells.append(other)
                elif marks[other] == UNKNOWN and other not in owners:
                    enclosed = False
        yield cells, list(components), enclosed


def _fewest(components: Iterable[Component]) -> int:
    return sum(component.fewest for component in components)


def _region(
    cells: list[int], interior: list[int], components: list[Component], mines: int, budget: Budget
) -> Region:
    return Region(sorted(cells), interior, MineTotal(components, len(interior), mines, budget))
