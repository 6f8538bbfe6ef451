"""The parts of a position that can be played apart, and the layouts of each."""

from collections.abc import Iterable
from itertools import combinations

import attrs

from minesweeper.analysis.budget import Budget
from minesweeper.analysis.census import Census
from minesweeper.analysis.clues import SAFE
from minesweeper.analysis.component import Component
from minesweeper.analysis.lanes import find_all
from minesweeper.analysis.odds import Analysis


@attrs.frozen
class Region:
    """Hidden cells that touch no others, and hold a known number of mines.

    Nothing done elsewhere says anything about them, so the chance of winning a game is the product
    of the chances of clearing its regions.
    """

    cells: list[int]
    interior: list[int]
    census: Census

    def layouts(self, budget: Budget) -> list[int]:
        """List the layouts, each with bit ``i`` set for a mine on ``cells[i]``."""
        census = self.census
        bit_of = {cell: 1 << place for place, cell in enumerate(self.cells)}
        weights = dict(census.weighted())
        # Partial layouts by their extra mines, keeping only those that can be completed.
        found = {0: [0]}
        for component, rest in zip(census.components, census.remainders(), strict=True):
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
            for placing in map(sum, combinations(bits, census.spare - used))
            for start in starts
        ]


def regions(analysis: Analysis, budget: Budget) -> list[Region]:
    """Split the unsettled cells into regions. The one that the mine total ties together is last."""
    census, owners = analysis._census, analysis._owners
    safes = find_all(analysis._marks, SAFE)
    cells = {*owners, *analysis._interior, *safes}
    unvisited = set(cells)
    found = []
    tied: list[Component] = []
    for first in sorted(owners):
        if first not in unvisited:
            continue
        unvisited.remove(first)
        members = [first]
        components: dict[Component, None] = {}
        for cell in members:
            near = [cell + step for step in analysis._grid.around]
            if cell in owners and owners[cell] not in components:
                components[owners[cell]] = None
                near += [other for group in owners[cell].groups for other in group]
            for other in near:
                if other in unvisited:
                    unvisited.remove(other)
                    members.append(other)
        loose = any(cell not in owners and analysis._marks[cell] != SAFE for cell in members)
        if loose or any(len(component.ways) > 1 for component in components):
            tied += components
        else:
            cells.difference_update(members)
            found.append(_region(members, [], list(components), _fewest(components), budget))
    mines = census.spare + _fewest(tied)
    return [*found, _region(list(cells), analysis._interior, tied, mines, budget)]


def _fewest(components: Iterable[Component]) -> int:
    return sum(component.fewest for component in components)


def _region(
    cells: list[int], interior: list[int], components: list[Component], mines: int, budget: Budget
) -> Region:
    return Region(sorted(cells), interior, Census(components, len(interior), mines, budget))
