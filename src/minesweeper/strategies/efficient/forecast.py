"""What the cells near the safe ones are likely to turn out to be.

An *isolated* number touches no zero, and so counts towards 3BV. Any other number opens for nothing
when the zero beside it does. A *site* is a cell that may be chorded, now or later.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import repeat
from math import exp, prod

from minesweeper import Analysis, Cell, Rules

from .weights import Weights


class Forecast:
    """Rough chances for one position, as tables that each follow from the one before.

    They cover only the cells near the safe ones.

    Attributes:
        risks: The chance of a mine in each hidden cell.
        unflagged: The proven mines that have no flag.
        undecided: The cells that may or may not hold a mine.
        ready: The open numbers beside a safe cell that have no undecided neighbour.
        zero: The chance that a hidden cell is a zero.
        isolated: The chance that a hidden cell is an isolated number.
        pull: What a hidden cell adds to the appeal of each site beside it.
        appeal: The log odds that a site is chorded in the end, if it is safe.
        chorded: The chance that a site is safe, and is chorded in the end.
    """

    def __init__(self, analysis: Analysis, weights: Weights) -> None:
        self.weights = weights
        self.neighbors = neighbors = _neighbors_under(analysis.position.rules)
        odds, mines = analysis.probabilities, analysis.mines
        hidden = odds.keys()

        beside_safes = self._blocks(analysis.safes)
        numbers = [cell for cell in beside_safes if cell not in hidden]
        blocked = (self._blocks(numbers) & hidden) - mines - analysis.safes
        self.ready = sorted([number for number in numbers if blocked.isdisjoint(neighbors(number))])
        flaggable = (self._blocks(self.ready) & mines) - analysis.position.flags

        # Only the sites that a play can affect are rated, so a large board costs little more. Each
        # table that feeds theirs needs one more ring of cells.
        sites = (beside_safes | self._blocks(flaggable)) - mines
        in_reach = (self._blocks(sites) & hidden) - mines
        beyond = (self._blocks(in_reach) & hidden) - mines
        nearby = self._blocks(beyond | sites) & hidden
        self.risks = risks = {cell: odds[cell] for cell in nearby}
        self.unflagged = (nearby & mines) - analysis.position.flags
        self.undecided = nearby - mines - analysis.safes

        # Less than a cell's own safety: risky cells side by side mostly share a number, so if one
        # is clear the next is mined.
        self._clear = {c: max(0, 1 - r - weights.shared_risk * r * r) for c, r in risks.items()}
        self.zero = {c: (1 - risks[c]) * self.clear_chance(neighbors(c)) for c in beyond}
        no_zero = {cell: 1 - chance for cell, chance in self.zero.items()}
        self.isolated = {
            c: (1 - risks[c]) * prod(values(no_zero, neighbors(c), 1)) for c in in_reach
        }
        self.pull = dict.fromkeys(self.unflagged, weights.site_flag)
        for cell, chance in self.isolated.items():
            self.pull[cell] = weights.site_isolated * chance + weights.site_risk * risks[cell]
        self.appeal = {site: self._appeal(site) for site in sites}
        self.chorded = {site: self.chance(site, appeal) for site, appeal in self.appeal.items()}

    def clear_chance(self, cells: Iterable[Cell]) -> float:
        """Return the chance that none of some cells that lie together holds a mine."""
        return prod(values(self._clear, cells, 1))

    def chance(self, site: Cell, appeal: float) -> float:
        """Return the chance that a site of some appeal is safe, and is chorded in the end."""
        return (1 - self.risks.get(site, 0)) / (1 + exp(-appeal))

    def _appeal(self, site: Cell) -> float:
        weights, around = self.weights, self.neighbors(site)
        appeal = weights.site + sum(values(self.pull, around, 0))
        if site in self.risks:
            appeal += weights.site_hidden + weights.site_unproven * (site in self.undecided)
        return appeal + weights.site_decided * self.undecided.isdisjoint(around)

    def _blocks(self, cells: Collection[Cell]) -> set[Cell]:
        """Return some cells together with their neighbours."""
        return set(cells).union(*map(self.neighbors, cells))


def values(table: Mapping[Cell, float], cells: Iterable[Cell], default: float) -> Iterator[float]:
    """Look each cell up in a table, with no loop in Python: this is most of the agent's work."""
    return map(table.get, cells, repeat(default))


@lru_cache(maxsize=2)
def _neighbors_under(rules: Rules) -> Callable[[Cell], tuple[Cell, ...]]:
    return lru_cache(maxsize=65_536)(rules.neighbors)
