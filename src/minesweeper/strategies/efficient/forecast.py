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
        self.risks = risks = dict(analysis.probabilities.items())
        mines, safes = analysis.mines, analysis.safes
        self.unflagged = mines - analysis.position.flags
        self.undecided = risks.keys() - mines - safes

        beside_safes = self._blocks(safes)
        numbers = beside_safes.difference(risks)
        self.ready = sorted([n for n in numbers if self.undecided.isdisjoint(neighbors(n))])
        flaggable = self._blocks(self.ready) & self.unflagged
        # Only the sites that a play can affect are rated. Each table that feeds theirs needs one
        # more ring of cells.
        sites = (beside_safes | self._blocks(flaggable)) - mines
        in_reach = (self._blocks(sites) & risks.keys()) - mines
        beyond = (self._blocks(in_reach) & risks.keys()) - mines

        self._clear = _clear_factors(risks, weights.shared_risk)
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


def _clear_factors(risks: Mapping[Cell, float], shared_risk: float) -> dict[Cell, float]:
    """Return what each cell multiplies into the chance that a group of cells holds no mine.

    It is less than the cell's own safety: risky cells side by side mostly share a number, so if
    one is clear the next is mined.
    """
    factors = {risk: max(0, 1 - risk - shared_risk * risk * risk) for risk in set(risks.values())}
    return dict(zip(risks, map(factors.__getitem__, risks.values()), strict=True))


@lru_cache(maxsize=2)
def _neighbors_under(rules: Rules) -> Callable[[Cell], tuple[Cell, ...]]:
    return lru_cache(maxsize=65_536)(rules.neighbors)
